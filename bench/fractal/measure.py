"""The Mandelbrot set at 4096^2 and 1,000 iterations on all cores, against the plain scalar loop.

Muntin's interior shortcuts are off, and every pixel's count must equal the peer's.
"""
import json
from functools import partial

from harness import Bench, Failure, Report, Sample, Samples, Target, compare, near
from harness.programs import output_of

SIZE, ITERATIONS = 4096, 1000
SAME_COUNTS = """import sys, h5py, numpy
ours = h5py.File(sys.argv[1])["iterations"][...].ravel()
print(numpy.array_equal(ours, numpy.fromfile(sys.argv[2], numpy.int32)))"""


def measure(bench: Bench) -> Report:
    bench.need_packages("python3-h5py")
    size = SIZE // 2 if bench.quick else SIZE
    ours, theirs = bench.scratch / "muntin.h5", bench.scratch / "peer.bin"
    fractal = bench.muntin("muntin-fractal")
    peer = partial(bench.system_peer("fractal_peer", "-ffp-contract=off").samples,
                   size, ITERATIONS, theirs, threads=bench.cores)

    def muntin(output: object = "none") -> Samples:
        summary = json.loads(fractal.output(
            "--size", size, "--iterations", ITERATIONS, "--region", "-2,0.5,-1.25,1.25",
            "--no-shortcuts", "--output", output, "--json", "--quiet", ranks=bench.cores))
        return {"mandelbrot": Sample(summary["seconds"], summary["inside"])}

    muntin(ours)
    inside = peer()["mandelbrot"].answer
    if output_of(["/usr/bin/python3", "-c", SAME_COUNTS, ours, theirs]).strip() != "True":
        raise Failure("Muntin's counts differ from the plain loop's")
    return Report(compare(muntin, {"threads": peer}, {"mandelbrot": Target(floor=8, goal=20)},
                          near(inside, 0)))
