"""A signal stops a run with its checkpoint or ends the job at once, and leaves no file behind."""
import contextlib
import functools
import os
import random
import resource
import signal
import subprocess
import time
from pathlib import Path
from signal import (SIGABRT, SIGALRM, SIGFPE, SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGRTMIN, SIGSEGV,
                    SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU)

import h5py
import pytest
from launch import OPEN_MPI, TWO_NODES, command, needs_two_nodes, summary
from stopping import wait_until

PROGRAM, SAVE = "program_signals", ["--checkpoint", "c.h5"]
STOPPING = [SIGTERM, SIGINT, SIGHUP, SIGUSR1, SIGUSR2, SIGXCPU, SIGPIPE]
ENDING = [SIGQUIT, SIGALRM, SIGRTMIN]
OWN_SHM = ["unshare", "--mount", "--map-root-user", "sh", "-c"]


@functools.cache
def can_have_own_shm():
    return subprocess.run([*OWN_SHM, "mount -t tmpfs none /dev/shm"]).returncode == 0


def family(pid):
    with contextlib.suppress(OSError):
        for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
            yield from family(int(child))
    yield pid


def has_called_mtn_start(pid):
    with contextlib.suppress(OSError):
        status = dict(line.split(":", 1) for line in
                      Path(f"/proc/{pid}/status").read_text().splitlines())
        return status["Name"].strip() == PROGRAM and int(status["SigCgt"], 16) >> SIGRTMIN - 1 & 1


@contextlib.contextmanager
def started(*arguments, ranks=1, env=None, ignoring=()):
    """The job, which must leave no temporary file. Where it cannot have a /dev/shm of its own, only
    Muntin's names are looked for there."""
    def prepare():
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        for number in *STOPPING, *ENDING:
            signal.signal(number, signal.SIG_IGN if number in ignoring else signal.SIG_DFL)

    words = command(PROGRAM, *arguments, ranks=ranks, threads=2 if ranks == 1 else 1)
    shm = Path("/dev/shm")
    if can_have_own_shm():
        (shm := Path("shm")).mkdir()
        words = [*OWN_SHM, 'mount --bind shm /dev/shm && exec "$@"', "sh", *words]
    with subprocess.Popen(words, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True,
                          stderr=subprocess.STDOUT, preexec_fn=prepare,
                          env={**os.environ, **(env or {})}) as job:
        job.ranks = []
        try:
            yield job
        finally:
            for pid in list(family(job.pid)) if job.poll() is None else []:
                with contextlib.suppress(OSError):
                    os.kill(pid, signal.SIGKILL)
    names = ["*"] if can_have_own_shm() else [f"muntin-{pid}-*" for pid in job.ranks]
    assert not [path for name in names for path in shm.glob(name)]
    assert not [*Path().glob("*.part"), *Path().glob("*.lock")]


def waiting_ranks(job, count):
    signs = [Path(f"at-{rank}") for rank in range(count)]
    wait_until(lambda: all(sign.exists() and sign.read_text() for sign in signs))
    job.ranks = [int(sign.read_text()) for sign in signs]
    return job.ranks


def starting_ranks(job, count):
    while len(job.ranks) < count:
        assert job.poll() is None
        time.sleep(0.001)
        job.ranks = [pid for pid in family(job.pid) if has_called_mtn_start(pid)]
    return job.ranks


def ending(job):
    said = job.communicate(timeout=30)[0]
    return job.returncode, said


def saved_step():
    with h5py.File("c.h5") as file:
        return int(file.attrs["step"])


@pytest.mark.parametrize("number, place, ranks", [
    *((number, "step", 1) for number in STOPPING),
    (SIGUSR1, "set-up", 1), (SIGINT, "set-up", 3), (SIGHUP, "step", 2)])
def test_with_a_checkpoint_a_signal_to_any_rank_stops_at_the_next_safe_point(number, place, ranks):
    with started("--wait", place, *SAVE, ranks=ranks) as job:
        victim = waiting_ranks(job, ranks)[-1]
        os.kill(victim, number)
        os.kill(victim, number)  # as when the terminal and a launcher both deliver it
        Path("go").touch()
        status, said = ending(job)
    step = int(place == "step")
    assert status == 75 and f"stopped by {number.name} after step {step};" in said, said
    assert saved_step() == step
    if place == "set-up":
        assert summary(PROGRAM, *SAVE, "--resume")["digest"] == summary(PROGRAM)["digest"]


