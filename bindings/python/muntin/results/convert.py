"""`muntin convert`: another program's mesh to MSH with its groups, and a result to VTU."""

import contextlib
import io
import warnings
from argparse import Namespace
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

import meshio
import numpy as np

from . import decks, series
from .model import Array, Cells, Result
from .output import spare, written_aside
from .read import TABLES
from .shapes import boundary, gathered, shape_of

DECKS = {".inp": "abaqus", ".bdf": "nastran", ".nas": "nastran", ".fem": "nastran"}
NUMBERED = ("gmsh:physical", "nastran:ref", "medit:ref", "CellEntityIds", "su2:tag", "ugrid:ref")
MOST_LABELS = 256  # an array of integers with more values than this does not mark groups
CORNERS = np.array([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0],
                    [0, 0, 1], [1, 0, 1], [1, 1, 1], [0, 1, 1]])
WEDGE18 = [0, 1, 2, 3, 4, 5, 6, 9, 7, 12, 14, 13, 8, 10, 11, 15, 17, 16]  # Gmsh's nodes, for VTK

# meshio 5.3 reads and writes these two shapes, but lacks their dimension.
meshio._mesh.topological_dimension.update(wedge15=3, pyramid13=3)


def reordered(mesh: Any, order: Any) -> Any:
    """meshio leaves the nodes of an 18-node wedge as they are, although Gmsh's order differs."""
    for block in mesh.cells:
        if block.type == "wedge18":
            block.data = block.data[:, order]
    return mesh


def lattice(edges: tuple[Array, ...]) -> tuple[Array, Cells]:
    """The corners and cells of blocks, given a row of edges along each axis for each block."""
    axes = len(edges)
    shape = (len(edges[0]), *(e.shape[1] for e in edges[::-1]))
    points = np.zeros((*shape, 3))
    for a, e in enumerate(edges):
        points[..., a] = np.expand_dims(e, [k + 1 for k in range(axes) if k != axes - 1 - a])
    numbers = np.arange(np.prod(shape)).reshape(shape)
    nodes = [numbers[(slice(None), *(slice(1, None) if c else slice(-1) for c in corner[::-1]))]
             for corner in CORNERS[:2**axes, :axes]]
    kind = ("line", "quad", "hexahedron")[axes - 1]
    return points.reshape(-1, 3), [(kind, np.stack(nodes, -1).reshape(-1, 2**axes))]


def mesh_of(result: Result) -> Any:
    points, cells, order = result.points, result.cells, None
    if result.kind == "arrays":
        raise ValueError(f"{result.path} holds arrays without a geometry; muntin.open reads them")
    if result.edges:
        points, cells = lattice(tuple(np.atleast_2d(e) for e in result.edges))
    elif result.kind == "particles":
        cells = [("vertex", np.arange(len(points))[:, None])]
    else:
        cells, order = gathered(cells)
    mesh = meshio.Mesh(points, cells)
    cuts = np.cumsum([len(nodes) for _, nodes in cells])[:-1]
    for name, field in result.fields.items():
        values = field.values
        if result.kind == "grid":  # as the index shows them: wrapped corners, and the low faces
            for axis, e in enumerate(result.edges[::-1]):
                values = values.take(range(len(e) - (field.at != "points")), axis, mode="wrap")
        values = values.reshape(-1, len(field.components)) if field.components else values.ravel()
        if field.at == "points":
            mesh.point_data[name] = values
        elif field.at != "rows":
            mesh.cell_data[name + " (low side)" * (field.at == "faces")] = np.split(
                values if order is None else values[order], cuts)
    return mesh


def read(path: Path, form: str | None, inputs: list[Path]) -> tuple[Any, dict[str, Cells]]:
    """Gives a mesh, and those of its groups that meshio's Mesh cannot hold."""
    with path.open("rb") as file:
        head = file.read(4096)
    form = form or DECKS.get(path.suffix.lower())
    index = b":/XDMF/" in head or b":/VTKHDF/" in head or path.suffix == ".series"
    own = head.startswith(b"\x89HDF") and path.suffix not in (".med", ".cgns", ".h5m", ".hmf", ".e",
                                                              ".exo", ".ex2")
    if index or not form and (own or path.suffix.lower() in (*TABLES, ".npy")):
        opened = series.open(path)
        if isinstance(opened, series.Series):
            if len(opened) > 1:
                raise ValueError(f"{path} is a series; convert one of its results, "
                                 f"such as {opened.paths[-1]}")
            inputs += opened.paths
            opened = opened[0]
        return mesh_of(opened), {}
    said = io.StringIO()
    try:  # meshio's readers raise anything, or print and exit
        with contextlib.redirect_stdout(said), contextlib.redirect_stderr(said):
            if form == "abaqus":
                return decks.read_abaqus(path, inputs)
            if form == "nastran":
                return decks.read_nastran(path, inputs), {}
            if head.startswith(b"$MeshFormat"):
                return reordered(meshio.read(path, "gmsh"), WEDGE18), {}
            return meshio.read(path, form), {}
    except (ModuleNotFoundError, FileNotFoundError, MemoryError):
        raise
    except (Exception, SystemExit) as error:
        why = " ".join(said.getvalue().split()) if isinstance(error, SystemExit) else \
            f"it lacks {error}" if isinstance(error, KeyError) else str(error)
        hint = "" if form else "; --from names its format"
        raise ValueError(f"cannot read {path}: {why or 'it is damaged'}{hint}") from error


