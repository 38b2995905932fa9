"""example-heat on two cores: plain mpiexec against the best hand-bound launch; 7 ranks against 2.

"whole" is the time of the command, and "steps" leaves out starting and ending MPI.
"""
import json
import os
from functools import partial
from time import perf_counter

from harness import Bench, Failure, Program, Report, Sample, Samples, Target, compare, near
from harness.programs import output_of

SETTINGS = ("MUNTIN_THREADS", "OMP_NUM_THREADS", "OMP_PLACES", "OMP_PROC_BIND", "OMP_WAIT_POLICY")


def two_cores() -> list[int]:
    lines = output_of(["lscpu", "--parse=CPU,CORE"]).splitlines()
    pairs = [line.split(",") for line in lines if not line.startswith("#")]
    cores = {core: int(cpu) for cpu, core in pairs if int(cpu) in os.sched_getaffinity(0)}
    if len(cores) < 2:
        raise Failure("this benchmark needs two cores")
    return list(cores.values())[:2]


def launch(heat: Program, row: str, *flags: object, **env: str) -> Samples:
    start = perf_counter()
    summary = json.loads(output_of([heat.launcher, *flags, heat.path, "--output", "none", "--json",
                                    "--quiet", "--platform", "none"], env))
    return {f"{row}, whole": Sample(perf_counter() - start, summary["heat"]),
            f"{row}, steps": Sample(summary["seconds"], summary["heat"])}


def measure(bench: Bench) -> Report:
    run, cpus = partial(launch, bench.muntin("example-heat")), two_cores()
    os.sched_setaffinity(0, cpus)
    for name in SETTINGS:
        os.environ.pop(name, None)
    by_hand = {
        "2x1": partial(run, "plain", "-n", 2, "-bind-to", f"user:{cpus[0]},{cpus[1]}",
                       OMP_NUM_THREADS="1"),
        "1x2": partial(run, "plain", "-n", 1, OMP_NUM_THREADS="2", OMP_PLACES="cores")}
    check = near(run("serial", "-n", 1, OMP_NUM_THREADS="1")["serial, whole"].answer, 0)
    rows = []
    for row, ranks, peers, floor in (("plain", 2, by_hand, 0.8), (
            "7 ranks", 7, {"2 ranks": partial(run, "7 ranks", "-n", 2)}, 1 / 3)):
        targets = {f"{row}, {part}": Target(floor) for part in ("whole", "steps")}
        rows += compare(partial(run, row, "-n", ranks), peers, targets, check,
                        rounds=5 if bench.quick else 11)
    return Report(rows)
