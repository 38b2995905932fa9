"""A problem for each example, at three sizes whose data are about ten times apart."""
from collections.abc import Callable
from dataclasses import dataclass
from math import log, sqrt

from harness import Bench
from harness.programs import ROOT
from problems.apps import Pair, Problem
from problems.systems import cube

SQUARE = ROOT / "examples" / "square.msh"


@dataclass(frozen=True)
class Example:
    options: str  # the size follows them; CUBE is a mesh with that spacing, in thousandths
    sizes: tuple[int, int, int]  # the last takes a few seconds on one core
    data: Callable[[int], float] = lambda side: side**2
    work: Callable[[float], float] = lambda data: data
    counted: tuple[str, str] | None = None  # keys of the summary that give the work and the data
    threaded: bool = True  # false if the example has serial loops of its own

    def pair(self, bench: Bench, name: str) -> Pair:
        sizes = self.sizes[:2] if bench.quick else self.sizes[1:]
        small, large = (self.problem(bench, name, size) for size in sizes)
        few, many = map(self.data, sizes)
        work, data = self.counted or (self.work(many) / self.work(few), many / few)
        return Pair(small, large, work, data, self.threaded)

    def problem(self, bench: Bench, name: str, size: int) -> Problem:
        words: list[object] = [*self.options.split(), size]
        if "--refine" in words:
            words.append(SQUARE)
        if "CUBE" in words:
            words[-2:] = [cube(bench, size / 1000)]
        return Problem(bench.muntin(f"example-{name}"), words, bench.scratch / "result")


def refined(halvings: int) -> float:
    return 4.0**halvings


EXAMPLES = {
    "heat": Example("--steps 4000 --size", (205, 648, 2048)),
    "shallow-water": Example("--steps 200 --size", (205, 648, 2048)),
    "poisson": Example("--size", (410, 1296, 4096)),
    "own-operator": Example("--size", (105, 332, 1050), work=lambda n: n * sqrt(n)),
    "cavity": Example("--steps 40 --size", (128, 400, 1280)),
    "turbulence": Example("--steps 40 --size", (100, 320, 1024), work=lambda n: n * log(n)),
    "blast": Example("--time 0.05 --size", (16, 48, 144), counted=("cell_steps", "cells")),
    "lennard-jones": Example("--steps 80 --cells", (8, 17, 37), lambda side: side**3),
    "sph": Example("--steps 16 --size", (40, 160, 1600), float),
    "two-stream": Example("--steps 100 --size", (40, 400, 4000), float),
    "membrane": Example("--refine", (6, 8, 10), refined),
    "bratu": Example("--refine", (5, 7, 9), refined),
    "stokes": Example("--refine", (4, 6, 8), refined),
    "advection": Example("--steps 150 CUBE", (92, 42, 19), lambda spacing: 1 / spacing**3),
    "sweep": Example("--points", (50, 500, 5000), float),
    "own-mpi": Example("--steps 150 --size", (220, 700, 2200), threaded=False),
}
