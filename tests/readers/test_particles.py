"""One file of particles opens in both VTK and yt, with the values that went in."""
from pathlib import Path

import h5py
import numpy as np
import pytest
from launch import summary

vtk = pytest.importorskip("vtk", minversion="9.3")
yt = pytest.importorskip("yt")
to_numpy = pytest.importorskip("vtkmodules.util.numpy_support").vtk_to_numpy


@pytest.fixture
def rows():
    table = np.random.default_rng(1).normal(size=(50, 8))
    table[:, 0], table[:, 1] = 100 + np.arange(50), table[:, 1]**2
    np.savetxt("in.txt", table, header="id mass x y z vx vy vz")
    summary("muntin-nbody", "--input", "in.txt", "--output", "out.vtkhdf", ranks=3)
    return table


def test_vtk_sees_a_vertex_for_each_body(rows):
    reader = vtk.vtkHDFReader()
    reader.SetFileName("out.vtkhdf")
    reader.Update()
    grid = reader.GetOutput()
    np.testing.assert_array_equal(to_numpy(grid.GetPoints().GetData()), rows[:, 2:5])
    np.testing.assert_array_equal(to_numpy(grid.GetPointData().GetArray("Velocities")), rows[:, 5:])
    cells = [(grid.GetCellType(k), grid.GetCell(k).GetPointId(0))
             for k in range(grid.GetNumberOfCells())]
    assert cells == [(vtk.VTK_VERTEX, k) for k in range(50)]


def test_yt_sees_a_gadget_snapshot(rows):
    data = yt.load("out.vtkhdf").all_data()
    found = np.column_stack([data["PartType1", name].d
                             for name in ("ParticleIDs", "Masses", "Coordinates", "Velocities")])
    np.testing.assert_array_equal(found[found[:, 0].argsort()], rows)


@pytest.mark.parametrize("name", ["merger.hdf5", "singular-names.hdf5", "tracers.hdf5"])
def test_both_see_every_type_and_dataset_of_a_snapshot_that_has_come_back(name):
    given = h5py.File(Path(__file__).parents[1] / "apps/nbody/snapshots" / name)
    summary("muntin-nbody", "--input", given.filename, "--steps", 0, "--output", "out.hdf5",
            ranks=3)
    reader = vtk.vtkHDFReader()
    reader.SetFileName("out.hdf5")
    reader.Update()
    grid, snapshot = reader.GetOutput(), yt.load("out.hdf5")
    assert snapshot.parameters["Time"] == given["Header"].attrs["Time"]
    first = 0
    for group in (group for group in given if "Coordinates" in given[group]):
        rows = slice(first, first := first + len(given[group]["Coordinates"]))
        np.testing.assert_array_equal(to_numpy(grid.GetPoints().GetData())[rows],
                                      given[group]["Coordinates"])
        order = snapshot.all_data()[group, "ParticleIDs"].d.argsort()
        for dataset, values in given[group].items():
            np.testing.assert_array_equal(snapshot.all_data()[group, dataset].d[order],
                                          values[:][given[group]["ParticleIDs"][:].argsort()])
            shown = {"Mass": "Masses", "Velocity": "Velocities"}
            array = grid.GetPointData().GetArray(shown.get(dataset, dataset))
            np.testing.assert_array_equal(to_numpy(array)[rows], values)
    assert first == grid.GetNumberOfCells()
