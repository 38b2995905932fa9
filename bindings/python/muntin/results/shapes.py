"""The shapes of cells, and the faces that bound a mesh."""

from typing import NamedTuple

import numpy as np

from .model import Array, Cells

VTK_TYPES = {1: "vertex", 3: "line", 5: "triangle", 9: "quad", 10: "tetra", 12: "hexahedron",
             13: "wedge", 14: "pyramid", 21: "line3", 22: "triangle6", 23: "quad8", 24: "tetra10",
             25: "hexahedron20", 26: "wedge15", 27: "pyramid13", 28: "quad9", 29: "hexahedron27",
             32: "wedge18"}


class Shape(NamedTuple):
    """Corners are digits. Faces are in Abaqus's order, and edges in that of VTK's middle nodes."""

    dimension: int
    corners: int
    faces: str
    edges: str
    centres: dict[str, int] = {}  # the node in a face, where a cell has it


SHAPES = {
    "vertex": Shape(0, 1, "", ""),
    "line": Shape(1, 2, "0 1", "01"),
    "triangle": Shape(2, 3, "01 12 20", "01 12 20"),
    "quad": Shape(2, 4, "01 12 23 30", "01 12 23 30"),
    "tetra": Shape(3, 4, "021 013 123 203", "01 12 20 03 13 23"),
    "pyramid": Shape(3, 5, "0321 014 124 234 304", "01 12 23 30 04 14 24 34", {"0321": 13}),
    "wedge": Shape(3, 6, "021 345 0143 1254 2035", "01 12 20 34 45 53 03 14 25",
                   {"0143": 15, "1254": 16, "2035": 17}),
    "hexahedron": Shape(3, 8, "0321 4567 0154 1265 2376 3047",
                        "01 12 23 30 45 56 67 74 04 15 26 37",
                        {"3047": 20, "1265": 21, "0154": 22, "2376": 23, "0321": 24, "4567": 25}),
}
FACES = {1: "vertex", 2: "line", 3: "triangle", 4: "quad"}


def shape_of(kind: str) -> Shape:
    try:
        return SHAPES[kind.rstrip("0123456789")]
    except KeyError:
        raise ValueError(f"Muntin has no cells of the shape {kind}") from None


def faces_of(kind: str, nodes: int) -> list[tuple[str, list[int]]]:
    """The shape of each face of a cell, and which of the cell's nodes it has."""
    shape = shape_of(kind)
    middle = {frozenset(edge): shape.corners + k for k, edge in enumerate(shape.edges.split())}
    faces = []
    for face in shape.faces.split():
        name, local = FACES[len(face)], [int(corner) for corner in face]
        if nodes > shape.corners and len(face) > 1:
            sides = zip(face, face[1:] + face[:1] * (len(face) > 2))
            local += [middle[frozenset(side)] for side in sides]
            if shape.centres.get(face, nodes) < nodes:
                local.append(shape.centres[face])
            name += str(len(local))
        faces.append((name, local))
    return faces


def boundary(cells: Cells, points: int) -> list[tuple[str, Array, Array]]:
    """The faces that only one cell has: their shape, their nodes, and those cells' numbers."""
    # A sum of random words names a set of nodes in any order, so one sort finds the twins.
    words = np.random.default_rng(0).integers(0, 2**64, points, np.uint64)
    sides, keys, first = [], [], 0
    for kind, nodes in cells:
        for name, local in faces_of(kind, nodes.shape[1]):
            sides.append((name, nodes, local, first))
            keys.append(sum(words[nodes[:, k]] for k in local[:shape_of(name).corners]))
        first += len(nodes)
    if not keys:
        return []
    joined = np.concatenate(keys)
    order = joined.argsort()
    changes = np.concatenate([[True], np.diff(joined[order]) != 0, [True]])
    alone = np.empty(len(joined), bool)
    alone[order] = changes[1:] & changes[:-1]
    found, start = [], 0
    for name, nodes, local, first in sides:
        rows = alone[start:start + len(nodes)].nonzero()[0]
        found.append((name, nodes[rows][:, local], first + rows))
        start += len(nodes)
    return found


def gathered(cells: Cells) -> tuple[Cells, Array]:
    """One block for each shape, and the former number of each cell."""
    starts = np.cumsum([0] + [len(nodes) for _, nodes in cells])
    blocks: dict[str, list[int]] = {}
    for k, (kind, _) in enumerate(cells):
        blocks.setdefault(kind, []).append(k)
    rows = [np.arange(starts[k], starts[k + 1]) for same in blocks.values() for k in same]
    return ([(kind, np.concatenate([cells[k][1] for k in same])) for kind, same in blocks.items()],
            np.concatenate(rows))
