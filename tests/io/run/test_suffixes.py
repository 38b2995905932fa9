"""A file has the format that its suffix names, or is refused before the work."""
import csv
import os

import h5py
import numpy as np
import pytest
from launch import ROOT, refusal, summary

# These would not end if they began.
HEAT = ["example-heat", "--size", 8, "--steps", 10**12]
NBODY = ["muntin-nbody", "--plummer", 5, "--dt", 0.001, "--steps", 10**12]
FRACTAL = ["muntin-fractal", "--size", "2000x2000", "--iterations", 10**9]


@pytest.mark.parametrize("arguments, words", [
    ([*HEAT, "--output", "t.vtu"], "use .vtkhdf, .h5, .hdf5 or .hdf"),
    ([*HEAT, "--output", "t.CSV"], "the format .CSV"),
    ([*HEAT, "--output", "t.h5.gz"], "the format .gz"),
    ([*HEAT, "--checkpoint", "c.npy"], "the format .npy"),
    ([*HEAT, "--trace", "t.csv"], "use .json"),
    ([*NBODY, "--output", "end.npy"], ".hdf or .csv"),
    ([*FRACTAL, "--output", "m.png"], "the format .png"),
    ([*FRACTAL, "--png", "m.jpg"], "use .png"),
    (["muntin-matmul", "--output", "c.mtx"], ".hdf or .npy"),
    (["muntin-matmul", "--output", "c.npy", "--write-inputs"], "can hold one matrix"),
    (["muntin-fem", "solve", ROOT / "apps/fem/cases/t4.yaml", "--output", "t.vtu"], "format .vtu"),
], ids=lambda value: "_".join(map(str, value[-2:])) if isinstance(value, list) else "")
def test_the_suffix_of_another_format_is_refused(arguments, words):
    assert words in refusal(*arguments, timeout=20)
    assert not os.listdir()


@pytest.mark.parametrize("name", ["a.hdf5", "a.H5", "a.out", "heat_r0.1", "csv"])
def test_a_suffix_of_hdf5_or_of_no_format_gives_hdf5(name):
    summary("example-heat", "--size", 4, "--steps", 1, "--output", name)
    assert h5py.is_hdf5(name)


@pytest.mark.parametrize("size, ranks", [("1x1x1", 3), ("300x5x517", 4)])
def test_numpy_reads_the_product(size, ranks):
    plain = summary("muntin-matmul", "--size", size, "--output", "c.h5")
    assert summary("muntin-matmul", "--size", size, "--output", "c.npy",
                   ranks=ranks)["digest"] == plain["digest"]
    with h5py.File("c.h5") as file:
        assert np.array_equal(np.load("c.npy"), file["C"])


@pytest.mark.parametrize("bodies, ranks", [(2, 3), (50, 2)])
def test_a_table_of_bodies_has_every_bit_and_reads_back(bodies, ranks):
    plain = summary("muntin-nbody", "--plummer", bodies, "--output", "end.h5")
    summary("muntin-nbody", "--plummer", bodies, "--output", "end.csv", ranks=ranks)
    with open("end.csv", newline="") as text, h5py.File("end.h5") as file:
        header, *rows = csv.reader(text)
        assert header[:12] == "id mass x y z vx vy vz ax ay az potential".split()
        names = "ParticleIDs Masses Coordinates Velocities Acceleration Potential".split()
        assert np.array_equal(np.array(rows, float)[:, :12],
                              np.column_stack([file["PartType1"][name] for name in names]))
    assert summary("muntin-nbody", "--input", "end.csv")["digest"] == plain["digest"]
