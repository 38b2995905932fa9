"""Each call with Fortran's strings, logicals, arrays, procedures and optional arguments."""
from dataclasses import dataclass, field
from itertools import combinations

from ..model import Api, Function, Type, Variable
from . import closures, hints, syntax
from .syntax import (NUMBERS, block, extents, is_closure, is_descriptor, is_handle, is_text,
                     is_value, item, native, pointing, procedure)


@dataclass
class Wrapper:
    """The parts of one procedure. Its parameters in `narrow` are 32-bit where C's have 64."""
    api: Api
    call: Function
    narrow: tuple[str, ...]
    dummies: list[str] = field(default_factory=list)
    declarations: list[str] = field(default_factory=list)
    before: list[str] = field(default_factory=list)
    after: list[str] = field(default_factory=list)

    def dummy(self, name: str, declared: str, shape: str = "") -> None:
        self.dummies.append(name)
        self.declarations.append(f"{declared} :: {name}{shape}")

    def address(self, each: Variable, declared: str, shape: str, *steps: str) -> str:
        """A parameter that C gets as a pointer: the last of `steps`, or NULL if it is left out."""
        name = each.name
        optional = (each.type.base.endswith("_desc") and each.type.const
                    or hints.NULLABLE & {name, f"{self.call.name}.{name}"})
        self.dummy(name, declared + ", optional" * bool(optional), shape)
        self.declarations.append(f"type(c_ptr) :: {name}_c")
        lines = [*steps[:-1], f"{name}_c = {steps[-1]}"]
        if optional:
            lines = [f"{name}_c = c_null_ptr", *(f"if (present({name})) {step}" for step in lines)]
        self.before += lines
        return f"{name}_c"

    def by_value(self, each: Variable) -> str:
        name, declared = each.name, native(self.api, each.type.base)
        if name in self.narrow:
            self.dummy(name, f"{NUMBERS['int32_t']}, intent(in)")
            return f"int({name}, {declared[8:-1]})"
        self.dummy(name, f"{declared}, intent(in)")
        return f"logical({name}, c_bool)" if each.type.base == "bool" else name

    def callback(self, each: Variable) -> str:
        self.dummy(each.name, f"procedure({each.type.base})")
        if not is_closure(self.api, each.type):
            return f"c_funloc({each.name})"
        self.declarations.append("type(closure) :: held")
        self.before.append(f"held%{closures.site(each)} => {each.name}")
        return f"c_funloc(relay_{closures.site(each)})"

    def descriptor(self, each: Variable, declared: str) -> str:
        name, base = each.name, each.type.base
        if name in hints.LISTS:
            return self.address(each, declared, "(:)", f"list_{base}(room, {name})")
        self.declarations.append(f"{item(self.api, base)}, target :: {name}_copy")
        if not each.type.const:
            self.after += closures.from_c(self.api, base, name, f"{name}_copy")
        return self.address(each, declared, "",
                            f"{name}_copy = {closures.converted(self.api, base, name)}",
                            f"c_loc({name}_copy)")

    def actual(self, each: Variable) -> str:
        """Declares a parameter, and returns what C gets for it."""
        api, name, of = self.api, each.name, each.type
        if name == "user":
            return "kept(held)"
        if name in ("argc", "argv"):
            if name == "argc":
                self.declarations += ["integer(c_int), target :: argc",
                                      "type(c_ptr), target :: argv"]
                self.before.append("call command_line(room, argc, argv)")
            return f"c_loc({name})" if self.call.parameters[0].type.pointers else name
        if of.base in api.callbacks:
            return self.callback(each)
        if is_value(of):
            return self.by_value(each)
        if is_text(of):
            return self.address(each, "character(*), intent(in)", "", f"c_text(room, {name})")
        if is_handle(api, of):
            if f"{self.call.name}.{name}" in hints.NULLABLE:
                return self.address(each, f"type({of.base}), intent(in)", "", f"{name}%ptr")
            self.dummy(name, f"type({of.base}), intent(in)")
            return f"{name}%ptr"
        intent = f"intent({'in' if of.const or of.pointers > 1 else 'inout'}), target"
        if is_descriptor(api, of.base):
            return self.descriptor(each, f"type({of.base}), {intent}")
        if name in hints.KEPT:  # as a pointer, so that the compiler asks for a target
            return self.address(each, f"{item(api, of.base)}, pointer, intent(in)", "",
                                f"c_loc({name})")
        one = name not in hints.LISTS if of.base in api.structs else name in hints.SCALARS
        return self.address(each, f"{item(api, of.base)}, {intent}",
                            extents(of) or "(*)" * (not one), f"c_loc({name})")

    def result(self, invoke: str) -> tuple[str, list[str]]:
        """The declaration of the result, and the lines that make the call and set it."""
        api, of = self.api, self.call.result
        if of == Type("void"):
            return "", [f"call {invoke}"]
        if self.call.name in hints.RESULTS:
            declared, lines = pointing(api, of.base, hints.RESULTS[self.call.name], "address")
            self.declarations += ["type(c_ptr) :: address", lines[0]]
            return declared, [f"address = {invoke}", *lines[1:]]
        if is_text(of):
            return "character(:), allocatable :: res", [f"res = mtn_string({invoke})"]
        if is_handle(api, of):
            return f"type({of.base}) :: res", [f"res%ptr = {invoke}"]
        if of.base in api.structs and of.pointers:
            self.declarations.append("type(c_ptr) :: address")
            return f"type({of.base}), pointer :: res", [
                f"address = {invoke}", "res => null()",
                "if (c_associated(address)) call c_f_pointer(address, res)"]
        if is_descriptor(api, of.base):
            self.declarations.append(f"{item(api, of.base)} :: copy")
            return f"type({of.base}) :: res", [f"copy = {invoke}",
                                               *closures.from_c(api, of.base, "res", "copy")]
        declared = "type(c_ptr)" if of.pointers else native(api, of.base)
        return f"{declared} :: res", [f"res = {invoke}"]

    def lines(self, name: str) -> list[str]:
        actuals = ", ".join(self.actual(each) for each in self.call.parameters)
        result, invoke = self.result(f"c_{self.call.name}({actuals})")
        if closures.makes_loop(self.api, self.call):
            self.before.append("held%notes = blank_notes()")
            self.after.append("call attach(held%notes, res)")
        if self.call.name in hints.NOTES:
            self.after.append(f"call {hints.NOTES[self.call.name]}")
        if any("(room, " in line for line in self.before):
            self.declarations.append("type(scratch) :: room")
            self.after.append("call release(room)")
        return procedure(name, self.dummies, result,
                         self.declarations + self.before + invoke + self.after)


