"""Debian's ParaView sees the right times, places and values through each of its XDMF readers."""
import contextlib
import os
import pickle
import subprocess
from pathlib import Path

import grid_files
import h5py
import numpy as np
import pytest
from launch import ROOT, summary
from PIL import Image
from shapes import SHAPES, make_mesh

# An X server resets when its last client leaves, and turns new ones away meanwhile. ParaView
# connects several times in a row.
DISPLAY = ["xvfb-run", "-a", "-s", "-screen 0 640x480x24 -noreset"]
AWKWARD = ' a:b|c "d" <é&>'
NAMES = {"colon": AWKWARD, "quoted": ' "d" \'e\' <é&> 5%'}
GRIDS = {f"grid-{len(size)}-{location}-{periodic}": (size, location, periodic, components)
         for size in ((4,), (4, 3), (4, 3, 2)) for location in range(2**len(size))
         for periodic, components in ((False, 1 + location % 3), (True, 1 if location == 1 else 5))}
GRIDS |= {"thin-2": ((1, 3), 0, False, 1), "thin-3": ((2, 1, 1), 0, False, 3)}

# Hexahedra of 27 nodes beside prisms of 18, and quadrangles beside triangles.
MIXED = """Point(1) = {0, 0, 0, 1}; Extrude {1, 0, 0} {Point{1};}
    a[] = Extrude {0, 1, 0} {Curve{1}; Layers{1}; Recombine;}; b[] = Extrude {0, -1, 0} {Curve{1};};
    Extrude {0, 0, 1} {Surface{a[1], b[1]}; Layers{1}; Recombine;}
"""


def write_everything():
    heat = ["example-heat", "--size", 32, "--every-time", 0.002, "--checkpoint", "c.h5",
            "--output", "heat.vtkhdf"]
    summary(*heat, "--steps", 25, ranks=2)
    summary(*heat, "--steps", 45, "--resume", ranks=3)
    for name in NAMES.values():
        summary("program_timed", "--every-time", 0.25, "--name", AWKWARD, "--parts", "<a>, b:c",
                "--output", name + ".h5")
    for name, grid in GRIDS.items():
        summary(grid_files.PROGRAM, *grid_files.options(*grid), "--output", name + ".h5")
    for kind in "float", "int32", "int64":
        summary(grid_files.PROGRAM, "--nx=3", "--ny=2", "--type", kind, "--output", kind + ".h5")
    for shape in SHAPES:
        summary("program_write_mesh", make_mesh(shape), "--output", shape + ".h5")
    Path("mixed.geo").write_text(MIXED)
    for dimension in 2, 3:
        subprocess.run(["gmsh", "mixed.geo", f"-{dimension}", "-order", "2"], check=True,
                       capture_output=True)
        summary("program_write_mesh", "mixed.msh", "--output", f"mixed{dimension}.h5", ranks=3)
    summary("muntin-fem", "solve", ROOT / "apps/fem/cases/cook.yaml", "--output", "cook.h5")
    summary("muntin-fem", "solve", ROOT / "apps/fem/cases/t3.yaml", "--every-time", 7.3,
            "--output", "t3.h5")
    summary("program_run_containers", "--every", 2, "--output", "ions.h5", ranks=2)
    summary("muntin-nbody", "--input", ROOT / "tests/compatibility/version_1/leapfrog.vtkhdf",
            "--time", 0.1, "--every-time", 0.04, "--softening", 0.1, "--output", "bodies.h5")
    summary("muntin-nbody", "--input", ROOT / "tests/apps/nbody/snapshots/black-holes.hdf5",
            "--output", "types.h5")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """The files are written in one folder, which is then moved."""
    top = tmp_path_factory.mktemp("paraview")
    (top / "made").mkdir()
    with contextlib.chdir(top / "made"):
        write_everything()
    moved = (top / "made").rename(top / "moved")
    indexes = sorted(moved.glob("*.xdmf"), key=lambda path: path.stem != "heat")
    done = subprocess.run([*DISPLAY, "pvpython", Path(__file__).with_name("read_all.py"), *indexes],
                          cwd=top, text=True, stdout=subprocess.PIPE, timeout=300,
                          stderr=subprocess.STDOUT, env={**os.environ, "LP_NUM_THREADS": "1"})
    complaints = [line for line in done.stdout.splitlines() if not line.endswith(".xdmf'")]
    assert (done.returncode, complaints) == (0, []), done.stdout
    return moved


@pytest.fixture(scope="module", params=["XDMFReader", "Xdmf3ReaderS", "Xdmf3ReaderT"])
def seen(folder, request):
    everything = pickle.loads((folder.parent / "seen.pickle").read_bytes())
    return {Path(path).stem: states for (reader, path), states in everything.items()
            if reader == request.param}


def times(states):
    return [state["time"] for state in states]


def test_a_restarted_series_has_its_times_and_ends_with_the_result(seen, folder):
    steps = [0, 11, 21, 31, 41, 45]
    assert times(seen["heat"]) == pytest.approx([step * 0.2 / 32**2 for step in steps], rel=1e-15)
    for state, name in zip(seen["heat"], [f"heat_{step:06}" for step in steps[:-1]] + ["heat"]):
        with h5py.File(folder / f"{name}.vtkhdf") as file:
            stored = file["VTKHDF/CellData/temperature"][:].ravel()
        np.testing.assert_array_equal(state["in_cells"]["temperature"], stored)


