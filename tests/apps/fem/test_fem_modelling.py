"""Total forces, supports along a normal, axisymmetry, orthotropy, and fields from results."""
import math
from pathlib import Path

import numpy as np
import pytest
from fem_cases import ring, solve, write_case, write_mesh
from fem_lattices import lattice
from fem_manufactured import ORTHOTROPIC
from fem_validation import (BENCHMARKS, FURTHER_STUDIES, ISOTROPIC, benchmark, further_convergence,
                            sector_and_ring)
from launch import refusal, run, summary

PLANE = {"physics": "plane-stress", "material": ISOTROPIC}
TURNED = {"physics": "elasticity", "axisymmetric": True, "material": ISOTROPIC}


def square(kind="quad9", size=2, left=0):
    return lattice([kind], size, lambda x, y, z: (left + x, y, z))


@pytest.mark.parametrize("name", ["t2", "bar", "disc"])
def test_benchmark_has_its_known_answer(name):
    for (_, _, answer, allowed), value in zip(BENCHMARKS[name], benchmark(name)[1]):
        assert value == pytest.approx(answer, rel=allowed)


@pytest.mark.parametrize("study", FURTHER_STUDIES)
def test_manufactured_solution_converges_at_its_order(study):
    assert further_convergence(study)[1] == pytest.approx(FURTHER_STUDIES[study][1], abs=0.3)


@pytest.mark.parametrize("solid", [False, True])
def test_sector_with_slanted_supports_equals_the_whole_ring(solid):
    sector, whole = sector_and_ring(solid)
    assert sector["probes"]["cut"]["displacement"] == pytest.approx(
        whole["probes"]["cut"]["displacement"], abs=1e-9)
    assert np.sum(list(sector["reactions"].values()), axis=0) == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("first", [{"uy": 0}, {"normal": 0}])
def test_reactions_of_supports_that_meet_lie_along_their_normals(first):
    result = solve(ring(1, solid=True), physics="elasticity", material=ISOTROPIC,
                   boundaries={"on_x": first, "slanted": {"normal": 0}, "base": {"normal": 0},
                               "rim": {"force": [1, 0, -3]}})
    expected = {"on_x": [0, -math.sqrt(3), 0], "slanted": [-1, math.sqrt(3), 0],
                "base": [0, 0, 3], "rim": [1, 0, -3]}
    for name, force in expected.items():
        assert result["reactions"][name] == pytest.approx(force, abs=1e-9)


def test_slanted_supports_give_the_modes_that_plain_ones_give_upright():
    keys = {**PLANE, "material": {**ISOTROPIC, "density": 1}, "modes": 5, "tolerance": 1e-8}
    upright = solve(square(), boundaries={2: {"ux": 0}}, **keys)["frequencies"]
    slanted = solve(lattice(["quad9"], 2, lambda x, y, z: (0.8*x - 0.6*y, 0.6*x + 0.8*y, z)),
                    boundaries={2: {"normal": 0}}, **keys)["frequencies"]
    assert slanted == pytest.approx(upright, rel=1e-6) and upright[0] == 0 < upright[1]


def test_thin_ring_breathes_at_the_speed_of_sound_over_its_length():
    result = solve(square(left=99.5), **{**TURNED, "material": {**ISOTROPIC, "density": 2.6}},
                   modes=3, tolerance=1e-6)
    assert result["frequencies"][0] == 0
    assert result["frequencies"][2] == pytest.approx(1 / (200 * math.pi), rel=1e-3)


def test_bore_that_is_pressed_open_gives_lames_displacement():
    result = solve(ring(12), **PLANE, boundaries={"bore": {"normal": -1}, "on_x": {"uy": 0}},
                   probes={"rim": [0, 2]})
    assert result["probes"]["rim"]["displacement"] == pytest.approx([0, 4 / 5.9, 0], abs=3e-3)


def test_corners_within_one_boundary_are_held_both_ways():
    result = solve(lattice(["hex8"], 2, lambda x, y, z: (0.8*x - 0.6*y, 0.6*x + 0.8*y, z)),
                   physics="elasticity", material=ISOTROPIC, boundaries={"*": {"normal": 1}},
                   exact=["2*x - 0.2", "2*y - 1.4", "2*z - 1"])
    assert result["error_l2"] < 1e-10


