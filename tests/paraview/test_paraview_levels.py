"""Debian's ParaView opens an adaptive grid's index, and probes the finest cell at each place."""
import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
from adaptive_files import PROGRAM, bounds, heights
from launch import summary


def test_paraview_sees_times_bounds_and_values():
    for dimension in 1, 2, 3:
        summary(PROGRAM, "--dimension", dimension, "--output", f"{dimension}.vtkhdf", ranks=2)
    summary("example-blast", "--size", 32, "--levels", 2, "--time", 0.005, "--every-time", 0.002,
            "--output", 'a "b".vtkhdf')
    subprocess.run(["pvpython", Path(__file__).with_name("read_levels.py"),
                    *Path().glob("*.series")], check=True, timeout=120)
    seen = json.loads(Path("seen.json").read_text())
    assert seen['a "b".hdf.series']["times"] == pytest.approx([0, 0.002, 0.004, 0.005])
    centres = np.array([[1.5, 2.5, 3.5], [47, 48, 17]])  # of a finest and a coarsest cell
    for dimension in 1, 2, 3:
        found = seen[f"{dimension}.hdf.series"]
        assert (found["type"], found["bounds"]) == ("vtkOverlappingAMR", bounds(dimension))
        assert found["probes"] == list(heights(centres, dimension))