def groups_of(mesh: Any, cells: Cells, surfaces: dict[str, Cells]) -> dict[str | int, Cells]:
    """The elements of each group, by its name or else its number."""
    groups: dict[str | int, Cells] = {name: list(faces) for name, faces in surfaces.items()}

    def add(name: str | int, kind: str, nodes: Array) -> None:
        if len(nodes):
            groups.setdefault(name, []).append((kind, nodes))

    for name, blocks in mesh.cell_sets.items():
        for (kind, nodes), rows in zip(cells, blocks):
            if rows is not None and not name.startswith("gmsh:"):
                add(name, kind, nodes[np.asarray(rows, int)])
    named = {tuple(v): name for name, v in mesh.field_data.items() if np.shape(v) == (2,)}
    for key, blocks in mesh.cell_data.items():
        labels = np.concatenate([np.ravel(block) for block in blocks])
        if key == "gmsh:geometrical" or len(labels) != sum(len(nodes) for _, nodes in cells) or \
                key not in NUMBERED and (labels.dtype.kind not in "iu"
                                         or len(np.unique(labels)) > MOST_LABELS):
            continue
        for (kind, nodes), block in zip(cells, blocks):
            for label in map(int, np.unique(block)):
                names = [f"{key}_{label}"] if key not in NUMBERED else \
                    [named.get((label, shape_of(kind).dimension), label)] * (label > 0)
                if key == "cell_tags":  # MED's families
                    names = getattr(mesh, "cell_tags", {}).get(label, [])
                for name in names:
                    if name not in mesh.cell_sets:
                        add(name, kind, nodes[np.ravel(block) == label])
    top = max(shape_of(kind).dimension for kind, _ in cells)
    body = [block for block in cells if shape_of(block[0]).dimension == top]
    rim = boundary(gathered(body)[0], len(mesh.points)) if mesh.point_sets else []
    for name, members in mesh.point_sets.items():
        name += "_nodes" * (name in groups)
        inside = np.isin(np.arange(len(mesh.points)), members)
        faces = [(kind, nodes[inside[nodes].all(1)]) for kind, nodes, _ in rim]
        # Faces can bear a load, but stand for the set only if they have all of its nodes.
        if len(set().union(*(nodes.ravel().tolist() for _, nodes in faces))) < inside.sum():
            faces = [("vertex", inside.nonzero()[0][:, None])]
        for kind, nodes in faces:
            add(name, kind, nodes)
    return groups


def for_gmsh(mesh: Any, surfaces: dict[str, Cells]) -> tuple[Any, list[str]]:
    """MSH 2.2 lists an element once for each of its groups. Also gives a line on each group."""
    cells = [(block.type, block.data) for block in mesh.cells]
    groups = groups_of(mesh, cells, surfaces)
    tags, names, lines = [0] * len(cells), {}, []
    tag = max((name for name in groups if isinstance(name, int)), default=0)
    for name, members in groups.items():
        blocks = gathered(members)[0]
        dimensions = sorted({shape_of(kind).dimension for kind, _ in blocks}, reverse=True)
        for dimension in dimensions:
            part = [block for block in blocks if shape_of(block[0]).dimension == dimension]
            label = name
            if isinstance(name, str):
                tag += 1
                label = name.replace('"', "'") + f"_{dimension}d" * (dimension < dimensions[0])
                names[label] = np.array([tag, dimension])
            cells += part
            tags += [name if isinstance(name, int) else tag] * len(part)
            lines.append(f"  {label}: " + ", ".join(f"{len(n)} {kind}" for kind, n in part))
    physical = [np.full(len(nodes), number) for (_, nodes), number in zip(cells, tags)]
    return meshio.Mesh(mesh.points, cells, field_data=names, cell_data={
        "gmsh:physical": physical, "gmsh:geometrical": [p + 1 for p in physical]}), lines


def for_vtk(mesh: Any) -> Any:
    for data in mesh.point_data, mesh.cell_data:
        for name in list(data):  # meshio puts a name into the XML as it is
            safe = escape(name, {'"': "&quot;"}).encode("ascii", "xmlcharrefreplace").decode()
            data[safe] = data.pop(name)
    mesh.cell_sets.pop("gmsh:bounding_entities", None)
    return mesh


def run(options: Namespace) -> None:
    path, out = Path(options.file), Path(options.out)
    inputs = [path]
    spare(out, inputs)
    if out.suffix.lower() not in (".msh", ".vtu"):
        raise ValueError(f"{out} must end in .msh or .vtu")
    warnings.simplefilter("ignore")
    mesh, surfaces = read(path, options.format, inputs)
    spare(out, inputs)
    count = sum(len(block.data) for block in mesh.cells)
    if not count:
        raise ValueError(f"{path} has no cells")
    lines: list[str] = []
    with written_aside(out) as aside:
        try:
            if aside.suffix == ".msh":
                mesh, lines = for_gmsh(mesh, surfaces)
                meshio.write(aside, reordered(mesh, np.argsort(WEDGE18)), "gmsh22")
            else:
                meshio.write(aside, for_vtk(mesh), "vtu")
        except (LookupError, TypeError, meshio.WriteError) as error:
            raise ValueError(f"meshio cannot write the cells of {path}: {error}") from error
    groups = f", {len(lines)} groups" * (aside.suffix == ".msh")
    print(f"Wrote {out}: {len(mesh.points)} nodes, {count} elements{groups}", *lines, sep="\n")
