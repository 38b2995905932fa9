"""Leapfrog steps of 8th order on 256^3 floats and all cores, against a hand-blocked sweep."""
from functools import partial
from math import acos, cos

from harness import Bench, Report, Target, compare, near
from stencil.measure import STEPS

TILE_ROWS = 32, 64, 256
WEIGHTS = 8 / 5, -1 / 5, 8 / 315, -1 / 560
COURANT = 0.4
TARGET = Target(floor=1, goal=1.5, against="a hand-blocked sweep without temporal blocking")


def exact_height() -> float:
    """Of a mode with one radian a cell, whose two time levels start equal."""
    laplacian = 3 * sum(2 * weight * (cos(d) - 1) for d, weight in enumerate(WEIGHTS, 1))
    angle = acos(1 + COURANT**2 * laplacian / 2)
    return cos((STEPS + 0.5) * angle) / cos(angle / 2)


def measure(bench: Bench) -> Report:
    size = 128 if bench.quick else 256
    muntin = bench.muntin("wave_muntin")
    peer = bench.system_peer("wave_peer", "-mprefer-vector-width=512")
    settings = {f"{layout}, {rows} rows": partial(peer.samples, size, rows, **{layout: bench.cores})
                for layout in ("ranks", "threads") for rows in TILE_ROWS}
    return Report(compare(partial(muntin.samples, "--size", size, ranks=bench.cores), settings,
                          {"wave": TARGET}, near(exact_height(), 1e-4)))
