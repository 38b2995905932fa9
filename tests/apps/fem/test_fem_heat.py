"""muntin-fem against benchmarks, closed forms and SciPy."""
import math

import h5py
import numpy as np
import pytest
import scipy.io
import scipy.sparse.linalg
from fem_cases import (BAR, CUBE, PLATE, SOLIDS, T4, gmsh, solve, temperatures, two_triangles,
                       write_mesh)
from launch import summary
from pytest import approx

SHAPES = {"lines": BAR, "triangles": PLATE, "tetrahedra": CUBE}


def test_nafems_t4_gives_the_converged_temperature():
    result = summary("muntin-fem", "solve", T4)
    assert temperatures(result)["E"] == approx(18.2538, rel=1e-3)
    assert result["reactions"]["hot"] == approx(-result["reactions"]["cooled"], rel=1e-7)
    assert result["reactions"]["hot"] > 0 and result["iterations"] > 0
    with h5py.File("muntin-fem.vtkhdf") as file:
        points, field = file["VTKHDF/Points"][:], file["VTKHDF/PointData/temperature"][:]
    assert len(field) == result["unknowns"]
    assert np.all(field[points[:, 1] == 0] == 100)
    assert field[np.all(points == [0.6, 0.2, 0], axis=1)] == approx(temperatures(result)["E"])


@pytest.mark.parametrize("order", [1, 2])
@pytest.mark.parametrize("shape", SHAPES)
def test_flux_through_a_film_matches_the_closed_form(shape, order):
    result = solve(gmsh(SHAPES[shape], 0.4, order), material={"conductivity": 4},
                   boundaries={"left": {"flux": 12}, "right": {"film": 3, "ambient": 20}},
                   exact="20 + 12/3 + 12/4 * (1 - x)", probes={"end": [0, 0, 0]})
    assert result["error_l2"] < 1e-9
    assert temperatures(result) == approx({"end": 27})
    assert "material" not in result["probes"]["end"], "a lone material has no name"
    assert result["reactions"] == approx({"left": 12, "right": -12})


def regular(shape, layers):
    # Gmsh's transfinite volumes do not match their own boundary triangles; layers do.
    geometry = SHAPES[shape].replace("{ Surface{1}; }", f"{{ Surface{{1}}; Layers{{{layers}}}; }}")
    return geometry + f"Transfinite Curve{{1:4}} = {layers + 1}; Transfinite Surface{{1}};"


@pytest.mark.parametrize("shape", ["triangles", "tetrahedra"])
@pytest.mark.parametrize("order", [1, 2])
def test_manufactured_solution_converges_at_the_order_of_its_elements(shape, order):
    exact = "sin(x + 2*y) * exp(x)"
    slope = "exp(x) * (sin(x + 2*y) + cos(x + 2*y))"
    laplacian = "exp(x) * (2*cos(x + 2*y) - 4*sin(x + 2*y))"
    errors = [solve(gmsh(regular(shape, layers), 1, order), exact=exact,
                    material={"conductivity": "1 + x",
                              "source": f"-{slope} - (1 + x) * {laplacian}"},
                    boundaries={"*": {"temperature": exact}, "left": {"flux": f"-{slope}"},
                                "right": {"film": "2 + y",
                                          "ambient": f"{exact} + 2 * {slope} / (2 + y)"}}
                    )["error_l2"] for layers in (5, 10)]
    assert math.log2(errors[0] / errors[1]) == approx(order + 1, abs=0.15)


@pytest.mark.parametrize("order, incomplete", [(1, 0), (2, 0), (2, 1)])
@pytest.mark.parametrize("solid", SOLIDS)
def test_other_solids_reproduce_polynomials_of_their_order(solid, order, incomplete):
    mesh = gmsh(SOLIDS[solid] + f"Mesh.SecondOrderIncomplete = {incomplete};", 0.5, order)
    square = order - 1
    exact = f"1 + x - 2*y + 3*z + {square} * (x*y - z^2 + y*z)"
    result = solve(mesh, material={"conductivity": 1, "source": 2 * square}, exact=exact,
                   boundaries={"*": {"temperature": exact}}, probes={"low": [0.3, 0.2, 0.01]})
    assert result["error_l2"] < 1e-10
    assert temperatures(result)["low"] == approx(0.93 + square * (0.06 - 0.0001 + 0.002))
    assert result["reactions"]["*"] == approx(-2 * square, abs=1e-9)


@pytest.mark.parametrize("formula, value", [
    ("-2**2 + pow(2, 3)", 4), ("2^3^2", 512), ("hypot(3, 4) + floor(1.5) + ceil(1.5)", 8),
    ("erf(1) + 2*erfc(1)", 1 + math.erfc(1)), ("log(10) + TAN(1)", math.log(10) + math.tan(1))])
def test_formula_means_what_it_does_in_mathematics(formula, value):
    result = solve(two_triangles(), boundaries={"*": {"temperature": formula}},
                   probes={"p": [0, 0]})
    assert temperatures(result) == approx({"p": value}, rel=1e-14)


def test_each_of_many_probes_finds_its_cell():
    points = np.random.default_rng(1).integers(0, 21, (200, 3)) / 20
    result = solve(gmsh(CUBE, 0.3), ranks=2, threads=2, probes=dict(enumerate(points.tolist())),
                   boundaries={"*": {"temperature": "1 + x + 30*y + 900*z"}})
    assert list(temperatures(result).values()) == approx(1 + points @ [1, 30, 900], rel=1e-9)


