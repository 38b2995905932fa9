"""Opens a result, or the series that an index lists."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, overload
from xml.etree import ElementTree

import numpy as np

from .model import Array, Result
from .read import read


class Series(Sequence[Result]):
    """Results in order, each read when it is asked for. A run without a time has steps as times."""

    def __init__(self, paths: list[Path], times: Array) -> None:
        self.paths, self.times = paths, times

    @overload
    def __getitem__(self, index: int) -> Result: ...

    @overload
    def __getitem__(self, index: slice) -> "Series": ...

    def __getitem__(self, index: int | slice) -> "Result | Series":
        if isinstance(index, slice):
            return Series(self.paths[index], self.times[index])
        return read(self.paths[index])

    def __len__(self) -> int:
        return len(self.paths)

    def __repr__(self) -> str:
        return f"<series of {len(self)} results>"


def listed(path: Path) -> list[tuple[str, float]]:
    if path.suffix == ".series":
        return [(entry["name"], float(entry["time"]))
                for entry in json.loads(path.read_bytes())["files"]]
    entries = []
    for grid in ElementTree.parse(path).iterfind(".//Grid[@GridType='Uniform']"):
        items = [item.text or "" for item in grid.iterfind(".//DataItem[@Format='HDF']")]
        name, _, dataset = items[0].strip().partition(":")
        if not dataset.startswith(("/XDMF/", "/VTKHDF/")):
            raise ValueError("it points to another program's data")
        time = grid.find("Time")
        entries.append((name, np.nan if time is None else float(time.attrib["Value"])))
    return entries


def open(file: str | os.PathLike[str]) -> Any:
    """Gives the Result in a file, or the Series of a .xdmf or .hdf.series index.

    Raises OSError if the file cannot be opened, and ValueError if it is neither.
    """
    path = Path(file)
    if path.suffix not in (".xdmf", ".series"):
        return read(path)
    adaptive = path.with_suffix(".hdf.series")
    if path.suffix == ".xdmf" and not path.exists() and adaptive.exists():
        raise ValueError(f"there is no {path}; the index of an adaptive grid is {adaptive}")
    try:
        names, times = zip(*listed(path))
    except (ValueError, LookupError, TypeError, ElementTree.ParseError) as error:
        raise ValueError(f"{path} is not an index of Muntin's results ({error})") from error
    return Series([path.resolve().parent / name for name in names], np.array(times))
