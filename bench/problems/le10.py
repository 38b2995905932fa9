"""NAFEMS LE10's thick plate: its mesh, and the same nodes and cells in the peers' forms."""
import os
import time
from array import array
from dataclasses import dataclass
from math import dist
from pathlib import Path

from harness import Bench, Program
from harness.programs import BENCH, ROOT, output_of, setup
from problems.systems import kept

CASE = ROOT / "apps" / "fem" / "cases" / "le10.yaml"
FENICSX = ("python=3.12", "mpich", "fenics-dolfinx", "petsc=*=*real*")
TET10 = 11
# The corners of each face of a C3D10, and the components that each group holds.
FACES = {"P1": (0, 1, 2), "P2": (0, 3, 1), "P3": (1, 3, 2), "P4": (2, 3, 0)}
SUPPORTS = {"DCDC": (2, 2), "ABAB": (1, 1), "BCBC": (1, 2), "midline": (3, 3)}


@dataclass(frozen=True)
class Plate:
    mesh: Path  # in Gmsh's binary form
    nodes: dict[int, tuple[float, ...]]
    cells: list[list[int]]  # in Gmsh's order of nodes
    groups: dict[str, set[int]]  # the nodes of each boundary, and of the point "D"


def plate(bench: Bench, spacing: float | None = None) -> Plate:
    """About 100,000 unknowns, or a quarter of that if quick. The mesh is made once and kept."""
    spacing = spacing or (0.16 if bench.quick else 0.093)
    mesh, text = kept(f"le10_{spacing}.msh"), kept(f"le10_{spacing}_text.msh")
    if not text.exists():
        bench.need_packages("gmsh")
        aside = text.with_suffix(".part.msh")
        output_of(["gmsh", "-3", "-bin", "-order", 2, "-setnumber", "h", spacing,
                   CASE.with_suffix(".geo"), "-o", mesh])
        output_of(["gmsh", mesh, "-save", "-format", "msh22", "-o", aside])
        aside.rename(text)
    lines = text.read_text().splitlines()

    def section(name: str) -> list[list[str]]:
        return [line.split()
                for line in lines[lines.index(f"${name}") + 2:lines.index(f"$End{name}")]]

    names = {int(tag): name.strip('"') for _, tag, name in section("PhysicalNames")}
    nodes = {int(tag): tuple(map(float, place)) for tag, *place in section("Nodes")}
    groups = {"D": {min(nodes, key=lambda tag: dist(nodes[tag], (2, 0, 0.3)))}}
    cells = []
    for words in section("Elements"):
        _, kind, _, group, _, *members = map(int, words)
        if kind == TET10:
            cells.append(members)
        else:
            groups.setdefault(names[group], set()).update(members)
    return Plate(mesh, nodes, cells, groups)


def write_arrays(body: Plate, folder: Path) -> None:
    places = {tag: place for place, tag in enumerate(body.nodes)}
    (folder / "nodes").write_bytes(array("d", (x for node in body.nodes.values() for x in node)))
    (folder / "cells").write_bytes(array("q", (places[tag] for cell in body.cells for tag in cell)))


def fenicsx_tools() -> Path:
    """The programs of the environment with FEniCSx and SLEPc."""
    return Path(setup('need_environment fenicsx "$@"; echo "$cache/fenicsx/bin"', *FENICSX))


def run_fenicsx(tools: Path, module: str, *arguments: object) -> tuple[float, str]:
    """The seconds of a module's run on two ranks, and what it prints."""
    start = time.perf_counter()
    printed = Program(tools / "python", str(tools / "mpiexec"), True).output(
        "-m", module, *arguments, ranks=2,
        env={"PATH": f"{tools}:{os.environ['PATH']}", "PYTHONPATH": str(BENCH)})
    return time.perf_counter() - start, printed


def pressure(body: Plate) -> list[str]:
    """The cards that load the upper face."""
    return ["*DLOAD"] + [f"{number},{face},1e6" for number, cell in enumerate(body.cells, 1)
                         for face, corners in FACES.items()
                         if all(cell[k] in body.groups["upper"] for k in corners)]


def write_deck(body: Plate, path: Path, step: list[str]) -> None:
    """The plate, its steel and its supports, and one step with these cards."""
    cards = ["*NODE"]
    cards += [f"{tag},{x:.13g},{y:.13g},{z:.13g}" for tag, (x, y, z) in body.nodes.items()]
    cards += ["*ELEMENT,TYPE=C3D10,ELSET=PLATE"]
    cards += [",".join(map(str, [number, *cell[:8], cell[9], cell[8]]))
              for number, cell in enumerate(body.cells, 1)]
    for name, members in body.groups.items():
        cards += [f"*NSET,NSET={name}", *map(str, sorted(members))]
    cards += ["*MATERIAL,NAME=STEEL", "*ELASTIC", "210e9,0.3", "*DENSITY", "7800",
              "*SOLID SECTION,ELSET=PLATE,MATERIAL=STEEL", "*BOUNDARY"]
    cards += [f"{name},{first},{last}" for name, (first, last) in SUPPORTS.items()]
    path.write_text("\n".join([*cards, "*STEP", *step, "*END STEP", ""]))


def run_calculix(deck: Path) -> tuple[float, str]:
    """The seconds of a run on two threads, and what it prints to its .dat file."""
    start = time.perf_counter()
    output_of(["env", "-C", deck.parent, "ccx", "-i", deck.stem], {"OMP_NUM_THREADS": "2"})
    return time.perf_counter() - start, deck.with_suffix(".dat").read_text()


def frequencies(printed: str, count: int) -> list[float]:
    """From the first table of a .dat file, in cycles per unit time."""
    rows = [words for words in map(str.split, printed.splitlines()) if words and words[0].isdigit()]
    return [float(words[3]) for words in rows[:count]]
