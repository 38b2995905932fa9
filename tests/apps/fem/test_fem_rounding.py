"""Offsets and contrasts cost no digits, until doubles cannot give them: then the run says so."""
import json
from pathlib import Path

import numpy as np
import pytest
import scipy.io
from fem_cases import gmsh, write_case
from launch import refusal, run, summary
from pytest import approx


def layers(dimension, cells=4, order=1):
    """A unit square or cube in three layers along x, between the sides "l" and "r"."""
    side, body = ("Curve", "Surface") if dimension == 2 else ("Surface", "Volume")
    sweep = f"Layers{{{cells}}}; Recombine;"
    text = f"Point(1) = {{0, 0, 0}}; a[] = Extrude {{0, 1, 0}} {{ Point{{1}}; {sweep} }};\n"
    if dimension == 3:
        text += f"a[] = Extrude {{0, 0, 1}} {{ Curve{{a[1]}}; {sweep} }};\n"
    for layer, start in ("b", "a[1]"), ("c", "b[0]"), ("d", "c[0]"):
        text += f"{layer}[] = Extrude {{1/3, 0, 0}} {{ {side}{{{start}}}; {sweep} }};\n"
    return gmsh(text + f'Physical {body}("outer") = {{b[1], d[1]}};'
                f'Physical {body}("inner") = {{c[1]}};'
                f'Physical {side}("l") = {{a[1]}}; Physical {side}("r") = {{d[0]}};', 1, order)


def attempt(mesh, ranks=1, **keys):
    done = run("muntin-fem", "solve", write_case(mesh, **keys), "--output", "none", "--json",
               ranks=ranks, threads=1)
    if done.returncode:
        assert done.returncode == 1 and "for double precision" in done.stderr, done.stderr
    return None if done.returncode else json.loads(done.stdout)


def middle(dimension):
    return {"p": [0.5] * dimension}


def conductors(outer, inner, **more):
    return {"outer": {"conductivity": outer, **more}, "inner": {"conductivity": inner, **more}}


@pytest.mark.parametrize("dimension, ranks", [(2, 1), (2, 3), (3, 1), (3, 3)])
def test_an_offset_in_temperature_changes_no_reaction(dimension, ranks):
    mesh = layers(dimension, 2, order=2)
    for outer, ends, resistance, more in [
        (1e8, lambda t: {"temperature": t}, 1 / 3 + 2e-8 / 3, {}),
        (1, lambda t: {"film": 1e14, "ambient": t}, 1, {}),
        (1e11, lambda t: {"temperature": t}, 1 / 3, {"time": {"end": 4e4, "step": 1e4}}),
    ]:
        for offset in 300, -1e6:
            result = attempt(mesh, ranks,
                             materials=conductors(outer, 1, density=1, specific_heat=1),
                             boundaries={"l": ends(offset), "r": ends(offset + 1)}, **more,
                             **({"initial": offset} if more else {}))
            assert result["reactions"] == approx({"l": -1 / resistance, "r": 1 / resistance}, 1e-8)


@pytest.mark.parametrize("dimension, ranks, start", [(2, 1, 300), (2, 3, 300), (3, 1, 1e6)])
def test_slow_heating_adds_up_at_any_temperature_and_across_a_restart(dimension, ranks, start):
    """At 1e6, each step adds less than the temperature's last bit."""
    case = write_case(layers(dimension, 1), initial=start, time={"end": 1, "step": 0.02},
                      material={"conductivity": 1, "density": 1, "specific_heat": 1,
                                "source": 2.5e-9}, probes=middle(dimension))
    whole = summary("muntin-fem", "solve", case, threads=1)
    assert whole["probes"]["p"]["temperature"] - start == approx(2.5e-9, abs=4 * np.spacing(start))
    summary("muntin-fem", "solve", case, "--steps", 27, "--checkpoint", "c.h5", ranks=ranks,
            threads=1)
    assert summary("muntin-fem", "solve", case, "--restart", "c.h5")["digest"] == whole["digest"]


def heat_through(mesh, dimension, ranks, contrast):
    result = attempt(mesh, ranks, materials=conductors(1, contrast), probes=middle(dimension),
                     boundaries={"l": {"temperature": 0}, "r": {"temperature": 1}})
    return result and (result["probes"]["p"]["temperature"], result["reactions"]["l"],
                       result["reactions"]["r"])


def force_through(mesh, dimension, ranks, contrast):
    result = attempt(mesh, ranks, physics="plane-stress" if dimension == 2 else "elasticity",
                     materials={"outer": {"young": 1, "poisson": 0},
                                "inner": {"young": contrast, "poisson": 0}},
                     boundaries={"l": {"fixed": True}, "r": {"fixed": True, "ux": 1}},
                     probes=middle(dimension))
    return result and (result["probes"]["p"]["displacement"][0], result["reactions"]["l"][0],
                       result["reactions"]["r"][0])


@pytest.mark.parametrize("physics", [heat_through, force_through])
@pytest.mark.parametrize("dimension, cells", [(2, 8), (3, 2)])
def test_results_are_right_up_to_some_contrast_and_refused_beyond_it(physics, dimension, cells):
    mesh, solved = layers(dimension, cells), []
    for power in 3, 6, 11, 11.5, 12, 12.5, 13, 13.5, 14, 15, 18:
        found = physics(mesh, dimension, 3 if power in (6, 11) else 1, 10.0**power)
        flow = 3 / (2 + 10.0**-power)
        assert found is None or found == approx((0.5, -flow, flow), 1e-6)
        solved.append(found is not None)
    assert solved == sorted(solved, reverse=True) and all(solved[:3]) and not solved[-1]


def test_a_stiff_island_that_carries_no_flow_takes_the_temperature_beside_it():
    result = attempt(layers(2), materials={"outer": {"conductivity": "x < 0.5 ? 3 : 1"},
                                           "inner": {"conductivity": 1e-10}},
                     boundaries={"l": {"temperature": "y"}}, probes={"p": [0.9, 0.2]})
    assert result["probes"]["p"]["temperature"] == approx(0.5, 1e-8)


def test_the_system_is_exported_although_the_solve_fails():
    case = write_case(layers(2), materials=conductors(1, 1e18),
                      boundaries={"l": {"temperature": 0}, "r": {"temperature": 1}})
    assert "a contrast of 1e6" in refusal("muntin-fem", "solve", case, "--export-system", "s",
                                          status=1, ranks=3, threads=1)
    assert scipy.io.mmread("s_A.mtx").shape == (65, 65) and scipy.io.mmread("s_b.mtx").any()
    assert not list(Path().glob("*.vtkhdf"))
