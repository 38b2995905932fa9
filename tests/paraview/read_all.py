"""Run by pvpython: pickles what each XDMF reader sees in the given indexes, and draws the first."""
import pickle
import sys

import numpy as np
from paraview import simple
from vtkmodules.util.numpy_support import vtk_to_numpy


def arrays(data):
    return {data.GetArrayName(k): vtk_to_numpy(data.GetArray(k)).copy()
            for k in range(data.GetNumberOfArrays())}


def state(reader, time):
    reader.UpdatePipeline(time)
    grid = reader.GetClientSideObject().GetOutputDataObject(0)
    cells = []
    for k in range(grid.GetNumberOfCells()):
        cell = grid.GetCell(k)
        cells.append((cell.GetCellType(),
                      [cell.GetPointId(n) for n in range(cell.GetNumberOfPoints())]))
    return {"time": time, "cells": cells,
            "points": np.array([grid.GetPoint(k) for k in range(grid.GetNumberOfPoints())]),
            "in_cells": arrays(grid.GetCellData()), "at_points": arrays(grid.GetPointData())}


def draw(path):
    reader = simple.OpenDataFile(path)
    view = simple.CreateRenderView(ViewSize=[400, 400])
    scene = simple.GetAnimationScene()
    scene.UpdateAnimationUsingDataTimeSteps()
    scene.GoToLast()
    display = simple.Show(reader, view)
    display.Representation = "Surface"
    simple.ResetCamera(view)
    simple.ColorBy(display, ("CELLS", "temperature"))
    display.RescaleTransferFunctionToDataRange(False, True)
    simple.Show(simple.AnnotateTimeFilter(reader), view)
    simple.SaveScreenshot("picture.png", view)


seen = {}
for index in sys.argv[1:]:
    print(ascii(index), flush=True)
    for name, source in (("XDMFReader", simple.XDMFReader(FileNames=[index])),
                         ("Xdmf3ReaderS", simple.Xdmf3ReaderS(FileName=[index])),
                         ("Xdmf3ReaderT", simple.Xdmf3ReaderT(FileName=[index]))):
        source.UpdatePipelineInformation()
        times = source.GetProperty("TimestepValues")
        seen[name, index] = [state(source, time) for time in list(times) or [0]]
        simple.Delete(source)
with open("seen.pickle", "wb") as file:
    pickle.dump(seen, file)
draw(sys.argv[1])
