"""The fixed cost of a step on one rank and one thread, against the time that it is allowed."""
from harness import Bench, Report, Sample, Target, compare, near

# At rest, 4 u - its neighbours = 4: corners hold 10/3, edges 14/3 and the middle 20/3.
SUM = 4 * 10 / 3 + 8 * 14 / 3 + 4 * 20 / 3
ALLOWED = {"whole step": Sample(2e-6, SUM), "run alone": Sample(0.2e-6, SUM)}


def measure(bench: Bench) -> Report:
    muntin = bench.muntin("step_muntin")
    return Report(compare(
        lambda: muntin.samples("--budget", 0.2 if bench.quick else 1, "--quiet"),
        {"the limit": lambda: ALLOWED}, {row: Target(floor=1) for row in ALLOWED}, near(SUM, 1e-9)))
