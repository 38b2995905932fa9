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
    grows: bool = True  # false if the size is only the length of the run

    def pair(self, bench: Bench, name: str) -> Pair:
        sizes = self.sizes[:2] if bench.quick else self.sizes[1:]
        small, large = (self.problem(bench, name, size) for size in sizes)
        few, many = map(self.data, sizes)
        work, data = self.counted or (self.work(many) / self.work(few), many / few)
        return Pair(small if self.grows else None, large, work, data)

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
    "heat": Example("--steps 2000 --size", (205, 648, 2048)),
    "shallow-water": Example("--steps 400 --size", (102, 324, 1024)),
    "poisson": Example("--size", (256, 800, 2560)),
    "own-operator": Example("--size", (80, 250, 800), work=lambda n: n * sqrt(n)),
    "cavity": Example("--steps 40 --size", (64, 200, 640)),
    "turbulence": Example("--steps 20 --size", (100, 320, 1024), work=lambda n: n * log(n)),
    "blast": Example("--time 0.05 --size", (16, 32, 80), counted=("cell_steps", "cells")),
    "lennard-jones": Example("--steps 100 --cells", (6, 14, 30), lambda side: side**3),
    "sph": Example("--steps 10 --size", (40, 160, 1600), float),
    "two-stream": Example("--steps", (55, 550, 5500), grows=False),
    "membrane": Example("--refine", (5, 7, 9), refined),
    "bratu": Example("--refine", (4, 6, 8), refined),
    "stokes": Example("--refine", (3, 5, 7), refined),
    "advection": Example("--steps 20 CUBE", (92, 42, 19), lambda spacing: 1 / spacing**3),
    "sweep": Example("--points", (50, 500, 5000), float),
    "own-mpi": Example("--steps 1000 --size", (100, 316, 1000)),
}
