"""`muntin convert` keeps the groups that a case needs, and a result's values in their places."""
import subprocess
from pathlib import Path

import h5py
import muntin
import numpy as np
import pytest
from launch import ROOT, summary

meshio = pytest.importorskip("meshio")

# Two unit cubes along x.
POINTS = [(x, y, z) for x in range(3) for y, z in [(0, 0), (1, 0), (1, 1), (0, 1)]]
NODES = "".join(f"{k + 1}, {x}., {y}., {z}.\n" for k, (x, y, z) in enumerate(POINTS))
DECK = """*Heading
*Include, input=nodes.inp
*Element, type=DC3D8
1, 1, 2, 3, 4, 5, 6, 7, 8
** a comment
*Element, type=C3D8R, elset=Copper
2, 5, 6, 7, 8, 9, 10, 11, 12
*Elset, elset=first
1,
*Elset, elset=steel
FIRST
*Nset, nset=cold, generate
1, 2, 1
*Nset, nset=COLD
3, 4
*Surface, type=ELEMENT, name=hot
copper, S2
"""
BULK = "".join(f"GRID,{k + 1},,{x}.,{y}.,{z}.\n" for k, (x, y, z) in enumerate(POINTS)) + """\
CHEXA,1,7,1,2,3,4,5,6,+
+,7,8
CHEXA,2,8,5,6,7,8,9,10,+
+,11,12
CQUAD4,3,1,1,2,3,4
CQUAD4,4,2,9,10,11,12
ENDDATA
"""


@pytest.fixture(autouse=True)
def write_bars(work_in_an_empty_folder):
    Path("nodes.inp").write_text("*Node\n" + NODES)
    Path("bar.inp").write_text(DECK, newline="\r\n")
    Path("bar.bdf").write_text(BULK)
    cells = [("hexahedron", [range(8), range(4, 12)]), ("quad", [range(4), range(8, 12)])]
    meshio.write("bar.vtu", meshio.Mesh(np.array(POINTS, float), cells,
                                        cell_data={"part": [[1, 2], [3, 4]]}))


@pytest.mark.parametrize("name, groups", [
    ("bar.inp", "steel Copper cold hot"), ("bar.bdf", "7 8 1 2"),
    ("bar.vtu", "part_1 part_2 part_3 part_4")])
def test_a_case_is_solved_on_the_groups(muntin_command, name, groups):
    muntin_command("convert", name, "bar.msh")
    Path("bar.yaml").write_text("""mesh: bar.msh
physics: heat
materials: {"%s": {conductivity: 1}, "%s": {conductivity: 3}}
boundaries: {"%s": {temperature: 0}, "%s": {temperature: 100}}
""" % tuple(groups.split()))
    summary("muntin-fem", "solve", "bar.yaml", "--output", "bar.h5")
    muntin_command("convert", "bar.h5", "out.vtu")
    bar = meshio.read("out.vtu")
    expected = np.interp(bar.points[:, 0], [0, 1, 2], [0, 75, 100])  # resistances in series
    assert bar.point_data["temperature"] == pytest.approx(expected)


@pytest.mark.parametrize("order, incomplete", [(1, 0), (2, 0), (2, 1)])
@pytest.mark.parametrize("plane, layers", [("", ""), ("", "Layers{2}; Recombine;"),
                                           ("Recombine Surface{1};", "Layers{2}; Recombine;")])
def test_the_surface_of_each_shape_covers_a_cube(muntin_command, order, incomplete, plane, layers):
    pytest.importorskip("matplotlib")
    from muntin.results.draw import simplices
    Path("a.geo").write_text(f"""SetFactory("OpenCASCADE"); Rectangle(1) = {{0, 0, 0, 1, 1}};
        {plane} Extrude {{0, 0, 1}} {{Surface{{1}}; {layers}}} MeshSize{{:}} = 0.6;
        Mesh.SecondOrderIncomplete = {incomplete};\n""")
    subprocess.run(["gmsh", "-3", "-order", str(order), "a.geo"], check=True)
    summary("example-membrane", "a.msh", "--output", "a.h5")
    cube = muntin.open("a.h5")
    a, b, c = cube.points[simplices(cube)[0].T]
    assert np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2 == pytest.approx(6)
    muntin_command("convert", "a.h5", "a.vtu")
    muntin_command("convert", "a.vtu", "b.msh")
    assert summary("muntin-fem", "info", "b.msh")["measure"] == pytest.approx(1)


def test_a_grid_keeps_its_values_and_names(muntin_command):
    name = 'a "b" <&> é'
    with h5py.File("a.h5", "w") as file:
        file.create_group("VTKHDF").attrs.update(Type="ImageData", Origin=[0, 0, 0],
                                                 Spacing=[1, 2, 1], WholeExtent=[0, 3, 0, 2, 0, 0])
        file[f"VTKHDF/CellData/{name}"] = np.add.outer([10.0, 30], [0.5, 1.5, 2.5])
    muntin_command("convert", "a.h5", "a.vtu")
    grid = meshio.read("a.vtu")
    centres = grid.points[grid.cells[0].data].mean(1)
    assert grid.cell_data[name][0] == pytest.approx(centres @ [1, 10, 0])


@pytest.mark.parametrize("words, message", [
    (["bar.vtu", "./bar.vtu"], "replace"), (["bar.inp", "link.msh"], "replace"),
    (["bar.inp", "a.stl"], ".msh or .vtu"), (["absent.inp", "a.msh"], "No such file"),
    (["cut.vtu", "a.msh"], "cannot read"), (["moved.inp", "a.msh"], "*INSTANCE"),
    (["empty.bdf", "a.msh"], "ENDDATA"),
    (["local.bdf", "a.msh"], "coordinate system"), (["bar.vtu", "a.msh", "--from", "x"], "'x'"),
    ([ROOT / "tests/compatibility/version_1/product.h5", "a.vtu"], "without a geometry")])
def test_bad_input(muntin_command, words, message):
    Path("empty.bdf").touch()
    Path("link.msh").symlink_to("nodes.inp")
    Path("cut.vtu").write_bytes(Path("bar.vtu").read_bytes()[:300])
    Path("moved.inp").write_text(DECK + "*Instance, name=a, part=b\n1., 0., 0.\n")
    Path("local.bdf").write_text(BULK.replace("GRID,2,,", "GRID,2,5,"))
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert message in muntin_command("convert", *words, status=2)
    assert before == {path: path.read_bytes() for path in Path().iterdir()}
