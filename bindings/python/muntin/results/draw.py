"""Draws one field of one result on a Matplotlib figure."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib import cm, collections, colormaps, colors, ticker, tri
from mpl_toolkits.mplot3d.art3d import Poly3DCollection

from .model import Array, Result
from .shapes import boundary, gathered, shape_of

TRIANGLES = {3: "012", 4: "012 023", 6: "035 314 542 345", 8: "047 415 526 637 456 467",
             9: "048 087 418 158 528 268 638 378"}
SEGMENTS = {2: "01", 3: "02 21"}
SMOOTH = 12000  # fewer triangles than this are split, so that colours vary within a cell
FINE = 200_000  # beyond this, faces lose their middle nodes, and particles are sampled
MOST_PIXELS = 2048  # along a side; a larger array is sampled


@dataclass
class View:
    """What all frames of an animation share."""

    name: str
    axis: int = 2  # across the slice, or along the line of sight
    cut: float | None = None
    opened: bool = False  # a solid mesh is cut there too
    against: str | None = None
    log: bool = False
    deform: float = 0
    limits: tuple[float, float] = (0, 1)
    box: Any = None  # the lower and upper corner of a mesh or of particles

    def colours(self) -> Any:
        low, high = self.limits
        if self.log:
            return cm.ScalarMappable(colors.LogNorm(low, high),
                                     colormaps["viridis"].with_extremes(bad="black"))
        return cm.ScalarMappable(colors.Normalize(low, high),
                                 colormaps["RdBu_r" if low == -high else "viridis"])


def text(words: object) -> str:
    return re.sub(r"[\x00-\x1f\ud800-\udfff]", "?", str(words))


def scalar(result: Result, name: str) -> tuple[Array, str]:
    """The values to draw and their label: a vector gives its length, else its first component."""
    field, part = result.find(name)
    if part is not None or not field.components:
        return result[name], name
    if "".join(field.components) in ("xy", "xyz", "01", "012"):
        return np.hypot.reduce(field.values.astype(float), axis=-1), f"|{name}|"
    return field.values[..., 0], f"{name} ({field.components[0]})"


def displacement(result: Result, name: str) -> Array | None:
    for candidate in re.findall(r"^mode_\d+", name) + ["displacement"]:
        field = result.fields.get(candidate)
        if result.kind == "mesh" and field and field.at == "points" and \
                len(field.components) in (2, 3):
            return np.pad(field.values, [(0, 0), (0, 3 - len(field.components))])
    return None


def positions(result: Result, view: View) -> Array:
    moved = displacement(result, view.name)
    return result.points if moved is None else np.asarray(result.points + view.deform * moved)


def place(view: View, low: float, high: float) -> float:
    at = (low + high) / 2 if view.cut is None else view.cut
    if not low <= at <= high:
        raise ValueError(f"--slice: {'xyz'[view.axis]} goes from {low:g} to {high:g}")
    return at


def cut(result: Result, view: View, values: Array) -> tuple[Array, list[Array], list[int], str]:
    """A grid as blocks of at most two dimensions: values, cell edges, their axes, and a note."""
    edges = list(result.edges)
    if result.kind == "grid":
        shifted = result.find(view.name)[0].staggered
        for a, e in enumerate(edges):
            if shifted and shifted[a]:
                if values.shape[-1 - a] < len(e):  # a periodic axis ends as it starts
                    values = values.take(range(len(e)), -1 - a, mode="wrap")
                edges[a] = np.append(e, 2 * e[-1] - e[-2]) - (e[1] - e[0]) / 2
        # Where the file does not tell the staggering, each cell shows its low side.
        values = values[(None, *(slice(len(e) - 1) for e in edges[::-1]))]
        edges = [e[None] for e in edges]
    axes = list(range(len(edges)))
    if len(edges) < 3:
        return values, edges, axes, ""
    letter, across = "xyz"[axes.pop(view.axis)], edges[view.axis]
    at = place(view, result.edges[view.axis].min(), result.edges[view.axis].max())
    inside = min(at, np.nextafter(across.max(), -np.inf))
    blocks = ((across[:, 0] <= inside) & (inside < across[:, -1])).nonzero()[0]
    layers = (across[blocks, 1:] <= inside).sum(1)
    return (np.moveaxis(values, 3 - view.axis, 1)[blocks, layers], [edges[a][blocks] for a in axes],
            axes, f"{letter} = {at:g}")


def frame(plot: Any, axes: list[int], low: Any, high: Any, most: float = 8) -> None:
    """Labels and bounds a plane, which keeps its proportions unless it is a thin strip."""
    width, height = np.subtract(high, low)
    plot.set(xlabel="xyz"[axes[0]], ylabel="xyz"[axes[1]], xlim=(low[0], high[0]),
             ylim=(low[1], high[1]), aspect="equal" if 1 / most < width / height < most else "auto")


def colour_bar(plot: Any, view: View, label: str) -> None:
    bar = plot.figure.colorbar(view.colours(), ax=plot, label=label,
                               **({"shrink": 0.7, "pad": 0.13} if plot.name == "3d" else {}))
    if view.log:
        plain_powers(bar.ax.yaxis)


def plain_powers(axis: Any) -> None:
    axis.set_major_formatter(ticker.FormatStrFormatter("%g"))
    axis.set_minor_formatter(ticker.LogFormatter())


def graph(plot: Any, view: View, along: str, label: str) -> None:
    low, high = view.limits
    margin = (high - low) / 20
    plot.set(xlabel=text(along), ylabel=label, yscale="log" if view.log else "linear",
             ylim=(low / 1.2, high * 1.2) if view.log else (low - margin, high + margin))
    if view.log:
        plain_powers(plot.yaxis)
    plot.grid(alpha=0.3)


def image(plot: Any, view: View, values: Array, extent: Any, origin: str = "lower") -> None:
    rows, columns = (-(-n // MOST_PIXELS) for n in values.shape)
    scale = view.colours()
    plot.imshow(values[::rows, ::columns], scale.cmap, scale.norm, extent=extent, origin=origin,
                interpolation="nearest" if max(values.shape) < 600 else "antialiased")


def draw_grid(plot: Any, result: Result, view: View, values: Array, label: str) -> str:
    values, edges, axes, note = cut(result, view, values)
    if len(edges) == 1:
        x = ((edges[0][:, 1:] + edges[0][:, :-1]) / 2).ravel()
        plot.plot(np.sort(x), values.ravel()[x.argsort()])
        if result.kind == "adaptive":
            plot.vlines(edges[0][:, 0], *view.limits, color="0.7", linewidth=0.5)
        graph(plot, view, "x", label)
        return note
    x, y = edges
    if result.kind == "grid":
        image(plot, view, values[0], (*x[0, [0, -1]], *y[0, [0, -1]]))
    else:
        # One image of all leaves, since an artist for each of thousands of blocks is slow.
        centres = [np.linspace(e.min(), e.max(), 2 * min(MOST_PIXELS, round(
            np.ptp(e) / (e[:, 1] - e[:, 0]).min())) + 1)[1::2] for e in edges]
        canvas = np.full((len(centres[1]), len(centres[0])), np.nan)
        for block, *sides in zip(values, x, y):
            i, j = (slice(*c.searchsorted(e[[0, -1]])) for c, e in zip(centres, sides))
            canvas[j, i] = block[np.ix_(sides[1].searchsorted(centres[1][j], "right") - 1,
                                        sides[0].searchsorted(centres[0][i], "right") - 1)]
        image(plot, view, canvas, (x.min(), x.max(), y.min(), y.max()))
        outlines = np.stack([x[:, [0, -1, -1, 0, 0]], y[:, [0, 0, -1, -1, 0]]], -1)
        plot.add_collection(collections.LineCollection(list(outlines), colors="0.75", lw=0.3))
    frame(plot, axes, [result.edges[a].min() for a in axes], [result.edges[a].max() for a in axes])
    colour_bar(plot, view, label)
    return note


def simplices(result: Result, kept: Array | None = None) -> tuple[Array, Array]:
    """Triangles or segments that cover what can be seen of a mesh, and the cell of each."""
    cells, numbers = gathered(result.cells)
    if kept is not None:
        parts = np.split(kept[numbers], np.cumsum([len(nodes) for _, nodes in cells]))
        cells = [(kind, nodes[part]) for (kind, nodes), part in zip(cells, parts)]
        numbers = numbers[kept[numbers]]
    dimension = max(shape_of(kind).dimension for kind, _ in cells)
    starts = np.cumsum([0] + [len(nodes) for _, nodes in cells])
    seen = boundary(cells, len(result.points)) if dimension == 3 else [
        (kind, nodes, start + np.arange(len(nodes))) for (kind, nodes), start in zip(cells, starts)]
    if sum(len(nodes) for _, nodes, _ in seen) > FINE:
        seen = [(kind, nodes[:, :shape_of(kind).corners], owners) for kind, nodes, owners in seen]
    pieces = [(nodes[:, [int(k) for k in piece]], numbers[owners]) for _, nodes, owners in seen
              for piece in (SEGMENTS if dimension == 1 else TRIANGLES)[nodes.shape[1]].split()]
    return np.concatenate([p[0] for p in pieces]), np.concatenate([p[1] for p in pieces])


def draw_mesh(plot: Any, result: Result, view: View, values: Array, label: str) -> str:
    kept, notes = None, []
    if view.opened:  # takes away the cells on the viewer's side
        along = result.points[:, view.axis]
        at = place(view, along.min(), along.max())
        beyond = along >= at if view.axis == 1 else along <= at
        kept = np.concatenate([beyond[nodes].any(1) for _, nodes in result.cells])
        notes.append(f"cut at {'xyz'[view.axis]} = {at:g}")
    nodes, owners = simplices(result, kept)
    at_nodes = result.find(view.name)[0].at == "points"
    shown = values[nodes] if at_nodes else values[owners, None].repeat(nodes.shape[1], 1)
    corners = np.dstack([positions(result, view)[nodes], shown])  # x, y, z and the value
    low, high = view.box
    spread = (high > low).nonzero()[0].tolist()
    scale = view.colours()
    if view.deform and displacement(result, view.name) is not None:
        notes.append(f"deformed × {view.deform:g}")
    note = ", ".join(notes)
    if len(spread) == 1:
        plot.add_collection(collections.LineCollection(list(corners[..., [spread[0], 3]])))
        plot.autoscale()
        graph(plot, view, "xyz"[spread[0]], label)
        return note
    if nodes.shape[1] == 2:  # a segment is a triangle without area, drawn by its outline
        corners = corners[:, [0, 1, 1]]
    while at_nodes and len(corners) < SMOOTH:
        six = np.hstack([corners, (corners + corners[:, [1, 2, 0]]) / 2])
        corners = np.vstack([six[:, [int(k) for k in t]] for t in TRIANGLES[6].split()])
    if len(spread) == 2 and nodes.shape[1] == 3:
        flat = corners.reshape(-1, 4)
        mesh = tri.Triangulation(*flat[:, spread].T, np.arange(len(flat)).reshape(-1, 3))
        plot.tripcolor(mesh, flat[:, 3], shading="gouraud", cmap=scale.cmap, norm=scale.norm,
                       rasterized=True)
        frame(plot, spread, low[spread], high[spread], most=30)
    else:
        figure = plot.figure
        plot.remove()
        plot = figure.add_subplot(projection="3d", proj_type="ortho")
        xyz = corners[..., :3]
        normals = np.cross(xyz[:, 1] - xyz[:, 0], xyz[:, 2] - xyz[:, 0])
        light = abs(normals @ [0.3, -0.55, 0.78]) / np.maximum(np.hypot.reduce(normals, 1), 1e-300)
        paint = scale.to_rgba(corners[..., 3].mean(1))
        paint[:, :3] *= 0.5 + 0.5 * light[:, None]
        lines = {"edgecolors": paint} if nodes.shape[1] == 2 else {"linewidths": 0}
        plot.add_collection(Poly3DCollection(xyz, facecolors=paint, antialiased=False,
                                             rasterized=True, **lines))
        sides = np.maximum(high - low, (high - low).max() / 50)
        for a, letter in enumerate("xyz"):
            plot.set(**{f"{letter}label": letter, f"{letter}lim": (low[a], low[a] + sides[a])})
            plot.locator_params(letter, nbins=max(2, int(5 * sides[a] / sides.max())))
            getattr(plot, f"{letter}axis").labelpad = 10
        # A label at the low end of y would run into the last one of x.
        plot.set_yticks([y for y in plot.get_yticks() if 0.1 < (y - low[1]) / sides[1] <= 1])
        plot.set_box_aspect(sides, zoom=0.88)
    colour_bar(plot, view, label)
    return note


def sample(count: int) -> Array:
    """Which particles to draw, in their order. A stride would make patterns in a lattice."""
    return (np.random.default_rng(0).random(count) * count < FINE).nonzero()[0]


def draw_particles(plot: Any, result: Result, view: View, values: Array, label: str) -> str:
    points, (low, high) = result.points, view.box
    axes = (high > low).nonzero()[0].tolist()
    shown = sample(len(points))
    notes = ["sampled"] * (len(shown) < len(points))
    dots = {"s": np.clip(12000 / max(len(points), 1), 0.5, 40), "linewidths": 0, "rasterized": True}
    along = view.against or ("xyz"[axes[0]] if len(axes) == 1 and len(points) > 10 else None)
    if along:
        x, along = (points[:, "xyz".index(along)], along) if along in ("x", "y", "z") else \
            scalar(result, along)
        plot.scatter(x[shown], values[shown], **dots)
        graph(plot, view, along, label)
        return ", ".join(notes)
    if len(axes) != 2:
        axes = [a for a in range(3) if a != view.axis]
    flat = points[:, axes]
    if view.name == "PartType":
        kinds, counts = np.unique(values, return_counts=True)
        for count, kind in sorted(zip(counts, kinds), reverse=True):  # the few on top
            plot.scatter(*flat[values == kind][sample(count)].T, color=f"C{kind}",
                         **{**dots, "s": np.clip(6000 / count, 0.3, 25)})
        keys = [plot.scatter([], [], color=f"C{kind}", label=f"type {kind} ({count})")
                for kind, count in zip(kinds, counts)]
        plot.legend(handles=keys, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    else:
        shown = shown[points[shown, 3 - sum(axes)].argsort(kind="stable")]  # the near on top
        scale = view.colours()
        plot.scatter(*flat[shown].T, c=values[shown], cmap=scale.cmap, norm=scale.norm, **dots)
        colour_bar(plot, view, label)
    margin = (high - low)[axes].max() / 30 or 1
    low, high = low[axes] - margin, high[axes] + margin
    frame(plot, axes, low, high)
    outside = ((flat < low) | (flat > high)).any(1).sum()
    return ", ".join(notes + [f"{outside} of {len(flat)} out of view"] * bool(outside))


def abscissa(result: Result, name: str) -> str | None:
    """The column that a table's other columns depend on: time, or one that rises evenly."""
    others = {key: v for key, v in result.items()
              if key != name and v.shape == result[name].shape[:1] and len(v) > 1}
    even = [key for key, v in others.items()
            if v[1] > v[0] and np.allclose(np.diff(v), v[1] - v[0], atol=0)]
    return next(iter([key for key in ("time", "t") if key in others] + even), None)


