"""Snapshots, frames and logs of two runs never mix, and none is lost."""
import os
import shutil
import subprocess
from pathlib import Path

import h5py
import pytest
from launch import ROOT, command, refusal, run, summary
from stopping import wait_until

NBODY = ["muntin-nbody", "--plummer", 9, "--softening", 0.1]
SNAPSHOTS, LOG = ["--output", "s.vtkhdf", "--every"], ["--log", "e.csv", "--log-every"]
FRAMES = ["--render", "f", "--render-every"]
SAVE, RESTART = ["--checkpoint", "c.h5"], ["--restart", "c.h5"]


def job(steps, every=4, dt=0.02, kinds=(SNAPSHOTS, FRAMES, LOG)):
    files = [word for kind in kinds for word in (*kind, every)]
    return [*NBODY, "--dt", dt, "--steps", steps, *files]


def content(path):
    if path.suffix != ".vtkhdf":
        return path.read_bytes()
    with h5py.File(path) as file:
        return file.attrs["digest"]


def found(pattern):
    return {path.name: content(path) for path in Path().glob(pattern)}


def current():
    return found("s_*.vtkhdf") | found("f/*.png") | found("e.csv")


def aside(number="*"):
    moved = found(f"**/*.old-{number}/*")
    return {name: held for name, held in moved.items() if name != "s.xdmf"}


def everything():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def alone(*arguments):
    """What the job writes in an empty folder."""
    os.mkdir("alone")
    os.chdir("alone")
    summary(*arguments)
    written = current()
    os.chdir("..")
    shutil.rmtree("alone")
    return written


def test_each_earlier_run_is_moved_whole_into_a_folder_of_its_own():
    summary(*job(12))
    first = current()
    assert len(first) == 4 + 4 + 1
    said = run(*job(4, dt=0.01), "--render-ranks", 1, ranks=3).stderr
    assert all(folder in said for folder in ("s.old-1", "f/frame.old-1", "e.old-1")), said
    second = current()
    assert second == alone(*job(4, dt=0.01))
    summary(*job(0), ranks=7)
    assert (aside(1), aside(2), len(current())) == (first, second, 3)


def test_only_a_formats_suffix_is_left_out_of_a_stem_and_only_the_series_is_moved():
    others = ["heat_r0.1_12.vtkhdf", "heat_r0.1_000000.txt", "heat_r0.1_x_000000.vtkhdf"]
    for name in others:
        Path(name).touch()
    outputs = ["heat_r0.1", "heat_r0.2", "heat.H5"]
    for output in outputs:
        summary("example-heat", "--size", 8, "--steps", 0, "--every", 1, "--output", output)
    stems = ["heat_r0.1", "heat_r0.2", "heat"]
    series, indexes = ([stem + ending for stem in stems] for ending in ("_000000.vtkhdf", ".xdmf"))
    assert sorted(os.listdir()) == sorted(others + outputs + series + indexes)


def test_a_run_that_is_resumed_killed_or_moved_continues_its_own_and_sets_nothing_aside():
    summary(*job(4), *SAVE, "--resume", ranks=2)
    summary(*job(12), *RESTART, ranks=4)  # as if killed before its next checkpoint
    with open("e.csv", "a") as log:
        log.write("16,0.3")
    os.chdir(shutil.copytree(".", f"{os.getcwd()}-moved"))
    refusal(*job(18), *SAVE, "--resume", "--wall-time", 0.01, status=75)
    for ranks in 3, 1:
        summary(*job(18), *SAVE, "--resume", ranks=ranks)
        assert not aside() and current() == alone(*job(18))


@pytest.mark.parametrize("steps, every, left_over", [(8, 4, [12]), (12, 6, [8]), (4, 4, [8, 12])])
def test_later_files_that_a_restart_does_not_write_again_are_set_aside(steps, every, left_over):
    summary(*job(4), *SAVE)
    summary(*job(12), *RESTART)
    before = current()
    summary(*job(steps, every), *RESTART, ranks=2)
    names = [name % step for step in left_over for name in ("s_%06d.vtkhdf", "frame_%06d.png")]
    assert aside() == {name: before[name] for name in (*names, "e.csv")}
    later = [step for step in range(5, steps + 1) if step % every == 0]
    assert sorted(found("s_*")) == [f"s_{step:06}.vtkhdf" for step in (0, 4, *later)]
    logged = [int(row.split(",")[0]) for row in Path("e.csv").read_text().splitlines()[1:]]
    assert logged == [0, *[4] * (every == 4), *later]


