"""Each app's time and peak memory at two sizes of data, a factor of ten apart, on one core.

A row's peer is the growth of the algorithm's own cost, and Muntin may grow 1.3 times as much.
The time leaves out only start-up and exit, which would flatter it.
"""
import sys
from math import log
from statistics import median

from harness import Bench, Report, Row, Target
from harness.method import ROUNDS
from problems import apps


def rows(name: str, small: apps.Problem, large: apps.Problem, time: float,
         memory: float) -> list[Row]:
    pairs = [(small.run(), large.run()) for _ in range(ROUNDS)]
    found = []
    for what, expected, unit in ("time", time, "s"), ("memory", memory, "MB"):
        costs = [[run.summary["timing"][0]["seconds"]["max"] if what == "time" else run.peak_mb
                  for run in pair] for pair in pairs]
        print(name, *(f"{median(column):.4g} {unit}" for column in zip(*costs)), file=sys.stderr)
        growths = [more / less for less, more in costs]
        found.append(Row(f"{name}, {what}", median(growths), expected,
                         [expected / growth for growth in growths], "times", "the algorithm",
                         Target(floor=round(1 / 1.3, 2))))
    return found


def measure(bench: Bench) -> Report:
    spacings, count, side, pixels = (((0.042, 0.019), 20_000, 648, 632) if bench.quick
                                     else ((0.019, 0.0086), 100_000, 1943, 1897))
    coarse, fine = (apps.fem(bench, spacing) for spacing in spacings)
    unknowns = fine.run().summary["unknowns"] / coarse.run().summary["unknowns"]
    root = 10**0.5
    return Report([
        *rows("fem", coarse, fine, unknowns, unknowns),
        *rows("nbody", apps.nbody(bench, count, 4), apps.nbody(bench, 10 * count, 4),
              10 * log(10 * count) / log(count), 10),
        *rows("matmul", apps.matmul(bench, side), apps.matmul(bench, round(root * side)),
              root**3, 10),
        *rows("fractal", apps.fractal(bench, pixels),
              apps.fractal(bench, round(root * pixels)), 10, root)])