def narrowings(call: Function) -> list[tuple[str, ...]]:
    """The sets of 64-bit parameters that may be given as default integers."""
    wide = [each.name for each in call.parameters
            if each.type in (Type("int64_t"), Type("uint64_t"), Type("size_t"))]
    return [chosen for count in range(len(wide) + 1) for chosen in combinations(wide, count)]


def module(api: Api) -> str:
    head = ["private", *closures.declarations(api)]
    body = procedure("kept", ["held"], "type(c_ptr) :: res", [
        "type(closure), intent(in) :: held", "res = lasting(transfer(held, words))"])
    body += closures.procedures(api)
    for name, call in api.functions.items():
        forms = narrowings(call)
        specifics = [f"{name[4:]}_{n}" for n in range(len(forms))] if forms[1:] else [name]
        for specific, narrow in zip(specifics, forms):
            body += Wrapper(api, call, narrow).lines(specific)
        names = [name] + [other for other, twin in api.twins.items() if twin == name]
        head.append(f"public :: {', '.join(names)}")
        for generic in names:
            if generic not in specifics:
                head += block(f"interface {generic}", [f"module procedure {', '.join(specifics)}"])
    return syntax.module("muntin_calls", "Muntin's calls, in Fortran's terms.",
                         ["muntin_types", "muntin_c", "muntin_support", "muntin_declared"],
                         head, body)
