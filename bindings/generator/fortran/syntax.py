"""Spells C's types in Fortran, and lays out modules."""
import re
import textwrap

from ..model import Api, Function, Type

NUMBERS = {"double": "real(c_double)", "float": "real(c_float)", "bool": "logical(c_bool)",
           "int": "integer(c_int)", "unsigned": "integer(c_int)", "size_t": "integer(c_size_t)",
           "ptrdiff_t": "integer(c_intptr_t)", "int8_t": "integer(c_int8_t)",
           "int32_t": "integer(c_int32_t)", "uint32_t": "integer(c_int32_t)",
           "int64_t": "integer(c_int64_t)", "uint64_t": "integer(c_int64_t)"}


def is_text(of: Type) -> bool:
    return (of.base, of.pointers) == ("char", 1)


def is_value(of: Type) -> bool:
    """Whether Fortran holds it as C does: a number, or a pointer to anything."""
    return not (of.pointers or of.shape) or (of.base, of.pointers) == ("void", 1)


def is_handle(api: Api, of: Type) -> bool:
    return of.base in api.handles and of.pointers == 1


def is_closure(api: Api, of: Type) -> bool:
    """Whether it is a callback with `user`, through which an ordinary procedure can be reached."""
    return of.base in api.callbacks and api.callbacks[of.base].parameters[-1].name == "user"


def is_descriptor(api: Api, name: str) -> bool:
    """Whether programs fill this struct and it needs a form of Fortran's own, beside C's."""
    members = api.structs.get(name, ())
    listed = name == "mtn_declaration" or any(
        each.type.base == name for owner, others in api.structs.items() if owner.endswith("_desc")
        for each in others)
    return name.endswith("_desc") or listed and any(each.type.pointers for each in members)


def item(api: Api, base: str) -> str:
    """The Fortran type of one value, as C holds it."""
    if base in api.enums:
        return NUMBERS["int"]
    if base == "void":
        return "type(c_ptr)"
    return NUMBERS.get(base, f"type({'c_' * is_descriptor(api, base)}{base})")


def raw(api: Api, of: Type) -> str:
    if of.base in api.callbacks:
        return "type(c_funptr)"
    return "type(c_ptr)" if of.pointers else item(api, of.base)


def native(api: Api, base: str) -> str:
    """The Fortran type of one value, as a program holds it."""
    return "logical" if base == "bool" else item(api, base).replace("(c_mtn", "(mtn")


def extents(of: Type) -> str:
    return f"({', '.join(str(n or '*') for n in reversed(of.shape))})" if of.shape else ""


def zero(declared: str) -> str:
    for start, value in (("logical", ".false."), ("type(c_ptr)", "c_null_ptr"),
                         ("type(c_funptr)", "c_null_funptr"), ("type(", f"{declared[5:-1]}()")):
        if declared.startswith(start):
            return value
    return "0"


def procedure(name: str, dummies: list[str], result: str, body: list[str],
              suffix: str = "") -> list[str]:
    """A subroutine, or with the declaration of `res` in `result` a function."""
    kind = "function" if result else "subroutine"
    head = f"{kind} {name}({', '.join(dummies)}){' result(res)' * bool(result)}{suffix}"
    at = sum("::" in line or line == "import" for line in body)  # the declarations come first
    return [head, *indent(body[:at] + [result] * bool(result) + body[at:]), f"end {kind}", ""]


def raw_result(api: Api, call: Function) -> str:
    return "" if call.result == Type("void") else f"{raw(api, call.result)} :: res"


def indent(lines: list[str]) -> list[str]:
    return [line and f"  {line}" for line in lines]


def block(head: str, lines: list[str]) -> list[str]:
    end = "end type" if head.startswith("type") else "end interface"
    return [head, *indent(lines), end]


def module(name: str, purpose: str, uses: list[str], head: list[str], body: list[str]) -> str:
    lines = [f"! {purpose}", "! Written by scripts/bindings from the public headers; do not edit.",
             f"module {name}", "  use, intrinsic :: iso_c_binding",
             *(f"  use {each}" for each in uses), "  implicit none", *indent(head),
             *["contains"] * bool(body), *indent(body), "end module"]
    folded = (" &\n".join(textwrap.wrap(line, 98, break_long_words=False, break_on_hyphens=False,
                                        subsequent_indent=" " * 8)) for line in lines)
    return re.sub(r"\n\n(?= *end )", "\n", "\n".join(folded)) + "\n"


def pointing(api: Api, base: str, bounds: str, address: str) -> tuple[str, list[str]]:
    """The declaration of `res` as an array with these bounds, and lines that aim it at C's."""
    ranges = [each.split(":") for each in bounds.split(", ")]
    count = " * ".join(f"int({high} - {low} + 1, c_int64_t)" for low, high in ranges)
    return (f"{item(api, base)}, pointer, contiguous :: res({', '.join(':' * len(ranges))})",
            [f"{item(api, base)}, pointer, contiguous :: flat(:)", "res => null()",
             f"if (.not. c_associated({address})) return",
             f"call c_f_pointer({address}, flat, [{count}])", f"res({bounds}) => flat"])
