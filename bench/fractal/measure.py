"""The Mandelbrot set at 4096^2 and 1,000 iterations on all cores, against plain loops.

"simd" is against one that iterates several vectors of pixels at once. "scalar" is a baseline.
Muntin's interior shortcuts are off, and every pixel's count must equal the peer's.
"""
import json
import os
from functools import partial

from harness import Bench, Failure, Report, Sample, Samples, Target, compare, near
from harness.programs import output_of

SIZE, ITERATIONS = 4096, 1000
SIMD = Target(floor=1.5, goal=2.2, against="a plain vectorised loop")
SCALAR = Target(floor=8, against="a scalar loop", baseline=True)
SAME_COUNTS = """import sys, h5py, numpy
ours = h5py.File(sys.argv[1])["iterations"][...].ravel()
print(numpy.array_equal(ours, numpy.fromfile(sys.argv[2], numpy.int32)))"""


def measure(bench: Bench) -> Report:
    bench.need_packages("python3-h5py")
    size = SIZE // 2 if bench.quick else SIZE
    ours, theirs = bench.scratch / "muntin.h5", bench.scratch / "peer.bin"
    fractal = bench.muntin("muntin-fractal")
    loop = bench.system_peer("fractal_peer", "-ffp-contract=off", "-mprefer-vector-width=512")

    def muntin(row: str, output: object = "none") -> Samples:
        summary = json.loads(fractal.output(
            "--size", size, "--iterations", ITERATIONS, "--region", "-2,0.5,-1.25,1.25",
            "--no-shortcuts", "--output", output, "--json", "--quiet", ranks=bench.cores))
        return {row: Sample(summary["seconds"], summary["inside"])}

    def peer(row: str, vectors: int, output: object = os.devnull) -> Samples:
        samples = loop.samples(size, ITERATIONS, output, vectors, threads=bench.cores)
        return {row: samples["mandelbrot"]}

    check = near(muntin("simd", ours)["simd"].answer, 0)
    for vectors in 0, 2, 3, 4:
        peer("simd", vectors, theirs)
        if output_of(["/usr/bin/python3", "-c", SAME_COUNTS, ours, theirs]).strip() != "True":
            raise Failure(f"Muntin's counts differ from the loop's with {vectors} vectors")
    return Report(
        compare(partial(muntin, "simd"),
                {f"{count} vectors": partial(peer, "simd", count) for count in (2, 3, 4)},
                {"simd": SIMD}, check)
        + compare(partial(muntin, "scalar"), {"threads": partial(peer, "scalar", 0)},
                  {"scalar": SCALAR}, check))
