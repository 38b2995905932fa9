"""Slender, thin and nearly incompressible bodies give theory's answers with no tuning."""
import pytest
from fem_cases import findings, gmsh, solve
from pytest import approx

BEAM = """Point(1) = {0, 0, 0}; a[] = Extrude {0, 1, 0} { Point{1}; Layers{1}; };
b[] = Extrude {0, 0, 1} { Curve{a[1]}; Layers{1}; Recombine; };
c[] = Extrude {1000, 0, 0} { Surface{b[1]}; Layers{20}; Recombine; };
Physical Surface("root") = {b[1]}; Physical Surface("tip") = {c[0]}; Physical Volume("b") = {c[1]};
Mesh.SecondOrderIncomplete = 1;"""
SHEET = """SetFactory("OpenCASCADE"); Box(1) = {0, 0, 0, 100, 100, 1}; Physical Volume("b") = {1};
Physical Surface("sx") = {1}; Physical Surface("sy") = {3}; Physical Surface("edge") = {2, 4};
Physical Surface("top") = {6};"""
RING = """SetFactory("OpenCASCADE"); Disk(1) = {0, 0, 0, 2}; Disk(2) = {0, 0, 0, 1};
Rectangle(3) = {0, 0, 0, 3, 3}; e = 1e-3;
BooleanDifference(4) = {Surface{1}; Delete;}{Surface{2}; Delete;};
BooleanIntersection(5) = {Surface{4}; Delete;}{Surface{3}; Delete;}; Physical Surface("b") = {5};
Physical Curve("x0") = Curve In BoundingBox{-e, -e, -e, e, 3, e};
Physical Curve("y0") = Curve In BoundingBox{-e, -e, -e, 3, e, e};
Physical Curve("in") = Curve In BoundingBox{-e, -e, -e, 1.1, 1.1, e};"""
TIP_LOAD = {"root": {"fixed": True}, "tip": {"traction": [0, 0, -1e-3]}}
RING_CASE = {"physics": "plane-strain", "material": {"young": 10, "poisson": 0.4999},
             "boundaries": {"x0": {"ux": 0}, "y0": {"uy": 0}, "in": {"pressure": 1}},
             "probes": {"p": [1, 0]}}


def steel(poisson, boundaries, probe):
    return {"physics": "elasticity", "material": {"young": 210e3, "poisson": poisson},
            "boundaries": boundaries, "probes": {"p": probe}}


# P L^3 / 3 E I; Timoshenko's 0.00126 q a^4 / D, which cells this coarse miss by 5%; and Lamé's.
@pytest.mark.parametrize("geometry, size, case, axis, expected, within", [
    (BEAM, 50, steel(0, TIP_LOAD, [1000, 0.5, 0.5]), 2, -19.05, 0.005),
    (SHEET, 12, steel(0.3, {"sx": {"ux": 0}, "sy": {"uy": 0}, "edge": {"fixed": True},
                            "top": {"pressure": 1e-3}}, [0, 0, 0]), 2, -0.1048, 0.06),
    (RING, 0.15, RING_CASE, 0, 0.2, 0.005),
    (RING, 0.07, RING_CASE, 0, 0.2, 0.005)], ids=["beam", "sheet", "ring", "fine ring"])
def test_hard_body_takes_few_iterations_on_any_layout(geometry, size, case, axis, expected, within):
    mesh = gmsh(geometry, size, order=2)
    result = solve(mesh, tolerance=1e-10, **case)
    assert result["probes"]["p"]["displacement"][axis] == approx(expected, within)
    assert result["iterations"] < 60
    assert findings(solve(mesh, ranks=3, threads=2, tolerance=1e-10, **case)) == findings(result)
