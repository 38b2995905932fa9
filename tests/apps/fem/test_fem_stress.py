"""muntin-fem's stresses beside other materials and in rubber, and its estimate of the error."""
import json
import math

import h5py
import numpy as np
import pytest
from fem_cases import CUBE, PLATE, SQUARE, findings, gmsh, solve, write_case, write_mesh
from fem_lattices import dimension_of, lattice, warp
from launch import refusal, run, summary
from pytest import approx

LAYERS = """SetFactory("OpenCASCADE"); e = 1e-3; {bodies} Coherence;
Physical {cell}("steel") = {{1}}; Physical {cell}("rubber") = {{2}};
Physical {side}("left") = {side} In BoundingBox{{-e, -e, -e, e, 3, 3}};
Physical {side}("right") = {side} In BoundingBox{{2 - e, -e, -e, 3, 3, 3}};
Physical {side}("bottom") = {side} In BoundingBox{{-e, -e, -e, 3, e, 3}};
Physical {side}("back") = {side} In BoundingBox{{-e, -e, -e, 3, 3, e}};"""
BONDED = {2: LAYERS.format(cell="Surface", side="Curve", bodies="Rectangle(1) = {0, 0, 0, 2, 1};"
                           "Rectangle(2) = {0, 1, 0, 2, 1};"),
          3: LAYERS.format(cell="Volume", side="Surface", bodies="Box(1) = {0, 0, 0, 2, 1, 1};"
                           "Box(2) = {0, 1, 0, 2, 1, 1};")}
RING = """
Point(1) = {0, 0, 0}; Point(2) = {1, 0, 0}; Point(3) = {2, 0, 0}; Point(4) = {0, 2, 0};
Point(5) = {0, 1, 0}; Line(1) = {2, 3}; Circle(2) = {3, 1, 4}; Line(3) = {4, 5};
Circle(4) = {5, 1, 2}; Curve Loop(1) = {1:4}; Plane Surface(1) = {1};"""
RINGS = {2: RING + """Physical Surface("wall") = {1}; Physical Curve("y0") = {1};
         Physical Curve("x0") = {3}; Physical Curve("bore") = {4};""",
         3: RING + """v[] = Extrude {0, 0, 0.3} { Surface{1}; }; Physical Volume("wall") = {v[1]};
         Physical Surface("y0") = {v[2]}; Physical Surface("x0") = {v[4]};
         Physical Surface("bore") = {v[5]}; Physical Surface("ends") = {1, v[0]};"""}
THICK = {2: "plane-strain", 3: "elasticity"}


def on_one_and_three_ranks(case):
    """The summary, which must be the same on both, and the arrays of the file."""
    many, one = (summary("muntin-fem", "solve", case, ranks=ranks, threads=threads)
                 for ranks, threads in ((3, 1), (1, 2)))
    assert findings(many) == findings(one) and many["error_estimate"] == one["error_estimate"]
    return one, arrays()


def arrays():
    with h5py.File("muntin-fem.vtkhdf") as file:
        grid = file["VTKHDF"]
        return {"points": grid["Points"][:],
                **{name: data[:] for kind in ("PointData", "CellData")
                   for name, data in grid.get(kind, {}).items()}}


@pytest.mark.parametrize("dimension, order, steel_first", [(2, 2, True), (2, 1, False),
                                                           (3, 2, False), (3, 1, True)])
def test_bonded_layers_each_keep_their_own_stress(dimension, order, steel_first):
    young = dict([("steel", 200000), ("rubber", 10)][::1 if steel_first else -1])
    heights = {"0.7": "steel", "0.999": "steel", "1.001": "rubber", "1.3": "rubber"}
    result, file = on_one_and_three_ranks(write_case(
        gmsh(BONDED[dimension], 0.5, order), tolerance=1e-13, order=order,
        physics="plane-stress" if dimension == 2 else "elasticity",
        materials={name: {"young": value, "poisson": 0.3} for name, value in young.items()},
        boundaries={"left": {"ux": 0}, "right": {"ux": 0.002}, "bottom": {"uy": 0},
                    **({"back": {"uz": 0}} if dimension == 3 else {})},
        probes={y: [1.1, float(y), 0.4][:dimension] for y in heights}))
    for y, name in heights.items():
        assert result["probes"][y]["material"] == name
        assert result["probes"][y]["stress"][0] == approx(young[name] / 1000, rel=1e-6)
    assert file["stress"][:, 0] == approx(np.where(file["points"][:, 1] < 1 + 1e-9, 200, 0.01))
    assert set(file["material"]) == {1, 2}
    moduli = np.array(list(young.values()))
    assert file["cell_stress"][:, 0] == approx(moduli[file["material"] - 1] / 1000)
    assert result["error_estimate"] < 1e-6


