"""On a full disk every program ends within 10 s with status 1, and its old files are whole."""
import os
import subprocess
from pathlib import Path

import pytest
from disk import mock
from launch import ROOT, command, refusal, run

SLOW = bool(os.environ.get("MUNTIN_SLOW_TESTS"))
CASES = ROOT / "apps/fem/cases"
APPS = {
    "fem": ["muntin-fem", "solve", CASES / "t4.yaml", "--export-system", "old"],
    "matmul": ["muntin-matmul", "--size", 64],
    "fractal": ["muntin-fractal", "--size", "90x60", "--png", "old.png"],
    "nbody": ["muntin-nbody", "--plummer", 99, "--dt", 0.001, "--steps", 2, "--softening", 0.1,
              "--checkpoint", "old.state", "--overwrite"],
}
EXAMPLES = {
    "heat": ["example-heat", "--size", 40, "--steps", 2, "--trace", "old.json"],
    "advection": ["example-advection", CASES / "t4.msh", "--steps", 1],
    "lennard-jones": ["example-lennard-jones", "--cells", 5, "--steps", 1],
    "poisson": ["example-poisson", "--size", 40],
    "shallow-water": ["example-shallow-water", "--size", 40, "--steps", 1],
    "sweep": ["example-sweep", "--paths", 1],
}
PROGRAMS = {**APPS, **EXAMPLES}
NAMES = list(PROGRAMS if SLOW else APPS)
OLD = {name: b"old" for name in ("old.h5", "old.png", "old.state", "old.json", "old_A.mtx",
                                 "old_b.mtx")}

# The mount ends with its namespace, so what is on it is copied out.
ON_A_SMALL_DISK = """
mount -t tmpfs -o size=256k none disk && cp old* disk && cd disk || exit 99
cat /dev/zero > filler 2> /dev/null
truncate -s "-$0" filler
"$@"
status=$?
rm filler ../old* && cp * .. && exit $status
"""


@pytest.fixture(autouse=True)
def old_files(work_in_an_empty_folder):
    for name, content in OLD.items():
        Path(name).write_bytes(content)


def files():
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}


def assert_gave_up(done):
    assert done.returncode == 1 and "cannot write old" in done.stderr, done.stderr
    assert "HDF5" not in done.stderr and files() == OLD


def in_a_namespace(*words):
    return subprocess.run(["unshare", "--map-root-user", "--mount", *words], text=True, timeout=10,
                          stdin=subprocess.DEVNULL, capture_output=True)


@pytest.mark.parametrize("room", [0, 4096, 8192] if SLOW else [4096])
@pytest.mark.parametrize("name", NAMES)
def test_a_really_full_disk_leaves_the_old_files(name, room):
    os.mkdir("disk")
    if in_a_namespace("mount", "-t", "tmpfs", "none", "disk").returncode != 0:
        pytest.skip("this user may not mount a tmpfs")
    words = command(*PROGRAMS[name], "--output", "old.h5", ranks=2, threads=1)
    assert_gave_up(in_a_namespace("sh", "-c", ON_A_SMALL_DISK, str(room), *words))


@pytest.mark.parametrize("room, ranks", [(0, 1), (300, 3), (3000, 2)] if SLOW else [(3000, 2)])
@pytest.mark.parametrize("name", NAMES)
def test_a_disk_that_fills_up_without_warning_leaves_the_old_files(name, room, ranks):
    assert_gave_up(run(*PROGRAMS[name], "--output", "old.h5", ranks=ranks, threads=1,
                       env=mock(DISK_ROOM=room), timeout=10))


@pytest.mark.parametrize("room", range(20, 1500, 70 if SLOW else 700))
def test_a_disk_that_fills_up_under_hdf5_itself_is_no_crash(room):
    assert_gave_up(run("example-heat", "--size", 2, "--steps", 1, "--output", "old.h5",
                       env=mock(DISK_ROOM=room), timeout=10))


def test_a_full_disk_is_found_before_the_first_step():
    assert_gave_up(run("example-heat", "--size", 8, "--steps", 10**12, "--output", "old.h5",
                       env=mock(DISK_ROOM=0), timeout=10))


@pytest.mark.parametrize("failing", [0, 1, "folder"])
def test_every_writing_rank_and_the_folder_are_flushed(failing):
    assert "cannot write old.h5: No space" in refusal(
        "example-heat", "--size", 1300 if failing == 1 else 8, "--steps", 1, "--output", "old.h5",
        status=1, ranks=2, threads=1, env=mock(DISK_FLUSH_FAILS=failing))
    assert failing == "folder" or files() == OLD
