"""muntin-nbody in units at the ends of a double's range: the forces are right, or refused."""
import numpy as np
import pytest

from launch import refusal
from test_nbody import NBODY, cloud, simulate, table

METHODS = [("--force", force, "--precision", precision)
           for force in ("direct", "tree") for precision in ("double", "mixed")]


def scaled(mass, length, speed=0):
    return table(cloud(300) * [mass, *[length] * 3, *[speed] * 3])


@pytest.mark.parametrize("mass, length, constant, fault, methods", [
    (1e-100, 1e20, 1e-200, "underflow", METHODS[::3]),
    (1e-200, 1e10, 1e-200, "underflow", METHODS[1:3]),
    (1e-250, 1e-40, 1e200, "underflow", METHODS[2:3]),
    (1e-250, 1e-30, 1e200, "overflow", METHODS[3:]),
    (1e200, 1, 1e200, "overflow", METHODS[::3]),
    (1, 1e-110, 1e-250, "overflow", METHODS[::2])])
def test_forces_out_of_range_are_refused(mass, length, constant, fault, methods):
    for method in methods:
        message = refusal(NBODY, *scaled(mass, length), "--G", constant, *method, status=1,
                          ranks=1, threads=1)
        assert f"the forces {fault}" in message and "use units" in message


def test_a_jerk_that_underflows_is_refused():
    message = refusal(NBODY, *scaled(1e-55, 1e55, 1e-100), "--G", 1, "--integrator", "hermite",
                      "--steps", 1, status=1, ranks=2, threads=1)
    assert "the forces underflow" in message


@pytest.mark.parametrize("method", METHODS)
def test_forces_within_range_scale_with_the_units(method):
    _, plain = simulate(*scaled(1, 1), *method)
    for mass, length, constant in [(1e-200, 1e55, 1e250), (1e250, 1e-30, 1e-250),
                                   (1e200, 1e-40, 1e-250)]:
        _, bodies = simulate(*scaled(mass, length), "--G", constant, *method)
        depth = constant * mass / length
        np.testing.assert_allclose(bodies["Potential"] / depth, plain["Potential"], rtol=1e-5)
        np.testing.assert_allclose(bodies["Acceleration"] * length / depth, plain["Acceleration"],
                                   rtol=1e-5, atol=1e-5)
