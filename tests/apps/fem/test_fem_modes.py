"""muntin-fem's natural frequencies against beam theory, and its shapes against their definition."""
import math

import h5py
import numpy as np
import pytest
from fem_cases import PLATE, findings, gmsh, two_triangles, write_case
from launch import refusal, run, summary
from pytest import approx

STEEL = {"young": 210e9, "poisson": 0.3, "density": 7800}
CLAMPED = {"root": {"fixed": True}}
CANTILEVER = (1.87510, 4.69409, 7.85476)


def rod(length, cells):
    """Of unit square section, in hexahedra."""
    return gmsh(f"""
        Point(1) = {{0, 0, 0}}; a[] = Extrude {{0, 1, 0}} {{ Point{{1}}; Layers{{1}}; }};
        b[] = Extrude {{0, 0, 1}} {{ Curve{{a[1]}}; Layers{{1}}; Recombine; }};
        c[] = Extrude {{{length}, 0, 0}} {{ Surface{{b[1]}}; Layers{{{cells}}}; Recombine; }};
        Physical Surface("root") = {{b[1]}}; Physical Volume("rod") = {{c[1]}};""", 1)


def bending(roots, length):
    """Each occurs twice in a square rod."""
    speed = math.sqrt(STEEL["young"] / STEEL["density"] / 12)
    return [root**2 * speed / (2 * math.pi * length**2) for root in roots for _ in range(2)]


def case(mesh, modes, **keys):
    keys = {"physics": "elasticity", "material": STEEL, **keys}
    return ["muntin-fem", "solve", write_case(mesh, modes=modes, **keys)]


@pytest.mark.parametrize("length", [100, 500])
def test_a_cantilever_has_the_frequencies_and_shapes_of_beam_theory(length):
    result = summary(*case(rod(length, 100), 6, boundaries=CLAMPED,
                           probes={"tip": [length, 0.5, 0.5]}), threads=1)
    assert result["frequencies"] == approx(bending(CANTILEVER, length), rel=0.005)
    tip = [math.hypot(*shape) for shape in result["probes"]["tip"].values()]
    assert tip == approx([2 / math.sqrt(STEEL["density"] * length)] * 6, rel=0.01)


def on_any_ranks(words):
    first, *others = [findings(summary(*words, ranks=ranks, threads=threads))
                      for ranks, threads in [(1, 2), (2, 1), (3, 1), (7, 1)]]
    assert others == [first] * 3
    return first


def test_a_free_rod_has_six_zero_modes():
    found = on_any_ranks(case(rod(100, 40), 8))["frequencies"]
    assert found == approx([0] * 6 + bending([4.73004], 100), rel=0.005, abs=0)


def test_a_slanted_plate_between_sliding_walls_has_the_waves_of_a_straight_one():
    mesh = gmsh(PLATE + "Rotate {{0, 0, 1}, {0, 0, 0}, 0.4} { Surface{1}; }", 0.1)
    walls = {name: {"normal": 0} for name in ("left", "right", "sides")}
    found = summary(*case(mesh, 3, physics="plane-stress", boundaries=walls), threads=1)
    shear, pressure = (math.sqrt(STEEL["young"] / STEEL["density"] / k) for k in (1.3, 0.91))
    assert found["frequencies"] == approx([shear / 2, pressure / 2, pressure / 2], rel=1e-3)


def test_a_thin_ring_slides_along_its_axis_and_breathes():
    mesh = gmsh(PLATE + "Translate {99.5, 0, 0} { Surface{1}; }", 0.5)
    found = summary(*case(mesh, 3, axisymmetric=True), threads=1)["frequencies"]
    breathing = math.sqrt(STEEL["young"] / STEEL["density"]) / (200 * math.pi)
    assert found[0] == 0 and found[2] == approx(breathing, rel=1e-3)


def test_a_free_plate_has_three_zero_modes_and_then_lames():
    result = on_any_ranks(case(gmsh(PLATE, 0.06), 7, physics="plane-stress"))
    lame = math.sqrt(STEEL["young"] / 2.6 / STEEL["density"] / 2)
    found = result["frequencies"]
    assert found[:3] == [0] * 3 and 0 < found[3] and found == sorted(found)
    assert any(frequency == approx(lame, rel=1e-4) for frequency in found)
    with h5py.File("muntin-fem.vtkhdf") as file:
        shapes = np.array([file[f"VTKHDF/PointData/mode_{k}"] for k in range(1, 8)])
    assert shapes.shape[2] == 3 and not shapes[..., 2].any()


@pytest.mark.parametrize("boundaries", [{}, {"left": {"ux": 0}}, {"left": {"normal": 0}}])
def test_a_body_that_can_move_meets_a_tolerance_near_rounding(boundaries):
    keys = {"physics": "plane-stress", "boundaries": boundaries}
    mesh = gmsh(PLATE, 0.3)
    usual, tight = (summary(*case(mesh, 5, tolerance=tolerance, **keys), threads=1)["frequencies"]
                    for tolerance in (1e-4, 1e-13))
    assert tight == approx(usual, rel=1e-6)


def test_frequencies_that_say_nothing_are_not_given_in_silence():
    assert "every frequency is 0" in run(*case(rod(4, 2), 6), threads=1).stderr
    assert "too slender" in refusal(*case(rod(20000, 100), 12, boundaries=CLAMPED), status=1)
    assert "only 18 free unknowns" in refusal(*case(two_triangles(), 19, physics="plane-strain"))