@pytest.mark.parametrize("number, options, ranks", [
    *((number, ["--every", 1], 1) for number in (SIGTERM, SIGINT, SIGUSR1, SIGHUP)),
    *((number, SAVE, 1) for number in ENDING),
    (SIGUSR1, ["--every", 1], 3), (SIGQUIT, SAVE, 2)])
def test_otherwise_it_ends_the_job_in_the_middle_of_a_step(number, options, ranks):
    with started("--wait", "step", *options, ranks=ranks) as job:
        os.kill(waiting_ranks(job, ranks)[-1], number)
        status, said = ending(job)
    assert status not in (0, 2, 75) and said.count(f"{PROGRAM}: ended by ") == 1, said


@pytest.mark.parametrize("number, ranks, env", [
    (SIGSEGV, 1, {}), (SIGABRT, 1, {}), (SIGFPE, 2, {}),
    pytest.param(SIGABRT, 2, TWO_NODES, marks=needs_two_nodes)])
def test_a_crash_of_any_rank_leaves_no_lock(number, ranks, env):
    with started("--wait", "step", *SAVE, ranks=ranks, env=env) as job:
        victim = waiting_ranks(job, ranks)[-1]
        assert Path("c.h5.lock").exists()
        os.kill(victim, number)
        status = ending(job)[0]
    assert status == -number if ranks == 1 else status != 0


@pytest.mark.parametrize("ranks", [1] if OPEN_MPI else [1, 2])
def test_a_second_ctrl_c_ends_at_once(ranks):
    with started("--wait", "step", *SAVE, ranks=ranks) as job:
        waiting_ranks(job, ranks)
        job.send_signal(SIGINT)
        while "a second Ctrl-C" not in job.stdout.readline():
            assert job.poll() is None
        time.sleep(0.4)
        job.send_signal(SIGINT)
        assert ending(job)[0] not in (0, 75)
        wait_until(lambda: not Path("c.h5.lock").exists(), 5)  # a launcher may not wait for that
    assert not Path("c.h5").exists()


def test_a_program_that_lingers_after_its_run_is_ended_too():
    with started("--wait", "afterwards", *SAVE) as job:
        os.kill(waiting_ranks(job, 1)[0], SIGTERM)
        assert ending(job)[0] == -SIGTERM
    assert saved_step() == 5


def test_ignored_signals_and_the_programs_own_handlers_stay_as_they_are():
    with started("--wait", "step", env={"OWN_HANDLER": "1"}, ignoring=[SIGHUP, SIGINT]) as job:
        waiting_ranks(job, 1)
        for number in SIGHUP, SIGINT, SIGUSR1:
            job.send_signal(number)
        Path("go").touch()
        status, said = ending(job)
    assert status == 0 and "own handler" in said, said


@pytest.mark.parametrize("milliseconds", range(0, 40, 4))
def test_sigusr1_never_reaches_the_handler_that_mpich_installs_as_it_starts(milliseconds):
    with started("--steps", 10**9, *SAVE) as job:
        starting_ranks(job, 1)
        time.sleep(milliseconds / 1000)
        job.send_signal(SIGUSR1)
        assert ending(job)[0] == 75


@pytest.mark.parametrize("seed", range(1000 if os.environ.get("MUNTIN_SLOW_TESTS") else 50))
def test_a_signal_at_any_moment_gives_no_hang_and_leaves_no_stray_file(seed):
    """The job spends its time in starting MPI, making shared memory and writing files."""
    dice = random.Random(seed)
    ranks, saves = dice.choice([1, 1, 2, 3]), dice.random() < 0.5
    to_launcher = ranks > 1 and dice.random() < 0.5 and not OPEN_MPI
    others = [] if to_launcher else STOPPING + ENDING
    number = dice.choice([SIGTERM, SIGINT, SIGUSR1] * 3 + others)
    options = ["--steps", 10**9, "--grids", 30, "--every", 1]
    with started(*options, *[*SAVE, "--checkpoint-every", 1] * saves, ranks=ranks) as job:
        starting_ranks(job, ranks)
        time.sleep(0.15 * ranks * dice.random()**2)
        os.kill(job.pid if to_launcher else dice.choice(job.ranks), number)
        status, said = ending(job)
    if saves and number in STOPPING:
        assert status == 75 and f"after step {saved_step()};" in said, said
    else:
        assert status not in (0, 2, 75) and said.count(": ended by ") == 1, said
