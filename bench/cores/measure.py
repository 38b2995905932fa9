"""Each app's and example's whole command, as 2 threads and as 2 ranks, against one core.

The time runs from launch to exit, with the input and the output on disk.
"""
from statistics import median

from harness import Bench, Report, Row, Target
from harness.method import ROUNDS
from problems import apps
from problems.examples import EXAMPLES

LAYOUTS = {"one core": (1, 1), "threads": (1, 2), "ranks": (2, 1)}


def rows(bench: Bench, name: str, problem: apps.Problem, target: Target) -> list[Row]:
    rounds = [[problem.timed(bench, *layout) for layout in LAYOUTS.values()]
              for _ in range(ROUNDS)]
    apps.check_same_bits(name, sum(rounds, []))
    runs = dict(zip(LAYOUTS, zip(*rounds)))
    apps.print_phases(name, runs)
    alone, *shared = ([run.seconds for run in column] for column in runs.values())
    return [Row(f"{name}, {layout}", median(seconds), median(alone),
                [one / two for one, two in zip(alone, seconds)], "s", "one core", target)
            for layout, seconds in zip(list(LAYOUTS)[1:], shared)]


def measure(bench: Bench) -> Report:
    """The problems of --quick are small enough for start-up to show, and so have a floor of 1.

    Its examples are mostly start-up, and have none.
    """
    spacing, count, side, pixels = ((0.018, 100_000, 2048, 2000) if bench.quick
                                    else (0.0086, 1_000_000, 6144, 6000))
    target = Target(floor=1 if bench.quick else 1.7)
    problems = {"fem": apps.fem(bench, spacing), "modes": apps.modes(bench),
                "nbody": apps.nbody(bench, count, 4), "matmul": apps.matmul(bench, side),
                "fractal": apps.fractal(bench, pixels)}
    found = [row for name, problem in problems.items()
             for row in rows(bench, name, problem, target)]
    for name, example in EXAMPLES.items():
        problem = example.problem(bench, name, example.pair(bench)[1])
        found += rows(bench, name, problem, Target() if bench.quick else target)
    return Report(found)
