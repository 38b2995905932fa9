"""Runs a kernel in the interpreter, once for each box or range, on views of the whole of it."""
import ctypes
import operator
from collections import namedtuple
from functools import partial
from types import SimpleNamespace
from typing import Any

import numpy as np

from .calls import fail_in_kernel
from .errors import TaskFailed
from .kernels import SHARED, Array, Kernel, end_quadrature
from .native import address, ffi, lib
from .views import Lease, View, array_at, leases

LOADS: dict[Any, Any] = {np.int32: ctypes.c_int32, np.int64: ctypes.c_int64,
                         np.float64: ctypes.c_double}


class Stencil:
    """A field round a box: u[-1, 0] is its values one point down x from each of the box's."""

    def __init__(self, form: Array, dimension: int, lease: Lease, start: int, slot: int,
                 stride: tuple[int, ...], size: tuple[int, ...]) -> None:
        self._form, self._lease, self._start, self._slot = form, lease, start, slot
        self._stride, self._size = stride[:dimension], size[:dimension]

    def __getitem__(self, index: Any) -> Any:
        form, axes = self._form, len(self._size)
        index = tuple(map(operator.index, index if isinstance(index, tuple) else (index,)))
        if len(index) not in (axes, axes + 1):
            raise IndexError(f"give {axes} offsets from the point, and perhaps a component")
        if max(abs(offset) for offset in index[:axes]) > form.reach:
            raise IndexError(f"the offset {list(index[:axes])} is beyond the {form.reach} that the "
                             "loop declares for this field; raise the halo, or declare it as read")
        slot = self._slot + sum(map(operator.mul, index, self._stride))
        start = self._start + slot * form.components * np.dtype(form.dtype).itemsize
        values = array_at(start, form.dtype, (form.components, *self._size),
                          (1, *(form.components * n for n in self._stride)), form.role != "in")
        if len(index) > axes or form.components == 1:
            return View(values[index[axes] if len(index) > axes else 0], self._lease)
        return tuple(View(each, self._lease) for each in values)

    def __setitem__(self, index: Any, value: Any) -> None:
        target = self[index]
        if isinstance(target, View):
            target[...] = value
            return
        # In a pointwise update, the values may be views of the components that are being set.
        for component, each in zip(target, [np.array(each) for each in value], strict=True):
            component[...] = each


def indices(first: tuple[int, ...], size: tuple[int, ...], dimension: int) -> list[Any]:
    ranges = [np.arange(first[axis], first[axis] + size[axis]) for axis in range(dimension)]
    return [*np.ix_(*ranges), 0, 0][:3]


def keep_result(task: int, value: Any) -> None:
    if value is not None:
        data = value if isinstance(value, bytes) else np.ascontiguousarray(value).tobytes()
        if room := lib.mtn_task_result(ffi.cast("mtn_task *", task), len(data)):
            ffi.memmove(room, data, len(data))


def report(error: BaseException, struct: str, start: int) -> None:
    if isinstance(error, TaskFailed) and struct == "mtn_task":
        lib.mtn_task_fail_text(ffi.cast("mtn_task *", start), str(error).encode(errors="replace"))
    else:
        fail_in_kernel(error)
    if struct == "mtn_element_batch":
        end_quadrature(start)


def build(kernel: Kernel) -> Any:
    code = compile(kernel.source, "<muntin>", "exec")
    names: dict[str, Any] = {
        **SHARED, **{name: namedtuple(name, each) for name, each in kernel.tuples.items()},
        "args": lambda: kernel.args, "indices": indices, "result": keep_result,
        "load": lambda at, dtype: LOADS[dtype].from_address(at).value}

    def run(start: int, user: int) -> None:
        lease, pending = Lease(), []

        def array(at: int, dtype: Any, shape: tuple[int, ...], writable: bool) -> View:
            return View(array_at(at, dtype, shape, None, writable), lease)

        def terms(at: int, first: int, end: int) -> Any:
            """C has room for the range's terms only."""
            own = array_at(at + 8 * first, np.float64, (end - first,))
            pending.append((own, np.empty(end)))
            pending[-1][1][first:] = own
            return pending[-1][1]

        def function(*given: Any) -> Any:
            nonlocal lease
            try:
                value = kernel.function(*given)
                return value.copy() if isinstance(value, View) else value
            finally:
                lease.ended_by, lease = "the return of its kernel", Lease()

        scope: dict[str, Any] = {**names, "array": array, "terms": terms, "kernel": function}
        dimension = kernel.settings.get("dimension", 0)
        for k, form in enumerate(kernel.arrays):
            scope[f"stencil{k}"] = partial(Stencil, form, dimension, lease)
        exec(code, scope)
        scope["enter"](start, user)
        for own, given in pending:
            own[:] = given[len(given) - len(own):]

    def enter(start: int, user: int) -> None:
        try:
            # Muntin's checks run kernels on NaN, and its runs report values that are not finite.
            with leases.in_callback(), np.errstate(all="ignore"):
                run(start, user)
        except BaseException as error:
            report(error, kernel.struct, start)

    entry = ffi.callback("void(intptr_t, intptr_t)", enter)
    return SimpleNamespace(address=address(entry), entry=entry)
