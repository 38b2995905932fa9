"""Multigrid CG, set-up included, to a residual of 1e-8 for a clamped cube under its own weight.

Both sides load the same system on 2 ranks, and get its rigid-body modes.
The peer is the best of GAMG and BoomerAMG.
"""
from harness import Bench, Report, Target
from poisson.measure import BOOMERAMG
from problems.systems import CYCLE, GAMG, race, system

# Coarsening whole nodes, with the modes interpolated, takes BoomerAMG about three times as long.
SETTINGS = {("curve", "GAMG"): GAMG, ("rcm", "GAMG"): GAMG,
            ("rcm", "GAMG unsmoothed"): "-pc_type gamg -pc_gamg_agg_nsmooths 0",
            ("rcm", "BoomerAMG"): BOOMERAMG}


def measure(bench: Bench) -> Report:
    """300,000 unknowns, or a fifth of that if quick."""
    folder = system(bench, "elasticity", 0.034 if bench.quick else 0.019)
    return race(bench, folder, "multigrid", SETTINGS,
                {"time": Target(floor=3, goal=5, floats=CYCLE)})
