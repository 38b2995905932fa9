"""HDF5 files whose meaning lies in an attribute or a link give their values, or name what lacks."""
import os
from pathlib import Path

import h5py
import numpy as np
import pytest
from grid_files import PROGRAM, options
from launch import refusal, summary
from matrices import matrix, refuse_matrix, sample

A = [[1, 2], [3, 4]]
on_1_and_3_ranks = pytest.mark.parametrize("ranks", [1, 3])


def save(values, dtype="f8", name="in.h5", **attributes):
    with h5py.File(name, "w") as file:
        file.create_dataset("A", data=np.array(values, dtype)).attrs.update(attributes)
    return name


def field(name, size, *more, ranks=1):
    summary(PROGRAM, *options(size), *more, "--input", name, "--output", "out.h5", ranks=ranks)
    with h5py.File("out.h5") as file:
        return file["VTKHDF/CellData/u%"][...].reshape(size[::-1]).tolist()


def refuse_both(name, ranks=1):
    return [refuse_matrix(name, ranks=ranks),
            refusal(PROGRAM, *options((2, 2)), "--input", name, ranks=ranks)]


def virtual(name, *sources):
    layout = h5py.VirtualLayout((2, 2), "f8")
    for k, source in enumerate(sources):
        rows = 2 // len(sources)
        layout[k * rows:(k + 1) * rows] = h5py.VirtualSource(source, "A", (rows, 2))
    with h5py.File(name, "w") as file:
        file.create_virtual_dataset("A", layout)


@on_1_and_3_ranks
def test_the_samples_give_their_values_or_name_the_missing_source(ranks):
    sample("matlab-v73.mat", "packed.nc", "whole.h5", "rows0.h5", "snap.hdf5", "snap.0.hdf5")
    summary("muntin-matmul", "--a", "matlab-v73.mat:/A", "--b", "matlab-v73.mat:/B", "--output",
            "c.npy", ranks=ranks)
    assert np.load("c.npy").tolist() == [[10, 15], [20, 31]]
    assert matrix("packed.nc", ranks) == A
    assert "rows1.h5:A is missing" in refuse_matrix("whole.h5", ranks=ranks)
    assert "source snap.1.hdf5:" in refusal("muntin-nbody", "--input", "snap.hdf5", "--steps", 0,
                                            ranks=ranks)
    save([[3, 4]], name="rows1.h5")
    assert matrix("whole.h5", ranks) == A


@pytest.mark.parametrize("stored, dtype, attributes, meant", [
    ([[-2, 0], [2, 4]], "i2", {"scale_factor": 0.5, "add_offset": 2, "_FillValue": -9}, A),
    ([[1, -1], [-128, 4]], "i1", {"_Unsigned": "true"}, [[1, 255], [128, 4]]),
    ([[1, 255], [3, 4]], "u1", {"_Unsigned": "false"}, [[1, -1], [3, 4]]),
    (A, "f4", {"missing_value": [-1, -2], "_FillValue": np.nan}, A),
    ([[1, 0], [1, 1]], "u1", {"MATLAB_class": np.bytes_("logical")}, [[1, 1], [0, 1]]),
])
def test_attributes_are_applied(stored, dtype, attributes, meant):
    name = save(stored, dtype, **attributes)
    assert matrix(name) == meant == field(name, (2, 2), "--type", "int32")


def test_matlab_arrays_of_any_shape_keep_their_indices():
    values = np.arange(300.0 * 530).reshape(300, 530)
    assert matrix(save(values.T, MATLAB_class="double"), ranks=3) == values.tolist()
    values = np.arange(4 * 7 * 5).reshape(4, 7, 5)
    assert field(save(values.T, MATLAB_class="double"), (5, 7, 4), ranks=3) == values.tolist()


