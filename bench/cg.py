"""Jacobi CG to a residual of 1e-8 for Poisson's equation on a Gmsh cube, on 2 ranks, against PETSc.

PETSc gets the system that Muntin exports, Muntin's partition, and its best order and format.
"""
from functools import partial
from math import pi
from pathlib import Path

from harness import Bench, Failure, Report, Target, compare, near
from harness.programs import BENCH, output_of, setup

FILES = BENCH / "cg_files"
SETTINGS = [("curve", "aij"), ("curve", "sbaij"), ("rcm", "aij"), ("rcm", "sbaij"), ("rcm", "sell")]

# The integral of the exact solution, by its sine series. Each side answers with that of its own.
ODD = range(1, 100, 2)
INTEGRAL = 512 / pi**8 * sum(1 / ((i * j * k)**2 * (i * i + j * j + k * k))
                             for i in ODD for j in ODD for k in ODD)


def cube(bench: Bench, spacing: float) -> Path:
    """A mesh of tetrahedra, which is made once and kept. A spacing of 0.0086 gives 1M nodes."""
    path = Path(setup('mkdir -p "$cache"; echo "$cache"')) / f"cube_{spacing}.msh"
    if not path.exists():
        bench.need_packages("gmsh")
        aside = path.with_suffix(".part.msh")
        output_of(["gmsh", "-3", "-bin", "-algo", "hxt", "-setnumber", "h", spacing,
                   FILES / "cube.geo", "-o", aside])
        aside.rename(path)
    return path


def measure(bench: Bench) -> Report:
    muntin, peer = bench.muntin("cg_muntin"), bench.peer("cg_peer", "-lpetsc")
    mesh = cube(bench, 0.018 if bench.quick else 0.0086)
    integral = muntin.samples(mesh, "--export", bench.scratch, ranks=2)["time"].answer
    if abs(integral / INTEGRAL - 1) > 0.01:
        raise Failure(f"the solution's integral is {integral}, and should be near {INTEGRAL}")
    rows, first_rows = output_of(
        [bench.peers / "bin" / "python", "-I", FILES / "to_petsc.py", bench.scratch]).split()
    peers = {f"{order}, {form}": partial(
        peer.samples, "-system", bench.scratch / f"{order}.petsc", "-format", form,
        "-rows", rows, "-first_rows", first_rows, ranks=2) for order, form in SETTINGS}
    return Report(compare(partial(muntin.samples, mesh, ranks=2), peers,
                          {"time": Target(floor=1, goal=1.5)}, near(integral, 1e-10 * integral)))
