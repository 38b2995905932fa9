"""The methods that Python's idiom gives another form than the generated one."""
from __future__ import annotations

from typing import TYPE_CHECKING, Any, Callable, Mapping, Sequence, TypeVar, cast

from . import job, kernels
from .calls import Handle, call, handle_address, to_python
from .errors import Error
from .native import address, ffi
from .views import DTYPES, View, array_at, leases

import numpy as np

if TYPE_CHECKING:
    from . import api

Self = TypeVar("Self")


class Context(Handle):
    """From muntin.start."""

    def __enter__(self: Self) -> Self:
        return self

    def __exit__(self, kind: Any, error: BaseException | None, frames: Any) -> bool:
        return job.leave(self, error)

    def finish(self) -> int:
        """mtn_finish, for a context that no `with` statement ends."""
        if self._root is not self:
            raise Error("finish needs the context from muntin.start, not a team")
        return job.finish(self)

    def option_sizes(self, name: str, fallback: Sequence[int], help: str) -> tuple[int, ...]:
        """mtn_option_sizes, for as many sizes as `fallback` has."""
        sizes = np.array(fallback, np.int64)
        call("mtn_option_sizes", self, name, len(sizes), sizes, help)
        return tuple(sizes.tolist())

    def option_reals(self, name: str, fallback: Sequence[float], help: str) -> tuple[float, ...]:
        """mtn_option_reals, likewise."""
        values = np.array(fallback, np.float64)
        call("mtn_option_reals", self, name, len(values), values, help)
        return tuple(values.tolist())

    def farm(self, kernel: Callable[..., Any], *, tasks: int, sums: int = 0,
             fields: Mapping[str, int | tuple[api.Type, int]] | None = None,
             args: Any = (), **more: Any) -> api.Farm:
        """mtn_farm_create. `fields` has each one's components, or its type and components."""
        forms = {name: each if isinstance(each, tuple) else (0, each)
                 for name, each in (fields or {}).items()}
        made = kernels.Kernel(kernel, "mtn_task", [
            kernels.Array("entry", 0, DTYPES[kind].__name__, components)
            for kind, components in forms.values()], tuple(kernels.listed(args)),
            {"sums": sums})
        farm = call("mtn_farm_create", self,
                    dict(more, tasks=tasks, sums=sums, kernel=made.pointer, user=made.user))
        farm._keep([made])
        farm._notes["watched"] = [made]
        farm.fields = {name: call("mtn_farm_field", farm, name, *form)
                       for name, form in forms.items()}
        made.words[:len(forms)] = [handle_address(each) for each in farm.fields.values()]
        return cast("api.Farm", farm)


class Farm(Handle):
    """From Context.farm."""
    fields: dict[str, api.Field]


class Field(Handle):
    """Its views last until the next call that may change or move a field."""

    def view(self) -> View:
        """This rank's own values, to read: by [i, j, k] on a uniform grid, and else by slot."""
        return self._values("mtn_field_view")

    def edit(self) -> View:
        """The same, to write. Collective, but it sends nothing."""
        return self._values("mtn_field_edit")

    def _values(self, getter: str) -> View:
        layout, components = call("mtn_field_layout", self), call("mtn_field_components", self)
        start, notes = address(call(getter, self) or 0), layout._notes
        dtype = DTYPES[call("mtn_field_type", self)]
        if notes.get("uniform"):
            box = call("mtn_grid_owned", self)
            shape, steps = (tuple(each)[:notes["dimension"]] for each in (box.size, box.stride))
            start += box.slot * components * np.dtype(dtype).itemsize
        else:
            spans = layout.span_count()
            last = layout.span(spans - 1) if spans else None
            shape, steps = (last.slot + last.count if last else 0,), (1,)
        values = array_at(start, dtype, (*shape, components),
                          (*(components * n for n in steps), 1), getter != "mtn_field_view")
        return View(values if components > 1 else values[..., 0], leases.current())

    def bounds(self) -> tuple[Any, Any]:
        """mtn_field_bounds: the least and the greatest value of each component."""
        low, high = np.zeros((2, call("mtn_field_components", self)))
        call("mtn_field_bounds", self, low, high)
        return low, high

    def extrema(self, component: int = 0) -> tuple[Any, Any]:
        """mtn_field_extrema: the least and the greatest, each with value, id and position."""
        found = ffi.new("mtn_extremum[2]")
        call("mtn_field_extrema", self, component, found, found + 1)
        return to_python(found[0], []), to_python(found[1], [])


class Grid(Handle):
    """A uniform or an adaptive grid."""

    def fill(self, field: api.Field, values: Callable[..., Any]) -> None:
        """Sets a field to values(x, y, ...), of NumPy arrays; components come as a tuple."""
        axes, components = self._notes["dimension"], field.components()

        def fill(at: Any, out: Any) -> None:
            given = values(*(getattr(at, name) for name in "xyz"[:axes]))
            several = isinstance(given, (tuple, list))
            out[(0,) * axes] = given if several or components == 1 else [given] * components

        loop = cast("api.Grid", self).loop(fill, writes=field)
        loop.iterate(1)
        loop.destroy()


class Adaptive(Grid):
    """From Context.adaptive."""


class Loop(Handle):
    """Its fields are keywords of the call that makes it."""

    @property
    def args(self) -> tuple[Any, ...]:
        """The kernel's last arguments, which may be set anew between steps."""
        return tuple(self._notes["kernel"].args)

    @args.setter
    def args(self, values: Any) -> None:
        self._notes["kernel"].set_args(kernels.listed(values))
