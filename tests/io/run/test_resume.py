"""A checkpoint is replaced only when the user says so, and --resume serves every submission."""
import os
import resource
import subprocess
from pathlib import Path

import h5py
import pytest
from launch import command, refusal, summary

HEAT, TIMED = ["example-heat", "--size", 8], "program_run"
SAVE = ["--checkpoint", "c.h5"]


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def saved_step():
    with h5py.File("c.h5") as file:
        return int(file.attrs["step"])


def snapshots():
    return sorted(int(path.stem[-6:]) for path in Path().glob("*_??????.vtkhdf"))


@pytest.mark.parametrize("options, advice", [
    (SAVE, "--resume"),
    (["--checkpoint", "link"], "--resume"),
    ([*SAVE, "--restart", "copy.h5"], "--overwrite"),
    (["--output", "c.h5"], "c.h5 is a checkpoint"),
    (["--trace", "link"], "link is a checkpoint"),
    (["--checkpoint", "example-heat_000010.vtkhdf"], "is not a checkpoint"),
    (["--checkpoint", "notes"], "is not a checkpoint"),
    (["--checkpoint", "notes", "--resume"], "not an HDF5 file"),
    ([*SAVE, "--resume", "--r", 0.1], "of another problem"),
])
def test_a_file_that_exists_is_refused_and_nothing_is_touched(options, advice):
    summary(*HEAT, "--steps", 20, "--every", 10, *SAVE)
    Path("copy.h5").write_bytes(Path("c.h5").read_bytes())
    Path("notes").write_text("mine\n")
    os.symlink("c.h5", "link")
    before = files()
    assert advice in refusal(*HEAT, "--steps", 30, "--every", 10, *options, ranks=2)
    assert files() == before


def test_a_writer_without_a_run_spares_a_checkpoint_too():
    summary(*HEAT, "--steps", 1, *SAVE)
    assert "c.h5 is a checkpoint" in refusal("muntin-matmul", "--size", 8, "--output", "c.h5")
    assert saved_step() == 1


def test_a_table_that_will_not_fit_is_found_before_the_first_step():
    """Its values take 8 bytes each in memory, 9 MB in all, and about 20 as text."""
    words = command("muntin-nbody", "--plummer", 100000, "--dt", 0.001, "--softening", 0.1,
                    "--steps", 10**9, "--output", "t.csv")
    done = subprocess.run(words, text=True, capture_output=True, timeout=60, preexec_fn=lambda:
                          resource.setrlimit(resource.RLIMIT_FSIZE, (12 << 20, 12 << 20)))
    assert done.returncode == 1 and "cannot write t.csv" in done.stderr, done.stderr


def test_the_default_checkpoint_serves_a_run_until_it_is_done():
    env = {"MUNTIN_CHECKPOINT": "c.h5"}
    for step in 1, 2:
        refusal(TIMED, "--wall-time", 0.01, status=75, ranks=step, env=env)
        assert saved_step() == step
    assert not summary(TIMED, "--checkpoint", "own.h5", env=env)["restarted"]
    done = summary(TIMED, ranks=3, env=env)
    assert done["restarted"] and done["digest"] == summary(TIMED)["digest"]
    assert not list(Path().glob("c.h5*"))


def test_overwrite_starts_afresh_and_a_trial_needs_no_permission():
    summary(TIMED, *SAVE)
    before = files()
    for options in [], ["--resume"]:
        assert not summary(TIMED, *SAVE, *options, env={"MUNTIN_TRIAL": "whole"})["restarted"]
    assert files() == before
    assert not summary(TIMED, "--time", 1, *SAVE, "--overwrite")["restarted"]
    assert saved_step() == 8


@pytest.mark.parametrize("ending", [[], ["--event", "end", "--at", 3]])
def test_one_command_starts_a_run_continues_it_and_repeats_its_result(ending):
    """The wall time is over at once, so each submission takes one step."""
    problem = [TIMED, "--time", 0.375 if not ending else 5, *ending]
    job = [*problem, *SAVE, "--resume", "--wall-time", 0.01]
    for step in 1, 2:
        assert "the same command" in refusal(*job, status=75, ranks=step)
        assert saved_step() == step
    results = [summary(*job, ranks=ranks) for ranks in (3, 1, 2)] + [summary(*problem)]
    assert len({(result["digest"], result["steps"]) for result in results}) == 1


def test_a_run_that_ended_itself_goes_on_under_another_control_of_its_own():
    summary(TIMED, "--event", "end", "--at", 3, *SAVE)
    assert summary(TIMED, "--event", "end", "--at", 7, *SAVE, "--resume")["steps"] == 7


def test_resume_takes_restart_for_its_first_submission_only():
    summary(TIMED, "--time", 1, "--checkpoint", "first.h5")
    job = [TIMED, "--restart", "first.h5", *SAVE, "--resume", "--wall-time", 0.01]
    for step in 9, 10:
        refusal(*job, status=75)
        assert saved_step() == step


@pytest.mark.parametrize("limit", ["1-0", "0-01", "0-00:01", "0-00:00:59", "2-23:59:59"])
def test_a_wall_time_may_have_days(limit):
    assert summary(TIMED, *SAVE, "--wall-time", limit)["steps"] == 40


def test_the_seconds_of_a_wall_time_with_days_are_seconds():
    refusal(TIMED, *SAVE, "--time", 1000, "--pause", 10000, "--wall-time", "0-0:0:1", status=75)


@pytest.mark.parametrize("dt, period, expected", [
    (0.1, 1, [0, 10, 20, 30]),  # ten times 0.1 is just below 1
    (0.375, 1, [0, 3, 6, 8]),
    (1, 0.25, [0, 1, 2, 3]),
])
def test_snapshots_at_equal_times_change_no_step_and_survive_a_restart(dt, period, expected):
    problem = [TIMED, "--dt", dt, "--time", 2.99]
    summary(*problem, "--every-time", period, "--time", 1.45, *SAVE, ranks=2)
    result = summary(*problem, "--every-time", period, *SAVE, "--resume", ranks=3)
    assert snapshots() == expected
    assert result["digest"] == summary(*problem)["digest"]


def test_bodies_have_a_time_although_the_run_ends_on_a_step():
    summary("muntin-nbody", "--plummer", 9, "--dt", 0.001, "--steps", 7, "--every-time", 0.003)
    assert snapshots() == [0, 3, 6]