@pytest.mark.parametrize("stored, dtype, attributes, cause", [
    ([[1, 2], [-9, 4]], "i2", {"_FillValue": -9, "scale_factor": 2}, "[1, 0] is marked as missing"),
    ([[1, 1e20], [3, 4]], "f4", {"missing_value": 1e20}, "[0, 1] is marked as missing"),
    ([[1, 2], [3, -1]], "i1", {"_Unsigned": "true", "_FillValue": -1}, "[1, 1] is marked as"),
    (A, "f8", {"scale_factor": "0.5"}, '"scale_factor" on /A must be 1 number'),
    (A, "u2", {"MATLAB_class": "char"}, "is a MATLAB char"),
    ([0, 3], "u8", {"MATLAB_class": "double", "MATLAB_empty": 1}, "is an empty MATLAB array"),
    (A, "c16", {}, "not complex"),
])
def test_what_is_no_number_is_refused(stored, dtype, attributes, cause):
    for message in refuse_both(save(stored, dtype, **attributes)):
        assert cause in message


def test_sparse_and_unwritten_variables_are_refused():
    with h5py.File("in.h5", "w") as file:
        file.create_group("S").attrs["MATLAB_sparse"] = 2
        file["S/data"] = [1.0, 2.0]
        file.attrs["_NCProperties"] = "version=2"
        file.create_dataset("N", (2, 2), "f4", fillvalue=9.96921e36)[0] = 1
    assert "sparse MATLAB" in refuse_matrix("in.h5:/S")
    assert "sparse MATLAB" in refuse_matrix("in.h5:/S/data")
    assert "[1, 0] is marked as missing" in refuse_matrix("in.h5:/N")


def link(name, target):
    with h5py.File(name, "w") as file:
        file["A"] = h5py.ExternalLink(target, "/A")


def raw(name, target):
    with h5py.File(name, "w") as file:
        file.create_dataset("A", data=np.array(A, float), external=[(f"d/{target}", 0, 32)])


@pytest.mark.parametrize("outer, inner, ranks", [(virtual, link, 1), (link, virtual, 3),
                                                 (link, link, 1), (virtual, raw, 1)])
def test_every_file_on_the_way_is_an_input_and_must_be_whole(outer, inner, ranks):
    os.mkdir("d")
    save(A, name="d/last.h5")
    inner("d/middle.h5", "last.h5")
    outer("d/first.h5", "middle.h5")
    assert matrix("d/first.h5", ranks) == A
    for name in "d/middle.h5", "d/last.h5":
        assert "is an input" in refuse_matrix("d/first.h5", "--output", name, ranks=ranks)
    Path("d/last.h5").write_bytes(Path("d/last.h5").read_bytes()[:24])
    for message in refuse_both("d/first.h5", ranks):
        assert "is missing" in message


def test_a_source_that_is_too_small_or_leads_back_is_refused():
    virtual("in.h5", "part.h5")
    save([[1, 2]], name="part.h5")
    assert "too small" in refuse_matrix("in.h5")
    virtual("part.h5", "in.h5")
    assert "circle" in refuse_matrix("in.h5")


def test_a_snapshot_whose_velocities_are_a_broken_link_is_not_at_rest():
    with h5py.File("in.h5", "w") as file:
        file["PartType1/Coordinates"] = np.eye(3)
        file["PartType1/Masses"] = np.ones(3)
        file["PartType1/Velocities"] = h5py.ExternalLink("gone.h5", "/v")
    assert "is a link to gone.h5:/v" in refusal("program_particle_file", "in.h5", ranks=3)


def test_what_a_snapshots_later_file_leads_to_is_an_input_and_must_be_whole():
    for piece in 0, 1:
        virtual(f"s.{piece}.h5", save(A, name=f"extra{piece}.h5"))
        with h5py.File(f"s.{piece}.h5", "a") as file:
            file.create_group("Header").attrs["NumFilesPerSnapshot"] = 2
            file["PartType1/Coordinates"] = np.eye(3)[:2] + piece
            file["PartType1/Masses"] = np.ones(2)
            file.move("A", "PartType1/Extra")
    words = "muntin-nbody", "--input", "s.0.h5", "--steps", 0
    assert "extra1.h5 is an input" in refusal(*words, "--output", "extra1.h5", ranks=3)
    os.remove("extra1.h5")
    assert "extra1.h5:A is missing" in refusal(*words, ranks=3)
