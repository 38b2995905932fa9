"""VTK's own reader, which ParaView uses, sees the mesh and the values that were meant."""
from pathlib import Path

import h5py
import numpy as np
import pytest
from launch import ROOT, summary
from shapes import SHAPES, make_mesh

vtk = pytest.importorskip("vtk", minversion="9.3")
to_numpy = pytest.importorskip("vtkmodules.util.numpy_support").vtk_to_numpy

MEASURES = {1: ("Length", 2), 2: ("Area", 2), 3: ("Volume", 3)}

# By its number of edges, a cell's first-order type and its corners.
CORNERS = {0: (vtk.VTK_LINE, 2), 3: (vtk.VTK_TRIANGLE, 3), 4: (vtk.VTK_QUAD, 4),
           6: (vtk.VTK_TETRA, 4), 8: (vtk.VTK_PYRAMID, 5), 9: (vtk.VTK_WEDGE, 6),
           12: (vtk.VTK_HEXAHEDRON, 8)}


def read(path):
    messages = vtk.vtkStringOutputWindow()
    vtk.vtkOutputWindow.SetInstance(messages)
    reader = vtk.vtkHDFReader()
    reader.SetFileName(path)
    reader.Update()
    assert messages.GetOutput() == ""
    grid = reader.GetOutput()
    assert grid.IsA("vtkUnstructuredGrid")
    return grid


def points(of):
    return to_numpy(of.GetPoints().GetData()).copy()


def values(grid, name):
    return to_numpy(grid.GetPointData().GetArray(name))


def corners_only(grid):
    """VTK 9.6 measures hex20, hex27 and prism18 wrongly, even as Gmsh itself exports them."""
    linear = vtk.vtkUnstructuredGrid()
    linear.SetPoints(grid.GetPoints())
    for i in range(grid.GetNumberOfCells()):
        cell = grid.GetCell(i)
        kind, count = CORNERS[cell.GetNumberOfEdges()]
        linear.InsertNextCell(kind, count, [cell.GetPointId(k) for k in range(count)])
    return linear


def cell_sizes(grid, kind):
    """Volumes have a sign, which is negative for a cell that VTK finds inside out."""
    sizes = vtk.vtkCellSizeFilter()
    sizes.SetInputData(corners_only(grid))
    sizes.Update()
    return to_numpy(sizes.GetOutput().GetCellData().GetArray(kind))


def value_at(grid, name, place):
    target = vtk.vtkPolyData()
    target.SetPoints(vtk.vtkPoints())
    target.GetPoints().SetDataTypeToDouble()
    target.GetPoints().InsertNextPoint(place)
    probe = vtk.vtkProbeFilter()
    probe.SetInputData(target)
    probe.SetSourceData(grid)
    probe.Update()
    return values(probe.GetOutput(), name)[0]


def assert_mid_nodes_are_centred(cell):
    """Goes through the edges and faces as VTK defines them."""
    corners = {"vtkQuadraticEdge": 2, "vtkBiQuadraticQuad": 4, "vtkTriQuadraticHexahedron": 8}
    if cell.GetClassName() in corners:
        nodes = points(cell)
        centre = nodes[:corners[cell.GetClassName()]].mean(axis=0)
        np.testing.assert_allclose(nodes[-1], centre, atol=1e-7)
    for edge in range(cell.GetNumberOfEdges()):
        assert_mid_nodes_are_centred(cell.GetEdge(edge))
    for face in range(cell.GetNumberOfFaces()):
        assert_mid_nodes_are_centred(cell.GetFace(face))


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_has_its_nodes_in_vtk_order(shape):
    summary("program_write_mesh", make_mesh(shape), "--output", "box.vtkhdf", ranks=2, threads=1)
    grid = read("box.vtkhdf")
    dimension, _, _, types = SHAPES[shape]
    cells = range(grid.GetNumberOfCells())
    assert {grid.GetCellType(i) for i in cells} == {getattr(vtk, f"VTK_{t}") for t in types}

    kind, exact = MEASURES[dimension]
    sizes = cell_sizes(grid, kind)
    if shape.startswith("prism"):
        # VTK 9.6 gives its own reference wedge a negative volume, so either hand will do.
        sizes = sizes * np.sign(sizes[0])
    assert sizes.min() > 0
    assert sizes.sum() == pytest.approx(exact, rel=1e-7)
    for i in cells:
        assert_mid_nodes_are_centred(grid.GetCell(i))

    np.testing.assert_allclose(values(grid, "ramp"), points(grid) @ [1, 2, 3], atol=1e-14)
    np.testing.assert_array_equal(values(grid, "turned"), points(grid)[:, [2, 0, 1]])


def test_t4_shows_the_published_temperature_and_what_h5py_reads():
    case = ROOT / "apps" / "fem" / "cases" / "t4.yaml"
    summary("muntin-fem", "solve", case, "--output", "t4.vtkhdf", ranks=3, threads=1)
    grid = read("t4.vtkhdf")
    temperature = values(grid, "temperature")
    with h5py.File("t4.vtkhdf") as file:
        np.testing.assert_array_equal(temperature, file["VTKHDF/PointData/temperature"])
        np.testing.assert_array_equal(points(grid), file["VTKHDF/Points"])
    assert cell_sizes(grid, "Area").sum() == pytest.approx(0.6)
    assert temperature[points(grid)[:, 1] == 0] == pytest.approx(100)
    assert value_at(grid, "temperature", (0.6, 0.2, 0)) == pytest.approx(18.254, rel=0.005)


def test_vtk_interpolates_a_quadratic_solution_exactly_between_nodes():
    Path("box.yaml").write_text(f"""
        mesh: {make_mesh("tet10")}
        physics: heat
        material: {{conductivity: 1}}
        boundaries:
          "*": {{temperature: x*x - y*y + x*z}}
        tolerance: 1e-12
    """.rstrip(" "))
    summary("muntin-fem", "solve", "box.yaml", "--output", "box.vtkhdf", ranks=2, threads=1)
    grid = read("box.vtkhdf")
    x, y, z = points(grid).T
    np.testing.assert_allclose(values(grid, "temperature"), x * x - y * y + x * z, atol=1e-9)
    # VTK finds a place in a quadratic cell by an iteration that stops at about 1e-5.
    for x, y, z in [(1.3, 0.7, 0.8), (0.6, 0.3, 0.2), (2.1, 1.2, 1.3)]:
        exact = x * x - y * y + x * z
        assert value_at(grid, "temperature", (x, y, z)) == pytest.approx(exact, abs=1e-4)
