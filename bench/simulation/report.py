"""Turns stored results into tables and a picture, and checks the weak scaling."""
from collections.abc import Callable, Sequence
from typing import NamedTuple

from .runs import RANKS, Failure, Summary, stored

MICRO, MILLI, MEGA = 1e-6, 1e-3, 1e6


class Line(NamedTuple):
    label: str
    series: str
    value: Callable[[Summary], float]
    panel: str = ""  # of the picture


def of(stretch: str, count: str, unit: float = 1) -> Callable[[Summary], float]:
    return lambda summary: float(summary[stretch][count]) / unit


def broadcast_by(algorithm: str) -> Callable[[Summary], float]:
    return lambda summary: of(summary["chosen"] if algorithm == "auto" else algorithm,
                              "seconds", MILLI)(summary)


def farm_efficiency(summary: Summary) -> float:
    return 100 * float(summary["work"] / summary["ranks"] / summary["farm"]["seconds"])


STEP, SET_UP, FARM = "a step or an iteration, µs", "set-up, ms", "farm efficiency, %"
SUMMA, SMALL, LARGE = "a panel of SUMMA, ms", "broadcast of 1 MiB, ms", "broadcast of 32 MiB, ms"
FARMS = {"farm-sums": "sums", "farm-results": "results"}

TABLES = {
    "grid": [
        Line("stencil: step, µs", "stencil", of("step", "seconds", MICRO), STEP),
        Line("stencil: halo messages a step", "stencil", of("step", "halo_messages")),
        Line("stencil: memory, MB", "stencil", of("step", "peak_bytes", MEGA)),
        Line("stencil: set-up and 8 steps, ms", "stencil", of("set_up", "seconds", MILLI), SET_UP),
        Line("Jacobi CG: iteration, µs", "jacobi", of("iteration", "seconds", MICRO), STEP),
        Line("Jacobi CG: halo messages an iteration", "jacobi", of("iteration", "halo_messages")),
        Line("Jacobi CG: other messages an iteration", "jacobi", of("iteration", "step_messages")),
        Line("Jacobi CG: memory, MB", "jacobi", of("iteration", "peak_bytes", MEGA)),
        Line("one reproducible sum: µs", "stencil", of("reduction", "seconds", MICRO), STEP),
    ],
    "grid multigrid": [
        Line("pressure: set-up, ms", "pressure", of("set_up", "seconds", MILLI), SET_UP),
        Line("pressure: iterations", "pressure", of("iteration", "repeats")),
        Line("pressure: iteration, µs", "pressure", of("iteration", "seconds", MICRO), STEP),
        Line("pressure: arithmetic in it, µs", "pressure", of("iteration", "computing", MICRO)),
        Line("pressure: halo messages in it", "pressure", of("iteration", "halo_messages")),
        Line("pressure: memory, MB", "pressure", of("iteration", "peak_bytes", MEGA)),
    ],
    "matrix": [
        Line("plan: time, ms", "multigrid", of("plan", "seconds", MILLI), SET_UP),
        Line("plan: messages", "multigrid", of("plan", "messages")),
        Line("multigrid: levels", "multigrid", lambda summary: float(summary["levels"])),
        Line("multigrid: set-up, ms", "multigrid", of("set_up", "seconds", MILLI), SET_UP),
        Line("multigrid: iterations", "multigrid", of("iteration", "repeats")),
        Line("multigrid: iteration, µs", "multigrid", of("iteration", "seconds", MICRO), STEP),
        Line("multigrid: arithmetic in it, µs", "multigrid", of("iteration", "computing", MICRO)),
        Line("multigrid: halo messages in it", "multigrid", of("iteration", "halo_messages")),
        Line("multigrid: memory, MB", "multigrid", of("iteration", "peak_bytes", MEGA)),
    ],
    "particles": [line for name, what in (("deposit", "even"), ("deposit-beam", "beam"))
                  for line in (
        Line(f"{what}: deposit, µs", name, of("deposit", "seconds", MICRO)),
        Line(f"{what}: sample, µs", name, of("sample", "seconds", MICRO)),
        Line(f"{what}: imbalance", name, lambda summary: float(summary["imbalance"])),
        Line(f"{what}: memory, MB", name, of("sample", "peak_bytes", MEGA)))],
    "adaptive grid": [
        Line("regrid: mean blocks a rank", "adaptive", lambda summary: float(summary["blocks"])),
        Line("regrid: imbalance after it", "adaptive", lambda summary: float(summary["imbalance"])),
        Line("regrid: time, ms", "adaptive", of("regrid", "seconds", MILLI)),
        Line("regrid: messages", "adaptive", of("regrid", "messages")),
        Line("regrid: memory, MB", "adaptive", of("regrid", "peak_bytes", MEGA)),
    ],
    "tree": [line for name, what in (("tree", "tree"), ("tree-whole", "all in the trunk"))
             for line in (
        Line(f"{what}: top cells", name, lambda summary: float(summary["top"])),
        Line(f"{what}: memory, MB", name, of("evaluation", "peak_bytes", MEGA)),
        Line(f"{what}: messages", name, of("evaluation", "messages")))],
    "transform": [
        Line("FFT: forth and back, µs", "fft", of("trip", "seconds", MICRO)),
        Line("FFT: arithmetic and copies in it, µs", "fft", of("trip", "computing", MICRO)),
        Line("FFT: messages in it", "fft", of("trip", "halo_messages")),
        Line("FFT: set-up, ms", "fft", of("set_up", "seconds", MILLI)),
        Line("FFT: memory, MB", "fft", of("trip", "peak_bytes", MEGA)),
    ],
    "farm": [Line(f"{what}: efficiency, %", name, farm_efficiency, FARM)
             for name, what in FARMS.items()]
    + [Line(f"{what}: messages to the master", name, of("farm", "received"))
       for name, what in FARMS.items()],
    "product": [Line(f"{what}: ms", name, of("product", "seconds", MILLI), SUMMA)
                for name, what in (("summa", "flat"), ("hsumma", "hierarchical"))],
    "broadcast": [Line(f"{algorithm}: {size} MiB, ms", f"broadcast-{size}",
                       broadcast_by(algorithm), panel)
                  for size, panel in ((1, SMALL), (32, LARGE))
                  for algorithm in ("native", "pipelined", "two-level", "auto")],
}


