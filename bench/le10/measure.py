"""muntin-fem on NAFEMS LE10 with 100,000 unknowns, from file to result, on two cores.

The peers are FEniCSx with GAMG, and CalculiX. Each reads the same cells in a form of its own.
Muntin's stress at D must be NAFEMS's within 2%, and the deflections there must agree to 0.1%.
"""
import os
import time
from array import array
from functools import partial
from pathlib import Path

from harness import Bench, Failure, Program, Report, Sample, Samples, Target, compare, near
from harness.programs import setup
from problems import le10
from problems.apps import Problem

FENICSX = ("python=3.12", "mpich", "fenics-dolfinx", "petsc=*=*real*")
STRESS = -5.38e6


def write_arrays(body: le10.Plate, folder: Path) -> None:
    places = {tag: place for place, tag in enumerate(body.nodes)}
    (folder / "nodes").write_bytes(array("d", (x for node in body.nodes.values() for x in node)))
    (folder / "cells").write_bytes(array("q", (places[tag] for cell in body.cells for tag in cell)))


def measure(bench: Bench) -> Report:
    bench.need_packages("calculix-ccx")
    tools = Path(setup('need_environment fenicsx "$@"; echo "$cache/fenicsx/bin"', *FENICSX))
    body, deck = le10.plate(bench), bench.scratch / "plate.inp"
    write_arrays(body, bench.scratch)
    le10.write_deck(body, deck, ["*STATIC", *le10.pressure(body), "*NODE FILE", "U", "*EL FILE",
                                 "S", "*NODE PRINT,NSET=D", "U"])
    problem = Problem(bench.muntin("muntin-fem"), ["solve", le10.CASE, "--mesh", body.mesh],
                      bench.scratch / "result")

    def muntin(row: str) -> Samples:
        run = problem.run(threads=2)
        probe = run.summary["probes"]["D"]
        if abs(probe["stress"][1] / STRESS - 1) > 0.02:
            raise Failure(f"Muntin's stress at D is {probe['stress'][1]:g}")
        return {row: Sample(run.seconds, probe["displacement"][2])}

    def fenicsx() -> Samples:
        start = time.perf_counter()
        answer = Program(tools / "python", str(tools / "mpiexec"), True).output(
            Path(__file__).with_name("le10_peer.py"), bench.scratch, ranks=2,
            env={"PATH": f"{tools}:{os.environ['PATH']}"})
        return {"fenicsx": Sample(time.perf_counter() - start, float(answer.split()[-1]))}

    def calculix() -> Samples:
        seconds, printed = le10.run_calculix(deck)
        return {"calculix": Sample(seconds, float(printed.split()[-1]))}

    deflection = fenicsx()["fenicsx"].answer  # this run also compiles its forms
    check = near(deflection, 1e-3 * abs(deflection))
    return Report(
        compare(partial(muntin, "fenicsx"), {"GAMG": fenicsx},
                {"fenicsx": Target(floor=4, goal=8)}, check)
        + compare(partial(muntin, "calculix"), {"SPOOLES": calculix},
                  {"calculix": Target(floor=7, goal=15)}, check))
