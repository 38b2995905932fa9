"""`muntin show`: chooses the field, the scales and the frames, and shows or saves the picture."""

import re
import warnings
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.animation import FuncAnimation, PillowWriter
from matplotlib.figure import Figure

from . import series
from .draw import View, cut, displacement, draw, positions, scalar, simplices, text
from .model import Array, Result
from .output import spare, written_aside
from .shapes import shape_of

PREFERRED = ("von_mises", "temperature", "Density", "Velocities", "velocity", "C", "energy")
DULL = ("ParticleIDs", "Coordinates", "PartType", "material", "time", "step")
MOST_FRAMES = 200
STYLE: Any = {"text.parse_math": False, "text.usetex": False, "axes.formatter.use_mathtext": False,
              "axes.formatter.limits": (-3, 5), "savefig.bbox": "standard"}


def default_field(result: Result) -> str:
    names = [name for name in result if result[name].size] or list(result)
    if not names:
        raise ValueError(f"{result.path} has no field to draw")
    if result.kind == "particles" and len(np.unique(result.get("PartType", []))) > 1:
        return "PartType"
    names = [name for name in names if not name.startswith("rate of ")] or names  # a checkpoint's
    name = min(names, key=lambda n: (n not in PREFERRED, n in DULL, -result[n].ndim
                                     if result.kind == "arrays" else 0))
    if name == "Velocities" and len(result.points) and not result.points[:, 1:].any():
        return "Velocities (x)"  # phase space
    return "PartType" if name in DULL and "PartType" in names else name


def bounds(points: Array, trim: bool) -> Array:
    """The box of the points, or of most of them if a few have strayed far."""
    whole = np.array([points.min(0), points.max(0)])
    if trim and len(points) > 200:
        bulk: Array = np.percentile(points, [2, 98], axis=0)
        if np.ptp(whole, axis=0).max() > 3 * np.ptp(bulk, axis=0).max() > 0:
            return bulk
    return whole


def survey(results: Sequence[Result], view: View, options: Namespace) -> None:
    """Sets the scales so that they hold every frame."""
    ranges, boxes, stretches = [], [], []
    for result in results:
        values = scalar(result, view.name)[0]
        if values.dtype.kind not in "biuf" or not values.ndim or \
                (not values.size and result.kind != "particles"):
            raise ValueError(f"{result.path}: '{view.name}' has no real numbers to draw")
        if result.edges:
            values = cut(result, view, values)[0]
        values = values[np.isfinite(values) & (values > 0 if view.log else True)]
        ranges += [float(values.min()), float(values.max())] if values.size else []
        moved = displacement(result, view.name)
        if moved is not None and moved.any():
            stretches.append(np.ptp(result.points, axis=0).max() / np.hypot.reduce(moved, 1).max())
    if options.deform is not None:
        view.deform = options.deform
    elif stretches:  # to a twelfth of the body, but a real displacement is never made smaller
        view.deform = max(float(f"{min(stretches) / 12:.1g}"), 1 - view.name.startswith("mode_"))
    if results[0].kind in ("mesh", "particles"):
        boxes = [bounds(positions(r, view), r.kind == "particles")
                 for r in results if len(r.points)]
    view.box = bounds(np.vstack(boxes or [np.zeros(3)]), False)
    if view.log and not ranges:
        raise ValueError(f"--log: '{view.name}' has no positive value")
    low, high = min(ranges, default=0), max(ranges, default=0)
    if low == high:
        low, high = low - (abs(low) / 10 or 1), high + (abs(high) / 10 or 1)
    elif low < 0 < high and 1 / 4 < -low / high < 4:
        low, high = min(low, -high), max(-low, high)
    view.limits = low, high = options.range or (low, high)
    if not (0 if view.log else -np.inf) < low < high < np.inf:
        raise ValueError("--range needs LOW below HIGH, and both above 0 with --log")


def hidden(solid: Result, name: str) -> bool:
    """Whether a field varies only inside a mesh, as one that is held on all of its boundary."""
    values = scalar(solid, name)[0].astype(float)
    seen = simplices(solid)[solid.find(name)[0].at == "cells"]
    return bool(np.ptp(values[seen]) == 0 < np.ptp(values))