def test_node_where_many_materials_meet_holds_the_greatest_stress():
    count = 40
    angles = 2 * np.pi * np.arange(count) / count
    mesh = write_mesh([(0, 0, 0)] + [(math.cos(a), math.sin(a), 0) for a in angles],
                      [(2, i + 1, 1, i + 2, (i + 1) % count + 2) for i in range(count)]
                      + [(15, 99, 1)])
    young = [1 + 7 * i % count for i in range(count)]
    stretch = {"ux": "x", "uy": 0}
    result, file = on_one_and_three_ranks(write_case(
        mesh, physics="plane-stress", order=1, boundaries={"*": stretch, 99: stretch},
        materials={i + 1: {"young": young[i], "poisson": 0} for i in range(count)},
        probes={f"p{i}": [math.cos(a + 0.05) / 9, math.sin(a + 0.05) / 9]
                for i, a in enumerate(angles)}))
    assert [probe["stress"][0] for probe in result["probes"].values()] == approx(young)
    assert file["stress"][:, 0] == approx([count, *np.maximum(young, np.roll(young, 1))])


@pytest.mark.parametrize("dimension, size, allowed", [(2, 0.15, 0.01), (3, 0.2, 0.06)])
def test_rubber_ring_under_pressure_has_lames_stresses(dimension, size, allowed):
    result, _ = on_one_and_three_ranks(write_case(
        gmsh(RINGS[dimension], size, 2), physics=THICK[dimension],
        material={"young": 10, "poisson": 0.4999}, probes={"bore": [1, 0, 0.15][:dimension]},
        boundaries={"x0": {"ux": 0}, "y0": {"uy": 0}, "bore": {"pressure": 1},
                    **({"ends": {"uz": 0}} if dimension == 3 else {})}))
    assert result["probes"]["bore"]["stress"][:3] == approx([-1, 5 / 3, 1 / 3], abs=allowed)


def rubber_wave(kind, size, poisson=0.4999):
    """Solves for a shear wave and a wave of pressure of the same size, with a shear modulus of 1.
    Returns the nodes' root mean square error in stress, relative to the stress."""
    dimension = dimension_of(kind)
    wave, across = np.array([1.3, -1.1, 0.9])[:dimension], np.array([1.1, 1.3, 0])[:dimension]
    lame = 2 * poisson / (1 - 2 * poisson)
    amplitude = across + 2 * wave / (lame * wave @ wave)
    stress = 2 * np.eye(dimension) + np.outer(amplitude, wave) + np.outer(wave, amplitude)
    phase = " + ".join(f"({k})*{axis}" for k, axis in zip(wave, "xyz"))
    mesh, face = ((gmsh(CUBE, 1 / size, 2), "left") if kind == "tet10" else
                  (lattice([kind], size, warp), 2))
    summary("muntin-fem", "solve", write_case(
        mesh, physics=THICK[dimension], order=1,
        material={"young": 2 + 2 * poisson, "poisson": poisson,
                  "body_force": [f"({f})*sin({phase})" for f in stress @ wave]},
        boundaries={"*": {f"u{axis}": f"({u})*sin({phase})" for axis, u in zip("xyz", amplitude)},
                    face: {"traction": [f"({t})*cos({phase})" for t in -stress[0]]}}), threads=1)
    file = arrays()
    exact = np.outer(np.cos(file["points"][:, :dimension] @ wave), stress[[0, 1, 0], [0, 1, 1]])
    return np.linalg.norm(file["stress"][:, [0, 1, 3]] - exact) / np.linalg.norm(exact)


@pytest.mark.parametrize("kind, size, allowed", [
    ("tri6", 8, 0.01), ("quad4", 16, 0.04), ("quad8", 6, 0.01), ("quad9", 6, 0.01),
    ("tet10", 5, 0.1), ("hex8", 6, 0.15), ("hex20", 5, 0.05), ("hex27", 3, 0.05),
    ("prism15", 3, 0.12), ("prism18", 3, 0.1), ("pyramid13", 2, 0.15), ("pyramid14", 2, 0.15)])
def test_nearly_incompressible_stress_is_right_on_every_shape(kind, size, allowed):
    """Cells that lock are off by a factor of 2 to 100 on these meshes."""
    assert rubber_wave(kind, size) < allowed


