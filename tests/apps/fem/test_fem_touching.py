"""muntin-fem refuses parts that touch without being joined, and no others."""
import pytest
from fem_cases import gmsh, solve, temperatures, write_case, write_mesh
from launch import refusal, summary
from pytest import approx

OCC = 'SetFactory("OpenCASCADE");'
COOLED = {"*": {"film": 1, "ambient": 0}}
LINE = ("Point(1) = {0, 0, 0}; Point(2) = {1, 0, 0}; Point(3) = {%s}; Point(4) = {2, 1, 1};"
        "Line(1) = {1, 2}; Line(2) = {3, 4};")
SQUARE = "Rectangle(1) = {0, 0, 0, 1, 1}; Rectangle(2) = {%s};"
BOX = "Box(1) = {0, 0, 0, 1, 1, 1}; Box(2) = {%s};"
# A pin of some radius in a bore of radius 1, with 8 and 16 sides or in 3-D as Gmsh chooses.
DISK = """Disk(3) = {0, 0, 0, 2}; Disk(4) = {0, 0, 0, 1};
BooleanDifference(1) = {Surface{3}; Delete;}{Surface{4}; Delete;}; Disk(2) = {0, 0, 0, %s};
Transfinite Curve{:} = 17; Transfinite Curve{Boundary{Surface{2};}} = 9;"""
PIN = """Cylinder(3) = {0, 0, 0, 0, 0, 1, 2}; Cylinder(4) = {0, 0, 0, 0, 0, 1, 1};
BooleanDifference(1) = {Volume{3}; Delete;}{Volume{4}; Delete;};
Cylinder(2) = {0, 0, 0.1, 0, 0, 1, %s}; Rotate {{0, 0, 1}, {0, 0, 0}, 0.2} {Volume{2};}"""
HEXAHEDRA = """Transfinite Curve{:} = 2; Transfinite Surface{:}; Recombine Surface{:};
Transfinite Volume{:};"""

# The geometry, the order, and whether its two bodies touch.
BODIES = {
    "lines end to end": (LINE % "1, 0, 0", 1, True),
    "lines in a T": (LINE % "0.3, 0, 0", 1, True),
    "lines with a gap": (LINE % "1.001, 0, 0", 1, False),
    "squares that match": (SQUARE % "1, 0, 0, 1, 1", 1, True),
    "squares that do not match": (SQUARE % "1, 0.93, 0, 1, 1", 1, True),
    "square in a square": (SQUARE % "0.4, 0.4, 0, 0.01, 0.01", 1, True),
    "square twice": (SQUARE % "0, 0, 0, 1, 1", 1, True),
    "squares with a gap": (SQUARE % "1.0001, 0, 0, 1, 1", 1, False),
    "squares corner to corner": (SQUARE % "1, 1, 0, 1, 1", 1, False),
    "sheets with a gap": (SQUARE % "0, 0, 0.001, 1, 1", 1, False),
    "disk in a ring": (DISK % 1, 1, True),
    "curved disk in a ring": (DISK % 1, 2, True),
    "curved disk with a gap": (DISK % 0.998, 2, False),
    "boxes that do not match": (BOX % "0.3, 0.2, 1, 1, 1, 1", 1, True),
    "boxes that overlap": (BOX % "0.3, 0.2, 0.9, 1, 1, 1", 2, True),
    "box in a box": (BOX % "0.4, 0.4, 0.4, 0.01, 0.01, 0.01", 1, True),
    "bars that cross": (BOX % "0.1, -1, 1, 0.1, 9, 1" + HEXAHEDRA, 1, True),
    "boxes with a gap": (BOX % "0.3, 0.2, 1.0001, 1, 1, 1", 1, False),
    "boxes edge to edge": (BOX % "1, 0, 1, 1, 1, 1", 1, False),
    "pin in a bore": (PIN % 1, 1, True),
    "curved pin in a bore": (PIN % 1, 2, True),
    "curved pin with a gap": (PIN % 0.99, 2, False),
}


def verdict(mesh, touches, **keys):
    """The message, which must not depend on the ranks."""
    if not touches:
        return solve(mesh, ranks=3, boundaries=COOLED, **keys)
    case = write_case(mesh, boundaries=COOLED, **keys)
    serial, split = (refusal("muntin-fem", "solve", case, ranks=ranks) for ranks in (1, 3))
    assert "touch or overlap" in serial and serial.split(".msh")[1] == split.split(".msh")[1]
    return serial


@pytest.mark.parametrize("name", BODIES)
def test_bodies_are_refused_if_and_only_if_they_touch(name):
    geometry, order, touches = BODIES[name]
    verdict(gmsh(OCC + geometry, 0.7, order), touches)


def test_both_cures_work():
    boxes = OCC + "Box(1) = {0, 0, 0, 0.01, 0.01, 0.002}; Box(2) = {0, 0, 0.002, 0.01, 0.01, 0.02};"
    groups = 'Physical Volume("chip") = {1}; Physical Volume("sink") = {2};'
    case = dict(materials={"chip": {"conductivity": 150, "source": 5e6},
                           "sink": {"conductivity": 200}},
                probes={"chip": [0.005, 0.005, 0.001]}, tolerance=1e-10)
    air = {"*": {"film": 25, "ambient": 20}}
    loose = gmsh(boxes + groups, 0.004)
    glued = gmsh(boxes + "Coherence;" + groups, 0.004, name="glued")
    message = verdict(loose, True, **case)
    assert all(word in message for word in ('"chip"', '"sink"', "Coherence;", "touching: apart"))
    for mesh, bodies in (loose, 2), (glued, 1):
        assert summary("muntin-fem", "info", mesh, ranks=3)["bodies"] == bodies
    # One watt leaves through the surface of the chip alone, or of both. They are nearly isothermal.
    apart = solve(loose, boundaries=air, touching="apart", **case)
    assert temperatures(apart)["chip"] == approx(20 + 1 / (25 * 2.8e-4), rel=1e-3)
    for ranks in 1, 3:
        joined = solve(glued, ranks, boundaries=air, **case)
        assert temperatures(joined)["chip"] == approx(20 + 1 / (25 * 10.8e-4), rel=0.01)


@pytest.mark.parametrize("solid", [False, True])
@pytest.mark.parametrize("doubled, groups, touches", [
    ([0, 1], (1, 1), False), ([0, 1], (1, 2), True), ([1, 2], (1, 1), True)],
    ids=["crack", "two groups joined further on", "one group joined at its ends"])
def test_unglued_face_in_one_body_is_told_from_a_crack(solid, doubled, groups, touches):
    tags, cells = {}, []
    for y, x in [(y, x) for y in (0, 1) for x in range(3)]:
        corners = [(x + i, y + j, z) for z in range(1 + solid)
                   for i, j in ((0, 0), (1, 0), (1, 1), (0, 1))]
        nodes = [tags.setdefault((c, y if c[1] == 1 and c[0] in doubled else 0), len(tags) + 1)
                 for c in corners]
        cells.append((5 if solid else 3, groups[y], *nodes))
    verdict(write_mesh([corner for corner, _ in tags], cells), touches)
