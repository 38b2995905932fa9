"""Each container and solver that runs short of memory says so once, as the apps must."""
from pathlib import Path

import pytest
from fem_cases import ring, write_case
from launch import ROOT, needs_fftw, summary
from starving import assert_ends_cleanly, starved_ranks

SQUARE = ROOT / "examples/square.msh"
SNAPSHOT = ROOT / "tests/apps/nbody/snapshots/gadget-binary"
STEEL = {"young": 9, "poisson": 0.3, "density": 1}
DORMAND_PRINCE, SDIRK2 = 6, 8


def fem(**case):
    return "fem", "solve", write_case(ring(1), probes={"middle": [1.5, 0.2]}, **case)


def nonlinear_in_time():
    Path("k.csv").write_text("T,k\n-1,1\n3,2\n")
    return *fem(material={"conductivity": {"T": "k.csv"}, "density": 1, "specific_heat": "3 + T"},
                boundaries={"bore": {"flux": 1}}, initial=0,
                time={"end": 1, "tolerance": 0.1}), "--steps", 1, "--log", "log.csv"


def stress_from_another_mesh():
    summary("muntin-fem", "solve", write_case(ring(2), boundaries={"bore": {"temperature": "y"}}),
            "--output", "heat.vtkhdf", threads=1)
    return fem(physics="plane-strain", material={**STEEL, "expansion": 0.1},
               temperature={"from": "heat.vtkhdf"}, boundaries={"cuts": {"normal": 0}})


def restarted(program, *problem):
    summary(f"program_starved_{program}", *problem, "--steps", 1, "--checkpoint", "first.h5",
            threads=1)
    return program, *problem, "--restart", "first.h5", "--steps", 2, "--every", 1


RUNS = {
    "adaptive grid, restarted": lambda: restarted("blast", "--size", 32, "--levels", 2),
    "particles on a grid": lambda: ("two_stream", "--size", 2, "--steps", 2),
    "FFT": lambda: ("turbulence", "--size", "12x10", "--steps", 1),
    "pair sums": lambda: ("lennard_jones", "--cells", 4, "--steps", 2),
    "pair sums in an integrator": lambda: ("sph", "--size", 40, "--steps", 1),
    "transfer, accumulator and direct solve": lambda: ("gather",),
    "grid multigrid": lambda: ("cavity", "--size", 24, "--steps", 1),
    "algebraic multigrid and GMRES": lambda: ("stokes", SQUARE, "--refine", 3),
    "Newton": lambda: ("bratu", SQUARE, "--refine", 2, "--lambda", 1),
    "explicit steps": lambda: ("fronts", "--method", DORMAND_PRINCE, "--tolerance", 1e-3),
    "implicit steps": lambda: ("fronts", "--method", SDIRK2, "--dt", 0.1, "--steps", 1),
    "implicit steps on a mesh": nonlinear_in_time,
    "eigenvalues": lambda: fem(physics="plane-strain", modes=2, material=STEEL,
                               boundaries={"bore": {"fixed": True}}),
    "probes and recovery": stress_from_another_mesh,
    "block steps": lambda: ("nbody", "--plummer", 120, "--steps", 1),
    "block steps on a tree": lambda: ("nbody", "--plummer", 200, "--force", "tree", "--softening",
                                      0.1, "--steps", 1),
    "Radau on a snapshot": lambda: ("nbody", "--input", SNAPSHOT, "--integrator", "radau",
                                    "--steps", 2, "--checkpoint", "state.h5", "--overwrite")}


@pytest.mark.parametrize("name, rank", [
    pytest.param(name, rank, marks=[needs_fftw] if name == "FFT" else [])
    for name, rank in starved_ranks(RUNS)])
def test_a_failed_allocation_gives_one_message_and_status_1(name, rank):
    assert_ends_cleanly(name, rank, *RUNS[name]())