@pytest.mark.parametrize("kind", ["tri3", "tet4", "prism6", "pyramid5"])
def test_cells_that_lock_are_refused_and_the_cure_works(kind):
    dimension = dimension_of(kind)
    keys = dict(physics=THICK[dimension], material={"young": 3, "poisson": "0.4999 - x / 1e4"},
                boundaries={"*": {"fixed": True}})
    mesh = lattice([kind], 2, warp)
    assert "use order: 2" in refusal("muntin-fem", "solve", write_case(mesh, order=1, **keys),
                                     ranks=3)
    assert solve(mesh, order=2, **keys)["error_estimate"] == 0


@pytest.mark.parametrize("kind", ["tri6", "quad4", "tet10", "hex20"])
def test_rubber_that_varies_and_swells_carries_a_uniform_pressure(kind):
    """The swelling makes up for the compression, so nothing moves."""
    dimension, poisson = dimension_of(kind), "(0.49999 - 0.1 * x^2)"
    _, file = on_one_and_three_ranks(write_case(
        lattice([kind], 2, warp), physics=THICK[dimension], order=1, tolerance=1e-12,
        material={"young": "2 + y", "poisson": poisson, "expansion": f"1 - 2 * {poisson}"},
        temperature="5 / (2 + y)", boundaries={"*": {"pressure": 5}, 2: {"fixed": True}}))
    assert np.abs(file["cell_stress"] - [-5, -5, -5, 0, 0, 0]).max() < 1e-6
    assert np.abs(file["displacement"]).max() < 1e-6


def sine_hill(dimension, size, order):
    """Heat, held at 0. The energy is the integral of source * T, and the error's is what the
    computed one lacks of the exact one."""
    hill = "*".join(f"sin(pi*{axis})" for axis in "xyz"[:dimension])
    keys = dict(material={"conductivity": 2, "source": f"{2 * dimension}*pi^2*{hill}"},
                boundaries={"*": {"temperature": 0}})
    return (gmsh(PLATE if dimension == 2 else CUBE, size, order), keys,
            2 * dimension * math.pi**2 / 2**dimension)


def pressed_ring(size, order, poisson):
    """Lamé's ring, whose energy is the pressure's work on the bore."""
    keys = dict(physics="plane-strain", order=order, material={"young": 1, "poisson": poisson},
                boundaries={"x0": {"ux": 0}, "y0": {"uy": 0}, "bore": {"pressure": 1}})
    return gmsh(RINGS[2], size, order), keys, math.pi / 2 * (1 + poisson) * (5 - 2 * poisson) / 3


def hanging_block(dimension, size, order):
    """A block on rollers under a body force of z^2, or y^2, along that axis."""
    axis = "xyz"[dimension - 1]
    floor = f'Physical {"Curve" if dimension == 2 else "Surface"}("floor") = {{1}};'
    sideways = {f"u{other}": 0 for other in "xyz"[:dimension - 1]}
    keys = dict(physics=THICK[dimension], order=order,
                material={"young": 1, "poisson": 0,
                          "body_force": [0] * (dimension - 1) + [f"{axis}^2"]},
                boundaries={"*": sideways, "floor": {"fixed": True}})
    return gmsh((PLATE if dimension == 2 else CUBE) + floor, size, order), keys, 1 / 14


@pytest.mark.parametrize("problem, settings", [
    (sine_hill, (2, 0.1, 1)), (sine_hill, (2, 0.2, 2)), (sine_hill, (3, 0.15, 1)),
    (sine_hill, (3, 0.25, 2)), (pressed_ring, (0.15, 1, 0.3)), (hanging_block, (2, 0.2, 2)),
    (hanging_block, (3, 0.2, 1)), (hanging_block, (3, 0.3, 2))])
