"""The ten lowest modes of NAFEMS LE10 with 100,000 unknowns, from file to result, on two cores.

The peer is CalculiX, on the same cells. Both write the shapes, and every frequency of either side
must be within 0.1% of those of CalculiX's first run.
"""
from harness import Bench, Report, Sample, Samples, Target, compare
from problems import le10
from problems.apps import Problem

MODES = 10


def measure(bench: Bench) -> Report:
    bench.need_packages("calculix-ccx")
    body, deck = le10.plate(bench), bench.scratch / "plate.inp"
    le10.write_deck(body, deck, ["*FREQUENCY", str(MODES), "*NODE FILE", "U"])
    problem = Problem(bench.muntin("muntin-fem"),
                      ["solve", le10.CASE.with_name("le10-modes.yaml"), "--mesh", body.mesh],
                      bench.scratch / "result")
    expected = le10.frequencies(le10.run_calculix(deck)[1], MODES)

    def sample(seconds: float, found: list[float]) -> Samples:
        return {"calculix": Sample(seconds, max(abs(found[k] / expected[k] - 1)
                                                for k in range(MODES)))}

    def muntin() -> Samples:
        run = problem.run(threads=2)
        return sample(run.seconds, run.summary["frequencies"])

    def calculix() -> Samples:
        seconds, printed = le10.run_calculix(deck)
        return sample(seconds, le10.frequencies(printed, MODES))

    return Report(compare(muntin, {"ARPACK and SPOOLES": calculix},
                          {"calculix": Target(floor=2, goal=5)}, lambda _, error: error < 1e-3))
