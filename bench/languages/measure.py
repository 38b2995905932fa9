"""The heat example in Fortran, and in Python with a compiled kernel, against the same in C.

Each is the project of `muntin new grid`, on 2048 x 2048 cells with a thread on each core. The cost
is that of the steps: a long run's time less a short one's, which leaves out starting Python and
compiling its kernel. All must give one digest.
"""
import json

from harness import Bench, Report, Sample, Samples, Target, compare, near
from harness.programs import output_of

ROWS = "fortran", "python"
FEW = 100


def measure(bench: Bench) -> Report:
    bench.need_packages("gfortran", "python3-cffi", "python3-numba")
    for target in "muntin-tool", "muntin_fortran":
        bench.muntin(target)
    muntin, steps = bench.build / "bin" / "muntin", 1000 if bench.quick else 4000
    solvers = {"python": bench.scratch / "python" / "solver.py"}
    for language in "c", *ROWS:
        folder = bench.scratch / language
        output_of([muntin, "new", "grid", folder, "--language", language, "--quiet"])
        if language != "python":
            output_of(["cmake", "-S", folder, "-B", folder / "build"])
            output_of(["cmake", "--build", folder / "build"])
            solvers[language] = folder / "build" / "solver"

    def run(language: str, count: int) -> Sample:
        summary = json.loads(output_of(
            [muntin, "run", "--ranks", 1, "--threads", bench.cores, "--json", "--quiet", "--",
             solvers[language], "--size", 2048, "--steps", count, "--output", "none"]))
        return Sample(summary["seconds"], int(summary["digest"], 16) % 2**53)

    def step(language: str) -> Sample:
        short, long = run(language, FEW), run(language, FEW + steps)
        return Sample((long.cost - short.cost) / steps, long.answer)

    def in_c() -> Samples:
        return dict.fromkeys(ROWS, step("c"))

    return Report(compare(lambda: {row: step(row) for row in ROWS}, {"C": in_c},
                          dict.fromkeys(ROWS, Target(floor=0.9, goal=1, against="the same in C")),
                          near(run("c", FEW + steps).answer, 0)))
