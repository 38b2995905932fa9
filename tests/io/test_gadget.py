"""Snapshots that h5py writes are read whole and in order, or refused by name."""
import os
from pathlib import Path

import h5py
import numpy as np
import pytest
from disk import accesses, mock
from launch import refusal, summary

PROGRAM = "program_particle_file"


def snapshot(path, counts, files=1):
    """Type 1 has floats and a tabled mass, the others doubles. Returns the rows by dataset."""
    random = np.random.default_rng(sum(counts))
    rows = []
    with h5py.File(path, "w") as file:
        file.create_group("Header").attrs.update(
            NumPart_ThisFile=np.uint32(counts), MassTable=[0, 0.25, 0, 0, 0, 0],
            NumFilesPerSnapshot=files)
        for kind in np.flatnonzero(counts):
            count, real = counts[kind], np.float32 if kind == 1 else np.float64
            rows.append({"Coordinates": real(random.normal(size=(count, 3))),
                         "Velocities": real(random.normal(size=(count, 3))),
                         "ParticleIDs": random.integers(2**40, size=count, dtype=np.uint64),
                         "Masses": np.full(count, 0.25) if kind == 1 else random.random(count)})
            for name, values in rows[-1].items():
                if (kind, name) != (1, "Masses"):
                    file.create_dataset(f"PartType{kind}/{name}", data=values, compression="gzip")
    return rows


def assert_holds(path, rows):
    with h5py.File(path) as file:
        for name in rows[0]:
            np.testing.assert_array_equal(file["PartType1"][name],
                                          np.concatenate([part[name] for part in rows]))
            assert file["VTKHDF/PointData"][name] == file["PartType1"][name]


def test_types_follow_one_another_and_the_output_reads_back():
    rows = snapshot("in.hdf5", [5, 11, 0, 0, 3, 0])
    first = summary(PROGRAM, "in.hdf5", "--output", "out.vtkhdf", ranks=3)
    assert_holds("out.vtkhdf", rows)
    assert summary(PROGRAM, "out.vtkhdf", "--output", "none")["digest"] == first["digest"]


def test_a_file_of_a_snapshot_is_opened_only_to_count_it_and_by_the_ranks_that_need_it():
    rows = sum((snapshot(f"s.{piece}.hdf5", [0, 2, 0, 0, 0, 0], 8) for piece in range(8)), [])
    summary(PROGRAM, "s.0.hdf5", "--output", "out.vtkhdf", ranks=4, env=mock(DISK_LOG="log"))
    assert_holds("out.vtkhdf", rows)
    for piece in range(1, 8):
        assert {rank for rank, _, _ in accesses("log", "read", f"s.{piece}.hdf5")} == {
            piece % 4, piece // 2}


def test_a_snapshot_in_several_files_is_read_whole_or_refused():
    rows = snapshot("s.0.hdf5", [1, 2, 0, 0, 0, 0], 2) + snapshot("s.1.hdf5", [0, 2, 0, 0, 0, 0], 2)
    summary(PROGRAM, "s.1.hdf5", "--output", "out.vtkhdf", ranks=7)
    assert_holds("out.vtkhdf", rows)
    assert "s.0.hdf5 is an input" in refusal(PROGRAM, "s.1.hdf5", "--output", "s.0.hdf5")
    os.rename("s.0.hdf5", "s.hdf5")
    assert "cannot read s.0.hdf5" in refusal(PROGRAM, "s.1.hdf5")
    assert "s.hdf5 is one of 2 files" in refusal(PROGRAM, "s.hdf5")


@pytest.mark.parametrize("name, values, message", [
    ("Masses", None, "has no /PartType0/Masses"),
    ("Masses", [1, -1], "/PartType0/Masses[1] is negative"),
    ("Velocities", [[0, 0, 0], [0, np.inf, 0]], "/PartType0/Velocities[1, 1] is not finite"),
    ("Velocities", np.zeros((3, 2)), "has the shape (3, 2)"),
    ("Coordinates", np.zeros((1, 3)), "NumPart_ThisFile says 2")])
def test_a_faulty_dataset_is_named(name, values, message):
    snapshot("in.hdf5", [2, 1, 0, 0, 0, 0])
    with h5py.File("in.hdf5", "r+") as file:
        del file["PartType0"][name]
        if values is not None:
            file["PartType0"][name] = values
    assert message in refusal(PROGRAM, "in.hdf5", ranks=2)
    assert [path.name for path in Path().iterdir()] == ["in.hdf5"]
