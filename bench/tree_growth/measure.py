"""A tree step from 100,000 to a million Plummer bodies on one core, against stated limits.

The time may grow 14 times, and the process's peak memory may be 400 bytes a body.
"""
from harness import Bench, Report, Sample, Samples, Target, compare, near
from tree.measure import BODIES, STEPS, options, step

MANY = 10 * BODIES
LIMITS = {"growth": Sample(14, -0.25), "memory": Sample(400, -0.25)}


def measure(bench: Bench) -> Report:
    nbody = bench.muntin("muntin-nbody")
    peak = 1e6 * nbody.whole_run(*options(MANY, 1, bench.scratch / "bodies.vtkhdf")).peak_mb

    def muntin() -> Samples:
        steps = 2 if bench.quick else STEPS
        few, many = step(nbody, BODIES, steps), step(nbody, MANY, steps)
        return {"growth": Sample(many.cost / few.cost, many.answer),
                "memory": Sample(peak / MANY, many.answer)}

    return Report(compare(muntin, {"limit": lambda: LIMITS}, dict.fromkeys(LIMITS, Target(floor=1)),
                          near(-0.25, 0.005), units={"growth": "times", "memory": "bytes"}))
