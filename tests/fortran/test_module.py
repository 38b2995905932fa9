"""Fortran programs give known answers and C's bits, with bounds checks and traps on."""
import math
import subprocess

import pytest

from launch import BUILD, ROOT, refusal, run, summary
from manual import code_blocks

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


def test_the_manuals_drum_swings_at_its_frequency():
    source = (ROOT / "tests/fortran/drum.f90").read_text()
    assert code_blocks("docs/fortran.md", "fortran")[0] == source
    found = summary("program_fortran_drum", "--steps", 91, ranks=2, threads=2)
    assert found["lowest"] == pytest.approx(math.cos(math.pi * 91 / 130), abs=3e-4)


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
    ("number", "count from 0"), ("rank", "too few dimensions"), ("type", "not real(real32)"),
    ("bounds", "above upper bound"), ("divide", "SIGFPE"),
])
def test_a_slip_of_fortrans_own_ends_the_program(slip, words):
    done = run("program_fortran_slips", "--slip", slip)
    assert done.returncode != 0 and words in done.stderr


@pytest.mark.parametrize("way", ["rotates", "cleared"])
def test_arrays_of_their_fields_form_pass(way):
    assert summary("program_fortran_forms", "--way", way, threads=2)["sum"] == 2 * 8


@pytest.mark.parametrize("way, change, words", [
    ("plain", "pairs-type 0", 'mtn_in is field "pairs"; declare the array as real(real64), not'),
    ("uses", "total-type 3", 'mtn_out is field "total"; declare the array as integer(int64), not'),
    ("rotates", "pairs-components 1", "has one component; leave out `components`"),
    ("updates", "total-components 3", "has 3 components; give components=3"),
])
def test_an_array_unlike_its_field_is_refused(way, change, words):
    assert words in refusal("program_fortran_forms", "--way", way, *f"--{change}".split(), status=1)


@pytest.mark.parametrize("name, arguments, words", [
    ("heat", "--size 0", "--size"), ("membrane", "absent.msh", "absent.msh"),
    ("lennard_jones", "--cells 0", "--cells"), ("sweep", "--points 0", "--points"),
    ("blast", "--size 0", "at least one cell"),
])
def test_bad_input_is_refused_and_sets_off_no_trap(name, arguments, words):
    assert words in refusal(f"program_checked_{name}", *arguments.split())
