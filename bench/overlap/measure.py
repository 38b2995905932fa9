"""The stencil on two TCP nodes whose link is as slow as their work, against the longer of the two.

The work is the same run through shared memory, and the link's time is that of plain MPI swapping
the same faces. Without overlap the ratio would be 0.5.
"""
import sys
from statistics import median

from harness import Bench, Failure, Report, Sample, Samples, Target, compare, near
from stencil.measure import exact_sum

ROWS = ("step", "iterated")


def measure(bench: Bench) -> Report:
    if bench.cores < 2:
        raise Failure("each of the two nodes needs a core")
    size = 256 if bench.quick else 384
    exact, face = exact_sum(size), size * size
    muntin = bench.muntin("stencil_muntin")
    swap = bench.system_peer("overlap_peer")
    problem = ("--size", size, "--process-grid", "1x1x2")
    trials = [muntin.samples(*problem, ranks=2) for _ in range(3)]
    megabits = {row: round(64e-6 * face / median(trial[row].cost for trial in trials))
                for row in ROWS}

    def together() -> Samples:
        return {row: muntin.on_nodes(2, megabits[row]).samples(*problem)[row] for row in ROWS}

    def longer_part() -> Samples:
        samples = muntin.samples(*problem, ranks=2)
        for row in ROWS:
            work, link = samples[row], swap.on_nodes(2, megabits[row]).samples(face)["swap"]
            if link.answer != face * (face - 1) / 2:
                raise Failure(f"plain MPI delivered a face that adds up to {link.answer}")
            print(f"  {row}: work {1e3 * work.cost:.1f} ms, link {1e3 * link.cost:.1f} ms at "
                  f"{megabits[row]} Mbit/s", file=sys.stderr)
            samples[row] = Sample(max(work.cost, link.cost), work.answer)
        return samples

    return Report(compare(together, {"the longer of work and link": longer_part},
                          dict.fromkeys(ROWS, Target(floor=0.85, goal=0.98)),
                          near(exact, 1e-9 * exact)))