def test_error_is_the_absolute_l2_norm():
    result = solve(two_triangles(), boundaries={"*": {"temperature": 0}}, exact="3*x*y")
    assert result["error_l2"] == approx(1, rel=1e-12)


def test_reactions_balance_the_source():
    result = solve(gmsh(CUBE, 0.3), ranks=3, material={"conductivity": 2, "source": "12*x*y"},
                   boundaries={"left": {"temperature": "y"}, "right": {"flux": "4*z"},
                               "sides": {"film": 5, "ambient": "x"}})
    assert result["reactions"]["right"] == approx(2)
    assert sum(result["reactions"].values()) == approx(-3)


def test_layers_conduct_in_series_and_the_later_material_wins():
    mesh = write_mesh([(0, 0, 0), (1, 2, 2), (2, 4, 4)],
                      [(15, 1, 1), (15, 2, 3), (1, 3, 1, 2), (1, 3, 2, 3), (1, 4, 2, 3)],
                      [(1, 3, "all")])
    result = solve(mesh, materials={"ALL": {"conductivity": 1}, 4: {"conductivity": 3}},
                   boundaries={1: {"temperature": 0}, 2: {"temperature": 4}},
                   probes={"joint": [1, 2, 2]})
    assert temperatures(result) == approx({"joint": 3})
    assert result["reactions"] == approx({"1": -1, "2": 1})


def test_heat_flows_along_a_curved_surface_in_space():
    mesh = gmsh("""Point(1) = {0, 0, 0}; Point(2) = {1, 0, 0}; Point(3) = {0, 0, 1};
                Circle(1) = {2, 1, 3}; s[] = Extrude {0, 1, 0} { Curve{1}; };
                Physical Surface(1) = {s[1]}; Physical Curve("start") = {s[3]};
                Physical Curve("end") = {s[2]};""", 0.2, 2)
    result = solve(mesh, boundaries={"start": {"temperature": 0}, "end": {"flux": 1}},
                   exact="atan2(z, x)", probes={"on": [math.cos(1), 0.4, math.sin(1)]})
    assert result["error_l2"] < 1e-4
    assert temperatures(result) == approx({"on": 1}, abs=1e-4)


def test_probe_finds_the_bulge_of_a_curved_cell():
    mesh = write_mesh([(0, 0, 0), (1, 0, 0), (0, 1, 0), (0.5, 0, 0), (0.9, 0.6, 0), (0, 0.5, 0)],
                      [(9, 1, 1, 2, 3, 4, 5, 6)])
    points = {"bulge": [1.04, 0.2], "edge": [0.9, 0.6], "corner": [0, 1], "inside": [0.2, 0.2]}
    result = solve(mesh, boundaries={"*": {"temperature": "x + 10*y"}}, probes=points)
    assert temperatures(result) == approx({name: x + 10 * y for name, (x, y) in points.items()})


def test_measure_of_a_sharply_bent_line_is_its_arc_length():
    mesh = write_mesh([(-1, 1, 0), (1, 1, 0), (0, 0, 0)], [(8, 1, 1, 2, 3)])
    assert summary("muntin-fem", "info", mesh)["measure"] == approx(
        math.sqrt(5) + math.asinh(2) / 2, rel=1e-9)


def test_case_with_no_free_node_solves():
    result = solve(two_triangles(), probes={"p": [0.25, 0.5]},
                   boundaries={"left": {"temperature": 1}, "right": {"temperature": 5}})
    assert temperatures(result) == approx({"p": 2})
    assert result["reactions"] == approx({"left": -4, "right": 4})


@pytest.mark.parametrize("boundaries, expected", [
    ({"left": {"temperature": 1}, "*": {"temperature": 2}}, 1),
    ({"left": {"temperature": 1}, "sides": {"temperature": 2}}, 2),
    ({"sides": {"temperature": 2}, "left": {"temperature": 1}}, 1),
    ({"right": {"temperature": 0}, "left": {"flux": 3}, "sides": {}, "*": {"temperature": 9}}, 3),
    ({"right": {"temperature": 0}, "left": {"temperature": 9}, "west": {"flux": 3}}, 3),
    ({"right": {"temperature": 0}, "left": {"flux": 9}, "west": {"flux": 3}}, 3),
    ({"right": {"temperature": 0}, "left": {"flux": 8}, "west": {"film": 1, "ambient": 0}}, 4)])
def test_named_and_later_boundaries_win(boundaries, expected):
    mesh = gmsh(PLATE + 'Physical Curve("west") = {4};', 0.5)
    result = solve(mesh, boundaries=boundaries, probes={"corner": [0, 0]})
    assert temperatures(result)["corner"] == approx(expected)


def test_point_group_holds_a_plate():
    mesh = gmsh(PLATE + 'Physical Point("pin") = {1};', 0.3)
    result = solve(mesh, ranks=2, exact="7 - x", boundaries={
        "pin": {"temperature": 7}, "left": {"flux": 1}, "right": {"flux": -1}})
    assert result["error_l2"] < 1e-9


def test_scipy_solves_the_exported_system_to_the_same_field():
    summary("muntin-fem", "solve", T4, "--export-system", "t4", "--output", "t4.vtkhdf", ranks=3)
    matrix, load = scipy.io.mmread("t4_A.mtx").tocsc(), scipy.io.mmread("t4_b.mtx").ravel()
    assert abs(matrix - matrix.T).max() == 0
    with h5py.File("t4.vtkhdf") as file:
        field = file["VTKHDF/PointData/temperature"][:]
    assert field == approx(scipy.sparse.linalg.spsolve(matrix, load), abs=1e-5)
