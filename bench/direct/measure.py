"""Direct gravity between 8,192 Plummer bodies on one core, against REBOUND's direct sum.

The packaged REBOUND has one thread. Its time is a force evaluation alone; Muntin's is a whole
leapfrog step, with the potentials too. Every body's acceleration is compared with REBOUND's.
"""
import json

from harness import Bench, Failure, Report, Sample, Samples, Target, compare, near
from harness.programs import BENCH, output_of

BODIES, STEPS = 8192, 30
TARGETS = {"double": Target(floor=2.5, goal=4), "mixed": Target(floor=7, goal=15)}
WORST_ERROR = {"double": 1e-12, "mixed": 1e-5}
EXPORT = """import sys, h5py, numpy
bodies = h5py.File(sys.argv[1])["PartType1"]
numpy.savez(sys.argv[2], **{name: values[...] for name, values in bodies.items()})"""


def measure(bench: Bench) -> Report:
    bench.need_packages("python3-h5py")
    nbody = bench.muntin("muntin-nbody")
    written, exported = bench.scratch / "bodies.vtkhdf", bench.scratch / "bodies.npz"

    def simulate(precision: str, steps: int, output: object = "none") -> dict[str, float]:
        summary: dict[str, float] = json.loads(nbody.output(
            "--plummer", BODIES, "--force", "direct", "--precision", precision, "--dt", 1e-5,
            "--steps", steps, "--output", output, "--json", "--quiet"))
        return summary

    def rebound() -> list[float]:
        return [float(word) for word in output_of(
            [bench.peers / "bin" / "python", "-I", BENCH / "direct" / "direct_peer.py",
             exported]
        ).split()]

    for precision, allowed in WORST_ERROR.items():
        simulate(precision, 0, written)
        output_of(["/usr/bin/python3", "-c", EXPORT, written, exported])
        _, energy, error = rebound()
        if not error <= allowed:
            raise Failure(f"in {precision} precision, a force differs from REBOUND's by {error}")

    def muntin() -> Samples:
        runs = {precision: simulate(precision, STEPS) for precision in TARGETS}
        return {precision: Sample(run["seconds"] / (STEPS + 1), run["energy_start"])
                for precision, run in runs.items()}

    def peer() -> Samples:
        return dict.fromkeys(TARGETS, Sample(*rebound()[:2]))

    return Report(compare(muntin, {"basic": peer}, TARGETS, near(energy, 1e-7)))
