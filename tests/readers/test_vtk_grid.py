"""VTK's own reader finds each value of a grid at the position that it was computed for."""
import numpy as np
import pytest
from grid_files import PROGRAM, options
from launch import summary

vtk = pytest.importorskip("vtk", minversion="9.3")
to_numpy = pytest.importorskip("vtkmodules.util.numpy_support").vtk_to_numpy


@pytest.mark.parametrize("size", [(5,), (5, 3), (5, 1), (5, 3, 4), (1, 3, 1)])
@pytest.mark.parametrize("location, periodic, components",
                         [(0, False, 1), (0, True, 3), (7, False, 2), (7, True, 1), (1, False, 2)])
def test_values_lie_where_they_belong(size, location, periodic, components):
    summary(PROGRAM, *options(size, location, periodic, components), "--output", "grid.vtkhdf")
    reader = vtk.vtkHDFReader()
    reader.SetFileName("grid.vtkhdf")
    reader.Update()
    image = reader.GetOutput()
    assert image.GetNumberOfCells() == np.prod(size)
    if location == 7 or (location and len(size) == 1):
        array = image.GetPointData().GetArray("u%")
        places = np.array([image.GetPoint(k) for k in range(image.GetNumberOfPoints())])
    else:
        array = image.GetCellData().GetArray("u% (low side)" if location else "u%")
        places = np.array([image.GetCell(k).GetBounds()[::2] for k in range(np.prod(size))])
        places += [0 if location else 2, 2, 2]
    places, lower = places[:, :len(size)], np.arange(len(size)) + 1
    if periodic:
        places = lower + (places - lower) % (4 * np.array(size))
    assert array.GetNumberOfComponents() == components
    for values in to_numpy(array).reshape(-1, components).T:
        np.testing.assert_array_equal(values, places @ 100**np.arange(len(size)))
