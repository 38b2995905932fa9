"""A run with tracked fields on several containers has a file for each."""
import shutil
from pathlib import Path

import h5py
import numpy as np
import pytest

from launch import refusal, summary

PROGRAM = "program_run_containers"
STEMS = ["out", "out.container2", "out.container3"]


def names(folder="."):
    return {path.name for path in Path(folder).iterdir()}


def assert_state(ending, steps):
    sets = {STEMS[0]: (set(range(6)) - set(range(steps)), 1),
            STEMS[1]: (set(range(9)) - set(range(1, 2 * steps, 2)), 100)}
    for stem, (ids, speed) in sets.items():
        with h5py.File(stem + ending) as file:
            assert list(file["PartType1/ParticleIDs"]) == sorted(ids)
            assert list(file["PartType1/Coordinates"][:, 0]) == [
                steps * (id + speed) for id in sorted(ids)]
    with h5py.File(STEMS[2] + ending) as file:
        assert np.array_equal(file["VTKHDF/CellData/age"], np.full((3, 4), steps))


def test_each_container_has_its_files_and_the_digest_covers_all():
    digest = summary(PROGRAM, "--output", "out.h5", "--every", 4, ranks=2)["digest"]
    assert names() == {stem + ending for stem in STEMS
                       for ending in (".h5", ".xdmf", "_000000.vtkhdf", "_000004.vtkhdf")}
    assert_state(".h5", 4)
    assert_state("_000000.vtkhdf", 0)
    total = 0
    for weight, stem in zip((1, 3, 5), STEMS):
        with h5py.File(stem + ".h5") as file:
            total += weight * int(file.attrs["digest"], 16)
    assert int(digest, 16) == total % 2**64


@pytest.mark.parametrize("before, after", [(3, 1), (2, 7)])
def test_a_restart_on_other_ranks_continues_every_container(before, after):
    common = [PROGRAM, "--output", "out.h5", "--every", 2]
    summary(*common, "--steps", 2, "--checkpoint", "state.h5", ranks=before)
    digest = summary(*common, "--restart", "state.h5", ranks=after)["digest"]
    assert digest == summary(PROGRAM, "--output", "none", threads=3)["digest"]
    for step in 0, 2, 4:
        assert_state(f"_00000{step}.vtkhdf", step)
    assert not [name for name in names() if ".old-" in name]


def test_an_earlier_series_of_each_container_is_moved_aside():
    for steps in 2, 0:
        summary(PROGRAM, "--output", "out", "--every", 2, "--steps", steps)
    for stem in STEMS:
        assert names(stem + ".old-1") == {
            stem + ending for ending in ("_000000.vtkhdf", "_000002.vtkhdf", ".xdmf")}


def test_only_points_go_to_tables():
    summary(PROGRAM, "--output", "out.csv")
    assert names() == {"out.csv", "out.container2.csv", "out.container3.vtkhdf",
                       "out.container3.xdmf"}


@pytest.mark.parametrize("arguments, status, words", [
    (["--checkpoint", "out.container2.h5"], 2, "are both out.container2.h5"),
    (["--checkpoint", "out.container3_000002.vtkhdf"], 2, "are both"),
    (["--output", "old.h5"], 2, "old.container2.h5 is a checkpoint"),
    (["--output", "out.csv", "--grid-first"], 2, "cannot be written in the format .csv"),
    (["--twice"], 1, 'already has something named "Coordinates"'),
])
def test_a_clash_is_refused_before_the_first_step(arguments, status, words):
    shutil.copy(Path(__file__).parents[2] / "compatibility/version_1/grid.h5", "old.container2.h5")
    assert words in refusal(PROGRAM, "--output", "out.h5", "--every", 2, *arguments, status=status)
    assert names() == {"old.container2.h5"}
