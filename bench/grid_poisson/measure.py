"""Multigrid CG, set-up included, to a residual of 1e-8 on 128^3 cells, against hypre's PFMG-CG.

The coefficient is constant, or varies smoothly from 1 to 100. Both sides run a rank on each core,
and solve once before they are timed; each timed solve has its own set-up.
"""
from functools import partial

from harness import Bench, Report, Target, compare

SIZE = 128
TARGETS = {row: Target(floor=1.5, goal=3, against="hypre's PFMG-CG", floats="V-cycle is")
           for row in ("constant", "variable")}
MEANS = {"constant": 0.0191610210371407, "variable": 0.00204763380543887}  # of f u, from hypre


def measure(bench: Bench) -> Report:
    muntin, peer = bench.muntin("grid_poisson_muntin"), bench.peer("grid_poisson_peer", "-lHYPRE")
    settings = {"skipping": 1} if bench.quick else {"skipping": 1, "relaxing on all levels": 0}
    return Report(compare(
        lambda: muntin.samples("--size", SIZE, ranks=bench.cores),
        {name: partial(peer.samples, SIZE, skips, ranks=bench.cores)
         for name, skips in settings.items()},
        TARGETS, lambda row, mean: abs(mean / MEANS[row] - 1) < 1e-9))
