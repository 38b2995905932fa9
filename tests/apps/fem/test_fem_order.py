"""muntin-fem raises first-order cells, and then answers as on Gmsh's own second-order mesh."""
import pytest
from fem_cases import (BAR, CUBE, PLATE, QUADRANGLES, SOLIDS, findings, gmsh, solve, write_case,
                       write_mesh)
from launch import refusal
from pytest import approx

SHAPES = {"lines": BAR, "triangles": PLATE, "quadrangles": PLATE + QUADRANGLES, "tetrahedra": CUBE,
          **SOLIDS}
BEAMS = {
    "elasticity": 'Box(1) = {0, 0, 0, 100, 10, 5}; Physical Volume("beam") = {1};'
                  'Physical Surface("l") = {1}; Physical Surface("r") = {2};',
    "plane-stress": 'Rectangle(1) = {0, 0, 0, 100, 5}; Physical Surface("beam") = {1};'
                    'Physical Curve("l") = {4}; Physical Curve("r") = {2};'}


@pytest.mark.parametrize("physics", BEAMS)
def test_cantilever_on_first_order_cells_bends_as_beam_theory_says(physics):
    mesh = gmsh('SetFactory("OpenCASCADE");' + BEAMS[physics], 10)
    solid = physics == "elasticity"
    case = dict(physics=physics, material={"young": 210e3, "poisson": 0.3}, tolerance=1e-8,
                boundaries={"l": {"fixed": True}, "r": {"traction": [0, 0, -2][not solid:]}},
                probes={"tip": [100, 5, 2.5] if solid else [100, 2.5]})
    raised = solve(mesh, **case)
    assert min(raised["probes"]["tip"]["displacement"]) == approx(-1.524, rel=0.015)
    assert findings(solve(mesh, ranks=3, **case)) == findings(raised)
    assert min(solve(mesh, order=1, **case)["probes"]["tip"]["displacement"]) > -0.8


@pytest.mark.parametrize("shape", SHAPES)
def test_raised_cells_have_gmshs_nodes_and_hold_a_quadratic(shape):
    sides = {"*": {"temperature": "x^2 + x*y"}}
    if shape not in ("hexahedra", "prisms"):
        sides["right"] = {"flux": "2 + y"}
    case = dict(material={"conductivity": 1, "source": -2}, boundaries=sides, exact="x^2 + x*y")
    raised = solve(gmsh(SHAPES[shape], 0.6), order=2, **case)
    assert raised["error_l2"] < 1e-11
    assert findings(solve("mesh.msh", order=2, ranks=3, **case)) == findings(raised)
    assert solve(gmsh(SHAPES[shape], 0.6, 2), **case)["unknowns"] == raised["unknowns"]


@pytest.mark.parametrize("ranks", [1, 3])
def test_raised_cell_shares_the_nodes_of_a_second_order_neighbour(ranks):
    corners = [(0, 0), (1, 0), (1, 1), (0, 1), (0.5, 0), (1, 0.5), (0.5, 1), (0, 0.5),
               (2, 0), (2, 1)]
    mesh = write_mesh([(x, y, 0) for x, y in corners],
                      [(16, 1, *range(1, 9)), (3, 1, 2, 9, 10, 3), (1, 2, 1, 4), (1, 3, 9, 10)])
    result = solve(mesh, ranks, order=2, material={"conductivity": 1, "source": -2}, exact="x^2",
                   boundaries={2: {"temperature": 0}, 3: {"flux": 4}})
    assert result["unknowns"] == 13 and result["error_l2"] < 1e-12


@pytest.mark.parametrize("order, words", [(3, "order"), (2, "element 2 is in a group, but is no")])
def test_order_that_cannot_be_had_is_refused(order, words):
    mesh = write_mesh([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)],
                      [(3, 1, 1, 2, 3, 4), (1, 2, 1, 3)])
    case = write_case(mesh, order=order, boundaries={2: {"temperature": 0}})
    assert words in refusal("muntin-fem", "solve", case, ranks=3)
