"""Views of Muntin's memory that act as NumPy arrays, and refuse to outlive that memory.

An ndarray cannot be revoked, so the one over the memory never leaves this file: whatever NumPy
derives from it without a copy is wrapped again, under the same lease.
"""
import ctypes
import math
import threading
from contextlib import contextmanager
from typing import Any, Iterator

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from .errors import StaleView

DTYPES = (np.float64, np.float32, np.int32, np.int64, np.uint8)  # by mtn_type
PLAIN = {int, np.int32, np.int64, slice}
ESCAPES = ("base", "data", "ctypes", "flat")


class Lease:
    """The time for which some views are good."""
    ended_by = ""


class Leases(threading.local):
    """The lease of fields' views: a callback's own while that runs, and else the program's."""
    program = Lease()
    callback: Lease | None = None

    def current(self) -> Lease:
        return self.callback or Leases.program

    def renew(self, reason: str) -> None:
        self.current().ended_by = reason
        if self.callback:
            self.callback = Lease()
        else:
            Leases.program = Lease()

    @contextmanager
    def in_callback(self) -> Iterator[None]:
        outer, self.callback = self.callback, Lease()
        try:
            yield
        finally:
            self.current().ended_by = "the return of its kernel"
            self.callback = outer


leases = Leases()


def unwrap(value: Any, found: list["View"]) -> Any:
    """A call's argument with its views opened, which are listed in `found`."""
    if isinstance(value, View):
        found.append(value)
        return value._open()
    if type(value) in (list, tuple):
        return type(value)(unwrap(each, found) for each in value)
    if type(value) is dict:
        return {key: unwrap(each, found) for key, each in value.items()}
    return value


def unwrap_index(index: Any) -> Any:
    """Kernels index by plain numbers so often that searching those would take most of the time."""
    parts = index if type(index) is tuple else (index,)
    return index if PLAIN.issuperset(map(type, parts)) else unwrap(index, [])


def rewrap(value: Any, sources: list["View"]) -> Any:
    if isinstance(value, (np.ndarray, np.void)):
        for source in sources:
            if isinstance(value, np.void):
                return value.copy()
            if np.may_share_memory(value, source._array):
                return View(value, source._lease)
    elif type(value) in (list, tuple):
        return type(value)(rewrap(each, sources) for each in value)
    return value


def apply(function: Any, arguments: Any, keywords: Any) -> Any:
    found: list[View] = []
    return rewrap(function(*unwrap(arguments, found), **unwrap(keywords, found)), found)


class View(NDArrayOperatorsMixin):
    """Values in Muntin's memory. `copy` and np.array give an ndarray that lasts."""

    def __init__(self, array: Any, lease: Lease) -> None:
        self._array, self._lease = array, lease

    def _open(self) -> Any:
        if self._lease.ended_by:
            raise StaleView(f"this view ended with {self._lease.ended_by}, after which its values "
                            "may lie elsewhere; take a new view, or keep a copy()")
        return self._array

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        if copy is False:
            raise ValueError("a view becomes an ndarray only as a copy")
        values = np.array(self._open(), dtype)
        values.flags.writeable = bool(copy)  # a write to a hidden copy would be lost
        return values

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **keywords: Any) -> Any:
        return apply(getattr(ufunc, method), inputs, keywords)

    def __array_function__(self, function: Any, types: Any, inputs: Any, keywords: Any) -> Any:
        return apply(function, inputs, keywords)

    def __getitem__(self, index: Any) -> Any:
        value = self._open()[unwrap_index(index)]
        return value if type(value) is np.float64 else rewrap(value, [self])

    def __setitem__(self, index: Any, value: Any) -> None:
        self._open()[unwrap_index(index)] = unwrap(value, [])

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name in ESCAPES:
            raise AttributeError(f"a view has no {name}; take a copy() first")
        member = getattr(self._open(), name)
        if callable(member):
            return lambda *given, **named: apply(getattr(np.ndarray, name), (self, *given), named)
        return rewrap(member, [self])

    def __len__(self) -> int:
        return len(self._open())

    def __iter__(self) -> Iterator[Any]:
        return (self[k] for k in range(len(self)))

    def __bool__(self) -> bool:
        return bool(self._open())

    def __repr__(self) -> str:
        return "<stale view>" if self._lease.ended_by else f"View({self._array})"


def array_at(start: int, dtype: Any, shape: tuple[int, ...], steps: tuple[int, ...] | None = None,
             writable: bool = True) -> Any:
    """A bare array over memory. `steps` are its strides in items; by default it is dense."""
    item = np.dtype(dtype).itemsize
    if not start or not math.prod(shape):
        return np.zeros(shape if start else (0,) * len(shape), dtype)
    memory: Any = (ctypes.c_char * (1 << 56)).from_address(start)
    array: Any = np.ndarray(shape, dtype, memory, strides=steps and [n * item for n in steps])
    array.flags.writeable = writable
    return array