def test_a_series_and_a_log_that_one_restart_leaves_out_are_continued_by_the_next():
    summary(*job(8), *SAVE)
    summary(*job(11, kinds=[]), *SAVE, "--resume", ranks=2)
    summary(*job(16), *SAVE, "--resume", ranks=3)
    assert not aside() and current() == alone(*job(16))


def test_the_part_files_that_a_killed_job_left_in_a_series_are_removed():
    others = ["s_000030.vtkhdf.my.part", "s_30.vtkhdf.0.part", "t_000030.vtkhdf.0.part"]
    for name in "s_000030.vtkhdf.0.part", "s_000031.vtkhdf.12.part", *others:
        Path(name).touch()
    summary(*job(4))
    assert sorted(path.name for path in Path().glob("*.part")) == others


def test_a_restart_refuses_another_runs_log_and_sets_its_series_aside():
    summary(*job(8), *SAVE)
    summary(*job(12, dt=0.01))
    others, before = current(), everything()
    assert "e.csv is not the log of the run in c.h5" in refusal(*job(16), *RESTART, ranks=2)
    assert everything() == before
    summary(*job(16), *RESTART, "--log", "new.csv")
    assert aside(2) | found("e.csv") == others
    whole = alone(*job(16))
    later = [name for name in whole if name != "e.csv" and name.split("_")[1] >= "000008"]
    assert found("s_*") | found("f/*.png") == {name: whole[name] for name in later}


def test_another_run_from_the_same_start_is_told_from_a_runs_own():
    """The checkpoint knows only the row and the frame of step 0, which both runs have."""
    kinds = [FRAMES, LOG]
    summary(*job(4, kinds=kinds), *SAVE)
    summary(*job(12, dt=0.01, kinds=kinds))
    others = current()
    assert "e.csv is not the log" in refusal(*job(8, kinds=kinds), *RESTART)
    summary(*job(8, kinds=[FRAMES]), *RESTART)
    assert found("f/*.png") == alone(*job(8, kinds=[FRAMES]))
    assert aside(2) | found("e.csv") | found("f/frame_000000.png") == others


def test_a_checkpoint_of_release_1_0_knows_no_files_and_loses_none():
    shutil.copy(ROOT / "tests/compatibility/version_1/leapfrog.h5", "c.h5")
    summary(*job(8))
    others = current()
    summary(*NBODY, "--plummer", 20, "--softening", 0, "--dt", 0.01, "--force", "tree",
            "--steps", 8, *RESTART, *SNAPSHOTS, 4, *FRAMES, 4, *LOG, 4)
    assert aside() == others and sorted(current()) == ["e.csv", "frame_000008.png",
                                                       "s_000008.vtkhdf"]


@pytest.mark.parametrize("kind, name", [(SNAPSHOTS, "s_"), (FRAMES, "f/frame_"), (LOG, "e.csv")])
def test_two_jobs_at_once_cannot_share_a_series_or_a_log(kind, name):
    endless = [*job(10**12, every=10**11, kinds=[kind]), "--max-energy-error", 1e9]
    with subprocess.Popen(command(*endless, threads=1)) as first:
        try:
            wait_until(lambda: [path for path in Path().glob(f"{name}*")
                                if path.suffix not in (".lock", ".part")])
            assert f"another team or job is writing {name}" in refusal(*endless, timeout=20)
            for output in {"s_": ["s_000007.vtkhdf"], "e.csv": ["e.csv"]}.get(name, []):
                assert f"is writing {output}" in refusal(*job(1, kinds=[]), "--output", output)
        finally:
            first.terminate()
    assert not aside() and not list(Path().rglob("*.lock"))


def test_an_input_in_the_series_is_not_moved_and_a_trial_moves_nothing():
    summary(*job(4))
    before = everything()
    assert "is an input" in refusal("muntin-nbody", "--input", "s_000004.vtkhdf", *SNAPSHOTS, 3)
    summary(*job(4), "--render", "elsewhere", env={"MUNTIN_TRIAL": "whole"})
    assert everything() == before
