"""The ten lowest modes of NAFEMS LE10 with 100,000 unknowns, from file to result, on two cores.

The peer is the faster of CalculiX, and SLEPc with MUMPS under FEniCSx, on the same cells. All write
the shapes, and every frequency must be within 0.1% of those of CalculiX's first run.
"""
from harness import Bench, Report, Sample, Samples, Target, compare
from problems import apps, le10
from problems.systems import CYCLE

MODES = 10


def measure(bench: Bench) -> Report:
    bench.need_packages("calculix-ccx")
    body, deck = le10.plate(bench), bench.scratch / "plate.inp"
    le10.write_deck(body, deck, ["*FREQUENCY", str(MODES), "*NODE FILE", "U"])
    problem = apps.modes(bench)
    le10.write_arrays(body, bench.scratch)
    tools = le10.fenicsx_tools()
    expected: list[float] = []

    def sample(seconds: float, found: list[float]) -> Samples:
        return {"time": Sample(seconds, max(abs(found[k] / expected[k] - 1) for k in range(MODES)))}

    def muntin() -> Samples:
        run = problem.run(threads=2)
        return sample(run.seconds, run.summary["frequencies"])

    def calculix() -> Samples:
        seconds, printed = le10.run_calculix(deck)
        found = le10.frequencies(printed, MODES)
        expected[:] = expected or found
        return sample(seconds, found)

    def slepc() -> Samples:
        seconds, printed = le10.run_fenicsx(tools, "modes.modes_peer", bench.scratch, MODES)
        return sample(seconds, [float(word) for word in printed.split()[-MODES:]])

    return Report(compare(muntin, {"CalculiX": calculix, "SLEPc": slepc},
                          {"time": Target(floor=2, goal=5, floats=CYCLE)},
                          lambda _, error: error < 1e-3))
