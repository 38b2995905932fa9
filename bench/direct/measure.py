"""Direct gravity between 8,192 Plummer bodies on one core, against a plain `omp simd` loop.

In "simd" both sides find forces and potentials in double, and Muntin's time is a whole leapfrog
step. The other rows are against a baseline, the packaged REBOUND's scalar sum of the forces alone.
Every body's acceleration is compared with both peers'.
"""
import json

from harness import Bench, Failure, Report, Sample, Samples, Target, compare, near
from harness.programs import BENCH, output_of

BODIES, STEPS = 8192, 30
SIMD = Target(floor=1.6, goal=2.5, against="a plain `omp simd` loop")
TARGETS = {"double": Target(floor=2.5, against="REBOUND, scalar", baseline=True),
           "mixed": Target(floor=7, against="REBOUND, scalar", baseline=True, floats="pairs are")}
WORST_ERROR = {"mixed": 1e-5, "double": 1e-12}
EXPORT = """import sys, h5py, numpy
bodies = h5py.File(sys.argv[1])["PartType1"]
numpy.savez(sys.argv[2], **{name: values[...] for name, values in bodies.items()})"""
COLUMNS = """import sys, numpy
bodies = numpy.load(sys.argv[1])
names = "Masses", "Coordinates", "Velocities", "Acceleration"
numpy.vstack([bodies[name].T for name in names]).astype(float).tofile(sys.argv[2])"""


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

    columns = bench.scratch / "bodies.bin"
    output_of(["/usr/bin/python3", "-c", COLUMNS, exported, columns])
    loop = bench.system_peer("direct_simd_peer", "-ffast-math", "-mprefer-vector-width=512")

    def step(precision: str) -> Sample:
        run = simulate(precision, STEPS)
        return Sample(run["seconds"] / (STEPS + 1), run["energy_start"])

    def baseline() -> Samples:
        return dict.fromkeys(TARGETS, Sample(*rebound()[:2]))

    check = near(energy, 1e-7)
    return Report(
        compare(lambda: {"simd": step("double")}, {"double": lambda: loop.samples(BODIES, columns)},
                {"simd": SIMD}, check)
        + compare(lambda: {precision: step(precision) for precision in TARGETS},
                  {"basic": baseline}, TARGETS, check))