def test_the_picture_has_a_hot_centre_that_has_spread(folder):
    pixels = np.array(Image.open(folder.parent / "picture.png").convert("RGB"), int)
    red, _, blue = pixels[200, 200]
    assert red > 2 * blue and len(np.unique(pixels[200], axis=0)) > 10


@pytest.mark.parametrize("name", NAMES)
def test_names_stay_text(seen, name):
    states = seen[NAMES[name]]
    assert times(states) == [0, 0.25, 0.5, 0.75, 1]
    for state in states:
        assert set(state["in_cells"]) == {AWKWARD, f"{AWKWARD} (<a>)", f"{AWKWARD} (b:c)"}
        assert state["in_cells"][f"{AWKWARD} (<a>)"] == pytest.approx([state["time"]] * 6)


@pytest.mark.parametrize("name", GRIDS)
def test_a_grids_values_are_at_their_places(seen, name):
    size, location, periodic, components = GRIDS[name]
    [state], axes = seen[name], len(size)
    lower, length = np.arange(1, axes + 1), 4 * np.array(size)
    points = state["points"][:, :axes]
    np.testing.assert_array_equal([points.min(0), points.max(0)], [lower, lower + length])
    if location == 2**axes - 1:
        arrays, title = state["at_points"], "u%"
        places = lower + (points - lower) % length if periodic else points
    else:
        arrays, title = state["in_cells"], "u% (low side)" if location else "u%"
        places = np.array([points[nodes].mean(0) for _, nodes in state["cells"]])
        places -= 2 * (location >> np.arange(axes) & 1)
    heights = places @ 100.0**np.arange(axes)
    if components > 1 and axes < 3 and arrays is state["at_points"]:
        parts = [arrays[f"{title} ({k})"] for k in range(components)]
        arrays = {title: np.stack(parts, axis=1), **arrays}
    values = arrays[title].reshape(len(heights), -1)[:, :components]
    np.testing.assert_array_equal(values, np.stack([heights] * components, axis=1))
    if components > 3:
        np.testing.assert_array_equal(arrays[f"{title} (4)"], heights)


@pytest.mark.parametrize("kind", ["float", "int32", "int64"])
def test_every_type_of_number(seen, kind):
    [state] = seen[kind]
    np.testing.assert_array_equal(state["in_cells"]["u%"], grid_files.heights((3, 2)).ravel())


@pytest.mark.parametrize("name", [*SHAPES, "mixed2", "mixed3"])
def test_cells_are_those_that_vtk_is_given(seen, folder, name):
    """tests/readers shows that those have their nodes in the right order."""
    [state] = seen[name]
    with h5py.File(folder / f"{name}.h5") as file:
        grid = file["VTKHDF"]
        nodes = np.split(grid["Connectivity"][:], grid["Offsets"][1:-1])
        cells = [(kind, list(ids)) for kind, ids in zip(grid["Types"], nodes)]
    if name == "mixed3":
        assert {kind for kind, _ in cells} == {29, 32}
        cells = [(25, ids[:20]) if kind == 29 else (kind, ids) for kind, ids in cells]
    line, polyline = 3, 4
    assert [(line if kind == polyline else kind, ids) for kind, ids in state["cells"]] == cells
    np.testing.assert_allclose(state["at_points"]["ramp"], state["points"] @ [1, 2, 3], atol=1e-14)
    np.testing.assert_array_equal(state["at_points"]["turned"], state["points"][:, [2, 0, 1]])


def test_stresses_have_their_names(seen, folder):
    [state] = seen["cook"]
    with h5py.File(folder / "cook.h5") as file:
        for where, group, name in [("at_points", "Point", "stress"),
                                   ("in_cells", "Cell", "cell_stress")]:
            stored = file[f"VTKHDF/{group}Data/{name}"][:]
            np.testing.assert_array_equal(state[where][name], stored)
            for k, part in enumerate("xx yy zz xy yz xz".split()):
                np.testing.assert_array_equal(state[where][f"{name} ({part})"], stored[:, k])


def test_the_apps_land_on_their_snapshots(seen):
    assert times(seen["t3"]) == pytest.approx([0, 7.3, 14.6, 21.9, 29.2, 32], rel=1e-15)
    assert times(seen["bodies"]) == pytest.approx([0, 0.04, 0.08, 0.1], rel=1e-15)


def test_particles_of_several_types_are_shown_together(seen, folder):
    [state] = seen["types"]
    with h5py.File(folder / "types.h5") as file:
        types = [file[name] for name in sorted(file) if name.startswith("PartType")]
        assert len(types) > 1
        for found, name in [(state["points"], "Coordinates"),
                            (state["at_points"]["Masses"], "Masses")]:
            np.testing.assert_array_equal(found, np.concatenate([group[name] for group in types]))


def test_particles_move_and_vanish_in_a_run_that_has_only_steps(seen):
    assert times(seen["ions"]) == times(seen["ions.container3"]) == [0, 2, 4]
    for state in seen["ions"]:
        step = int(state["time"])
        ids = np.arange(step, 6)
        np.testing.assert_array_equal(state["at_points"]["ParticleIDs"], ids)
        np.testing.assert_array_equal(state["points"][:, 0], step * (ids + 1))
