"""Sedov's blast on four levels, with 512 x 512 cells at the finest, to t = 0.05, on two cores.

The baseline is the same program on a uniform grid of that size, at its better layout. "update" is
the time of one cell's step. Both sides must have Sedov's radius within 2%.
"""
from functools import partial
from math import sqrt

from harness import Bench, Report, Sample, Samples, Target, compare, near

UNIFORM = "the same program on a uniform grid"
TARGETS = {"time": Target(floor=3, goal=6, against=UNIFORM, baseline=True),
           "update": Target(floor=0.7, goal=0.9, against=UNIFORM, baseline=True)}


def measure(bench: Bench) -> Report:
    blast, end = bench.muntin("example-blast"), 0.02 if bench.quick else 0.05

    def run(size: int, levels: int, ranks: int) -> Samples:
        summary = blast.whole_run("--size", size, "--levels", levels, "--time", end, "--output",
                                  "none", ranks=ranks, threads=2 // ranks).summary
        seconds, radius = summary["seconds"], summary["shock_radius"] / (1.004 * sqrt(end))
        return {"time": Sample(seconds, radius),
                "update": Sample(seconds / summary["cell_steps"], radius)}

    layouts = {"2 ranks": 2} if bench.quick else {"2 ranks": 2, "2 threads": 1}
    return Report(compare(partial(run, 64, 4, 2),
                          {f"uniform, {name}": partial(run, 512, 1, ranks)
                           for name, ranks in layouts.items()},
                          TARGETS, near(1, 0.02)))
