"""Each container, and each solver that keeps state between steps, outlives a kill."""
import random

import pytest
from fem_cases import ring, write_case
from launch import ROOT, needs_fftw
from test_kills import SLOW, assert_continues_after_a_kill

SQUARE = ROOT / "examples/square.msh"
BINARY = ROOT / "tests/apps/nbody/snapshots/hard-binary.csv"
METAL = {"conductivity": 2, "density": 1, "specific_heat": 3}
DORMAND_PRINCE, SDIRK4 = 6, 9
LONG = "--steps", 10**6
MOVING = "--decomposition", "spatial", "--rebalance", "always"

# A problem, and the most checkpoints that it may write before the kill. Newton's method and GMRES
# converge in a few steps.
PROBLEMS = {
    "adaptive grid": (["example-blast", "--size", 32, "--levels", 3], 20),
    "particles on a grid": (["example-two-stream", "--size", 4, *LONG], 20),
    "FFT": (["example-turbulence", "--size", "24x20", *LONG], 10),
    "pair sums": (["example-sph", "--size", 40], 10),
    "grid multigrid": (["example-cavity", "--size", 24], 10),
    "GMRES": (["example-stokes", SQUARE, "--refine", 4], 1),
    "Newton": (["example-bratu", SQUARE, "--refine", 5, "--lambda", 6.8], 2),
    "explicit steps": (["program_fronts", "--method", DORMAND_PRINCE, "--tolerance", 1e-8,
                        "--time", 1e3], 20),
    "implicit steps": (["program_fronts", "--method", SDIRK4, "--tolerance", 1e-8,
                        "--time", 1e3], 10),
    "implicit steps with a direct solve": (["muntin-fem", "solve", "linear.yaml"], 10),
    "implicit steps with Newton": (["muntin-fem", "solve", "case.yaml"], 10),
    "block steps": (["muntin-nbody", "--input", BINARY, *MOVING, *LONG], 3),
    "block steps on a tree": (["muntin-nbody", "--plummer", 300, "--force", "tree",
                               "--softening", 0.02, *LONG], 5),
    "Radau": (["muntin-nbody", "--plummer", 12, "--integrator", "radau", *MOVING, *LONG], 20)}


@pytest.fixture
def cases(tmp_path):
    """The first, long tries of a step reach temperatures at which 3 + T is negative."""
    swinging = dict(boundaries={"bore": {"flux": "sin(9*t)"}}, initial=0,
                    time={"end": 1e3, "tolerance": 1e-4})
    (tmp_path / write_case(ring(1), material=METAL, **swinging)).rename("linear.yaml")
    write_case(ring(1), material={**METAL, "specific_heat": "3 + T"}, **swinging)


@pytest.mark.parametrize("seed", range(10 if SLOW else 1))
@pytest.mark.parametrize("kind", [pytest.param(kind, marks=[needs_fftw] if kind == "FFT" else [])
                                  for kind in PROBLEMS])
def test_a_killed_run_continues_on_another_layout_and_leaves_no_litter(kind, seed, cases):
    problem, most = PROBLEMS[kind]
    dice = random.Random(f"{kind} {seed}")
    assert_continues_after_a_kill(problem, dice, checkpoints=dice.randint(1, most))
