"""muntin-fem's elasticity against benchmarks and closed forms, and its checks of supports."""
import math
import subprocess
from pathlib import Path

import h5py
import numpy as np
import pytest
from fem_cases import (CASES, CUBE, PLATE, SOLIDS, findings, gmsh, solve, two_triangles, write_case,
                       write_mesh)
from fem_lattices import lattice
from launch import refusal, summary
from pytest import approx

MATERIAL = {"young": 200, "poisson": 0.25}
ROLLERS = """Physical Surface("front") = {v[2]}; Physical Surface("floor") = {1};"""
ON_ROLLERS = {"left": {"ux": 0}, "front": {"uy": 0}, "floor": {"uz": 0}}


def deform(mesh, physics="elasticity", **keys):
    if "materials" not in keys:
        keys["material"] = {**MATERIAL, **keys.get("material", {})}
    return solve(mesh, physics=physics, **keys)


def refused(mesh, physics, ranks=1, **keys):
    keys.setdefault("material", MATERIAL)
    return refusal("muntin-fem", "solve", write_case(mesh, physics=physics, **keys), ranks=ranks)


def test_nafems_le1_gives_the_published_stress():
    result = summary("muntin-fem", "solve", CASES / "le1.yaml", threads=1)
    assert result["probes"]["D"]["stress"][1] == approx(92.7e6, rel=0.005)
    assert result["reactions"]["outer"] == approx([2.75e7, 3.25e7, 0])
    assert np.sum(list(result["reactions"].values()), axis=0) == approx([0, 0, 0], abs=1)
    with h5py.File("muntin-fem.vtkhdf") as file:
        at_d = np.flatnonzero(np.all(file["VTKHDF/Points"][:] == [2, 0, 0], axis=1))[0]
        for name in ("displacement", "stress", "von_mises"):
            value = result["probes"]["D"][name]
            assert file["VTKHDF/PointData"][name][at_d] == approx(value, rel=1e-9)
        assert result["unknowns"] == 2 * len(file["VTKHDF/Points"])


def test_nafems_le10_gives_the_published_stress():
    subprocess.run(["gmsh", "-3", "-order", "2", "-v", "1", CASES / "le10.geo", "-o", "le10.msh"],
                   check=True, timeout=60)
    result = summary("muntin-fem", "solve", CASES / "le10.yaml", "--mesh", "le10.msh", threads=1)
    assert result["probes"]["D"]["stress"][1] == approx(-5.38e6, rel=0.02)
    force = 1e6 * math.pi / 4 * (3.25 * 2.75 - 2)
    assert result["reactions"]["midline"] == approx([0, 0, force], rel=1e-6)


def test_cooks_membrane_gives_the_converged_deflection():
    result = summary("muntin-fem", "solve", CASES / "cook.yaml", threads=1)
    assert result["probes"]["middle"]["displacement"][1] == approx(23.96, rel=1e-3)
    assert result["reactions"]["clamped"] == approx([0, -1, 0], abs=1e-8)


@pytest.mark.parametrize("order", [1, 2])
@pytest.mark.parametrize("solid", SOLIDS)
def test_uniform_strain_gives_hookes_stress_at_every_node(solid, order):
    field = ["x + 2*y", "3*y + 4*z", "6*x - 5*z"]
    case = write_case(gmsh(SOLIDS[solid], 0.5, order), physics="elasticity", material=MATERIAL,
                      boundaries={"*": dict(zip(["ux", "uy", "uz"], field))}, exact=field)
    assert summary("muntin-fem", "solve", case, threads=1)["error_l2"] < 1e-8
    with h5py.File("muntin-fem.vtkhdf") as file:
        data = file["VTKHDF/PointData"]
        assert np.abs(data["stress"][:] / 80 - [1, 5, -11, 2, 4, 6]).max() < 1e-6
        assert data["von_mises"][:] == approx(80 * math.sqrt(208 + 168))


@pytest.mark.parametrize("physics, exact, stress", [
    ("plane-stress", ["x * (0.04 + 0.03)", "y * (-0.01 + 0.03)"], [8, 0, 0]),
    ("plane-strain", ["x * (0.0375 + 0.0375)", "y * (-0.0125 + 0.0375)"], [8, 0, 2 - 6])])
def test_heated_plate_in_tension_matches_the_closed_form(physics, exact, stress):
    result = deform(gmsh(PLATE + 'Physical Point("pin") = {1};', 0.4), physics, temperature=30,
                    material={"expansion": 1e-3}, exact=exact, probes={"p": [0.3, 0.6]},
                    boundaries={"left": {"ux": 0}, "pin": {"uy": 0}, "right": {"traction": [8, 0]}})
    assert result["error_l2"] < 1e-11
    assert result["probes"]["p"]["stress"] == approx(stress + [0, 0, 0], abs=1e-8)


