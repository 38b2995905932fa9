"""Hands Abaqus and Nastran decks to meshio in the form that it reads correctly."""

import io
import re
from pathlib import Path
from typing import Any

import meshio
import numpy as np

from .shapes import faces_of

# meshio knows one name or two for each shape; the rest of a name is the element's physics.
PLANE = {"3": "S3", "4": "S4", "6": "STRI65", "8": "S8R", "9": "S9R5"}
Group = list[tuple[str, Any]]  # shapes, and rows of nodes


def with_includes(path: Path, inputs: list[Path], depth: int = 0) -> str:
    if depth > 20:
        raise ValueError(f"{path} includes itself")
    inputs.append(path)
    return re.sub(r"(?im)^(?:\*include\s*,\s*input\s*=|include\s)(.*)$",
                  lambda m: with_includes(path.parent / m[1].strip(" '\""), inputs, depth + 1),
                  path.read_text("utf-8-sig", "replace"))


def read_nastran(path: Path, inputs: list[Path]) -> Any:
    deck = re.sub(r"(?m)^\s*\n", "", with_includes(path, inputs))
    if not re.search("(?m)^ENDDATA", deck):  # meshio might wait for it for ever
        raise ValueError("it has no ENDDATA line; if the deck is whole, add that at its end")
    mesh = meshio.read(io.StringIO(deck if "BEGIN BULK" in deck else "BEGIN BULK\n" + deck),
                       "nastran")
    if np.any(mesh.point_data.pop("nastran:ref", 0)):
        raise ValueError("some GRID has a coordinate system of its own; export in the basic one")
    return mesh


def read_abaqus(path: Path, inputs: list[Path]) -> tuple[Any, dict[str, Group]]:
    """Gives the mesh, and its surfaces.

    meshio keeps only the last of several cards with one name, so each card gets a number as its
    name, and they are joined here.
    """
    deck = re.sub(r"(?m)^[ \t]*(\*\*.*)?\n", "", with_includes(path, inputs) + "\n")
    nodes: list[str] = []
    cards: dict[str, list[str]] = {"ELEMENT": [], "SET": []}
    members: list[tuple[str, str, str, int]] = []  # a set's kind and name, a part, and its face
    spelling: dict[str, str] = {}
    placed = 0

    def known_as(name: str) -> str:
        return spelling.setdefault(name.strip(' "').upper(), name.strip(' "'))

    def declare(kind: str, name: str, body: str, face: int = 0, flag: str = "") -> None:
        words = [word.strip() for word in re.split("[,\n]", body) if word.strip()]
        members.extend((kind, known_as(name), known_as(word.rpartition(".")[2]), face)
                       for word in words if not word.isdigit())
        numbers = [word for word in words if word.isdigit()]
        if flag:
            rows = [[int(n) for n in row.split(",") if n.strip()] for row in body.splitlines()]
            numbers = [str(n) for a, b, *step in rows for n in range(a, b + 1, *step)]
        if numbers:
            members.append((kind, known_as(name), f"#{len(members)}", face))
            cards["SET"].append(f"*{kind},{kind}={members[-1][2]}\n{','.join(numbers)}\n")

    for card in re.split(r"(?m)^[ \t]*\*", deck)[1:]:
        head, _, body = card.partition("\n")
        keyword, *rest = (word.strip() for word in head.split(","))
        keyword = keyword.upper()
        given = {w.partition("=")[0].strip().upper(): w.partition("=")[2].strip() for w in rest}
        placed += keyword == "INSTANCE"
        if placed > 1 or keyword in ("INSTANCE", "SYSTEM") and body or "INPUT" in given or \
                keyword in ("NGEN", "NFILL", "NCOPY", "NMAP", "ELGEN", "ELCOPY") or \
                given.get("SYSTEM", "R").upper() != "R":
            raise ValueError(f"meshio would misplace or lose what *{keyword} gives; "
                             "write the deck flat, without parts and assemblies")
        if keyword == "NODE":
            nodes.append(body)
            if "NSET" in given:
                declare("NSET", given["NSET"], re.sub(",.*", "", body))
        elif keyword == "ELEMENT":
            kind = re.sub(r"^D?(C3D\d+).*", r"\1", given["TYPE"].upper())
            kind = re.sub(r"^(?:CPS|CPE|D?CAX|DC2D|M3D|D?S)([34689]).*",
                          lambda m: PLANE[m[1]], kind)
            cards["ELEMENT"].append(f"*ELEMENT,TYPE={kind},ELSET=#{len(members)}\n{body}")
            members.append(("ELSET", known_as(given.get("ELSET", "")), f"#{len(members)}", 0))
        elif keyword in ("NSET", "ELSET"):
            declare(keyword, given[keyword], body, flag="GENERATE" * ("GENERATE" in given))
        elif keyword == "SURFACE" and given.get("TYPE", "").upper() == "NODE":
            declare("NSET", given["NAME"], re.sub(",.*", "", body))
        elif keyword == "SURFACE":
            sides = re.findall(r"(?im)^(.*),\s*S(\d)", body)
            for side in sorted({side for _, side in sides}):
                parts = ",".join(part for part, its in sides if its == side)
                declare("ELSET", given["NAME"], parts, int(side))
    numbers = re.findall(r"(?m)^\s*(\d+)", "".join(nodes))
    if len(set(numbers)) < len(numbers):
        raise ValueError("two nodes have one number; write the deck flat, without parts")
    mesh = meshio.read(io.StringIO("".join(["*NODE\n", *nodes, *cards["ELEMENT"], *cards["SET"]])),
                       "abaqus")
    return mesh, join_sets(mesh, members)


def join_sets(mesh: Any, members: list[tuple[str, str, str, int]]) -> dict[str, Group]:
    surfaces: dict[str, Group] = {}
    for kind, name, part, face in members:
        sets = mesh.point_sets if kind == "NSET" else mesh.cell_sets
        if part not in sets:
            raise ValueError(f"the set {name} names {part}, which is not defined before it")
        if face:
            for block, rows in zip(mesh.cells, sets[part]):
                if len(rows):
                    shape, local = faces_of(block.type, block.data.shape[1])[face - 1]
                    surfaces.setdefault(name, []).append((shape, block.data[rows][:, local]))
        elif kind == "NSET":
            sets[name] = np.union1d(sets.get(name, sets[part]), sets[part])
        else:
            sets[name] = [np.union1d(*pair) for pair in zip(sets.get(name, sets[part]), sets[part])]
    for sets in mesh.point_sets, mesh.cell_sets:
        for name in [name for name in sets if name[:1] in ("", "#", "_")]:  # CAE's own have a _
            del sets[name]
    return surfaces
