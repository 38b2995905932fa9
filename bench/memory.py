"""Peak memory from input file to output file: the largest of 8 ranks against one rank alone.

Each problem needs over 2 GB on one rank. Those of --quick are smaller, and have no floor to meet.
"""
from cg_files.systems import FILES, cube
from harness import Bench, Failure, Program, Report, Row, Target

RANKS, LEAST_MB = 8, 2000


def row(bench: Bench, name: str, program: Program, *problem: object) -> Row:
    output = bench.scratch / "result"
    alone, shared = (program.whole_run(*problem, "--output", output, ranks=ranks)
                     for ranks in (1, RANKS))
    output.unlink()
    if alone.summary["digest"] != shared.summary["digest"]:
        raise Failure(f"{name} gives another digest on {RANKS} ranks")
    if alone.peak_mb < LEAST_MB and not bench.quick:
        raise Failure(f"{name} needs only {alone.peak_mb:.0f} MB on one rank; enlarge it")
    return Row(name, shared.peak_mb, alone.peak_mb, [alone.peak_mb / shared.peak_mb], "MB",
               "one rank", Target(floor=1 if bench.quick else 4))


def measure(bench: Bench) -> Report:
    spacing, count, n = (0.018, 300_000, 2048) if bench.quick else (0.007, 10_000_000, 10240)
    fem, nbody, matmul = (bench.muntin(f"muntin-{app}") for app in ("fem", "nbody", "matmul"))
    bodies, factors = bench.scratch / "bodies.h5", bench.scratch / "factors.h5"
    gravity = ["--force", "tree", "--theta", 1, "--softening", 1e-3]
    nbody.whole_run("--plummer", count, *gravity, "--output", bodies, threads=bench.cores)
    matmul.whole_run("--size", f"{n}x{n}x1", "--write-inputs", "--output", factors)
    return Report([
        row(bench, "fem", fem, "solve", FILES / "cube.yaml", "--mesh", cube(bench, spacing)),
        row(bench, "tree", nbody, "--input", bodies, *gravity, "--dt", 1e-3, "--steps", 1),
        row(bench, "summa", matmul, "--a", f"{factors}:/A", "--b", f"{factors}:/A")])
