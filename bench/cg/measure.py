"""Jacobi CG to a residual of 1e-8 for Poisson's equation on a Gmsh cube, on 2 ranks, against PETSc.

PETSc gets the system that Muntin exports, Muntin's partition, and its best order and format.
"""
from harness import Bench, Report, Target
from problems.systems import INTEGRAL, poisson_system, race

FORMATS = {"curve": ["aij", "sbaij"], "rcm": ["aij", "sbaij", "sell"]}
SETTINGS = {(order, form): f"-pc_type jacobi -format {form}"
            for order, forms in FORMATS.items() for form in forms}


def measure(bench: Bench) -> Report:
    return race(bench, poisson_system(bench), "jacobi", SETTINGS,
                {"time": Target(floor=1, goal=1.5, against="PETSc")}, INTEGRAL)