@pytest.mark.parametrize("poisson", [0.3, 0.499])
def test_thick_tube_has_lames_stresses_and_whole_turn_totals(poisson):
    keys = {**TURNED, "material": {"young": 1, "poisson": poisson}}
    result = solve(square(size=8, left=1), **keys,
                   boundaries={"*": {"uy": 0}, 2: {"pressure": 3}}, probes={"at": [1.5, 0.5]})
    assert result["probes"]["at"]["stress"][:3] == pytest.approx(
        [1 - 4 / 2.25, 2 * poisson, 1 + 4 / 2.25], abs=0.01)
    assert result["reactions"]["2"][0] == pytest.approx(6 * math.pi)
    assert result["error_estimate"] < 0.01


def test_heat_in_an_orthotropic_cylinder_is_totalled_over_the_turn():
    exact = "1 - x^2 + y^2"
    result = solve(square(), axisymmetric=True, material={"conductivity": [3, 1], "source": 10},
                   boundaries={"*": {"temperature": exact}, 2: {}}, exact=exact)
    assert max(result["error_l2"], result["error_estimate"]) < 1e-9
    assert result["reactions"]["*"] == pytest.approx(-10 * math.pi)


@pytest.mark.parametrize("material", [ORTHOTROPIC, {"young": 1, "poisson": 0.49}])
def test_body_that_expands_freely_by_axis_has_no_stress(material):
    exact = ["10*x", "20*y", "30*z"]
    result = solve(square("hex20", 1), physics="elasticity", temperature=30, exact=exact,
                   reference_temperature=20, material={**material, "expansion": [1, 2, 3]},
                   boundaries={2: dict(zip(("ux", "uy", "uz"), exact))},
                   probes={"at": [0.7, 0.2, 0.4]})
    assert result["error_l2"] < 1e-8
    assert result["probes"]["at"]["stress"] == pytest.approx([0] * 6, abs=1e-7)


def heat_result(mesh):
    summary("muntin-fem", "solve", write_case(mesh, boundaries={"*": {"temperature": "20 + 9*x"}}),
            "--output", "heat.vtkhdf")
    return {"from": "heat.vtkhdf"}


@pytest.mark.parametrize("kind, size", [("quad9", 2), ("tri3", 3)])
def test_temperature_from_a_result_acts_as_its_formula_does(kind, size):
    stored, mesh = heat_result(square()), square(kind, size)
    found = [solve(mesh, physics="plane-stress", temperature=temperature, reference_temperature=20,
                   material={"young": {"T": [[0, 9], [40, 5]]}, "poisson": 0.3, "expansion": "T/9"},
                   boundaries={"*": {"fixed": True}}, probes={"at": [0.3, 0.4]})["probes"]["at"]
             for temperature in (stored, "20 + 9*x")]
    assert found[0]["stress"] == pytest.approx(found[1]["stress"], abs=1e-8)
    assert found[0]["stress"][0] < -10


def rings(sides, joined):
    """Two rings that touch at the radius 2. Joined, they are halves of one strip with a flat crack,
    whose last cells share their side."""
    nodes, cells = [], []
    for body, count in enumerate(sides):
        first = len(nodes) + 1
        nodes += [(j / count, r, 0) if joined else
                  (r * math.cos(j * 3 / count), r * math.sin(j * 3 / count), 0)
                  for j in range(count + 1) for r in (1 + body, 2 + body)]
        cells += [[3, 1 + body, *(first + 2 * j + k for k in (0, 1, 3, 2))] for j in range(count)]
    if joined:
        below = cells[sides[0] - 1]
        cells[-1][2], cells[-1][5] = below[3], below[4]
        cells[-2][5] = below[3]
    return write_mesh(nodes, cells)


@pytest.mark.parametrize("joined, source, target", [(False, (7, 9), (16, 11)),
                                                    (True, (4, 4), (8, 8))])
