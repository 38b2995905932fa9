"""An adaptive grid's results hold every block where it belongs, on any ranks, and have an index."""
import json
from pathlib import Path

import h5py
import numpy as np
import pytest
from adaptive_files import CELLS, PROGRAM, heights
from launch import refusal, summary


def datasets(path):
    with h5py.File(path) as file:
        names = []
        file.visit(names.append)
        return {name: file[name][...].tobytes() for name in names
                if isinstance(file[name], h5py.Dataset)}


@pytest.mark.parametrize("dimension, reach, ranks",
                         [(1, 1, 7), (2, 1, 2), (2, 30, 4), (3, 1, 3), (1, 1000, 4)])
def test_blocks_hold_their_values_on_any_ranks(dimension, reach, ranks):
    options = PROGRAM, "--dimension", dimension, "--reach", reach, "--output"
    cells = summary(*options, "one.h5")["cells"]
    summary(*options, "many.h5", ranks=ranks)
    assert datasets("one.h5") == datasets("many.h5")
    with h5py.File("many.h5") as file:
        top, covered, leaf_cells, volume = file["VTKHDF"], None, 0, 0
        assert list(top) == ["Level0", "Level1", "Level2"]
        assert list(top.attrs["BlockSize"]) == [4, 6, 4][:dimension]
        for level in top.values():
            boxes, is_leaf, data = level["AMRBox"][...], level["IsLeaf"][...] > 0, level["CellData"]
            spacing, firsts = level.attrs["Spacing"], boxes[:, ::2]
            size = boxes[0, 1::2] - firsts[0] + 1
            assert firsts[:, ::-1].tolist() == sorted(firsts[:, ::-1].tolist())
            inside = np.indices(size[::-1]).reshape(3, -1).T[:, ::-1]
            centres = (top.attrs["Origin"] + (firsts[:, None] + inside + 0.5) * spacing)
            x = centres[..., 0].ravel()
            assert np.array_equal(data["u%"], np.c_[heights(centres, dimension).ravel(), -x])
            assert np.array_equal(data["u% (m|s)"], -x) and np.array_equal(data["x"], x)
            leaves = np.repeat(is_leaf, len(inside))
            assert np.array_equal(data["2x"][...][leaves], 2 * x[leaves])
            assert (abs(data["2x"] - 2 * x) < spacing[0]).all()
            if dimension < 3:
                assert np.array_equal(data["vtkGhostType"], 32 * ~leaves)
            if covered is not None:
                assert {tuple(at) for at in firsts // size // 2} == covered
            covered = {tuple(at) for at in firsts[~is_leaf] // size}
            leaf_cells += leaves.sum()
            volume += leaves.sum() * spacing[:dimension].prod()
        assert not covered and leaf_cells == cells and volume == (4 * CELLS[:dimension]).prod()
        assert top["Level1/IsLeaf"][...].any() == (reach < 1000)


def test_an_adaptive_field_is_not_read_from_rows():
    cells = int(summary(PROGRAM, "--output", "none")["cells"])
    with h5py.File("rows.h5", "w") as file:
        file["x"] = np.zeros(cells)
    assert '"x" from a dataset, as it is on an adaptive grid' in refusal(
        PROGRAM, "--input", "rows.h5", "--output", "none", ranks=2)


def test_the_index_lists_a_series_through_a_restart_and_replaces_one_of_another_form():
    stem = 'a "b" \\é'
    index, other = Path(stem + ".hdf.series"), Path(stem + ".xdmf")
    uniform = "program_grid_files", "--nx", 2, "--output", stem + ".h5"
    summary(*uniform)
    assert other.exists()
    blast = ["example-blast", "--size", 16, "--levels", 2, "--every-time", 0.002, "--checkpoint",
             "c.h5", "--output", stem + ".h5"]
    summary(*blast, "--time", 0.003)
    summary(*blast, "--time", 0.007, "--resume", ranks=2)
    files = json.loads(index.read_text())["files"]
    assert [entry["time"] for entry in files] == pytest.approx([0, 0.002, 0.004, 0.006, 0.007])
    for entry in files:
        with h5py.File(entry["name"]) as file:
            assert file.attrs["time"] == entry["time"]
    assert not other.exists()
    summary(*uniform)
    assert other.exists() and not index.exists()
    index.write_text("mine")
    summary(PROGRAM, "--output", stem + ".h5")
    assert index.read_text() == "mine" and not other.exists()
