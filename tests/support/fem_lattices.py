"""Regular meshes of each kind of element, bent by a smooth map, as Gmsh files."""
import itertools

import numpy as np
from fem_cases import write_mesh

# Corner c of a box has its coordinates in the bits of c, and corner 8 is its centre. For each
# family: the cells of a box, Gmsh's type by node count, and the corners that later nodes lie amid.
FAMILIES = {
    "point": ("0", {1: 15}, ""),
    "line": ("01", {2: 1, 3: 8}, "01"),
    "tri": ("013 032", {3: 2, 6: 9}, "01 12 20"),
    "quad": ("0132", {4: 3, 8: 16, 9: 10}, "01 12 23 30 0123"),
    "tet": ("0137 0157 0237 0267 0457 0467", {4: 4, 10: 11}, "01 12 20 30 32 31"),
    "hex": ("01324576", {8: 5, 20: 17, 27: 12},
            "01 03 04 12 15 23 26 37 45 47 56 67 0123 0145 0347 1256 2367 4567 01234567"),
    "prism": ("013457 032476", {6: 6, 15: 18, 18: 13}, "01 02 03 12 14 25 34 35 45 0134 0235 1245"),
    "pyramid": ("01328 46758 04518 23768 02648 15738", {5: 7, 13: 19, 14: 14},
                "01 03 04 12 14 23 24 34 0123")}
CORNERS = np.array([[c & 1, c >> 1 & 1, c >> 2] for c in range(8)] + [[0.5, 0.5, 0.5]])
SIDES = {"line": "point", "tri": "line", "quad": "line", "tet": "tri"}


def family_of(kind):
    return kind.rstrip("0123456789")


def nodes_of(kind):
    return int(kind[len(family_of(kind)):])


def level_of(kind):
    """0 for a linear element, 1 for one with nodes on its edges, 2 with nodes on faces too."""
    return list(FAMILIES[family_of(kind)][1]).index(nodes_of(kind))


def dimension_of(kind):
    return {"line": 1, "tri": 2, "quad": 2}.get(family_of(kind), 3)


def side_of(kind):
    family = SIDES.get(family_of(kind), "quad")
    counts = list(FAMILIES[family][1])
    return f"{family}{counts[min(level_of(kind), len(counts) - 1)]}"


def warp(x, y, z):
    """Curves every face but x = 0, and keeps a line straight and a plate flat."""
    return x * (1 + 0.2 * x + 0.2 * y * y), y * (1 + 0.2 * x * z + 0.1 * x), z * (1 + 0.2 * x * y)


def onto_sphere(x, y, z):
    return np.array([x, y, 1]) / np.sqrt(x * x + y * y + 1)


def cells_of_box(kind, origin):
    cells, types, later = FAMILIES[family_of(kind)]
    for cell in cells.split():
        corners = CORNERS[[int(c) for c in cell]] + origin
        amid = [corners[[int(c) for c in word]].mean(axis=0) for word in later.split()]
        yield types[nodes_of(kind)], [*corners, *amid][:nodes_of(kind)]


def lattice(kinds, size, mapping):
    """The unit box in size^dimension boxes, whose columns along z take the kinds in turn. Its side
    x = 0 is group 2."""
    dimension, tags, elements = dimension_of(kinds[0]), {}, []

    def add(gmsh_type, group, points):
        elements.append((gmsh_type, group, *(tags.setdefault(tuple(point), len(tags) + 1)
                                             for point in points)))

    for x, y, z in itertools.product(*(range(size if axis < dimension else 1)
                                       for axis in range(3))):
        kind = kinds[(x + y) % len(kinds)]
        for gmsh_type, points in cells_of_box(kind, (x, y, z)):
            add(gmsh_type, 1, points)
        for gmsh_type, points in cells_of_box(side_of(kind), (y, z, 0)) if x == 0 else ():
            add(gmsh_type, 2, np.roll(points, 1, axis=1))
    return write_mesh([tuple(map(float, mapping(*np.divide(point, size)))) for point in tags],
                      elements)
