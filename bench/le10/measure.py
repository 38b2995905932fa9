"""muntin-fem on NAFEMS LE10 with 100,000 unknowns, from file to result, on two cores.

The peers are FEniCSx with GAMG, and CalculiX. Each reads the same cells in a form of its own.
Muntin's stress at D must be NAFEMS's within 2%, and the deflections there must agree to 0.1%.
"""
from functools import partial

from harness import Bench, Failure, Report, Sample, Samples, Target, compare, near
from problems import le10
from problems.apps import Problem
from problems.systems import CYCLE

STRESS = -5.38e6


def measure(bench: Bench) -> Report:
    bench.need_packages("calculix-ccx")
    tools = le10.fenicsx_tools()
    body, deck = le10.plate(bench), bench.scratch / "plate.inp"
    le10.write_arrays(body, bench.scratch)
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
        seconds, printed = le10.run_fenicsx(tools, "le10.le10_peer", bench.scratch)
        return {"fenicsx": Sample(seconds, float(printed.split()[-1]))}

    def calculix() -> Samples:
        seconds, printed = le10.run_calculix(deck)
        return {"calculix": Sample(seconds, float(printed.split()[-1]))}

    deflection = fenicsx()["fenicsx"].answer  # this run also compiles its forms
    check = near(deflection, 1e-3 * abs(deflection))
    return Report(
        compare(partial(muntin, "fenicsx"), {"GAMG": fenicsx},
                {"fenicsx": Target(floor=4, goal=8, against="FEniCSx with GAMG", floats=CYCLE)},
                check, rehearse=True)
        + compare(partial(muntin, "calculix"), {"SPOOLES": calculix},
                  {"calculix": Target(floor=7, goal=15, against="CalculiX", floats=CYCLE)},
                  check, rehearse=True))
