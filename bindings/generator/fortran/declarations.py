"""The constants and types that a program sees, and the library's calls exactly as C has them."""
from ..model import Api, Type, Variable
from . import hints
from .syntax import (block, extents, is_closure, is_descriptor, is_handle, is_text, is_value, item,
                     module, native, procedure, raw, raw_result, zero)


def constants(api: Api) -> list[str]:
    lines = [f'character(*), parameter :: MTN_VERSION_TEXT = "{api.version}"']
    for values in (*api.enums.values(), api.constants):
        for name, value in values.items():
            name += "_COUNT" * (name.lower() in api.structs)  # Fortran ignores the case
            kind, suffix = ("c_int", "") if value < 2**31 else ("c_int64_t", "_c_int64_t")
            lines.append(f"integer({kind}), parameter :: {name} = {value}{suffix}")
    return lines


def c_struct(api: Api, name: str) -> list[str]:
    lines = []
    for each in api.structs[name]:
        declared = f"type({each.type.base})" if is_handle(api, each.type) else raw(api, each.type)
        lines.append(f"{declared} :: {each.name}{extents(each.type)} = {zero(declared)}")
    return block(f"type, bind(C) :: {item(api, name)[5:-1]}", lines) + [""]


def member(api: Api, each: Variable) -> str:
    """A member of a descriptor, with its default."""
    name, of = each.name, each.type
    declared = raw(api, of) if of.base in api.callbacks else native(api, of.base)
    if is_closure(api, of):
        return f"procedure({of.base}), pointer, nopass :: {name} => null()"
    if is_text(of):
        return f"character(:), allocatable :: {name}"
    if not of.pointers or is_handle(api, of) or of.base in api.callbacks:
        return f"{declared} :: {name}{extents(of)} = {zero(declared)}"
    if name in hints.KEPT:
        return f"{declared}, pointer :: {name} => null()"
    if of.const or of.base in api.handles:
        return f"{declared}, allocatable :: {name}(:)"
    return f"{declared}, pointer, contiguous :: {name}(:) => null()"


def members(api: Api, name: str) -> list[Variable]:
    return [each for each in api.structs[name] if each.name not in ("struct_size", "user")]


def callback_dummy(api: Api, each: Variable, for_c: bool) -> str:
    """A callback's parameter, as C passes it or as a program's procedure takes it."""
    of = each.type
    if is_handle(api, of) or is_value(of):
        if for_c:
            return f"{raw(api, of)}, value :: {each.name}"
        return f"{native(api, of.base)}, intent(in) :: {each.name}"
    shape = extents(of) or "(*)" * (of.base not in api.structs)
    return f"{item(api, of.base)}, intent({'in' if of.const else 'inout'}) :: {each.name}{shape}"


def callback(api: Api, name: str) -> list[str]:
    call, plain = api.callbacks[name], is_closure(api, Type(name))
    dummies = call.parameters[:-1] if plain else call.parameters
    result = raw_result(api, call) and f"{native(api, call.result.base)} :: res"
    return procedure(name, [each.name for each in dummies], result,
                     ["import", *(callback_dummy(api, each, not plain) for each in dummies)],
                     "" if plain else " bind(C)")


def types(api: Api) -> str:
    lines = constants(api) + [""]
    for name in api.handles:
        lines += block(f"type, bind(C) :: {name}", ["type(c_ptr) :: ptr = c_null_ptr"])
    for name in api.structs:
        if not is_descriptor(api, name):
            lines += c_struct(api, name)
    lines += block("abstract interface",
                   [line for name in api.callbacks for line in callback(api, name)])
    for name in api.structs:
        if is_descriptor(api, name):
            lines += ["", *block(f"type :: {name}",
                                 [member(api, each) for each in members(api, name)])]
    return module("muntin_types", "Muntin's constants, handles, structs, kernels and descriptors.",
                  [], lines, [])


def interfaces(api: Api) -> str:
    lines = [line for name in api.structs if is_descriptor(api, name)
             for line in c_struct(api, name)]
    calls = []
    for name, call in api.functions.items():
        dummies = [f"{'type(c_ptr)' if each.type.shape else raw(api, each.type)}, value :: "
                   f"{each.name}" for each in call.parameters]
        calls += procedure(f"c_{name}", [each.name for each in call.parameters],
                           raw_result(api, call), ["import", *dummies], f' bind(C, name="{name}")')
    return module("muntin_c", "The calls and descriptors exactly as C has them, named c_mtn_...",
                  ["muntin_types"], lines + block("interface", calls), [])
