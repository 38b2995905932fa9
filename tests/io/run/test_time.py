"""Steps land on snapshots and on the end, and the time is in every file of the run."""
from pathlib import Path

import h5py
import numpy as np
import pytest
from launch import refusal, summary

TIMED = "program_timed"


def time_in(path):
    with h5py.File(path) as file:
        return file.attrs["time"]


def snapshot_times():
    return [time_in(path) for path in sorted(Path().glob("*_??????.vtkhdf"))]


def logged():
    return np.genfromtxt("steps.csv", delimiter=",", names=True)


@pytest.mark.parametrize("dt, every, end, steps", [
    (0.1, 0.3, 0.9, [0.1] * 9),  # 3 * 0.3 is just below 0.9
    (0.1, 0.1, 0.3, [0.1] * 3),  # 3 * 0.1 is just above 0.3
    (0.4, 0.5, 1.25, [0.4, 0.1, 0.4, 0.1, 0.25]),
    (9, 0.25, 0.5, [0.25] * 2),
    (0.33333333, 1, 1, [0.33333333, 0.33333333, 0.33333334]),
    (0.001, 7, 7, [0.001] * 7000),
])
def test_steps_land_without_slivers(dt, every, end, steps):
    result = summary(TIMED, "--dt", dt, "--every-time", every, "--time", end)
    assert logged()["dt"] == pytest.approx(steps, rel=1e-14)
    assert logged()["time"] == pytest.approx(np.cumsum([0] + steps[:-1]), rel=1e-12)
    assert snapshot_times() == pytest.approx(np.arange(0, end + 1e-9, every), rel=1e-15)
    assert result["time"] == time_in("program_timed.vtkhdf") == end


def test_snapshots_at_multiples_of_the_step_change_no_bit():
    problem = [TIMED, "--dt", 0.01, "--time", 0.777]
    assert summary(*problem, "--every-time", 0.07)["digest"] == summary(*problem)["digest"]


@pytest.mark.parametrize("rule", ["varying", "rejecting"])
def test_a_stop_between_snapshots_changes_no_bit(rule):
    problem = [TIMED, "--rule", rule, "--dt", 0.07, "--every-time", 0.25]
    whole, times, log = summary(*problem), snapshot_times(), Path("steps.csv").read_text()
    assert times == pytest.approx([0, 0.25, 0.5, 0.75, 1], rel=1e-15)
    assert logged()["dt"].sum() == pytest.approx(1, rel=1e-14)
    stopped = summary(*problem, "--steps", 2, "--checkpoint", "c.h5")
    assert 0 < stopped["time"] == time_in("c.h5") < 0.25
    assert summary(*problem, "--restart", "c.h5", ranks=2)["digest"] == whole["digest"]
    assert (snapshot_times(), Path("steps.csv").read_text()) == (times, log)


def test_equal_steps_keep_their_batches_and_are_not_shortened():
    problem = [TIMED, "--rule", "equal", "--dt", 0.003, "--time", 0.9, "--every-time", 0.25]
    summary(*problem, "--time", 0.3, "--checkpoint", "c.h5")
    summary(*problem, "--restart", "c.h5")
    assert snapshot_times() == [step * 0.003 for step in (0, 84, 167, 250)]
    assert len(logged()) < 100


@pytest.mark.parametrize("arguments, status, words", [
    (["--dt", 0], 1, "step 0, from time 0, cannot have the length 0"),
    (["--time", -1], 2, "must not be negative"),
    (["--rule", "forgetful"], 1, "call mtn_run_advance"),
    (["--parts", "a"], 1, "needs 2 different names"),
    (["--parts", "a, a"], 1, "needs 2 different names"),
    (["--parts", "a,"], 1, "needs 2 different names"),
])
def test_mistakes_are_named(arguments, status, words):
    assert words in refusal(TIMED, *arguments, status=status)
