"""A run writes what is due, ends where it should, and never writes a value that is not finite."""
import os
import pty
import re
import subprocess
from pathlib import Path

import h5py
import numpy as np
import pytest
from launch import ROOT, command, refusal, run, summary

HEAT, TIMED = "example-heat", "program_run"


def files():
    return sorted(path.name for path in Path().iterdir())


def diffused(size, steps):
    x = (np.arange(size) + 0.5) / size - 0.5
    u = (x**2 + x[:, None]**2 < 0.1).astype(float)
    for _ in range(steps):
        u = u + 0.2 * (np.roll(u, 1, 1) + np.roll(u, -1, 1) + np.roll(u, 1, 0) + np.roll(u, -1, 0)
                       - 4 * u)
    return u


def temperature(path):
    with h5py.File(path) as file:
        return file["VTKHDF/CellData/temperature"][...].ravel()


def test_the_heat_example_fits_45_lines_without_mpi_or_openmp():
    text = (ROOT / "examples/heat.c").read_text()
    assert len(text.splitlines()) <= 45 and not re.search(r"MPI_|\bomp", text)


def test_snapshots_and_the_result_have_the_bits_of_numpy_at_their_steps():
    summary(HEAT, "--size", 20, "--steps", 100, "--every", 37, "--output", "a.b.vtkhdf", ranks=2)
    steps = {"a.b.vtkhdf": 100, **{f"a.b_{step:06}.vtkhdf": step for step in (0, 37, 74)}}
    assert files() == sorted([*steps, "a.b.xdmf"])
    for path, step in steps.items():
        np.testing.assert_array_equal(temperature(path), diffused(20, step).ravel())


def test_a_run_of_no_steps_writes_the_initial_state():
    summary(HEAT, "--size", 8, "--steps", 0)
    np.testing.assert_array_equal(temperature(f"{HEAT}.vtkhdf"), diffused(8, 0).ravel())


def test_a_run_ends_on_its_time_and_derives_fields_before_every_write():
    result = summary(TIMED, "--every", 20)
    assert (result["steps"], result["time"], result["step_sum"]) == (40, 5, sum(range(40)))
    for path in f"{TIMED}_000020.vtkhdf", f"{TIMED}_000040.vtkhdf", f"{TIMED}.vtkhdf":
        with h5py.File(path) as file:
            found = {}
            file.visititems(lambda name, item: found.update({name: item}))
            wave = next(name for name in found if name.endswith("wave"))
            assert file[wave][...].any()
            np.testing.assert_array_equal(file[wave.replace("wave", "twice")], 2 * file[wave][...])


def test_ending_early_gives_the_result_of_that_step_and_leaving_warns_of_the_hook():
    assert "mtn_run_end" in run(TIMED, "--event", "leave").stderr
    assert files() == ["program_run.vtkhdf", "program_run.xdmf"]
    assert summary(TIMED, "--event", "end")["digest"] == summary(TIMED, "--time", 1.25)["digest"]


def test_an_unstable_run_names_the_field_the_place_and_steps_that_hold_the_overflow():
    message = refusal(HEAT, "--size", 16, "--r", 0.3, "--steps", 10**9, "--checkpoint", "c.h5",
                      "--checkpoint-every", 1000, status=1, ranks=3)
    # The checkerboard grows by 1.4 a step from rounding errors or more, up to 1.8e308.
    first, last = map(int, re.search(r"steps (\d+) to (\d+)", message).groups())
    assert 2000 < first <= 2250 and 2100 <= last <= 3000
    assert 'field "temperature"' in message and "cell (" in message
    assert files() == ["c.h5"]
    with h5py.File("c.h5") as file:
        assert file.attrs["step"] == 2000 and np.isfinite(file["fields/temperature"]).all()


def test_an_unstable_run_ends_although_it_writes_nothing():
    assert "not finite" in refusal(HEAT, "--size", 16, "--r", 0.3, "--steps", 10**12, "--output",
                                   "none", status=1)


@pytest.mark.parametrize("event, words", [
    ("nan-field", r'field "wave" is not finite at .*\(2, 1\).* to 10;'),
    ("nan-time", r'"time" is not finite.* to 10;'),
    ("differ", '"step_sum" differs between ranks'),
])
def test_a_bad_state_is_named_and_never_written(event, words):
    assert re.search(words, refusal(TIMED, "--event", event, "--checkpoint", "c.h5",
                                    "--checkpoint-every", 10, status=1, ranks=2))
    assert not files()


def test_a_run_whose_time_stands_still_ends():
    assert "beyond 1.25 since step 10" in refusal(TIMED, "--event", "stall", status=1)


@pytest.mark.parametrize("arguments, words", [
    (["--stesp", 5], "did you mean --steps"),
    (["--steps", -1], "--steps -1"),
    (["--every", -1], "--every -1"),
    (["--wall-time", 60], "needs --checkpoint"),
    (["--checkpoint-every", 5], "needs --checkpoint"),
    (["--resume"], "needs --checkpoint"),
    (["--overwrite"], "needs --checkpoint"),
    (["--checkpoint", "c.h5", "--resume", "--overwrite"], "give only one"),
    (["--every-time", -1], "--every-time -1"),
    (["--every-time", 1, "--r", 0], "use --every STEPS"),
    (["--every-time", 1, "--every", 1], "not both"),
    (["--checkpoint", "a", "--output", "a"], "--checkpoint and --output are both"),
    *((["--checkpoint", "c.h5", "--wall-time", time], "HH:MM:SS")
      for time in ("0", "-5", "10:00", "1:61:00", "1:00:00:00", "1h", "", "1-", "1-24", "0-0",
                   "1-2:60", "1-2:3:4:5", "1-2-3", "1:2-3")),
])
def test_a_bad_control_is_refused_before_any_work(arguments, words):
    assert words in refusal(HEAT, "--steps", 10**12, *arguments)
    assert not files()


@pytest.mark.parametrize("option", ["--checkpoint", "--output"])
def test_a_path_that_cannot_be_written_is_found_before_the_first_step(option):
    assert "no/file" in refusal(HEAT, "--size", 8, "--steps", 10**12, option, "no/file", status=1)


def test_a_log_gets_plain_lines_with_the_time_left():
    done = run(TIMED, "--pause", 50000, "--time", 5.25)
    assert re.search(r"^program_run: step \d+, time .* of 5.25, \d+%, 0:00:\d\d left$", done.stderr,
                     re.MULTILINE), done.stderr
    assert "\033" not in done.stderr


@pytest.mark.parametrize("quiet", [False, True])
def test_a_terminal_gets_a_bar_unless_the_run_is_quiet(quiet):
    screen, terminal = pty.openpty()
    subprocess.run(command(TIMED, "--pause", 30000, "--time", 1.5, f"--quiet={quiet}"), check=True,
                   stderr=terminal, stdout=subprocess.DEVNULL, env={**os.environ, "TERM": "xterm"})
    os.write(terminal, b"end")
    shown = b""
    while not shown.endswith(b"end"):
        shown += os.read(screen, 4096)
    assert shown == b"end" if quiet else re.search(rb"\r\[#+ *\] step .* left", shown), shown
