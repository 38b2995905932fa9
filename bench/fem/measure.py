"""muntin-fem from a million-node binary Gmsh cube to its result file, on two cores.

The peer is BoomerAMG's set-up and solve alone, as in `poisson`. Muntin may take 4 times as long.
"""
from functools import partial

from harness import Bench, Report, Sample, Samples, Target, compare, near
from harness.programs import WholeRun
from poisson.measure import BOOMERAMG
from problems import apps
from problems.systems import CYCLE, INTEGRAL, poisson_spacing, poisson_system

LAYOUTS = {"threads": (1, 2), "ranks": (2, 1)}


def measure(bench: Bench) -> Report:
    problem, folder = apps.fem(bench, poisson_spacing(bench)), poisson_system(bench)
    solver = bench.peer("cg_peer", "-lpetsc")
    runs: dict[str, list[WholeRun]] = {name: [] for name in LAYOUTS}

    def muntin() -> Samples:
        """The answer is the heat that leaves through the boundary, over the heat that is made."""
        for name, layout in LAYOUTS.items():
            runs[name].append(problem.run(*layout))
        return {name: Sample(done[-1].seconds, -done[-1].summary["reactions"]["*"])
                for name, done in runs.items()}

    def peer(order: str) -> Samples:
        sample = solver.samples("-system", folder / f"{order}.petsc", *BOOMERAMG.split(),
                                ranks=2)["time"]
        return dict.fromkeys(LAYOUTS, Sample(sample.cost, sample.answer / INTEGRAL))

    rows = compare(muntin, {f"BoomerAMG, {order}": partial(peer, order)
                            for order in ("curve", "rcm")},
                   dict.fromkeys(LAYOUTS, Target(floor=0.25, floats=CYCLE)), near(1, 0.01),
                   rehearse=True)
    apps.check_same_bits("fem", sum(runs.values(), []))
    apps.print_phases("fem", runs)
    return Report(rows)
