"""Reads one result: HDF5 in each of its layouts, a table of CSV, or a NumPy array."""

import csv
import re
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from .model import Array, Field, Result
from .shapes import VTK_TYPES

FORMAT_VERSION = 2
MAPPED_BYTES = 1 << 26
TABLES = (".csv", ".tsv")
COLUMNS = {"ParticleIDs": "id", "Masses": "mass", "Coordinates": "x y z", "Velocities": "vx vy vz",
           "Acceleration": "ax ay az", "Potential": "potential"}


def plain(value: Any) -> Any:
    if isinstance(value, np.generic):
        value = value.item()
    return value.decode(errors="replace") if isinstance(value, bytes) else value


def load(dataset: Any) -> Array:
    """Maps a large dataset, so that only what is used of it is read."""
    offset = dataset.id.get_offset()
    if dataset.size * dataset.dtype.itemsize > MAPPED_BYTES and offset is not None:
        return np.memmap(dataset.file.filename, dataset.dtype, "c", offset, dataset.shape)
    return np.asarray(dataset[...])


def stored(group: Any) -> dict[str, Array]:
    """A group's arrays of numbers, without the views of them that are there for ParaView."""
    return {name: load(item) for name, item in (group or {}).items()
            if isinstance(item, h5py.Dataset) and item.shape and item.dtype.kind in "biuf"
            and not item.is_virtual and name != "vtkGhostType"}


def add(result: Result, name: str, values: Array, at: str, axes: int = 1,
        staggered: tuple[bool, ...] | None = None) -> None:
    count = values.shape[-1] if values.ndim > axes else 0
    spatial = result.kind == "particles" and count == 3
    parts = tuple("xyz") if spatial else tuple(map(str, range(count)))
    result.fields[name] = Field(values, at, parts, staggered)


def read_grid(file: Any, result: Result) -> None:
    top = file["VTKHDF"]
    cells = [n for n in top.attrs["WholeExtent"][1::2] if n]
    axes = len(cells)
    result.edges = tuple(low + step * np.arange(n + 1) for low, step, n in
                         zip(top.attrs["Origin"], top.attrs["Spacing"], cells))
    for group, at in ("CellData", "cells"), ("PointData", "points"):
        for name, values in stored(top.get(group)).items():
            add(result, name, values, at, axes, (at == "points",) * axes)
    for name, values in stored(file.get("Staggered")).items():
        longer = tuple(bool(m > n) for m, n in zip(values.shape[:axes][::-1], cells))
        told = plain(file["Staggered"].attrs.get(name))
        if f"PointData/{name}" in top or axes == 1:
            add(result, name, values, "points", axes, (True,) * axes)
        elif told:
            add(result, name, values, "faces", axes, tuple(a in told for a in "xyz"[:axes]))
        else:  # the shape hides a periodic axis
            add(result, name, values, "faces", axes, longer if sum(longer) == axes - 1 else None)


def read_adaptive(file: Any, result: Result) -> None:
    top = file["VTKHDF"]
    size = tuple(top.attrs["BlockSize"])
    edges, levels = [], []
    parts: dict[str, list[Array]] = {}
    for number in range(sum(name.startswith("Level") for name in top)):
        level = top[f"Level{number}"]
        leaf = level["IsLeaf"][...] != 0
        first = level["AMRBox"][...][leaf, ::2]
        edges.append([top.attrs["Origin"][a] + (first[:, a, None] + np.arange(n + 1))
                      * level.attrs["Spacing"][a] for a, n in enumerate(size)])
        levels += [number] * len(first)
        for name, values in stored(level.get("CellData")).items():
            blocks = values.reshape(len(leaf), *size[::-1], *values.shape[1:])
            parts.setdefault(name, []).append(blocks[leaf])
    result.edges = tuple(np.concatenate(axis) for axis in zip(*edges))
    result.levels = np.array(levels)
    for name, pieces in parts.items():
        add(result, name, np.concatenate(pieces), "cells", len(size) + 1, (False,) * len(size))


def read_mesh(file: Any, result: Result) -> None:
    top = file["VTKHDF"]
    result.points = load(top["Points"])
    types, offsets, nodes = (load(top[name]) for name in ("Types", "Offsets", "Connectivity"))
    cuts = [0, *(np.diff(types).nonzero()[0] + 1), len(types)]
    result.cells = [(VTK_TYPES[types[a]], nodes[offsets[a]:offsets[b]].reshape(b - a, -1))
                    for a, b in zip(cuts, cuts[1:]) if b > a]
    if len(nodes) and not 0 <= nodes.min() <= nodes.max() < len(result.points):
        raise IndexError("a cell has a node that is not there")
    for group, at in ("PointData", "points"), ("CellData", "cells"):
        for name, values in stored(top.get(group)).items():
            add(result, name, values, at)


def read_particles(file: Any, result: Result) -> None:
    types = {int(name[8:]): stored(file[name]) for name in file
             if re.fullmatch(r"PartType\d+", name)}
    types = {k: types[k] for k in sorted(types) if "Coordinates" in types[k]}
    counts = [len(arrays["Coordinates"]) for arrays in types.values()]
    for name, like in {n: v for arrays in types.values() for n, v in arrays.items()}.items():
        pieces = [arrays[name] if name in arrays else np.full((n, *like.shape[1:]), np.nan)
                  for arrays, n in zip(types.values(), counts)]
        add(result, name, np.concatenate(pieces) if pieces[1:] else like, "points")
    add(result, "PartType", np.repeat(np.array(list(types), int), counts), "points")
    result.points = result.get("Coordinates", result.points)
    if "format_version" not in file.attrs:  # Muntin's own may hold the step there
        result.time = plain(np.ravel(file["Header"].attrs.get("Time"))[0])


