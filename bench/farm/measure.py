"""Uneven tasks of 100 µs on 2 ranks, against perfect balance: half the sum of their times."""
from harness import Bench, Report, Sample, Target, compare, near

ROWS = ("dynamic", "guided", "collected")


def measure(bench: Bench) -> Report:
    muntin = bench.muntin("farm_muntin")
    tasks = 5000 if bench.quick else 20000
    work = sum(200e-6 * (k + 0.5) / tasks * (0.5 + k * 37 % 101 / 100) for k in range(tasks))
    return Report(compare(
        lambda: muntin.samples("--tasks", tasks, ranks=2),
        {"perfect balance": lambda: {row: Sample(work / 2, work) for row in ROWS}},
        {row: Target(floor=0.95, goal=0.99) for row in ROWS}, near(work, 1e-10 * work)))
