"""The types of kernels' parameters, for annotations. A value is a number in a compiled kernel, and
may be an array in a NumPy one."""
from typing import Any, Protocol


class Stencil(Protocol):
    """A grid's field, by offsets from the point and then perhaps a component."""

    def __getitem__(self, index: int | tuple[int, ...]) -> Any: ...

    def __setitem__(self, index: int | tuple[int, ...], value: Any) -> None: ...


class Record(Protocol):
    """A kernel's first parameter, whose members docs/python.md lists."""

    def __getattr__(self, name: str) -> Any: ...


Point = Record
Slots = Record
Pair = Record
Batch = Record
Quadrature = Record
Task = Record