def test_error_estimate_is_within_a_factor_of_two(problem, settings):
    mesh, keys, energy = problem(*settings)
    result = summary("muntin-fem", "solve", write_case(mesh, tolerance=1e-13, **keys),
                     "--export-system", "system", threads=1)
    load = np.loadtxt("system_b.mtx", comments="%", skiprows=2)
    file = arrays()
    solution = file["temperature"] if "temperature" in file else file["displacement"]
    work = load @ solution.reshape(len(solution), -1)[:, :len(load) // len(solution)].ravel()
    ratio = result["error_estimate"] / math.sqrt(1 - work / energy)
    assert 0.5 < ratio < 2


@pytest.mark.parametrize("kind, cells, squeeze", [
    ("line2", 1, 1), ("quad4", 1, 1), ("hex8", 1, 1), ("quad4", 4, 1), ("tri3", 4, 1),
    ("hex8", 3, 30), ("prism6", 3, 1), ("tet4", 3, 1)])
def test_error_across_a_wall_one_cell_thick_is_estimated(kind, cells, squeeze):
    """The true flux is 1 + 4 (x - 1/2), and the computed one is 1."""
    extra = "Recombine;" if kind in ("quad4", "hex8", "prism6") else ""
    steps = [f"{{0, {squeeze}, 0}}", f"{{0, 0, {squeeze}}}"][:dimension_of(kind) - 1]
    names, geometry = ["Point", "Curve", "Surface", "Volume"], "Point(1) = {0, 0, 0}; e[] = {1, 1};"
    for name, step in zip(names, steps):
        recombine = "Recombine;" if kind == "hex8" else ""
        geometry += f"e[] = Extrude {step} {{ {name}{{e[1]}}; Layers{{{cells}}}; {recombine} }};"
    side, body = names[len(steps):][:2]
    geometry += f"""w[] = Extrude {{1, 0, 0}} {{ {side}{{e[1]}}; Layers{{1}}; {extra} }};
        Physical {body}("wall") = {{w[1]}}; Physical {side}("faces") = {{e[1], w[0]}};"""
    result = solve(gmsh(geometry, 1), material={"conductivity": 1, "source": 4},
                   boundaries={"faces": {"temperature": "20 - x"}})
    assert result["error_estimate"] == approx(math.sqrt(4 / 7), rel=0.2)


@pytest.mark.parametrize("keys, low, high", [
    (dict(time={"end": 1e-4, "step": 5e-5}, boundaries={"left": {"temperature": 1}}), 0.1, 1),
    (dict(time={"end": 0.2, "step": 0.05}, boundaries={"left": {"temperature": 1}}), 1e-4, 0.02),
    (dict(time={"end": 0.2, "step": 0.05}, source=5, initial=300), 0, 0)])
def test_error_of_a_transient_case_is_estimated(keys, low, high):
    material = dict(conductivity=1, density=1, specific_heat=1, source=keys.pop("source", 0))
    case = write_case(gmsh(PLATE, 0.2, 2), material=material, **keys)
    assert low <= summary("muntin-fem", "solve", case, threads=1)["error_estimate"] <= high


@pytest.mark.parametrize("kind", ["tri6", "quad4", "tet10"])
def test_each_side_of_a_jump_in_a_formula_is_recovered_alone(kind):
    """Two layers, each graded in y, are stretched along x, or conduct along it."""
    dimension, jump = dimension_of(kind), "(y < 0.5 ? 2e5 : 10) * (1 + y)"
    mesh = lattice([kind], 4 if dimension == 2 else 2, lambda *x: x)
    probes = {"below": [0.4, 0.499, 0.3][:dimension], "above": [0.4, 0.501, 0.3][:dimension]}
    held = dict(zip(["ux", "uy", "uz"][:dimension], ["x", 0, 0]))
    result, _ = on_one_and_three_ranks(write_case(
        mesh, physics=THICK[dimension], order=1, material={"young": jump, "poisson": 0},
        boundaries={"*": held}, probes=probes))
    assert [probe["stress"][0] for probe in result["probes"].values()] == approx([299800, 15.01])
    assert result["error_estimate"] < 1e-5
    heat = solve(mesh, material={"conductivity": jump}, boundaries={"*": {"temperature": "x"}})
    assert heat["error_estimate"] < 1e-5


def test_thin_strip_on_a_coarse_mesh_is_said_to_be_untrustworthy_until_it_is_refined():
    strip = SQUARE + """Dilate {{0, 0, 0}, {1, 0.1, 1}} { Surface{1}; }
        Physical Surface("strip") = {1}; Physical Curve("root") = {4};"""
    case = write_case(gmsh(strip, 0.4, 2), physics="plane-stress",
                      material={"young": 1, "poisson": 0.3, "body_force": [0, -1]},
                      boundaries={"root": {"fixed": True}})
    coarse, fine = (run("muntin-fem", "solve", case, "--json", "--refine", times, ranks=3,
                        threads=1) for times in (0, 2))
    assert json.loads(coarse.stdout)["error_estimate"] > 0.1
    assert coarse.stderr.count("too coarse to trust") == 1
    assert fine.returncode == 0 and "too coarse" not in fine.stderr


@pytest.mark.parametrize("keys", [
    dict(boundaries={"left": {"temperature": 300}}),
    dict(physics="plane-stress", material={"young": 1, "poisson": 0.3},
         boundaries={"left": {"ux": 1, "uy": 1}}),
    dict(physics="plane-stress", material={"young": 1, "poisson": 0.3, "expansion": 1},
         temperature=1, boundaries={"left": {"ux": 0, "uy": "y"}})])
def test_body_with_no_flux_has_no_error(keys):
    assert solve(gmsh(PLATE, 0.1, 2), tolerance=1e-10, **keys)["error_estimate"] == 0
