"""A run that is killed at any moment continues on another layout with the bits of an unbroken one,
and no damage to its checkpoint goes unseen."""
import contextlib
import functools
import os
import random
import signal
import subprocess
import time
from pathlib import Path

import h5py
import pytest
from launch import MPIEXEC, ROOT, command, refusal, run, summary

SLOW = bool(os.environ.get("MUNTIN_SLOW_TESTS"))
SAVE, RESTART = ["--checkpoint", "c.h5"], ["--restart", "c.h5"]
LAYOUTS = [(1, 1), (2, 1), (1, 2), (3, 1)] + [(2, 2), (7, 1)] * SLOW
STEPS = 200
PROBLEMS = {
    "grid": ["example-heat", "--size", 48, "--steps", STEPS],
    "particles": ["example-lennard-jones", "--cells", 4, "--steps", STEPS],
    "mesh": ["muntin-fem", "solve", ROOT / "apps/fem/cases/t3.yaml", "--steps", STEPS],
    "farm": ["example-sweep", "--paths", 50, "--points", STEPS],
}


@functools.cache
def unbroken(*problem):
    return summary(*problem, "--output", "none", threads=1)["digest"]


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.001)


def has_ended(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()[0] == "Z"
    except OSError:
        return True


def last_saved():
    return Path("c.h5").stat().st_mtime_ns if Path("c.h5").exists() else None


def start(arguments, ranks, threads, checkpoints=1):
    """The job, once it has written so many checkpoints, and the pids of its ranks."""
    words = [MPIEXEC, "-n", str(ranks), "sh", "-c", 'echo $$ >> pids; exec "$@"', "sh",
             *command(*arguments, *SAVE, "--checkpoint-every", 1, threads=threads)]
    job, seen = subprocess.Popen(words, stdin=subprocess.DEVNULL), {None}

    def is_far_enough():
        seen.add(last_saved())
        return len(seen) > checkpoints or job.poll() is not None

    try:
        wait_for(is_far_enough)
    except AssertionError:
        job.kill()
        raise
    pids = [int(word) for word in Path("pids").read_text().split()]
    Path("pids").unlink()
    return job, pids


def kill(job, pids, victim):
    with contextlib.suppress(ProcessLookupError):  # a short run may be over
        if job.poll() is None:
            os.kill(victim, signal.SIGKILL)
    job.wait(60)
    wait_for(lambda: all(map(has_ended, pids)))


def assert_continues_after_a_kill(problem, dice, checkpoints=1):
    inputs = set(os.listdir())
    before, (ranks, threads) = dice.sample(LAYOUTS, 2)
    job, pids = start([*problem, "--output", "result"], *before, checkpoints)
    time.sleep(dice.uniform(0, 0.03))
    kill(job, pids, dice.choice(pids))
    with h5py.File("c.h5") as file:
        step, converged = file.attrs["step"], file.attrs["history"][1]
    print(f"status {job.returncode} after step {step}")
    assert converged or not Path("result").exists()
    # A few steps more prove as much as all.
    end = [] if problem == PROBLEMS["farm"] else ["--steps", step // 10 * 10 + 12]
    result = summary(*problem, *end, *SAVE, *RESTART, "--output", "result", ranks=ranks,
                     threads=threads)
    assert result["digest"] == unbroken(*problem, *end)
    beside = {"result.xdmf", "result.hdf.series", "result.container2.vtkhdf",
              "result.container2.xdmf"}
    assert set(os.listdir()) - inputs - beside == {"c.h5", "result"}


@pytest.mark.parametrize("seed", range(100 if SLOW else 10))
def test_a_killed_run_continues_on_another_layout_and_leaves_no_litter(seed):
    assert_continues_after_a_kill(list(PROBLEMS.values())[seed % len(PROBLEMS)],
                                  random.Random(seed))


def test_a_second_job_may_not_write_a_checkpoint_that_is_in_use():
    endless = ["example-heat", "--size", 8, "--steps", 10**12]
    job, pids = start(endless, 1, 1)
    try:
        assert "another team or job is writing c.h5" in refusal(*endless, *SAVE, "--resume",
                                                                timeout=20)
    finally:
        kill(job, pids, pids[0])


def stored_values():
    with h5py.File("c.h5") as file:
        datasets = [item.id for group in ("fields", "ids") for item in file.get(group, {}).values()]
        return [at for item in datasets
                for at in range(item.get_offset(), item.get_offset() + item.get_storage_size())]


@pytest.mark.parametrize("kind", PROBLEMS if SLOW else ["particles"])
def test_a_cut_or_a_flipped_value_is_refused_and_any_other_flip_refused_or_harmless(kind):
    dice, tries = random.Random(kind), 100 if SLOW else 4
    digest = summary(*PROBLEMS[kind], *SAVE, threads=1)["digest"]
    whole, values = Path("c.h5").read_bytes(), stored_values()
    others = sorted(set(range(len(whole))) - set(values))
    for length in dice.sample(range(len(whole)), tries // 4):
        Path("c.h5").write_bytes(whole[:length])
        assert "c.h5" in refusal(*PROBLEMS[kind], *RESTART, timeout=20)
    for at in dice.sample(values, tries // 4) + dice.sample(others, tries):
        damaged = bytearray(whole)
        damaged[at] ^= dice.randrange(1, 256)
        Path("c.h5").write_bytes(damaged)
        done = run(*PROBLEMS[kind], *RESTART, "--json", ranks=1 + (at % 4 == 0), threads=1,
                   timeout=20)
        refused = done.returncode == 2 and "c.h5" in done.stderr and "HDF5:" not in done.stderr
        harmless = done.returncode == 0 and digest in done.stdout and at not in values
        assert refused or harmless, (at, done.stderr)
