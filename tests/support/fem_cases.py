"""Makes meshes and case files for muntin-fem's tests."""
import math
import subprocess
from pathlib import Path

import yaml
from launch import ROOT, summary

CASES = ROOT / "apps" / "fem" / "cases"
T4 = CASES / "t4.yaml"

SQUARE = """
Point(1) = {0, 0, 0}; Point(2) = {1, 0, 0}; Point(3) = {1, 1, 0}; Point(4) = {0, 1, 0};
Line(1) = {1, 2}; Line(2) = {2, 3}; Line(3) = {3, 4}; Line(4) = {4, 1};
Curve Loop(1) = {1:4}; Plane Surface(1) = {1};
"""
PLATE = SQUARE + """
Physical Surface("plate") = {1}; Physical Curve("left") = {4}; Physical Curve("right") = {2};
Physical Curve("sides") = {1, 3};
"""
CUBE = SQUARE + """
v[] = Extrude {0, 0, 1} { Surface{1}; };
Physical Volume("solid") = {v[1]}; Physical Surface("left") = {v[5]};
Physical Surface("right") = {v[3]}; Physical Surface("sides") = {1, v[0], v[2], v[4]};
"""
BAR = """
Point(1) = {0, 0, 0}; Point(2) = {1, 0, 0}; Line(1) = {1, 2};
Physical Curve("bar") = {1}; Physical Point("left") = {1}; Physical Point("right") = {2};
"""
QUADRANGLES = "Transfinite Curve{:} = 3; Transfinite Surface{1}; Recombine Surface{1};"
LAYERS = "Extrude {0, 0, 1} { Surface{1}; Layers{2}; Recombine; }"
SOLIDS = {"hexahedra": SQUARE + QUADRANGLES + LAYERS, "prisms": SQUARE + LAYERS,
          "pyramids": CUBE + QUADRANGLES}


def gmsh(geometry, size, order=1, name="mesh"):
    Path(f"{name}.geo").write_text(
        f"Mesh.MeshSizeMin = {size}; Mesh.MeshSizeMax = {size};\n"
        f"Mesh.MeshSizeFromPoints = 0; Mesh.ElementOrder = {order};\n{geometry}\n")
    subprocess.run(["gmsh", "-3", "-v", "1", f"{name}.geo"], check=True, timeout=60)
    return f"{name}.msh"


def write_mesh(nodes, elements, names=(), path="mesh.msh"):
    """Elements are (Gmsh type, group, node, ...), nodes count from 1, and names are
    (dimension, group, name)."""
    sections = {
        "PhysicalNames": [f'{dimension} {tag} "{name}"' for dimension, tag, name in names],
        "Nodes": [f"{i} {x!r} {y!r} {z!r}" for i, (x, y, z) in enumerate(nodes, 1)],
        "Elements": [f"{i} {kind} 2 {group} 1 " + " ".join(map(str, corners))
                     for i, (kind, group, *corners) in enumerate(elements, 1)]}
    lines = ["$MeshFormat", "2.2 0 8", "$EndMeshFormat"]
    for name, rows in sections.items():
        lines += [f"${name}", str(len(rows)), *rows, f"$End{name}"]
    Path(path).write_text("\n".join(lines) + "\n")
    return path


def two_triangles(names=((1, 1, "left"), (1, 2, "right"), (2, 3, "lower"), (2, 4, "upper"))):
    """The unit square, cut from (0, 0) to (1, 1)."""
    return write_mesh([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)],
                      [(1, 1, 4, 1), (1, 2, 2, 3), (2, 3, 1, 2, 3), (2, 4, 1, 3, 4)], names)


def ring(sectors, solid=False):
    """Sectors of 30 degrees between the radii 1 and 2, each of 3 x 3 cells, with corners on the
    circles. A solid has one layer of them."""
    count, layers = 3 * sectors, (0, 0.5) if solid else (0,)
    spokes = min(count + 1, 36)
    nodes = [((1 + i / 3) * math.cos(j * math.pi / 18), (1 + i / 3) * math.sin(j * math.pi / 18), z)
             for z in layers for j in range(spokes) for i in range(4)]

    def flat(*corners):
        return [1 + i + 4 * (j % spokes) for i, j in corners]

    def side(group, *ends):
        a, b = flat(*ends)
        return (3, group, a, b, b + 4 * spokes, a + 4 * spokes) if solid else (1, group, a, b)

    elements = [side(group, (i, j), (i, j + 1)) for group, i in ((1, 0), (2, 3))
                for j in range(count)]
    cuts = {3: (0,), 4: (count,), 5: (0, count)} if sectors < 12 else {3: (0,), 6: (9,)}
    elements += [side(group, (i, j), (i + 1, j))
                 for group, places in cuts.items() for j in places for i in range(3)]
    for j in range(count):
        for i in range(3):
            base = flat((i, j), (i + 1, j), (i + 1, j + 1), (i, j + 1))
            elements.append((3, 7, *base))
            if solid:
                elements.append((5, 8, *base, *(node + 4 * spokes for node in base)))
    names = enumerate(("bore", "rim", "on_x", "slanted", "cuts", "on_y", "base"), 1)
    return write_mesh(nodes, elements, [(2 if solid or name == "base" else 1, group, name)
                                        for group, name in names])


def write_case(mesh, **keys):
    if "materials" not in keys:
        keys.setdefault("material", {"conductivity": 1})
    Path("case.yaml").write_text(yaml.safe_dump({"mesh": str(mesh), **keys}, sort_keys=False))
    return "case.yaml"


def solve(mesh, ranks=1, threads=1, **keys):
    keys.setdefault("tolerance", 1e-13)
    return summary("muntin-fem", "solve", write_case(mesh, **keys), "--output", "none",
                   ranks=ranks, threads=threads)


def findings(result):
    keys = ("digest", "unknowns", "iterations", "probes", "reactions", "error_l2", "extrema",
            "frequencies")
    return {key: result.get(key) for key in keys}


def temperatures(result):
    return {name: probe["temperature"] for name, probe in result["probes"].items()}
