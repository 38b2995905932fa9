"""`muntin.open` gives every stored file whole, and `muntin show` draws it, in each version."""
import sys
from pathlib import Path

import h5py
import numpy as np
import pytest
import xxhash

import muntin
from muntin.__main__ import main

HERE = Path(__file__).parent
FILES = sorted(str(path.relative_to(HERE)) for pattern in ("*.h5", "*.vtkhdf")
               for path in HERE.glob(f"version_*/{pattern}"))
INDEXES = ["version_2/grid.xdmf", "version_2/adaptive.hdf.series", "version_2/newton.csv"]

# Their ids are not their rows; test_version_2.py looks at their values.
UNORDERED = ["version_2/adaptive.vtkhdf", "version_2/types.vtkhdf"]
OUTSIDE_THE_DIGEST = {"version_1/product.h5": ["A", "B"], "version_2/pic.vtkhdf": ["ParticleIDs"]}


def checksum(name, field):
    entries = np.reshape(field.values, (-1, len(field.components) or 1))
    seed = xxhash.xxh64_intdigest(name)
    return sum(xxhash.xxh64_intdigest(entry.tobytes(), (seed + row) % 2**64)
               for row, entry in enumerate(entries))


@pytest.mark.parametrize("path", [path for path in FILES if path not in UNORDERED])
def test_what_is_opened_has_the_digest_or_the_fields_of_the_file(path):
    result = muntin.open(HERE / path)
    assert result.attributes["format_version"] == int(Path(path).parent.name[len("version_"):])
    with h5py.File(HERE / path) as file:
        if "fields" in file:
            for name, values in file["fields"].items():
                assert result[name].tobytes() == values[...].tobytes(), name
            return
    names = result.fields.keys() - {"PartType", *OUTSIDE_THE_DIGEST.get(path, [])}
    total = sum(checksum(name, result.fields[name]) for name in names)
    assert f"{total % 2**64:016x}" == result.attributes["digest"]


@pytest.mark.parametrize("path", FILES + INDEXES)
def test_a_file_is_drawn(path, monkeypatch):
    image = pytest.importorskip("matplotlib.image")
    monkeypatch.setenv("MPLBACKEND", "agg")
    monkeypatch.setattr(sys, "argv", ["muntin", "show", str(HERE / path), "--png", "a.png",
                                      "--dpi", "30"])
    assert main() == 0
    assert image.imread("a.png").std() > 0