def read_arrays(file: Any, result: Result) -> None:
    """Reads plain datasets, or the fields of a checkpoint, which has no geometry."""
    if "contents" not in file.attrs:
        result.fields = {name: Field(values, "rows") for name, values in stored(file).items()}
        return
    arrays = stored(file.get("fields"))
    if "scalars" in file:
        result.time = plain(file["scalars"].attrs.get("time", result.time))
    grids = {name: [int(n) for n in size.split("x")[::-1] if n != "1"] for name, size in
             re.findall(r'field "(.*)"=(\d+x\d+x\d+) points', result.attributes["contents"])}
    if "Coordinates" in arrays:
        result.kind, result.points = "particles", arrays["Coordinates"]
    for name, values in arrays.items():
        shape = grids.get(name) or [len(values)]
        at = "points" if len(values) == len(result.points) else "cells" if name in grids else "rows"
        add(result, name, values.reshape(*shape, *values.shape[1:]), at, len(shape))


def read_hdf5(path: Path) -> Result:
    with h5py.File(path, "r") as file:
        attributes = {name: plain(value) for name, value in file.attrs.items()}
        if attributes.get("format_version", 1) > FORMAT_VERSION:
            raise ValueError(f"it has format_version {attributes['format_version']}, from Muntin "
                             f"{attributes.get('muntin_version')}; use that release")
        layout = plain(file["VTKHDF"].attrs["Type"]) if "VTKHDF" in file else None
        kind, reader = ("particles", read_particles) if "Header" in file else {
            "ImageData": ("grid", read_grid), "OverlappingAMR": ("adaptive", read_adaptive),
            "UnstructuredGrid": ("mesh", read_mesh), None: ("arrays", read_arrays)}[layout]
        result = Result(path, kind, time=attributes.get("time"), attributes=attributes)
        reader(file, result)
        for name, parts in file["ComponentNames"].attrs.items() if "ComponentNames" in file else ():
            if name in result.fields and result.fields[name].components:
                result.fields[name].components = tuple(plain(parts).split(","))
    return result


def with_decimal_points(rows: list[str], semicolons: bool) -> list[str]:
    """Refuses rows whose marks may be thousands separators, by the rules of docs/bodies.md."""
    marked = re.findall(r"\d*[.,]\d+(?:[eE][-+]?\d)?", "\n".join(rows))
    marks = {mark for mark in ".," if any(mark in number for number in marked)}
    if len(marks) > 1:
        raise ValueError("it has both . and , in numbers; use one decimal mark, "
                         "and no thousands separator")
    if marks == {"." if semicolons else ","} and all(
            re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", number) for number in marked):
        raise ValueError(f"the mark in {marked[0]} may be a decimal mark or a thousands separator; "
                         "save the table with commas between its cells, and decimal points")
    return [row.replace(",", ".") for row in rows]


def read_table(path: Path) -> Result:
    """Reads bodies, under the names that they have in HDF5, or any other columns of numbers."""
    lines = [line for line in path.read_text("utf-8-sig").splitlines() if line.strip(",;| \t")]
    first = next((k for k, line in enumerate(lines) if not line.startswith("#")), 0)
    if first and re.match(r"\s*[\d.+-]", lines[first]):  # NumPy puts the header in a comment
        lines[first - 1] = lines[first - 1].lstrip("#")
    header, *body = [line for line in lines if not line.startswith("#")] or [""]
    header = header.strip()
    separator = next((mark for mark in ";\t|," if mark in re.sub(r'".*?"', "", header)), None)
    if not separator and body and len(body[0].split()) == 1:
        separator = ";"  # one column, whose name may have spaces
    names = [name.strip() for name in next(
        csv.reader([header], delimiter=separator or " ", skipinitialspace=True))]
    if not names or not all(re.match(r"[^\d.+-]", name) for name in names):
        raise ValueError("its first row must name the columns")
    if separator != ",":
        body = with_decimal_points(body, ";" in header)
    if {"x", "y", "z"} <= {name.lower() for name in names}:
        known = " ".join(COLUMNS.values()).split()
        names = [name.lower() if name.lower() in known else name for name in names]
    types = [(name, np.int64 if name == "id" else float) for name in names]
    rows = (np.loadtxt(body, types, delimiter=separator, quotechar='"', ndmin=1) if body
            else np.empty(0, types))
    columns = {name: rows[name] for name in names}
    if not {"x", "y", "z"} <= set(names):
        return Result(path, "arrays", {name: Field(v, "rows") for name, v in columns.items()})
    result = Result(path, "particles")
    groups = {name: parts.split() for name, parts in COLUMNS.items()}
    groups.update({name[:-2]: [n for n in names if n.rpartition(":")[0] == name[:-2]]
                   for name in names if name.endswith(":0")})
    for name, parts in groups.items():
        if set(parts) <= set(columns):
            values = np.stack([columns.pop(part) for part in parts], 1)
            add(result, name, values if parts[1:] else values[:, 0], "points")
    for name, values in columns.items():
        add(result, name, values, "points")
    result.points = result["Coordinates"]
    return result


def read(path: Path) -> Result:
    with path.open("rb") as file:
        head = file.read(6)
    try:
        if head == b"\x93NUMPY":
            return Result(path, "arrays", {path.stem: Field(np.load(path, "c"), "rows")})
        if h5py.is_hdf5(path):
            return read_hdf5(path)
        if path.suffix.lower() in TABLES:
            return read_table(path)
    except (OSError, ValueError, LookupError, TypeError, RuntimeError, csv.Error) as error:
        raise ValueError(f"cannot read {path}: {error}") from error
    raise ValueError(f"{path} is not a result: those are HDF5, .npy, .csv or .tsv, "
                     "and a series is .xdmf or .hdf.series")
