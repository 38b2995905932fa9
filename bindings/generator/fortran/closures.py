"""Hands descriptors and ordinary procedures to C.

C gets a relay in each procedure's place, and as `user` a closure that points to the procedures."""
from ..model import Api, Function, Variable
from . import hints
from .declarations import callback_dummy, members
from .syntax import (block, is_closure, is_descriptor, is_handle, is_text, item, procedure,
                     raw_result)


def site(each: Variable) -> str:
    """A procedure's place in a closure. One descriptor may hold two of the same kind."""
    return f"{each.type.base[4:]}_{each.name}"


def sites(api: Api) -> dict[str, str]:
    lists = [*api.structs.values(), *(call.parameters for call in api.functions.values())]
    return {site(each): each.type.base for variables in lists for each in variables
            if is_closure(api, each.type)}


def declarations(api: Api) -> list[str]:
    return block("type :: closure", ["type(c_ptr) :: notes = c_null_ptr", *(
        f"procedure({kind}), pointer, nopass :: {name} => null()"
        for name, kind in sites(api).items())])


def makes_loop(api: Api, call: Function) -> bool:
    return call.result.base == "mtn_loop" and any(is_closure(api, each.type)
                                                  for each in call.parameters)


def is_loop_kernel(api: Api, kind: str) -> bool:
    return any(each.type.base == kind for call in api.functions.values() if makes_loop(api, call)
               for each in call.parameters)


def relay(api: Api, name: str, kind: str) -> list[str]:
    call = api.callbacks[kind]
    actuals = ", ".join(f"{each.type.base}({each.name})" if is_handle(api, each.type) else each.name
                        for each in call.parameters[:-1])
    result = raw_result(api, call)
    lines = [f"{'res =' if result else 'call'} own({actuals})"]
    if is_loop_kernel(api, kind):
        lines = ["call enter(held%notes)", *lines, "call enter(c_null_ptr)"]
    return procedure(f"relay_{name}", [each.name for each in call.parameters], result, [
        *(callback_dummy(api, each, True) for each in call.parameters),
        "type(closure), pointer :: held", f"procedure({kind}), pointer :: own",
        "call c_f_pointer(user, held)", f"own => held%{name}", *lines], ' bind(C, name="")')


def member_to_c(api: Api, each: Variable) -> list[str]:
    of, here, there = each.type, f"desc%{each.name}", f"res%{each.name}"
    if is_closure(api, of):
        return [f"held%{site(each)} => {here}",
                f"if (associated({here})) {there} = c_funloc(relay_{site(each)})"]
    if is_text(of):
        return [f"if (allocated({here})) {there} = c_text(room, {here})"]
    if not of.pointers or is_handle(api, of) or of.base in api.callbacks:
        return [f"{there} = {here}"]
    if is_descriptor(api, of.base):
        return [f"if (allocated({here})) {there} = list_{of.base}(room, {here})"]
    owned = each.name not in hints.KEPT and (of.const or of.base in api.handles)
    return [f"if ({'allocated' if owned else 'associated'}({here})) {there} = c_loc({here})"]


def needs_room(api: Api, name: str) -> bool:
    return any(is_text(each.type) or is_descriptor(api, each.type.base)
               for each in api.structs[name])


def converted(api: Api, name: str, value: str) -> str:
    return f"to_{name}({'room, ' * needs_room(api, name)}{value})"


def to_c(api: Api, name: str) -> list[str]:
    names = [each.name for each in api.structs[name]]
    lines = [line for each in members(api, name) for line in member_to_c(api, each)]
    if "struct_size" in names:
        lines.append("res%struct_size = c_sizeof(res)")
    if "user" in names:
        lines = ["type(closure) :: held", *lines, "res%user = kept(held)"]
    room = needs_room(api, name)
    return procedure(f"to_{name}", ["room"] * room + ["desc"], f"{item(api, name)} :: res", [
        *["type(scratch), intent(inout) :: room"] * room,
        f"type({name}), intent(in), target :: desc", *lines])


def list_to_c(api: Api, name: str) -> list[str]:
    return procedure(f"list_{name}", ["room", "list"], "type(c_ptr) :: res", [
        "type(scratch), intent(inout) :: room", f"type({name}), intent(in), target :: list(:)",
        f"{item(api, name)}, pointer :: copies(:)", "integer :: at",
        "res = reserve(room, size(list) * (storage_size(copies) / 8))",
        "call c_f_pointer(res, copies, [size(list)])", "do at = 1, size(list)",
        f"  copies(at) = {converted(api, name, 'list(at)')}", "end do"])


def from_c(api: Api, name: str, here: str, there: str) -> list[str]:
    """Lines that copy back what a call can have set in a descriptor."""
    lines = []
    for each in members(api, name):
        of, source = each.type, f"{there}%{each.name}"
        if is_text(of):
            lines.append(f"if (c_associated({source})) {here}%{each.name} = mtn_string({source})")
        elif not of.pointers or of.base in api.callbacks and not is_closure(api, of):
            lines.append(f"{here}%{each.name} = {source}")
    return lines


def procedures(api: Api) -> list[str]:
    lines = [line for name, kind in sites(api).items() for line in relay(api, name, kind)]
    for name in api.structs:
        if is_descriptor(api, name):
            lines += to_c(api, name) + ([] if name.endswith("_desc") else list_to_c(api, name))
    return lines
