"""Peak memory from input file to output file: the largest of 8 ranks against one rank alone.

Each problem needs over 2 GB on one rank. Those of --quick are smaller, and have a floor of 1.
"""
from harness import Bench, Failure, Report, Row, Target
from problems import apps

RANKS, LEAST_MB = 8, 2000


def row(bench: Bench, name: str, problem: apps.Problem) -> Row:
    alone, shared = problem.run(), problem.run(RANKS)
    apps.check_same_bits(name, [alone, shared])
    if alone.peak_mb < LEAST_MB and not bench.quick:
        raise Failure(f"{name} needs only {alone.peak_mb:.0f} MB on one rank; enlarge it")
    return Row(name, shared.peak_mb, alone.peak_mb, [alone.peak_mb / shared.peak_mb], "MB",
               "one rank", Target(floor=1 if bench.quick else 4))


def measure(bench: Bench) -> Report:
    spacing, count, side = (0.018, 300_000, 2048) if bench.quick else (0.007, 10_000_000, 10240)
    return Report([row(bench, "fem", apps.fem(bench, spacing)),
                   row(bench, "tree", apps.nbody(bench, count, 1)),
                   row(bench, "summa", apps.matmul(bench, side))])
