"""Files of format version 1 still open whole. Release 1.0.0 wrote them; never write them again.

In version_1/, each of JOBS ran with --steps STEPS --checkpoint NAME.h5, except the farm, which was
stopped by a signal. The command that made merger.h5 is in its test.
The outputs hold their commands, and muntin tune and probe saved the profile.
"""
import json
import shutil
from pathlib import Path

import h5py
import numpy as np
import pytest
import yaml

from launch import BUILD, run, summary
from manual import digest
from stored import (STEPS, assert_close, assert_continues, assert_farm_continues,
                    assert_serve_as_inputs, copy_files)

JOBS = {
    "grid": ["example-heat", "--size", "12x8"],
    "faces": ["example-shallow-water", "--size", "8x6", "--time", 99],
    "cells": ["example-advection", "square.msh"],
    "nodes": ["muntin-fem", "solve", "cooling.yaml"],
    "atoms": ["example-lennard-jones", "--cells", 2],
    "leapfrog": ["muntin-nbody", "--plummer", 20, "--dt", 0.01, "--force", "tree",
                 "--softening", 0],
    "hermite": ["muntin-nbody", "--plummer", 20, "--integrator", "hermite", "--force", "direct"],
}
# The tree works in floats, and a time step is solved to 1e-6 of its correction.
TOLERANCES = {"leapfrog": 1e-5, "nodes": 1e-7}


@pytest.fixture(autouse=True)
def stored_files(work_in_an_empty_folder):
    copy_files(1)


@pytest.mark.parametrize("name", JOBS)
def test_a_checkpoint_continues_to_the_result_of_an_unbroken_run(name):
    assert_continues(f"{name}.h5", JOBS[name], TOLERANCES.get(name, 1e-9),
                     ["--time-steps", "shared"] if name == "hermite" else [])


def test_a_checkpoint_keeps_its_G_whatever_the_units_of_its_snapshot_give():
    shutil.copy(Path(__file__).parents[1] / "apps/nbody/snapshots" / "merger.hdf5", ".")
    job = ["muntin-nbody", "--input", "merger.hdf5", "--dt", 0.001, "--force", "tree", "--steps",
           2 * STEPS, "--output"]
    assert summary(*job, "resumed", "--restart", "merger.h5", ranks=2, threads=1)["G"] == 1
    summary(*job, "unbroken", "--G", 1, "--softening", 0)
    assert_close("resumed", "unbroken", 1e-5)


def test_a_farm_does_the_tasks_that_its_checkpoint_lacks():
    assert_farm_continues()


@pytest.mark.parametrize("path, datasets", [
    ("grid.vtkhdf", [("VTKHDF/CellData/temperature", 1)]),
    ("nodes.vtkhdf", [("VTKHDF/PointData/temperature", 1)]),
    ("product.h5", [("C", 1)]), ("fractal.h5", [("iterations", 1)])])
def test_the_manuals_code_recomputes_an_outputs_digest(path, datasets):
    attributes = h5py.File(path).attrs
    assert attributes["format_version"] == 1
    assert digest(path, *datasets).encode() == np.bytes_(attributes["digest"])


def test_outputs_serve_as_inputs():
    assert_serve_as_inputs("leapfrog.vtkhdf", [1])


def test_a_profile_still_sets_the_launch():
    saved = yaml.safe_load(Path("tuned.yaml").read_text())["programs"]["example-heat"]
    done = run("muntin", "run", "--platform", "tuned.yaml", "--json", "--",
               BUILD / "bin" / "example-heat", "--size", 32, "--steps", 1)
    report = json.loads(done.stdout)
    assert (report["ranks"], report["threads"]) == (saved["ranks-per-node"], saved["threads"])
