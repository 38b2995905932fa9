"""Files of format version 2 still open whole. Release 2.0.0 wrote them; never write them again.

In version_2/, each of JOBS ran with --steps STEPS --checkpoint NAME.h5 --output NAME.vtkhdf, and a
signal stopped the farm. One result of each kind is kept. The outputs hold their commands.
"""
from pathlib import Path

import h5py
import numpy as np
import pytest

import muntin
from launch import summary
from stored import (STEPS, arrays, assert_close, assert_continues, assert_farm_continues,
                    assert_serve_as_inputs, copy_files)

JOBS = {
    "grid": "example-heat --size 12x8",
    "faces": "example-cavity --size 6",
    "cells": "example-advection square.msh",
    "nodes": "muntin-fem solve cooling.yaml",
    "newton": "muntin-fem solve glowing.yaml",
    "adaptive": "example-blast --size 16 --levels 2",
    "pic": "example-two-stream --size 1",
    "blocks": "muntin-nbody --plummer 12 --integrator hermite",
    "tree": "muntin-nbody --plummer 12 --force tree --softening 0.1",
    "radau": "muntin-nbody --plummer 4 --integrator radau",
    "types": "muntin-nbody --input black-holes.hdf5 --softening 1=0.1,5=0.2 --dt 0.01",
}
# The tree works in floats, and the others solve their systems to a tolerance.
TOLERANCES = {"tree": 1e-5, "nodes": 1e-7, "newton": 1e-7, "faces": 1e-6, "pic": 1e-7}


@pytest.fixture(autouse=True)
def stored_files(work_in_an_empty_folder):
    copy_files(2)


@pytest.mark.parametrize("name", JOBS)
def test_a_checkpoint_continues_to_the_result_of_an_unbroken_run(name):
    assert_continues(f"{name}.h5", JOBS[name].split(), TOLERANCES.get(name, 1e-9))


def test_a_farm_does_the_tasks_that_its_checkpoint_lacks():
    assert_farm_continues()


def test_a_checkpoint_knows_its_series_and_its_log():
    rows = Path("newton.csv").read_text().splitlines()
    for name, option in ("grid", ["--every", 4]), ("newton", ["--log", "newton.csv"]):
        summary(*JOBS[name].split(), *option, "--steps", 2 * STEPS, "--restart", f"{name}.h5",
                "--output", f"{name}.vtkhdf", threads=1)
    assert not list(Path().glob("*.old-*"))
    assert [frame.path.name for frame in muntin.open("grid.xdmf")] == [
        "grid_000000.vtkhdf", "grid_000004.vtkhdf", "grid_000008.vtkhdf", "grid.vtkhdf"]
    longer = Path("newton.csv").read_text().splitlines()
    assert longer[:STEPS + 1] == rows[:STEPS + 1] and len(longer) == len(rows) + STEPS


def test_outputs_serve_as_inputs():
    assert_serve_as_inputs("types.vtkhdf", [1, 5])
    summary("muntin-fem", "solve", "stress.yaml", "--refine", 1, "--output", "copy", threads=1)
    assert_close("copy", "stress.vtkhdf", 1e-7)  # it read newton.vtkhdf


def test_an_adaptive_result_has_the_leaves_of_its_checkpoint():
    leaves = muntin.open("adaptive.vtkhdf")["gas"].reshape(-1, 4)
    with h5py.File("adaptive.h5") as file:
        assert sorted(leaves.tolist()) == sorted(file["fields/gas"][...].tolist())


def test_a_result_with_several_types_has_what_its_input_carried():
    bodies, given = muntin.open("types.vtkhdf"), arrays("black-holes.hdf5")
    assert bodies["PartType"].tolist() == [1, 1, 5, 5] and bodies.time == pytest.approx(0.05)
    assert np.array_equal(bodies["SubgridMasses"][2:], given["PartType5/SubgridMasses"])
