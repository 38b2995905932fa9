"""A convection solver that was written in Fortran from the manual alone finds the known answers."""
import math

import pytest

from launch import BUILD, needs_fftw, run, summary

PROGRAM = "program_convection"
ONSET = 27 * math.pi**4 / 4  # between stress-free plates, for rolls of width sqrt(2)

pytestmark = [needs_fftw, pytest.mark.skipif(not (BUILD / "tests" / PROGRAM).exists(),
                                             reason="built without Fortran")]


def extrapolated(size, *arguments):
    """The results for cells of no size, as the scheme is of second order."""
    coarse, fine = (summary(PROGRAM, "--size", n, *arguments, threads=1) for n in (size, 2 * size))
    return {key: (4 * fine[key] - coarse[key]) / 3
            for key in fine.keys() & {"growth", "nusselt", "speed"}}


@pytest.mark.parametrize("rayleigh, prandtl", [(ONSET, 1), (3 * ONSET, 0.5)])
def test_a_small_roll_grows_as_linear_theory_says(rayleigh, prandtl):
    root = math.sqrt((1 - prandtl)**2 + 4 * prandtl * rayleigh / ONSET)
    growth = 1.5 * math.pi**2 * (root - 1 - prandtl) / 2
    found = extrapolated(12, "--rayleigh", rayleigh, "--prandtl", prandtl, "--width", math.sqrt(2),
                         "--seed", 1e-7, "--time", 0.4)
    assert found["growth"] == pytest.approx(growth, abs=0.002)


def test_a_steady_roll_is_that_of_blankenbachs_case_1a():
    """Blankenbach et al., Geophysical Journal International 98 (1989), 23."""
    assert extrapolated(16) == pytest.approx({"nusselt": 4.884409, "speed": 42.864947}, rel=2e-4)


def test_the_bits_are_the_same_on_other_ranks_and_after_a_restart():
    done = run("muntin", "verify", "--layouts", "1,3x2", "--", BUILD / "tests" / PROGRAM,
               "--size", 12, "--prandtl", 1, "--time", 0.03)
    assert done.returncode == 0 and "and a restart give the same bits" in done.stdout, done.stderr
