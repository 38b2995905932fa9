"""`muntin show` draws the right values in the right places, and refuses bad input in a line."""
import shutil
import subprocess
from pathlib import Path

import h5py
import numpy as np
import pytest
from launch import ROOT, summary
from PIL import Image

Figure = pytest.importorskip("matplotlib.figure").Figure
STORED = ROOT / "tests" / "compatibility" / "version_1"
NAME = r"$\oops_$ <&>"


@pytest.fixture
def drawn(muntin_command, monkeypatch):
    """Gives the axes that a command has saved."""
    figures, save = [], Figure.savefig
    monkeypatch.setattr(Figure, "savefig", lambda f, *a, **k: (figures.append(f), save(f, *a, **k)))
    return lambda *words: (muntin_command("show", *words, "--dpi", 30), figures[-1].axes)[1]


def write_cube(adaptive=False):
    """Unit cells that hold x + 10 y + 100 z of their lower corner."""
    z, y, x = np.indices((4, 3, 2))
    values = x + 10.0 * y + 100 * z
    with h5py.File("cube.h5", "w") as file:
        file.attrs["time"] = 1.5
        top = file.create_group("VTKHDF")
        top.attrs.update(Type="OverlappingAMR" if adaptive else "ImageData", Origin=[0, 0, 0],
                         Spacing=[1, 1, 1], WholeExtent=[0, 2, 0, 3, 0, 4], BlockSize=[2, 3, 2])
        if adaptive:
            top = top.create_group("Level0")
            top.attrs["Spacing"] = [1, 1, 1]
            top["AMRBox"], top["IsLeaf"] = [[0, 1, 0, 2, 0, 1], [0, 1, 0, 2, 2, 3]], [1, 1]
        top[f"CellData/{NAME}"] = values.ravel() if adaptive else values
    return values


@pytest.mark.parametrize("adaptive", [False, True])
@pytest.mark.parametrize("cut, index, labels", [
    ("z=4", np.s_[3], "xy"), ("y=0.5", np.s_[:, 0], "xz"), ("x", np.s_[..., 1], "yz")])
def test_a_slice(drawn, adaptive, cut, index, labels):
    values = write_cube(adaptive)
    plot, bar = drawn("cube.h5", "--slice", cut)
    assert np.array_equal(plot.images[0].get_array(), values[index])
    assert (plot.get_xlabel() + plot.get_ylabel(), bar.get_ylabel()) == (labels, NAME)
    assert "t = 1.5" in plot.get_title() and Path("cube.show.png").exists()


@pytest.mark.parametrize("name", ["faces.h5", "farm.h5", "fractal.h5", "leapfrog.vtkhdf",
                                  "merger.h5", "nodes.vtkhdf"])
def test_files_of_release_1(drawn, name):
    plot = drawn(STORED / name)[0]
    assert plot.has_data() and plot.get_xlabel()


def test_a_solid_is_cut_if_its_surface_shows_nothing(drawn):
    Path("a.geo").write_text('SetFactory("OpenCASCADE"); Box(1) = {0, 0, 0, 1, 1, 1};\n')
    subprocess.run(["gmsh", "-3", "a.geo"], check=True)
    summary("example-membrane", "a.msh", "--output", "a.h5")
    assert "cut at z = 0.5" in drawn("a.h5")[0].get_title()


def test_faces_on_a_periodic_axis_are_drawn_at_their_places(drawn):
    write_cube()
    with h5py.File("cube.h5", "r+") as file:
        file["Staggered/u"] = np.broadcast_to([5.0, 7], (4, 3, 2))
        file["Staggered"].attrs["u"] = "x"
    image, = drawn("cube.h5", "--field", "u")[0].images
    assert (image.get_array()[0].tolist(), *image.get_extent()[:2]) == ([5, 7, 5], -0.5, 2.5)


def test_a_series_moves(muntin_command):
    summary("example-shallow-water", "--size", 16, "--steps", 4, "--every", 2, "--output", "a.h5")
    for name in "a.gif", "a.png":
        muntin_command("show", "a.xdmf", "--png", name, "--dpi", 30)
        assert Image.open(name).n_frames == 3
    Path("b.png").symlink_to(*Path().glob("a_*2.*"))
    assert "replace" in muntin_command("show", "a.xdmf", "--png", "b.png", status=2)


@pytest.mark.parametrize("line, message", [
    ("absent.h5", "No such file"), (".", "directory"), ("cut.h5", "cannot read"),
    ("empty", "not a result"), ("bad.xdmf", "not an index"), ("cube.h5 --field u", NAME),
    ("cube.h5 --slice z=9", "from 0 to 4"), ("cube.h5 --slice 3", "z=0.5"),
    ("cube.h5 --frame 1", "--frame"), ("cube.h5 --range 1 1", "LOW"),
    ("cube.h5 --png no/a.png", "cannot write no/a.png"), ("cube.h5 --png a.h5", ".png"),
    ("cube.h5 --range -1e-3 -2e-3", "LOW"), ("cube.h5 cube.png", "for a series"),
    ("cube.h5 --pgn a.png", "unknown option --pgn"),
    ("cube.png --png ./cube.png", "replace")])
def test_bad_input(muntin_command, line, message):
    write_cube()
    shutil.copy("cube.h5", "cube.png")
    Path("cut.h5").write_bytes(Path("cube.h5").read_bytes()[:900])
    Path("empty").touch()
    Path("bad.xdmf").write_text("<Xdmf>")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert message in muntin_command("show", *line.split(), status=2)
    assert before == {path: path.read_bytes() for path in Path().iterdir()}
