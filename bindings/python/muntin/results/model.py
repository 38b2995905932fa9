"""What a result holds, whichever file it came from."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Cells = list[tuple[str, Array]]  # meshio's name for a shape, and a row of nodes for each cell


@dataclass
class Field:
    """Values, with a last axis for the components if there are several."""

    values: Array
    at: str  # "cells", "points", "faces" (or edges), or "rows"
    components: tuple[str, ...] = ()
    staggered: tuple[bool, ...] | None = None  # along x, y and z of a grid, if the file tells


@dataclass(eq=False, repr=False)
class Result(Mapping[str, Array]):
    """Maps a field's name, or "NAME (component)", to its values."""

    path: Path
    kind: str  # "grid", "adaptive", "mesh", "particles" or "arrays"
    fields: dict[str, Field] = field(default_factory=dict)
    time: float | None = None
    attributes: dict[str, Any] = field(default_factory=dict)
    edges: tuple[Array, ...] = ()  # of cells along x, y and z; a row for each leaf if adaptive
    levels: Array = field(default_factory=lambda: np.empty(0, int))  # of the leaves
    points: Array = field(default_factory=lambda: np.empty((0, 3)))  # nodes or particles
    cells: Cells = field(default_factory=list)  # in the order of a cell field's rows

    def find(self, name: str) -> tuple[Field, int | None]:
        """The field that a name means, and the component if it names one."""
        if name in self.fields:
            return self.fields[name], None
        for whole, found in self.fields.items():
            for k, part in enumerate(found.components):
                if name == f"{whole} ({part})":
                    return found, k
        raise KeyError(f"{self.path} has no field '{name}'; it has {self.contents()}")

    def contents(self) -> str:
        return ", ".join(name + (f" ({'|'.join(f.components)})" if f.components else "")
                         for name, f in self.fields.items()) or "none"

    def coordinates(self, name: str) -> tuple[Array, ...]:
        """Where a field's values lie: x, y and z, or the indices of a plain array."""
        found = self.find(name)[0]
        if self.kind == "arrays":
            shape = found.values.shape[:-1] if found.components else found.values.shape
            return tuple(np.arange(n) for n in shape[::-1])
        if not self.edges:
            if found.at == "points":
                return tuple(self.points.T)
            return tuple(np.concatenate([self.points[c].mean(1) for _, c in self.cells]).T)
        if found.staggered is None:
            raise ValueError(f"{self.path} does not tell along which axes '{name}' is staggered; "
                             "take its coordinates from the result's edges")
        counts = found.values.shape[:len(self.edges)][::-1]
        return tuple(e[:n] if shifted else (e[..., 1:] + e[..., :-1]) / 2
                     for e, n, shifted in zip(self.edges, counts, found.staggered))

    def __getitem__(self, name: str) -> Array:
        found, part = self.find(name)
        return found.values if part is None else found.values[..., part]

    def __iter__(self) -> Iterator[str]:
        return iter(self.fields)

    def __len__(self) -> int:
        return len(self.fields)

    def __repr__(self) -> str:
        when = "" if self.time is None else f" at t = {self.time:g}"
        return f"<{self.kind} of {self.path}{when}: {self.contents()}>"
