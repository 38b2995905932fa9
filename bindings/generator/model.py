"""What the public headers declare, in the terms that a binding needs."""
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Type:
    """A C type. `base` is a scalar, "void", or the name of an enum, struct, handle or callback."""
    base: str
    pointers: int = 0
    const: bool = False  # of the base
    shape: tuple[int, ...] = ()  # an array's extents in C's order; 0 for one that is left open


@dataclass(frozen=True)
class Variable:
    """A parameter, or a member of a struct."""
    name: str
    type: Type


@dataclass(frozen=True)
class Function:
    """A call or a callback. A callback without a typedef is named OWNER_PARAMETER."""
    name: str
    result: Type
    parameters: tuple[Variable, ...]


@dataclass
class Api:
    """Everything, in the headers' order."""
    handles: list[str] = field(default_factory=list)
    enums: dict[str, dict[str, int]] = field(default_factory=dict)
    constants: dict[str, int] = field(default_factory=dict)  # of nameless enums and of macros
    structs: dict[str, tuple[Variable, ...]] = field(default_factory=dict)
    callbacks: dict[str, Function] = field(default_factory=dict)
    functions: dict[str, Function] = field(default_factory=dict)
    twins: dict[str, str] = field(default_factory=dict)  # calls that cannot be bound, to stand-ins
    declarations: list[str] = field(default_factory=list)  # all but those calls, as plain C
    version: str = ""