def test_linear_rise_in_temperature_bends_a_free_solid_without_stress():
    result = deform(gmsh(CUBE + 'Physical Point("a") = {1}; Physical Point("b") = {2};'
                         'Physical Point("c") = {4};', 0.6, 2),
                    temperature="z", material={"expansion": 2}, probes={"top": [0, 0, 1]},
                    boundaries={"a": {"fixed": True}, "b": {"uy": 0, "uz": -1}, "c": {"uz": -1}},
                    exact=["2*x*z", "2*y*z", "z^2 - x^2 - y^2"])
    assert result["error_l2"] < 1e-9 and result["probes"]["top"]["von_mises"] < 1e-6


def test_stress_that_is_quadratic_is_recovered_at_every_node():
    case = write_case(gmsh(CUBE, 0.3, 2), physics="elasticity", temperature="x^2 + y*z",
                      material={**MATERIAL, "expansion": 1,
                                "body_force": ["800*x", "400*z", "400*y"]},
                      boundaries={"*": {"fixed": True}})
    summary("muntin-fem", "solve", case, ranks=2, threads=1)
    with h5py.File("muntin-fem.vtkhdf") as file:
        (x, y, z), stress = file["VTKHDF/Points"][:].T, file["VTKHDF/PointData/stress"][:]
    assert np.abs(stress - np.outer(-400 * (x**2 + y * z), [1, 1, 1, 0, 0, 0])).max() < 1e-6


def test_column_under_its_own_weight_matches_the_closed_form():
    result = deform(gmsh(CUBE + ROLLERS, 0.6, 2), boundaries=ON_ROLLERS,
                    material={"poisson": 0, "body_force": [0, 0, -4]},
                    exact=[0, 0, "(z^2 - 2*z) / 100"], probes={"p": [0.2, 0.3, 0.25]})
    assert result["error_l2"] < 1e-12
    assert result["probes"]["p"]["stress"][2] == approx(-3)
    assert result["reactions"]["floor"] == approx([0, 0, 4])


def test_materials_in_series_stretch_by_their_own_moduli():
    mesh = write_mesh([(x, y, 0) for x in (0, 1, 2) for y in (0, 1)],
                      [(3, 1, 1, 3, 4, 2), (3, 2, 3, 4, 6, 5), (1, 3, 1, 2),
                       (15, 4, 5), (15, 4, 6)])
    result = deform(mesh, "plane-stress", order=1, probes={"end": [2, 1]},
                    materials={1: {"young": 2, "poisson": 0}, 2: {"young": 8, "poisson": 0}},
                    boundaries={3: {"fixed": True}, 4: {"traction": [4, 0]}})
    assert result["probes"]["end"]["displacement"] == approx([5, 0, 0], abs=1e-12)


@pytest.mark.parametrize("mirrored", [False, True])
def test_pressure_pushes_in_whichever_way_elements_face(mirrored):
    mesh = gmsh(CUBE + ROLLERS + "ReverseMesh Surface{v[3]}; Mesh.MshFileVersion = 2.2;", 0.6)
    if mirrored:
        mirror_nodes(mesh)
    result = deform(mesh, ranks=2, exact=["-x / 100", "-y / 100", "-z / 100"],
                    boundaries={"*": {"pressure": 4}, "right": {"pressure": 4}, **ON_ROLLERS})
    assert result["error_l2"] < 1e-12


def mirror_nodes(path):
    """Negates every x in an MSH 2.2 file, which turns each element inside out."""
    head, rest = Path(path).read_text().split("$Nodes\n")
    nodes, tail = rest.split("$EndNodes")
    count, *rows = nodes.splitlines()
    rows = [f"{tag} {-float(x)} {y} {z}" for tag, x, y, z in map(str.split, rows)]
    Path(path).write_text("\n".join([head + "$Nodes", count, *rows, "$EndNodes" + tail]))


def test_pressure_on_a_deeply_hollow_side_pushes_in():
    mesh = write_mesh([(0, 0, 0), (2, 0, 0), (1, 3, 0), (1, 0.7, 0), (1.5, 1.5, 0), (0.5, 1.5, 0)],
                      [(9, 1, 1, 2, 3, 4, 5, 6), (15, 2, 1), (15, 3, 2)])
    result = deform(mesh, "plane-stress", exact=["-0.03 * x", "-0.03 * y"],
                    boundaries={"*": {"pressure": 8}, 2: {"fixed": True}, 3: {"uy": 0}})
    assert result["error_l2"] < 1e-12


def test_result_is_the_same_on_any_layout_and_reactions_balance_the_loads():
    mesh = gmsh(CUBE, 0.35, 2)
    case = dict(material={"young": "100 + 50*x", "body_force": ["6*y", 0, -2], "expansion": 0.01},
                temperature="x*y", probes={"p": [0.3, 0.4, 0.6]}, exact=["x", 0, 0],
                boundaries={"left": {"fixed": True},
                            "right": {"traction": [0, "2*z", 0], "pressure": 5}})
    serial = deform(mesh, **case)
    assert serial["reactions"]["right"] == approx([-5, 1, 0])
    assert serial["reactions"]["left"] == approx([2, -1, 2])
    for ranks, threads in [(1, 2), (2, 2), (3, 1), (7, 1)]:
        assert findings(deform(mesh, ranks=ranks, threads=threads, **case)) == findings(serial)


