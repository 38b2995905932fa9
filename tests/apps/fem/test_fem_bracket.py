"""The shipped bracket, from heat to stress to modes, against CalculiX on the same mesh."""
import shutil
import subprocess
from pathlib import Path

import h5py
import numpy as np
import pytest
from fem_cases import CASES
from launch import summary
from pytest import approx

# The nodes of each face of a C3D10, which are in VTK's order: the corners, and then the middles.
FACES = [[0, 1, 2, 4, 5, 6], [0, 3, 1, 7, 8, 4], [1, 3, 2, 8, 9, 5], [2, 3, 0, 9, 7, 6]]


def deck(points, cells):
    """Heat, then stress, then modes. Nothing but the mesh comes from Muntin."""
    x, y, z = 1000 * points.T
    wall, bolt = abs(x) < 1e-6, abs(np.hypot(y - 20, z - 42) - 5.5) < 1e-6
    pin = abs(np.hypot(x - 55, y - 20) - 5.5) < 1e-6
    sides = {}
    for number, cell in enumerate(cells, 1):
        for face, nodes in enumerate(cell[FACES], 1):
            sides.setdefault(frozenset(nodes), []).append((number, face, nodes))
    films, shares = [], np.zeros(len(points))
    for [(number, face, nodes)] in (found for found in sides.values() if len(found) == 1):
        if pin[nodes].all():
            a, b, c = points[nodes[:3]]
            shares[nodes[3:]] += np.linalg.norm(np.cross(b - a, c - a))
        else:
            films.append(f"{number},F{face},20,{500 if wall[nodes].all() else 25}")
    model = ["*NODE,NSET=ALL"]
    model += [f"{n},{a:.12e},{b:.12e},{c:.12e}" for n, (a, b, c) in enumerate(points, 1)]
    model += ["*ELEMENT,TYPE=C3D10,ELSET=ALL"]
    model += [",".join(map(str, [n, *cell + 1])) for n, cell in enumerate(cells, 1)]
    for name, members in ("WALL", wall), ("BOLT", bolt), ("PIN", pin):
        model += [f"*NSET,NSET={name}", *map(str, np.flatnonzero(members) + 1)]
    loads = [f"{n + 1},3,{-1000 * shares[n] / shares.sum():.10e}" for n in np.flatnonzero(shares)]
    return model, films, loads


def calculix(model, material, start, step):
    """The numbered rows of what it prints."""
    Path("peer.inp").write_text("\n".join([
        *model, "*MATERIAL,NAME=STEEL", *material, "*SOLID SECTION,ELSET=ALL,MATERIAL=STEEL",
        "*INITIAL CONDITIONS,TYPE=TEMPERATURE", *start, "*STEP", *step, "*END STEP", ""]))
    subprocess.run(["ccx", "-i", "peer"], check=True, stdout=subprocess.DEVNULL, timeout=200)
    rows = map(str.split, Path("peer.dat").read_text().splitlines())
    return [list(map(float, row[1:])) for row in rows if row and row[0].isdigit()]


@pytest.mark.skipif(not shutil.which("ccx"), reason="needs CalculiX")
def test_displacement_and_frequencies_agree_with_calculix():
    for path in CASES.glob("bracket*"):
        shutil.copy(path, ".")
    subprocess.run(["gmsh", "-3", "-v", "1", "bracket.geo"], check=True, timeout=60)
    *_, modes = [summary("muntin-fem", "solve", f"bracket-{name}.yaml", "--output",
                         f"bracket-{name}.vtkhdf") for name in ("heat", "stress", "modes")]
    with h5py.File("bracket-stress.vtkhdf") as file:
        points, cells = file["VTKHDF/Points"][:], file["VTKHDF/Connectivity"][:].reshape(-1, 10)
        displacement = file["VTKHDF/PointData/displacement"][:]

    model, films, loads = deck(points, cells)
    heat = calculix(model, ["*CONDUCTIVITY", "45"], ["ALL,20"],
                    ["*HEAT TRANSFER,STEADY STATE", "*BOUNDARY", "PIN,11,11,200", "*FILM", *films,
                     "*NODE PRINT,NSET=ALL", "NT"])
    warm = [f"{n},{row[0]}" for n, row in enumerate(heat, 1)]
    held = ["*BOUNDARY", "BOLT,1,3", "WALL,1,1"]
    moved = np.array(calculix(
        model, ["*ELASTIC", "210e9,0.3", "*EXPANSION,ZERO=20", "12e-6"], ["ALL,20"],
        ["*STATIC", *held, "*TEMPERATURE", *warm, "*CLOAD", *loads, "*NODE PRINT,NSET=ALL", "U"]))
    table = calculix(model, ["*ELASTIC", "210e9,0.3,20", "198e9,0.3,220", "*DENSITY", "7850"], warm,
                     ["*FREQUENCY", "6", *held])
    assert abs(displacement - moved).max() < 0.01 * abs(moved).max()
    assert modes["frequencies"] == approx([row[2] for row in table[:6]], rel=0.01)
