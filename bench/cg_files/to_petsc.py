"""Turns the system exported in a folder into PETSc's binary form, in two orders of the rows.

Both keep Muntin's split between two ranks. Prints the number of rows, and of the first rank's.
"""
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.io import mmread
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import reverse_cuthill_mckee

MATRIX_CLASS, VECTOR_CLASS = 1211216, 1211214


def write(path: Path, matrix: csr_matrix, b: NDArray[np.float64],
          order: NDArray[np.int64]) -> None:
    rows = matrix[order][:, order].sorted_indices()
    parts = [([MATRIX_CLASS, *rows.shape, rows.nnz], ">i4"), (np.diff(rows.indptr), ">i4"),
             (rows.indices, ">i4"), (rows.data, ">f8"),
             ([VECTOR_CLASS, len(b)], ">i4"), (b[order], ">f8")]
    with path.open("wb") as file:
        for values, kind in parts:
            np.asarray(values, kind).tofile(file)


def main(folder: Path) -> None:
    matrix = csr_matrix(mmread(folder / "A.mtx", spmatrix=False))
    b = mmread(folder / "b.mtx").ravel()
    ranks, slots = mmread(folder / "places.mtx").reshape(-1, 2).T
    curve = np.lexsort((slots, ranks))
    first_rows = np.count_nonzero(ranks == 0)
    banded = [rows[reverse_cuthill_mckee(matrix[rows][:, rows], symmetric_mode=True)]
              for rows in np.split(curve, [first_rows])]
    write(folder / "curve.petsc", matrix, b, curve)
    write(folder / "rcm.petsc", matrix, b, np.concatenate(banded))
    print(len(b), first_rows)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
