"""A problem for each app at any size, from an input file to an output file, and its phases."""
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from harness import Bench, Failure, Program
from harness.programs import WholeRun
from problems import le10
from problems.systems import FILES, cube


@dataclass(frozen=True)
class Problem:
    program: Program
    arguments: Sequence[object]
    output: Path

    def run(self, ranks: int = 1, threads: int = 1) -> WholeRun:
        self.output.unlink(missing_ok=True)
        return self.program.whole_run(*self.arguments, "--output", self.output, "--timing",
                                      ranks=ranks, threads=threads)


@dataclass(frozen=True)
class Pair:
    """A problem at two sizes. Its work and its data grow by a factor, or as a summary's key."""
    small: Problem
    large: Problem
    work: float | str = "unknowns"
    data: float | str = "unknowns"
    threaded: bool = True


def fem(bench: Bench, spacing: float) -> Problem:
    """Poisson's equation on a binary Gmsh cube."""
    return Problem(bench.muntin("muntin-fem"),
                   ["solve", FILES / "cube.yaml", "--mesh", cube(bench, spacing)],
                   bench.scratch / "result")


def modes(bench: Bench, spacing: float | None = None) -> Problem:
    """The ten lowest modes of NAFEMS LE10's plate."""
    return Problem(bench.muntin("muntin-fem"), ["solve", le10.CASE.with_name("le10-modes.yaml"),
                                                "--mesh", le10.plate(bench, spacing).mesh],
                   bench.scratch / "result")


def nbody(bench: Bench, count: int, steps: int) -> Problem:
    """Steps of tree gravity on a Plummer sphere from a Gadget file."""
    program, bodies = bench.muntin("muntin-nbody"), bench.scratch / f"bodies_{count}.h5"
    gravity: list[object] = ["--force", "tree", "--theta", 1, "--softening", 1e-3]
    program.whole_run("--plummer", count, *gravity, "--output", bodies, threads=bench.cores)
    return Problem(program, ["--input", bodies, *gravity, "--dt", 1e-3, "--steps", steps],
                   bench.scratch / "result")


def matmul(bench: Bench, side: int) -> Problem:
    """The square of a matrix from an HDF5 file."""
    program, factors = bench.muntin("muntin-matmul"), bench.scratch / f"factors_{side}.h5"
    program.whole_run("--size", f"{side}x{side}x1", "--write-inputs", "--output", factors)
    return Problem(program, ["--a", f"{factors}:/A", "--b", f"{factors}:/A"],
                   bench.scratch / "result")


def fractal(bench: Bench, side: int) -> Problem:
    """The README's view of the Mandelbrot set, with a picture."""
    return Problem(bench.muntin("muntin-fractal"),
                   ["--size", side, "--center", "-0.743643135,0.131825963", "--zoom", 200000,
                    "--iterations", 10000, "--png", bench.scratch / "picture.png"],
                   bench.scratch / "result")


def check_same_bits(name: str, runs: Sequence[WholeRun]) -> None:
    if len({run.summary["digest"] for run in runs}) != 1:
        raise Failure(f"{name} gives another digest on another layout")


def phases(run: WholeRun) -> dict[str, float]:
    """The seconds of each outermost region, of the code between them, and of start-up and exit."""
    whole, *regions = run.summary["timing"]
    found = {region["name"]: region["seconds"]["mean"] for region in regions
             if region["depth"] == 1}
    return {**found, "the rest": whole["seconds"]["mean"] - sum(found.values()),
            "start and exit": run.seconds - whole["seconds"]["mean"]}


def print_phases(name: str, columns: Mapping[str, Sequence[WholeRun]]) -> None:
    """Prints the median seconds of each phase that ever takes 10 ms."""
    timed = [[phases(run) for run in runs] for runs in columns.values()]
    print(f"{name + ', s':20}", *(f"{title:>8}" for title in columns), file=sys.stderr)
    for phase in dict.fromkeys(phase for runs in timed[::-1] for phase in runs[0]):
        seconds = [median(run.get(phase, 0) for run in runs) for runs in timed]
        if max(seconds) >= 0.01:
            print(f"  {phase:18}", *(f"{value:8.2f}" for value in seconds), file=sys.stderr)
