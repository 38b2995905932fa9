"""Arrays with their own bounds, over the memory of fields and of what a kernel is handed."""
from ..model import Api
from . import hints, syntax
from .syntax import NUMBERS, block, pointing, procedure

TYPES = {"double": "MTN_DOUBLE", "float": "MTN_FLOAT", "int32_t": "MTN_INT32",
         "int64_t": "MTN_INT64", "int8_t": "MTN_BYTE"}
NUMBER = "integer, intent(in) :: number"
COMPONENTS = "integer, intent(in), optional :: components"


def array(base: str, rank: int) -> str:
    return f"{NUMBERS[base]}, pointer, contiguous, intent(out) :: array({', '.join(':' * rank)})"


def aim(base: str, rank: int) -> list[str]:
    """Aims an array at a window. One without memory gives an empty array."""
    bounds = ", ".join(f"at%lower({n}):at%upper({n})" for n in range(1, rank + 1))
    count = " * ".join(f"(at%upper({n}) - at%lower({n}) + 1)" for n in range(1, rank + 1))
    return procedure(f"aim_{base}_{rank}", ["at", "array"], "", [
        "type(window), intent(in) :: at", array(base, rank),
        f"{NUMBERS[base]}, pointer, contiguous :: flat(:)",
        f"call c_f_pointer(at%address, flat, [at%skipped + {count}])",
        f"array({bounds}) => flat(at%skipped + 1:)"])


def window(name: str, members: list[str], member: str, base: str, rank: int) -> str:
    """The window on one of a kernel's lists of arrays."""
    address = f"listed(of%{member}, {member}_list, number, {TYPES[base]}, components)"
    if name == "mtn_box":
        return f"box_window(of, {address}, {rank}, components)"
    slots = "0_c_int64_t, unknown"
    if member != "in" and "end" in members:
        slots = "of%first, of%end - 1"
    elif member == "terms":
        slots = "0_c_int64_t, of%count - 1"
    return f"slot_window({slots}, {address}, {rank}, components)"


def kernel_arrays(api: Api, member: str) -> dict[str, list[str]]:
    found = {}
    for name, variables in api.structs.items():
        members = [each.name for each in variables]
        if "in" not in members or member not in members:
            continue
        for base in ["double"] if member == "terms" else TYPES:
            for rank in range(1, (4 if name == "mtn_box" else 2) + (member != "terms")):
                specific = f"{member}_{name[4:]}_{base}_{rank}"
                at = window(name, members, member, base, rank)
                found[specific] = procedure(specific, ["of", "number", "array", "components"], "", [
                    f"type({name}), intent(in) :: of", NUMBER, array(base, rank), COMPONENTS,
                    f"call aim_{base}_{rank}({at}, array)"])
    return found


def field_arrays() -> dict[str, list[str]]:
    found = {}
    for base, constant in TYPES.items():
        for name, rank in [("field", 1), ("field", 2), *(("box", n) for n in range(1, 5))]:
            specific, box = f"{name}_{base}_{rank}", ["box"] * (name == "box")
            actuals = ["field", constant, str(rank), *box]
            found[specific] = procedure(specific, ["field", *box, "array"], "", [
                "type(mtn_field), intent(in) :: field",
                *(f"type(mtn_box), intent(in) :: {each}" for each in box), array(base, rank),
                f"call aim_{base}_{rank}(field_window({', '.join(actuals)}), array)"])
    return found


def member_array(api: Api, struct: str, member: str, bounds: str) -> list[str]:
    of = next(each.type for each in api.structs[struct] if each.name == member)
    extra = ["axis"] * bool(of.shape) + ["components"] * ("components" in bounds)
    result, lines = pointing(api, of.base, bounds, f"of%{member}{'(axis)' * bool(of.shape)}")
    return procedure(f"{struct}_{member}", ["of", *extra], result, [
        f"type({struct}), intent(in) :: of",
        *(f"integer, intent(in) :: {name}" for name in extra), *lines])


def module(api: Api) -> str:
    head = ["private"]
    body = [line for base in TYPES for rank in range(1, 5) for line in aim(base, rank)]
    generics = {f"mtn_{member}": kernel_arrays(api, member) for member in ("in", "out", "terms")}
    for name, specifics in {**generics, "mtn_array": field_arrays()}.items():
        head += [f"public :: {name}",
                 *block(f"interface {name}", [f"module procedure {', '.join(specifics)}"])]
        body += [line for lines in specifics.values() for line in lines]
    for struct, members in hints.MEMBERS.items():
        for member, bounds in members.items():
            head.append(f"public :: {struct}_{member}")
            body += member_array(api, struct, member, bounds)
    return syntax.module("muntin_arrays", "Arrays with their own bounds, over Muntin's memory.",
                         ["muntin_types", "muntin_calls", "muntin_support", "muntin_windows"],
                         head, body)
