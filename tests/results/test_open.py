"""muntin.open puts each value at its place and time."""
import shutil
import sys
from pathlib import Path

import h5py
import muntin
import numpy as np
import pytest
from launch import ROOT, summary

STORED = ROOT / "tests" / "compatibility" / "version_1"


def test_faces_have_their_coordinates():
    summary("example-cavity", "--size", 8, "--steps", 3, "--output", "a.h5")
    flow = muntin.open("a.h5")
    assert sorted(flow) == ["pressure", "u", "v"]
    faces, centres = np.arange(9) / 8, (np.arange(8) + 0.5) / 8
    for name, axes in ("u", (faces, centres)), ("v", (centres, faces)), ("pressure", [centres] * 2):
        assert all(map(np.array_equal, flow.coordinates(name), axes))
    with h5py.File("a.h5") as file:
        assert dict(file["Staggered"].attrs) == {"u": b"x", "v": b"y"}
    assert flow["u"].any()
    assert abs(np.diff(flow["u"], axis=1) + np.diff(flow["v"], axis=0)).max() < 1e-6


def test_a_series_of_leaves_keeps_its_mass_and_can_move():
    Path("run").mkdir()
    summary("example-blast", "--size", 32, "--levels", 2, "--time", 0.002, "--every-time", 0.001,
            "--output", "run/a b.vtkhdf")
    series = muntin.open(Path("run").rename("moved") / "a b.hdf.series")
    assert series.times == pytest.approx([0, 0.001, 0.002])
    for gas, time in zip(series, series.times):
        x, y = gas.coordinates("gas")
        mass = gas["gas (density)"] * ((x[:, 1] - x[:, 0]) * (y[:, 1] - y[:, 0]))[:, None, None]
        assert (gas.time, gas.levels.max(), mass.sum()) == (time, 1, pytest.approx(1))


def test_a_mesh_has_its_nodes():
    summary("muntin-fem", "solve", ROOT / "apps/fem/cases/t4.yaml", "--output", "a.h5")
    plate, = muntin.open("a.xdmf")
    x, y, _ = plate.coordinates("temperature")
    assert plate["temperature"][np.hypot(x - 0.6, y - 0.2).argmin()] == pytest.approx(18.25, 1e-2)


def test_a_table_and_a_snapshot_agree():
    for name in "a.csv", "a.h5":
        summary("muntin-nbody", "--plummer", 9, "--steps", 0, "--output", name)
    table, snapshot = muntin.open("a.csv"), muntin.open("a.h5")
    assert len(table) == 6 and all(np.array_equal(table[name], snapshot[name]) for name in table)


@pytest.mark.parametrize("text", [
    "t,u\n1,0.5\n2,1.234", "t;u\r\n1;0,5\r\n2;1,234\r\n;\r\n", "t;u\n1;0.5\n2;1.234",
    "t\tu\n1\t0,5\n2\t1,234", "t | u\n1 | .5\n2 | 1.234", "  t    u\n  1  0.5\n  2  1.234",
    "# a log\n# t u\n1e0 5e-1\n2 1.234", '\ufeff"t","u","a;b"\n1,"0.5",0\n2,1.234,0'])
def test_a_table_reads_the_same_with_any_separator(text):
    Path("a.csv").write_bytes(text.encode())
    table = muntin.open("a.csv")
    assert (table["t"].tolist(), table["u"].tolist()) == ([1, 2], [0.5, 1.234])


@pytest.mark.parametrize("text, cause", [
    ("t;u\n1;1.234", "thousands"), ("t\tu\n1\t1,234", "thousands"), ("t;u\n0,5;1.234", "both"),
    ("t;u\n1;1.234,5", "both"), ("1,2\n3,4", "name the columns"), ("", "name the columns")])
def test_an_ambiguous_table_is_refused(text, cause):
    Path("a.tsv").write_text(text)
    with pytest.raises(ValueError, match=cause):
        muntin.open("a.tsv")


def test_types_are_joined_and_large_arrays_mapped(monkeypatch):
    with h5py.File("a.h5", "w") as file:
        file.create_group("Header").attrs["Time"] = 2.5
        file["PartType0/Coordinates"], file["PartType0/Density"] = np.ones((2, 3)), [3.0, 4.0]
        file["PartType4/Coordinates"] = np.zeros((1, 3))
    monkeypatch.setattr("muntin.results.read.MAPPED_BYTES", 0)
    both = muntin.open("a.h5")
    assert (both.time, both["PartType"].tolist()) == (2.5, [0, 0, 4])
    assert np.array_equal(both["Density"], [3, 4, np.nan], equal_nan=True)


def test_every_file_of_release_1_opens():
    opened = {path.name: muntin.open(path) for path in [*STORED.glob("*.h5"), *STORED.glob("*hdf")]}
    assert all(opened.values())
    product = opened["product.h5"]
    assert product["C"] == pytest.approx(product["A"] @ product["B"])
    assert np.array_equal(opened["grid.h5"]["temperature"], opened["grid.vtkhdf"]["temperature"])
    assert np.array_equal(opened["leapfrog.h5"].points, opened["leapfrog.vtkhdf"].points)


def test_a_later_format_is_refused():
    with h5py.File(shutil.copy(STORED / "grid.vtkhdf", "a.h5"), "r+") as file:
        file.attrs.update(format_version=3, muntin_version="9.0")
    with pytest.raises(ValueError, match="Muntin 9.0"):
        muntin.open("a.h5")


@pytest.mark.parametrize("package, words", [("matplotlib", ["show", "a"]),
                                            ("meshio", ["convert", "a", "b"])])
def test_a_missing_package_is_named(package, words, muntin_command, monkeypatch):
    monkeypatch.setitem(sys.modules, package, None)
    monkeypatch.delitem(sys.modules, f"muntin.results.{words[0]}", raising=False)
    assert f"apt install python3-{package}" in muntin_command(*words, status=2)


def test_an_adaptive_series_is_named_to_those_who_ask_for_its_xdmf():
    summary("example-blast", "--size", 16, "--steps", 2, "--every", 1, "--output", "b.vtkhdf")
    with pytest.raises(ValueError, match="adaptive grid is b.hdf.series"):
        muntin.open("b.xdmf")
    assert len(muntin.open("b.hdf.series")) > 1
