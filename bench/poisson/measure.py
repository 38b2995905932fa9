"""Multigrid CG, set-up included, to a residual of 1e-8 for Poisson's equation on a Gmsh cube.

Both sides load the same system on 2 ranks. Each row is against the best of BoomerAMG and GAMG.
"""
from harness import Bench, Report, Target
from problems.systems import CYCLE, GAMG, INTEGRAL, poisson_system, race

BOOMERAMG = "-pc_type hypre " + " ".join(f"-pc_hypre_boomeramg_{option}" for option in [
    "coarsen_type HMIS", "interp_type ext+i", "P_max 4", "strong_threshold 0.5", "agg_nl 1",
    "relax_type_down SOR/Jacobi", "relax_type_up backward-SOR/Jacobi", "no_CF"])
SETTINGS = {("curve", "BoomerAMG"): BOOMERAMG, ("rcm", "BoomerAMG"): BOOMERAMG,
            ("rcm", "GAMG"): GAMG}
TARGETS = {"time": Target(floor=1.4, goal=2.5, floats=CYCLE),
           "memory": Target(floor=1.43, goal=2, floats=CYCLE)}


def measure(bench: Bench) -> Report:
    return race(bench, poisson_system(bench), "multigrid", SETTINGS, TARGETS, INTEGRAL)