def test_each_side_of_an_open_seam_takes_its_own_temperature(joined, source, target):
    """The sources set the rings to 1 and 2, and nearly so far from the joint."""
    materials = {group: {"conductivity": 1e-6, "source": f"{group} - T", "density": 1,
                         "specific_heat": 1} for group in (1, 2)}
    keys = {"touching": "apart", "materials": materials, "time": {"end": 20, "step": 2}}
    summary("muntin-fem", "solve", write_case(rings(source, joined), **keys), "--output",
            "heat.vtkhdf")
    places = [[0, 1.99], [0, 2.01]] if joined else [[1.9, 0.01], [2.1, 0.01], [0, 1.9], [0, 2.1]]
    case = write_case(rings(target, joined), **keys, initial={"from": "heat.vtkhdf"},
                      probes=dict(enumerate(places)))
    one, three = (summary("muntin-fem", "solve", case, "--steps", 0, ranks=ranks)
                  for ranks in (1, 3))
    assert one["digest"] == three["digest"]
    assert [probe["temperature"] for probe in one["probes"].values()] == pytest.approx(
        [1, 2] * (len(places) // 2), abs=0.05 if joined else 1e-5)


def test_result_of_the_same_body_in_other_units_is_not_read_in_silence():
    keys = {**PLANE, "temperature": heat_result(square()), "boundaries": {2: {"fixed": True}}}
    assert "at 1000 times its size" in run(
        "muntin-fem", "solve", write_case("mesh.msh", scale=0.001, **keys)).stderr


def test_result_that_is_read_is_an_input():
    keys = {"initial": heat_result(square()), "time": {"end": 50, "step": 1}, "exact": 24.5,
            "material": {"conductivity": 1, "density": 1, "specific_heat": 1}}
    stored, case = Path("heat.vtkhdf").read_bytes(), write_case("mesh.msh", **keys)
    assert "heat.vtkhdf" in refusal("muntin-fem", "solve", case, "--output", "heat.vtkhdf")
    assert Path("heat.vtkhdf").read_bytes() == stored
    assert summary("muntin-fem", "solve", case, "--checkpoint", "state.h5")["error_l2"] < 1e-5
    summary("muntin-fem", "solve", write_case("mesh.msh", boundaries={2: {"temperature": 1}}),
            "--output", "heat.vtkhdf")
    assert "heat.vtkhdf is not the file" in refusal(
        "muntin-fem", "solve", write_case("mesh.msh", **keys), "--restart", "state.h5")
    assert "does not cover" in refusal("muntin-fem", "solve", write_case(square(left=1), **keys))


CLAMPED = {"boundaries": {2: {"fixed": True}}}


@pytest.mark.parametrize("mesh, keys, words", [
    (lambda: ring(12), {**PLANE, "boundaries": {"bore": {"normal": 0}}}, "turning about"),
    (lambda: lattice(["tri3"], 4, lambda x, y, z: ((1 + x) * math.cos(2 * y + y * y),
                                                   (1 + x) * math.sin(2 * y + y * y), 0)),
     {**PLANE, "boundaries": {2: {"normal": 0}}}, "turning about"),
    (lambda: ring(1), {**PLANE, "boundaries": {"slanted": {"normal": 0}}},
     "moving along (1, 0.57735, 0)"),
    (square, {**TURNED, "boundaries": {2: {"ux": 0}}}, "moving along y;"),
    (lambda: square(left=-0.5), {**TURNED, **CLAMPED}, "runs from -0.5"),
    (square, {**TURNED, "boundaries": {2: {"force": [0, 1]}}}, "along the axis"),
    (square, {**PLANE, "boundaries": {2: {"force": ["y", 1]}}}, "is a total"),
    (square, {**PLANE, **CLAMPED, "material": {**ISOTROPIC, "young": [1, 2]}}, "needs shear"),
    (square, {**PLANE, **CLAMPED, "material": {"young": [1, 100], "poisson": 0.3, "shear": 1}},
     "not positive definite: poisson xy is 0.3, but its size must be below"),
    (square, {**TURNED, **CLAMPED, "material": {"young": 1, "poisson": [0.6] * 3, "shear": 1}},
     "not positive definite: poisson (0.6, 0.6, 0.6)"),
    (square, {**PLANE, **CLAMPED, "material": {**ISOTROPIC, "young": "9 - T"}}, "no temperature"),
    (square, {**PLANE, **CLAMPED, "temperature": "heat.vtkhdf"}, "as {from: FILE}"),
    (square, {**PLANE, "modes": 2}, "needs a density"),
    (lambda: square("hex8"), {"material": {"conductivity": [1, 2]},
                              "boundaries": {2: {"temperature": 0}}}, "add z's")])
def test_bad_model_is_refused_with_its_cause(mesh, keys, words):
    message = refusal("muntin-fem", "solve", write_case(mesh(), **keys), "--output", "none")
    assert words in message and "case.yaml:" in message
