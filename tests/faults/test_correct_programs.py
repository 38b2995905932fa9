"""Floating-point traps end no correct program, and flags that would change bits are refused."""
import subprocess

import pytest
from launch import BUILD, ROOT, run

CASES = ROOT / "apps" / "fem" / "cases"
TRAPS = {"LD_PRELOAD": str(BUILD / "tests" / "libpreload_traps.so")}
SAVING = ["--checkpoint", "state.h5", "--wall-time", 1000]


def test_a_run_raises_no_flag():
    done = run("program_1_traps")
    assert done.returncode == 0, done.stderr
    assert "invalid 0, division by zero 0, overflow 0" in done.stdout


@pytest.mark.parametrize("line, ranks, threads", [
    (["example-heat", "--size", 16, "--steps", 9, "--every", 4, "--check", *SAVING], 1, 2),
    (["example-poisson", "--size", 12], 1, 1),
    (["example-advection", CASES / "t4.msh", "--steps", 3, "--rebalance", "always"], 2, 1),
    (["example-lennard-jones", "--cells", 3, "--steps", 3], 1, 2),
    (["example-sweep", "--points", 3, "--paths", 10, *SAVING], 2, 1),
    (["example-membrane", ROOT / "examples" / "square.msh", "--refine", 0], 1, 1),
    (["muntin-nbody", "--plummer", 30, "--time", 0.01], 1, 2)],
    ids=lambda value: value[0] if isinstance(value, list) else None)
def test_traps_that_are_on_from_the_start_end_nothing(line, ranks, threads):
    done = run(*line, "--timing", ranks=ranks, threads=threads, env=TRAPS)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("flags, refused", [
    ("-O3 -fno-math-errno", False),
    ("-ffast-math", True),
    ("-Ofast", True),
    ("-ffinite-math-only", True),
    ("-ffast-math -fno-finite-math-only", True),
    ("-freciprocal-math", True),
    ("-fassociative-math -fno-signed-zeros -fno-trapping-math", True)])
def test_flags_that_change_bits_do_not_compile(flags, refused):
    done = subprocess.run(["gcc", "-fsyntax-only", *flags.split(), "-I", ROOT / "include", "-xc",
                           "-"], input="#include <muntin/grid.h>", capture_output=True, text=True)
    assert (done.returncode != 0) == refused, done.stderr
    assert ("depend on the ranks and threads" in done.stderr) == refused
