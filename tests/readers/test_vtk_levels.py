"""VTK's own reader sees an adaptive grid's levels, and each place in one visible cell."""
import numpy as np
import pytest
from adaptive_files import PROGRAM, bounds, heights
from launch import summary

vtk = pytest.importorskip("vtk", minversion="9.3")
to_numpy = pytest.importorskip("vtkmodules.util.numpy_support").vtk_to_numpy


@pytest.mark.parametrize("dimension, reach", [(1, 1), (2, 1), (2, 1000), (3, 1)])
def test_leaves_are_visible_with_their_values(dimension, reach):
    made = summary(PROGRAM, "--dimension", dimension, "--reach", reach, "--output", "a.h5", ranks=2)
    reader = vtk.vtkHDFReader()
    reader.SetFileName("a.h5")
    reader.Update()
    levels, box, visible = reader.GetOutputDataObject(0), [0] * 6, 0
    levels.GetBounds(box)
    assert levels.IsA("vtkOverlappingAMR") and levels.GetNumberOfLevels() == 3
    assert box == bounds(dimension)
    walk = levels.NewIterator()
    walk.InitTraversal()
    while not walk.IsDoneWithTraversal():
        block = walk.GetCurrentDataObject()
        values = to_numpy(block.GetCellData().GetArray("u% (height)"))
        for k in filter(block.IsCellVisible, range(block.GetNumberOfCells())):
            centre = np.reshape(block.GetCell(k).GetBounds(), (3, 2)).mean(axis=1)
            assert values[k] == heights(centre, dimension)
            visible += 1
        walk.GoToNextItem()
    assert visible == made["cells"]
