"""A 7-point Jacobi step on 384^3 cells and all cores, against a hand-written MPI+OpenMP sweep.

In "step" both sides take one step at a time. In "iterated" only Muntin blocks steps in time.
"""
from functools import partial
from math import cos, pi, tan

from harness import Bench, Report, Target, compare, near

STEPS = 16 * 4  # as stencil.h takes
TILE_ROWS = 192  # the peer is slower with 32
TARGETS = {"step": Target(floor=0.95, goal=1.05, against="a hand-written sweep"),
           "iterated": Target(floor=1.6, goal=3,
                              against="a hand-written sweep without temporal blocking")}


def exact_sum(size: int) -> float:
    angle = pi / (size + 1)
    return tan(angle / 2)**-3 * (0.25 + 0.75 * cos(angle))**STEPS


def measure(bench: Bench) -> Report:
    size = 256 if bench.quick else 384
    exact = exact_sum(size)
    muntin = bench.muntin("stencil_muntin")
    peer = bench.system_peer("stencil_peer", "-mprefer-vector-width=512")
    return Report(compare(
        partial(muntin.samples, "--size", size, ranks=bench.cores),
        {"ranks": partial(peer.samples, size, TILE_ROWS, ranks=bench.cores),
         "threads": partial(peer.samples, size, TILE_ROWS, threads=bench.cores)},
        TARGETS, near(exact, 1e-9 * exact), rounds=5 if bench.quick else 11))
