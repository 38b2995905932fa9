"""Meshes of every shape of cell, for the tests of other programs' readers."""
import subprocess
from pathlib import Path

# A sheared box, so that no symmetry hides a swap of nodes. Its edges are straight, so every node
# of a second-order cell is at the centre of an edge, a face or the cell.
LINE = "Point(1) = {0, 0, 0, 0.7}; Point(2) = {2, 0, 0, 0.7}; Line(1) = {1, 2};"
TRIANGLES = LINE + "base[] = Extrude {0.5, 1, 0} {Curve{1};};"
QUADS = LINE + "base[] = Extrude {0.5, 1, 0} {Curve{1}; Layers{2}; Recombine;};"
FILL = "Extrude {0.25, 0.5, 1.5} {Surface{base[1]};}"
STACK = "Extrude {0.25, 0.5, 1.5} {Surface{base[1]}; Layers{2}; Recombine;}"

FIRST = ["-order", "1"]
COMPLETE = ["-order", "2"]
SERENDIPITY = [*COMPLETE, "-string", "Mesh.SecondOrderIncomplete = 1;"]

# Gmsh joins quadrangles to tetrahedra by pyramids. VTK has no pyramid of 14 nodes.
SHAPES = {
    "line2": (1, LINE, FIRST, {"LINE"}),
    "line3": (1, LINE, COMPLETE, {"QUADRATIC_EDGE"}),
    "tri3": (2, TRIANGLES, FIRST, {"TRIANGLE"}),
    "tri6": (2, TRIANGLES, COMPLETE, {"QUADRATIC_TRIANGLE"}),
    "quad4": (2, QUADS, FIRST, {"QUAD"}),
    "quad8": (2, QUADS, SERENDIPITY, {"QUADRATIC_QUAD"}),
    "quad9": (2, QUADS, COMPLETE, {"BIQUADRATIC_QUAD"}),
    "tet4": (3, TRIANGLES + FILL, FIRST, {"TETRA"}),
    "tet10": (3, TRIANGLES + FILL, COMPLETE, {"QUADRATIC_TETRA"}),
    "hex8": (3, QUADS + STACK, FIRST, {"HEXAHEDRON"}),
    "hex20": (3, QUADS + STACK, SERENDIPITY, {"QUADRATIC_HEXAHEDRON"}),
    "hex27": (3, QUADS + STACK, COMPLETE, {"TRIQUADRATIC_HEXAHEDRON"}),
    "prism6": (3, TRIANGLES + STACK, FIRST, {"WEDGE"}),
    "prism15": (3, TRIANGLES + STACK, SERENDIPITY, {"QUADRATIC_WEDGE"}),
    "prism18": (3, TRIANGLES + STACK, COMPLETE, {"BIQUADRATIC_QUADRATIC_WEDGE"}),
    "pyramid5": (3, QUADS + FILL, FIRST, {"PYRAMID", "TETRA"}),
    "pyramid13": (3, QUADS + FILL, SERENDIPITY, {"QUADRATIC_PYRAMID", "QUADRATIC_TETRA"}),
    "pyramid14": (3, QUADS + FILL, COMPLETE, {"QUADRATIC_PYRAMID", "QUADRATIC_TETRA"}),
}


def make_mesh(shape):
    dimension, geometry, order, _ = SHAPES[shape]
    Path("box.geo").write_text(geometry + "\n")
    subprocess.run(["gmsh", "box.geo", f"-{dimension}", *order, "-o", "box.msh"], check=True,
                   capture_output=True, timeout=60)
    return "box.msh"