@pytest.mark.parametrize("boundaries, motion", [
    ({"left": {"ux": 0}}, "moving along y or z"),
    ({"left": {"pressure": 1}}, "moving along x or y or z"),
    ({"edge": {"fixed": True}}, "turning about the axis along y through (1, 0, 0)")])
def test_unheld_solid_is_refused_with_its_motion(boundaries, motion):
    message = refused(gmsh(CUBE + 'Physical Curve("edge") = {2};', 0.5), "elasticity", ranks=3,
                      boundaries=boundaries)
    assert f'the body "solid" is not held: nothing stops it from {motion};' in message


def arch(apex):
    """Two triangles that meet only at the apex, with the points 1 and 2 at their feet."""
    return write_mesh([(0, 0, 0), (4, 0, 0), (2, apex, 0), (0, 3, 0), (4, 3, 0)],
                      [(2, 9, 1, 3, 4), (2, 9, 2, 5, 3), (15, 1, 1), (15, 2, 2),
                       (15, 3, 3), (1, 4, 1, 4)])


@pytest.mark.parametrize("ranks", [1, 3])
def test_part_that_hangs_on_one_node_is_refused(ranks):
    message = refused(arch(1), "plane-strain", ranks, boundaries={4: {"fixed": True}})
    assert "element 2 at (4, 0, 0)" in message and "only at nodes or edges" in message
    assert "turning about the axis along z through (2, 1, 0)" in message


def test_beam_too_slender_for_double_precision_fails_and_says_why():
    beam = lattice(["quad9"], 2, lambda x, y, z: (1000 * x, y, 0))
    message = refusal("muntin-fem", "solve", write_case(
        beam, physics="plane-stress", material={**MATERIAL, "body_force": [0, 1]},
        boundaries={2: {"fixed": True}}), status=1)
    assert "too ill-conditioned" in message and "as long as they are thick" in message
    assert "tolerance" not in message and not list(Path().glob("*.vtkhdf"))


def test_three_hinged_arch_stands_unless_its_hinges_are_in_line():
    boundaries = {1: {"fixed": True}, 2: {"fixed": True}, 3: {"traction": [0, -2]}}
    result = deform(arch(1), "plane-stress", ranks=7, boundaries=boundaries)
    assert result["reactions"]["1"] == approx([2, 1, 0])
    assert "through (0, 0, 0)" in refused(arch(0), "plane-stress", boundaries=boundaries)


def test_solid_that_hangs_on_one_edge_is_refused():
    mesh = write_mesh([(0, 0, 0), (1, 1, 0), (1, 0, 0), (1, 0, 1), (0, 1, 0), (0, 1, -1)],
                      [(4, 9, 1, 2, 3, 4), (4, 8, 1, 2, 5, 6), (2, 1, 2, 3, 4)], [(3, 8, "flap")])
    message = refused(mesh, "elasticity", 2, boundaries={1: {"fixed": True}})
    assert '"flap"' in message and "along (1, 1, 0) through (0, 0, 0)" in message


@pytest.mark.parametrize("keys, words", [
    ({"material": {"young": 1, "poisson": 0.5}}, "poisson must be above -1 and below 0.5"),
    ({"material": {"young": 1, "poisson": "x"}}, "below 0.5, but it is 0."),
    ({"physics": "elasticity"}, "use plane-stress or plane-strain"),
    ({"physics": "heat"}, "young is for elasticity, but this case is heat"),
    ({"time": {"end": 1, "step": 1}}, "plane-stress is static"),
    ({"exact": "x"}, "exact needs a list of 2"),
    ({"boundaries": {"left": {"traction": [0, 1, 5]}}}, "traction has a third value"),
    ({"boundaries": {"left": {"fixed": False}}}, "is not held")])
def test_bad_elastic_case_is_refused(keys, words):
    sound = {"physics": "plane-stress", "boundaries": {"left": {"fixed": True}}}
    assert words in refused(two_triangles(), **{**sound, **keys})


@pytest.mark.parametrize("element, height, words", [
    ((1, 1, 1, 3), 0, "not all on the outside"), ((15, 1, 1), 0, "is a point"),
    ((1, 1, 1, 2), 1, "x-y plane")])
def test_load_with_no_direction_is_refused(element, height, words):
    mesh = write_mesh([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, height)],
                      [(2, 9, 1, 2, 3), (2, 9, 1, 3, 4), element])
    boundaries = {"*": {"fixed": True}, 1: {"pressure": 1}}
    assert words in refused(mesh, "plane-strain", 2, boundaries=boundaries)
