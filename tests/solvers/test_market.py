"""Matrix Market files, as SciPy reads them."""
from pathlib import Path

import numpy as np
import pytest
import scipy.io
from launch import refusal, summary


@pytest.mark.parametrize("size, layouts", [(9000, [(1, 2), (2, 1), (3, 2)]), (3, [(1, 1), (7, 1)])])
def test_values_are_exact_and_bytes_are_the_same_on_any_layout(size, layouts):
    files = set()
    for ranks, threads in layouts:
        summary("program_market", "--size", size, ranks=ranks, threads=threads)
        files.add((Path("A.mtx").read_bytes(), Path("b.mtx").read_bytes()))
    assert len(files) == 1

    matrix = scipy.io.mmread("A.mtx")
    assert matrix.shape == (2 * size, 2 * size)
    assert list(zip(matrix.row, matrix.col, matrix.data)) == [
        (row, column, row % 5 / (column + 3)) for row in range(2 * size) if row % 5
        for column in range(max(row // 2 * 2 - 2, 0), row // 2 * 2 + 2)]
    expected = -1e-300 * (np.arange(2 * size) % 5 / 7)
    assert np.array_equal(scipy.io.mmread("b.mtx"), expected[:, None])


def test_a_path_that_cannot_be_written_is_named():
    Path("A.mtx").mkdir()
    assert "cannot write A.mtx" in refusal("program_market", status=1, ranks=2, threads=1)
    assert [path.name for path in Path().iterdir()] == ["A.mtx"]
