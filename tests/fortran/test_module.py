"""Fortran programs give known answers and C's bits, with bounds checks and traps on."""
import subprocess

import pytest

from launch import BUILD, ROOT, refusal, run, summary

# cmake/Shared.cmake says where these answers come from.
ANSWERS = {
    "heat": ("--size 256 --steps 10", "heat", 20500, 20700),
    "membrane": (f"{ROOT}/examples/square.msh --refine 6", "volume", 0.0350, 0.0352),
    "lennard_jones": ("--cells 4 --steps 5 --temperature 0", "energy_end", -6.3329, -6.3327),
    "sweep": ("--points 100 --paths 10000", "rms_error", 0, 0.01),
    "blast": ("--time 0.04 --levels 2", "shock_radius", 0.195, 0.21),
}


@pytest.mark.parametrize("name", ANSWERS)
def test_an_example_finds_the_known_answer(name):
    arguments, key, least, most = ANSWERS[name]
    assert least < summary(f"program_checked_{name}", *arguments.split(), threads=2)[key] < most


def test_heat_is_short_and_has_the_bits_of_c():
    assert len((ROOT / "examples/fortran/heat.f90").read_text().splitlines()) <= 55
    arguments = "--size", "67x45", "--steps", 30
    assert (summary("example-heat-fortran", *arguments, ranks=3, threads=2)["digest"]
            == summary("example-heat", *arguments)["digest"])


@pytest.mark.parametrize("ranks", [1, 2])
def test_arguments_and_results_are_converted(ranks):
    found = summary("program_fortran_calls", "--text", "é b ", "--flag",
                    "--pressure-tolerance", 0.25, ranks=ranks, threads=2)
    expected = {"padded": "é b |", "flag": 1, "tolerance": 0.25, "off_centre": 0, "ghosts": 7 + 30,
                "cube": pytest.approx(2**3), "squares": 10 * 2 * (1 + 4), "sail": pytest.approx(6),
                "perimeter": 3 + 4 + 5, "collected": 8 * sum(n**3 for n in range(5))}
    assert {key: found[key] for key in expected} == expected
    assert len(set(found["version"].split())) == 1


def test_both_of_mpis_modules_share_the_communicator():
    found = summary("program_fortran_mpi", ranks=3)
    assert (found["size"], found["sum"]) == (3, 0 + 1 + 2)


def test_no_vector_function_of_glibc_is_called():
    symbols = subprocess.check_output(["nm", BUILD / "tests/program_fortran_functions"], text=True)
    assert " exp" in symbols and "_ZGV" not in symbols


def test_a_kernel_without_a_slip_passes():
    assert summary("program_fortran_slips", threads=2)["sum"] == 2 * 16 * 16


@pytest.mark.parametrize("slip, words", [
    ("diagonal", "diagonals"), ("skip", 'does not set, field "v"'), ("fail", "the gas is too cold"),
])
def test_a_slip_is_caught_as_in_c(slip, words):
    assert words in refusal("program_fortran_slips", "--slip", slip, status=1, ranks=2)


@pytest.mark.parametrize("slip, words", [
    ("number", "count from 0"), ("rank", "too few dimensions"), ("type", "type is not that of"),
    ("bounds", "above upper bound"), ("divide", "SIGFPE"),
])
def test_a_slip_of_fortrans_own_ends_the_program(slip, words):
    done = run("program_fortran_slips", "--slip", slip)
    assert done.returncode != 0 and words in done.stderr


@pytest.mark.parametrize("name, arguments, words", [
    ("heat", "--size 0", "--size"), ("membrane", "absent.msh", "absent.msh"),
    ("lennard_jones", "--cells 0", "--cells"), ("sweep", "--points 0", "--points"),
    ("blast", "--size 0", "at least one cell"),
])
def test_bad_input_is_refused_and_sets_off_no_trap(name, arguments, words):
    assert words in refusal(f"program_checked_{name}", *arguments.split())