def draw_array(plot: Any, result: Result, view: View, values: Array, label: str) -> str:
    if values.ndim == 1:
        along = view.against or abscissa(result, view.name)
        x = scalar(result, along)[0] if along else np.arange(len(values))
        if x.shape != values.shape:
            raise ValueError(f"--against: '{along}' and '{view.name}' differ in shape")
        ordered = (np.diff(x) >= 0).all()
        plot.plot(x, values, "." if not ordered else ".-" if len(x) <= 100 else "-")
        graph(plot, view, along or "row", label)
        return ""
    note = ""
    while values.ndim > 2:
        note += f"[{len(values) // 2}]"
        values = values[len(values) // 2]
    rows, columns = values.shape
    upward = result.find(view.name)[0].at == "cells"  # a checkpoint's grid
    image(plot, view, values, None if max(rows, columns) <= MOST_PIXELS else
          (0, columns, *((0, rows) if upward else (rows, 0))), "lower" if upward else "upper")
    plot.set(xlabel="column", ylabel="row",
             aspect="equal" if 1 / 8 < rows / columns < 8 else "auto")
    plot.locator_params(integer=True)
    colour_bar(plot, view, label)
    return note and f"layer {note}"


def draw(figure: Any, result: Result, view: View, title: str) -> None:
    figure.clear()
    values, label = scalar(result, view.name)
    drawer = {"grid": draw_grid, "adaptive": draw_grid, "mesh": draw_mesh,
              "particles": draw_particles, "arrays": draw_array}[result.kind]
    note = drawer(figure.add_subplot(), result, view, values, text(label))
    figure.axes[0].set_title(text(f"{title}, {note}" if note else title), fontsize="medium", pad=12)
