"""muntin-fem's transient heat against a benchmark and closed forms, and through restarts."""
import math
from pathlib import Path

import h5py
import numpy as np
import pytest
from fem_cases import (BAR, CASES, CUBE, T4, findings, gmsh, solve, temperatures, two_triangles,
                       write_case)
from launch import refusal, summary
from pytest import approx

UNIT = {"conductivity": 1, "density": 1, "specific_heat": 1}


def field(path):
    with h5py.File(path) as file:
        return file["VTKHDF/PointData/temperature"][:]


def test_nafems_t3_gives_the_published_temperature():
    result = summary("muntin-fem", "solve", CASES / "t3.yaml", threads=1)
    assert temperatures(result)["B"] == approx(36.603, rel=1e-4)
    assert (result["steps"], result["time"]) == (320, 32)


def test_error_is_of_second_order_in_the_step_when_every_value_changes():
    mesh, exact = gmsh(BAR, 0.25, 2), "(1 + x^2) * sin(3*t + 1)"
    source = "(2 + t) * 3 * (1 + x^2) * cos(3*t + 1) - 2 * (1 + t^2) * sin(3*t + 1)"
    errors = [solve(mesh, exact=exact, initial=exact, time={"end": 1, "step": 1 / steps},
                    material={"conductivity": "1 + t^2", "density": "2 + t", "specific_heat": 1,
                              "source": source},
                    boundaries={"left": {"temperature": exact},
                                "right": {"film": "1 + t^2", "ambient": f"2 * {exact}"}}
                    )["error_l2"] for steps in (40, 80)]
    assert math.log2(errors[0] / errors[1]) == approx(2, abs=0.2)


def test_insulated_body_stores_its_source_up_to_a_shortened_last_step():
    result = solve(two_triangles(), material={**UNIT, "density": 4, "source": 8}, initial=5,
                   time={"end": 1, "step": 0.3}, probes={"p": [0.2, 0.7]})
    assert (result["steps"], result["time"]) == (4, 1)
    assert temperatures(result) == approx({"p": 7})


def test_reactions_supply_the_heat_that_is_stored():
    exact = "3*t + x^2"
    result = solve(gmsh(BAR, 0.5, 2), material={**UNIT, "density": 2 / 3}, initial=exact,
                   boundaries={"left": {"temperature": exact}, "right": {"temperature": exact}},
                   time={"end": 1, "step": 0.4}, exact=exact)
    assert result["error_l2"] < 1e-11
    assert result["reactions"] == approx({"left": 0, "right": 2}, abs=1e-9)


@pytest.mark.parametrize("step", [0.03, 3])
def test_sudden_boundary_value_does_not_ring(step):
    case = write_case(gmsh(BAR, 0.02), material=UNIT, boundaries={"left": {"temperature": 100}},
                      time={"end": 5 * step, "step": step})
    summary("muntin-fem", "solve", case, "--every", 1, "--output", "bar.vtkhdf", threads=1)
    history = np.array([field(f"bar_{n:06}.vtkhdf") for n in range(6)])
    assert history.min() >= 0 and history.max() < 100.5
    assert np.diff(history, axis=0).min() > -2


def cube_case(**keys):
    return write_case("mesh.msh", **{
        "material": {**UNIT, "source": "x * t"}, "initial": "y", "probes": {"p": [0.3, 0.4, 0.5]},
        "boundaries": {"left": {"temperature": "sin(9*t)"}, "sides": {"film": 2, "ambient": "t"}},
        "time": {"end": 0.65, "step": 0.1}, **keys})


def test_restart_on_another_layout_has_the_bits_of_an_unbroken_run():
    gmsh(CUBE, 0.4)
    case = ["muntin-fem", "solve", cube_case()]
    unbroken = findings(summary(*case, threads=1))
    summary(*case, "--time", 0.3, "--checkpoint", "state.h5", ranks=3, threads=1)
    summary(*case, "--steps", 5, "--restart", "state.h5", "--checkpoint", "state.h5",
            ranks=2, threads=2)
    last = [*case, "--restart", "state.h5", "--checkpoint", "state.h5"]
    assert findings(summary(*last, ranks=7, threads=1)) == unbroken
    assert findings(summary(*last, threads=2)) == unbroken

    cube_case(material={**UNIT, "source": "x"})
    assert "another problem" in refusal(*last)
    assert "another problem" in refusal(*last, "--time", 2)


@pytest.mark.parametrize("keys, words", [
    ({"material": {"conductivity": 1, "density": 1}}, "needs a specific_heat"),
    ({"time": {"step": 1}}, "time needs an end"),
    ({"time": {"end": 1, "step": 0}}, "step must be positive"),
    ({"time": 5}, "time must be a map"),
    ({"temperature": 20}, "called initial"),
    ({"material": {**UNIT, "conductivity": "t < 1.9 ? 1 : 0"}}, "when t is 2")])
def test_bad_transient_case_is_refused(keys, words):
    case = write_case(two_triangles(), **{"material": UNIT, "time": {"end": 3, "step": 1}, **keys})
    assert words in refusal("muntin-fem", "solve", case)
    assert not Path("muntin-fem.vtkhdf").exists()


def test_steady_case_refuses_options_for_stepping():
    assert "takes no steps" in refusal("muntin-fem", "solve", T4, "--every", 1)