def choose_view(results: Sequence[Result], options: Namespace) -> View:
    last = results[-1]
    view = View(options.field or default_field(last), against=options.against, log=options.log)
    if last.kind == "arrays" and view.name == "iterations" and not options.range:
        counts = last.get(view.name, np.zeros(0))  # a fractal's span several powers of ten
        view.log |= counts.ndim == 2 and bool(counts.any())
    solid = any(shape_of(kind).dimension == 3 for kind, _ in last.cells)
    if options.slice:
        match = re.fullmatch(r"([xyz])(?:=([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?))?",
                             options.slice.lower().replace(" ", ""))
        if not match:
            raise ValueError(f"--slice takes an axis and a place, as in z=0.5, not {options.slice}")
        if len(last.edges) != 3 and not solid and (last.kind != "particles" or match[2]):
            raise ValueError("--slice cuts a 3-D grid or mesh; particles take an axis alone")
        view.axis, view.cut = "xyz".index(match[1]), float(match[2]) if match[2] else None
    try:
        survey(results, view, options)
        view.opened = solid and bool(options.slice or hidden(last, view.name))
        if view.against and last.kind not in ("arrays", "particles"):
            raise ValueError("--against is for a table or particles")
        if view.against and not (last.kind == "particles" and view.against in ("x", "y", "z")):
            last.find(view.against)
    except KeyError as error:
        raise ValueError(error.args[0]) from error
    return view


def window() -> Any:
    """A figure on the screen, or None if there is no screen or no toolkit for it."""
    from matplotlib import pyplot
    figure = pyplot.figure(layout="compressed")
    return figure if figure.canvas.required_interactive_framework else None


def choose_frames(opened: Result | series.Series, frame: int | None) -> tuple[Any, Array]:
    """The results to draw, and the step or time of each."""
    whole = opened if isinstance(opened, series.Series) else None
    count = len(whole) if whole else 1
    if frame is not None and not -count <= frame < count:
        raise ValueError(f"--frame goes from 0 to {count - 1} here")
    if whole is None:
        return [opened], np.array([np.nan])
    if frame is not None or count == 1:
        return [whole[frame or 0]], whole.times[[frame or 0]]
    picks = np.linspace(0, count - 1, min(count, MOST_FRAMES)).round().astype(int)
    return series.Series([whole.paths[k] for k in picks], whole.times[picks]), whole.times[picks]


def run(options: Namespace) -> None:
    path = Path(options.file)
    opened = series.open(path)
    results, steps = choose_frames(opened, options.frame)
    if options.list:
        for name, field in results[-1].fields.items():
            print(text(f"{name} ({', '.join(field.components)})" if field.components else name))
        return
    if not 10 <= options.dpi <= 1200 or not np.isfinite(options.deform or 0):
        raise ValueError("--dpi goes from 10 to 1200, and --deform must be finite")
    warnings.simplefilter("ignore")  # of glyphs that the font lacks, and the like
    matplotlib.rcParams.update(STYLE)
    moving = len(results) > 1
    figure = None if options.png else window()
    out = Path(options.png or f"{path.stem}.show.{'gif' if moving else 'png'}")
    spare(out, [path, *getattr(opened, "paths", [])])
    suffix = out.suffix.lower()
    if suffix not in (".png", ".gif") and (moving or suffix not in (".pdf", ".svg")):
        raise ValueError(f"{out} must end in .png or .gif, or for one frame in .pdf or .svg")
    view = choose_view(results, options)

    def paint(k: int) -> list[Any]:
        result = results[k]
        when = f", t = {result.time:.5g}" if result.time is not None else \
            "" if np.isnan(steps[k]) else f", step {steps[k]:.0f}"
        draw(figure, result, view, path.name + when)
        return []

    if figure:
        from matplotlib import pyplot
        paint(0)
        if moving:
            figure.animation = FuncAnimation(figure, paint, len(results), interval=100)
        pyplot.show()
        return
    figure = Figure(layout="compressed")
    with written_aside(out) as aside:
        if moving or suffix == ".gif":
            writer = PillowWriter(fps=10)
            writer.setup(figure, aside, options.dpi)
            for k in range(len(results)):
                paint(k)
                writer.grab_frame()
            writer.finish()
        else:
            paint(0)
            figure.savefig(aside, dpi=options.dpi, bbox_inches="tight")
    frames = f", in {len(results)} frames" if moving else ""
    print(text(f"{'Wrote' if options.png else 'No window can open here, so wrote'} {out}: "
               f"{view.name}{frames}"))
