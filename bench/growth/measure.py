"""Each app's and example's time and peak memory on one core, at sizes about ten times apart.

A row's peer is the growth of the algorithm's own cost, and Muntin may grow 1.3 times as much.
The time leaves out only start-up and exit, which would flatter it.
"""
import sys
from math import log
from statistics import median

from harness import Bench, Report, Row, Target
from harness.method import ROUNDS
from problems import apps
from problems.examples import EXAMPLES


def rows(bench: Bench, name: str, small: apps.Problem, large: apps.Problem, time: float,
         memory: float) -> list[Row]:
    pairs = [(small.timed(bench), large.timed(bench)) for _ in range(ROUNDS)]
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


def by_count(bench: Bench, name: str, small: apps.Problem, large: apps.Problem,
             work: str = "unknowns", data: str = "unknowns") -> list[Row]:
    """For costs that are proportional to counts in the summary."""
    few, many = small.run().summary, large.run().summary
    return rows(bench, name, small, large, many[work] / few[work], many[data] / few[data])


def example_rows(bench: Bench, name: str) -> list[Row]:
    example = EXAMPLES[name]
    sizes = example.pair(bench)
    small, large = (example.problem(bench, name, size) for size in sizes)
    if example.counted:
        return by_count(bench, name, small, large, *example.counted)
    few, many = map(example.data, sizes)
    return rows(bench, name, small, large, example.work(many) / example.work(few), many / few)


def measure(bench: Bench) -> Report:
    spacings, count, side, pixels = (((0.042, 0.019), 20_000, 648, 632) if bench.quick
                                     else ((0.019, 0.0086), 100_000, 1943, 1897))
    coarse, fine = (apps.fem(bench, spacing) for spacing in spacings)
    thin, thick = (apps.modes(bench, spacing)
                   for spacing in ((0.4, 0.16) if bench.quick else (0.24, 0.093)))
    root = 10**0.5
    return Report([
        *by_count(bench, "fem", coarse, fine),
        *by_count(bench, "modes", thin, thick),
        *rows(bench, "nbody", apps.nbody(bench, count, 4), apps.nbody(bench, 10 * count, 4),
              10 * log(10 * count) / log(count), 10),
        *rows(bench, "matmul", apps.matmul(bench, side), apps.matmul(bench, round(root * side)),
              root**3, 10),
        *rows(bench, "fractal", apps.fractal(bench, pixels),
              apps.fractal(bench, round(root * pixels)), 10, root),
        *(row for name, example in EXAMPLES.items() if example.grows
          for row in example_rows(bench, name))])
