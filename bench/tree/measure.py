"""Tree gravity between 100,000 Plummer bodies on one core, against REBOUND's tree at theta = 0.5.

The packaged REBOUND is scalar, and so a baseline. Its time is a force evaluation with the tree's
build; Muntin's is a whole leapfrog step, with the potentials too. In "tree", Muntin's theta is
0.95, at which its median and 99th-percentile errors must be no larger than REBOUND's. The other row
has its default theta, which is more accurate.
"""
import json
import sys
from dataclasses import replace

from direct.measure import EXPORT
from harness import Bench, Failure, Program, Report, Sample, Samples, Target, compare, near
from harness.programs import BENCH, output_of

BODIES, SOFTENING, THETA, STEPS = 100_000, 1e-3, 0.95, 9
FILES = BENCH / "tree"
BASELINE = Target(against="REBOUND, scalar", baseline=True, floats="pairs are")
TARGETS = {"tree": replace(BASELINE, floor=20, goal=40), "default theta": BASELINE}


def options(bodies: int, steps: int, output: object = "none",
            theta: float | None = THETA) -> list[object]:
    return ["--plummer", bodies, "--force", "tree", *(["--theta", theta] if theta else []),
            "--softening", SOFTENING, "--dt", 1e-4, "--steps", steps, "--output", output, "--json",
            "--quiet"]


def step(nbody: Program, bodies: int, steps: int, theta: float | None = THETA) -> Sample:
    """The seconds of one step, and the energy."""
    summary = json.loads(nbody.output(*options(bodies, steps, theta=theta)))
    return Sample(summary["seconds"] / (steps + 1), summary["energy_end"])


def measure(bench: Bench) -> Report:
    bench.need_packages("python3-h5py")
    nbody, python = bench.muntin("muntin-nbody"), bench.peers / "bin" / "python"
    written, exported = bench.scratch / "bodies.vtkhdf", bench.scratch / "bodies.npz"
    files = exported, bench.scratch / "peer.npy", SOFTENING
    energy = json.loads(nbody.output(*options(BODIES, 0, written)))["energy_start"]
    output_of(["/usr/bin/python3", "-c", EXPORT, written, exported])

    def peer() -> Samples:
        seconds = float(output_of([python, "-I", FILES / "tree_peer.py", *files]))
        return dict.fromkeys(TARGETS, Sample(seconds, energy))

    def muntin() -> Samples:
        return {"tree": step(nbody, BODIES, STEPS),
                "default theta": step(nbody, BODIES, STEPS, None)}

    rows = compare(muntin, {"theta 0.5": peer}, TARGETS, near(-0.25, 0.005))
    errors = list(map(float, output_of([python, "-I", FILES / "errors.py", *files]).split()))
    print("median and 99th-percentile errors: Muntin {:.1e}, {:.1e}; REBOUND {:.1e}, {:.1e}"
          .format(*errors), file=sys.stderr)
    if not (errors[0] <= errors[2] and errors[1] <= errors[3]):
        raise Failure("Muntin's errors are larger than REBOUND's")
    return Report(rows)