def values(line: Line, ranks: Sequence[int]) -> dict[int, float]:
    return {count: line.value(summary) for count in ranks
            if (summary := stored(line.series, count))}


def cell(value: float | None) -> str:
    return "" if value is None else f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def tables(names: list[str], ranks: list[int]) -> str:
    text = []
    for title, lines in TABLES.items():
        rows = [[line.label, *(cell(values(line, ranks).get(count)) for count in ranks)]
                for line in lines if line.series in names]
        if rows:
            heads = [[f"simulated {title}; ranks:", *map(cell, ranks)], ["---"] * len(rows[0])]
            text.append("\n".join(f"| {' | '.join(row)} |" for row in heads + rows))
    return "\n\n".join(text)


def check_weak_scaling(names: list[str], ranks: list[int]) -> None:
    """From 64 ranks, where each first has six neighbours, a rank's costs must stay level."""
    limits = [("stencil", "step", "seconds", 1 / 0.9),
              ("pressure", "iteration", "seconds", 1 / 0.6),
              ("pressure", "iteration", "repeats", 1.2),
              ("tree", "evaluation", "peak_bytes", 1.5),
              ("adaptive", "regrid", "peak_bytes", 1.25)] + [
        (name, stretch, count, 1.5) for count in ("peak_bytes", "halo_messages")
        for name, stretch in (("stencil", "step"), ("jacobi", "iteration"))]
    uneven = values(Line("", "adaptive", lambda summary: float(summary["imbalance"])), ranks)
    if "adaptive" in names and max(uneven.values(), default=1) > 1.05:
        raise Failure(f"the adaptive grid's blocks are shared unevenly: {uneven}")
    for name, stretch, count, limit in limits:
        found = values(Line("", name, of(stretch, count)), [n for n in ranks if n >= 64])
        if name in names and found and max(found.values()) > limit * found[min(found)]:
            raise Failure(f"{name}'s {count} grow more than {limit:.2f} times: {found}")


def plot(path: str) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(12, 7), layout="constrained")
    figure.suptitle("Simulated with SimGrid: nodes of 16 ranks, and the same work for each rank")
    for axes, panel in zip(figure.subplots(2, 3).flat, (STEP, SET_UP, FARM, SUMMA, SMALL, LARGE)):
        for line in (line for lines in TABLES.values() for line in lines if line.panel == panel):
            found, name = values(line, RANKS), line.label.split(":")[0]
            axes.plot(list(found), list(found.values()), "kx:" if name == "auto" else "o-",
                      label=name)
        axes.set(title=panel, xlabel="ranks", xscale="log")
        axes.set_xticks(RANKS, list(map(cell, RANKS)))
        axes.minorticks_off()
        axes.set_ylim(0, 1.35 * axes.get_ylim()[1] if panel != FARM else 105)
        axes.grid(alpha=0.3)
        axes.legend(fontsize="small", loc="lower left" if panel == FARM else "upper left")
    figure.savefig(path, dpi=80)
