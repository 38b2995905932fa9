"""Replaces the system exported in a folder by binary files, which keep its split between two ranks.

Muntin gets a file for each rank. PETSc gets one for each of two orders of the nodes.
"""
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.io import mmread
from scipy.sparse import bsr_matrix, csr_matrix
from scipy.sparse.csgraph import reverse_cuthill_mckee

MATRIX_CLASS, VECTOR_CLASS = 1211216, 1211214
Ids = NDArray[np.int64]


@dataclass(frozen=True)
class System:
    graph: csr_matrix  # of the nodes; an entry is 1 + the number of its block
    blocks: NDArray[np.float64]
    b: NDArray[np.float64]  # a row for each node
    coordinates: NDArray[np.float64]


def write(path: Path, parts: Sequence[tuple[ArrayLike, str]]) -> None:
    with path.open("wb") as file:
        for values, kind in parts:
            np.asarray(values, kind).tofile(file)


def write_muntin(path: Path, system: System, owned: Ids) -> None:
    rows = system.graph[owned]
    ids = np.concatenate([owned, np.setdiff1d(rows.indices, owned)])
    slots = np.zeros(len(system.b), np.int64)
    slots[ids] = np.arange(len(ids))
    write(path, [([system.b.shape[1], len(owned), len(ids), rows.nnz], "i8"), (ids, "i8"),
                 (rows.indptr, "i8"), (slots[rows.indices], "i8"),
                 (system.blocks[rows.data - 1], "f8"), (system.b[owned], "f8"),
                 (system.coordinates[owned], "f8")])


def write_petsc(path: Path, system: System, shares: Sequence[Ids]) -> None:
    """Blocks keep their zeros, so that PETSc can take a node's rows together."""
    order = np.concatenate(shares)
    graph = system.graph[order][:, order].sorted_indices()
    rows = bsr_matrix((system.blocks[graph.data - 1], graph.indices, graph.indptr)).tocsr()
    write(path, [([system.b.shape[1], *map(len, shares)], ">i4"),
                 ([MATRIX_CLASS, *rows.shape, rows.nnz], ">i4"), (np.diff(rows.indptr), ">i4"),
                 (rows.indices, ">i4"), (rows.data, ">f8"),
                 ([VECTOR_CLASS, system.b.size], ">i4"), (system.b[order], ">f8"),
                 ([VECTOR_CLASS, 3 * len(order)], ">i4"), (system.coordinates[order], ">f8")])


def read(folder: Path) -> System:
    coordinates = mmread(folder / "coordinates.mtx").reshape(-1, 3)
    b = mmread(folder / "b.mtx").reshape(len(coordinates), -1)
    matrix = mmread(folder / "A.mtx", spmatrix=False).tocsr().tobsr((b.shape[1], b.shape[1]))
    graph = csr_matrix((1 + np.arange(len(matrix.indices)), matrix.indices, matrix.indptr))
    return System(graph, matrix.data, b, coordinates)


def main(folder: Path) -> None:
    system = read(folder)
    ranks, slots = mmread(folder / "places.mtx").reshape(-1, 2).T
    shares = np.split(np.lexsort((slots, ranks)), [np.count_nonzero(ranks == 0)])
    for rank, owned in enumerate(shares):
        write_muntin(folder / f"{rank}.muntin", system, owned)
    write_petsc(folder / "curve.petsc", system, shares)
    write_petsc(folder / "rcm.petsc", system, [
        owned[reverse_cuthill_mckee(system.graph[owned][:, owned], symmetric_mode=True)]
        for owned in shares])
    for exported in folder.glob("*.mtx"):
        exported.unlink()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
