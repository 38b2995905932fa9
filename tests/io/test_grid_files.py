"""Grids are written whole with x fastest, and read from datasets as users save them."""
from pathlib import Path

import h5py
import manual
import numpy as np
import pytest
from grid_files import PROGRAM, heights, options
from launch import refusal, summary


@pytest.mark.parametrize("size, location, periodic, components, group, ranks", [
    ((9000,), 0, False, 1, "VTKHDF/CellData", 1),
    ((5, 3), 7, False, 2, "VTKHDF/PointData", 7),
    ((5, 3), 7, True, 1, "Staggered", 2),
    ((4, 6, 5), 2, False, 3, "Staggered", 3),
])
def test_a_field_is_stored_whole_and_read_back_on_another_layout(size, location, periodic,
                                                                 components, group, ranks):
    case = size, location, periodic, components
    written = summary(PROGRAM, *options(*case), "--output", "a:b.h5", ranks=ranks)["digest"]
    with h5py.File("a:b.h5") as file:
        np.testing.assert_array_equal(file[group]["u%"], heights(*case).astype(float), strict=True)
    assert manual.digest("a:b.h5", (f"{group}/u%", components)) == written
    again = summary(PROGRAM, *options(*case), "--input", "a:b.h5", ranks=ranks % 3 + 1, threads=2)
    assert again["digest"] == written


@pytest.mark.parametrize("stored, wanted, name, storage, ranks", [
    (">f4", "double", "in.h5", {}, 1),
    ("f2", "double", "in.h5:group/data", {}, 1),
    ("?", "int32", "in.h5", {}, 1),
    ("f8", "byte", "in.h5:/group/data", {"chunks": (2, 3, 2), "compression": "gzip"}, 3),
])
def test_a_users_dataset_is_converted(stored, wanted, name, storage, ranks):
    values = np.random.default_rng(1).integers(0, 2 if stored == "?" else 256, (4, 7, 5))
    with h5py.File("in.h5", "w") as file:
        file.create_dataset("group/data", data=values.astype(stored), **storage)
    summary(PROGRAM, *options((5, 7, 4)), "--type", wanted, "--input", name, "--output", "out.h5",
            ranks=ranks)
    with h5py.File("out.h5") as file:
        np.testing.assert_array_equal(file["VTKHDF/CellData/u%"], values)


def spoilt(value):
    values = np.zeros((3, 5), type(value))
    values[2, 1] = value
    return values


@pytest.mark.parametrize("values, wanted, words, ranks", [
    (np.zeros((5, 3)), "double", 'shape (5, 3), but field "u%" needs (3, 5), with x last; tra', 1),
    (np.zeros(15), "double", 'has shape (15), but field "u%" needs (3, 5)', 1),
    (spoilt(np.nan), "double", "[2, 1] is not finite; it is for cell (1, 2), at (7, 12)", 3),
    (spoilt(np.nan), "int64", "[2, 1] is nan, which a 64-bit integer cannot hold", 1),
    (spoilt(1e300), "float", "[2, 1] is 1e+300, which a float cannot hold", 1),
    (spoilt(0.5), "int32", "in.h5:/data[2, 1] is 0.5, which a 32-bit integer cannot hold", 2),
    (spoilt(0.5).astype(">f8"), "int32", "[2, 1] is 0.5", 1),
    (spoilt(-1), "byte", "[2, 1] is -1, which a byte cannot hold", 1),
    (spoilt(1j), "double", "must hold integers or real numbers", 1),
])
def test_a_dataset_that_does_not_fit_is_refused_with_the_place(values, wanted, words, ranks):
    with h5py.File("in.h5", "w") as file:
        file["data"] = values
    assert words in refusal(PROGRAM, *options((5, 3)), "--type", wanted, "--input", "in.h5",
                            ranks=ranks)


@pytest.mark.parametrize("name, words", [
    ("none.h5:/a", "cannot read none.h5: No such file"),
    ("text.h5", "text.h5 is not an HDF5 file"),
    ("cut.h5:/a", "cut.h5 is cut short"),
    ("in.h5:/b", "in.h5 has no dataset /b; it has /a, /b/c"),
    ("in.h5", "as in.h5:/DATASET; the file has /a, /b/c"),
])
def test_a_wrong_file_or_name_is_refused(name, words):
    with h5py.File("in.h5", "w") as file:
        file["a"] = file["b/c"] = np.zeros((3, 5))
    Path("cut.h5").write_bytes(Path("in.h5").read_bytes()[:-8])
    Path("text.h5").write_text("1 2 3\n")
    assert words in refusal(PROGRAM, *options((5, 3)), "--input", name)


def test_damage_to_one_dataset_does_not_make_another_the_only_one():
    with h5py.File("in.h5", "w", libver="latest") as file:
        file["other"] = file["u%"] = np.zeros((3, 5))
    data = bytearray(Path("in.h5").read_bytes())
    data[data.rindex(b"OHDR") + 20] ^= 1
    Path("in.h5").write_bytes(data)
    assert "in.h5 is damaged" in refusal(PROGRAM, *options((5, 3)), "--input", "in.h5")
