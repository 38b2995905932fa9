"""The outer solar system for a million days on one core, against REBOUND's IAS15.

Both have their default settings, and must end within 1e-13 of REBOUND's first energy. REBOUND's
time is its integration alone; Muntin's is the `seconds` of its summary.
"""
import json
import os
from pathlib import Path

from harness import Bench, Failure, Report, Sample, Samples, Target, compare, near
from harness.programs import BENCH, output_of

DATA = Path(os.environ.get("MUNTIN_TEST_DATA", BENCH.parents[1] / "shared" / "data"))
TABLE = DATA / "bodies" / "outer_solar_system.csv"
G, DAYS = 2.95912208286e-4, 1e6
TARGETS = {"outer": Target(floor=0.7, goal=1.5, against="REBOUND's IAS15")}


def measure(bench: Bench) -> Report:
    if not TABLE.is_file():
        raise Failure(f"there is no {TABLE}; set MUNTIN_TEST_DATA to the folder of test data")
    nbody = bench.muntin("muntin-nbody")

    def muntin() -> Samples:
        run = json.loads(nbody.output("--input", TABLE, "--G", G, "--time", DAYS,
                                      "--output", "none", "--json", "--quiet"))
        return {"outer": Sample(run["seconds"], run["energy_end"])}

    def rebound() -> list[float]:
        return [float(word) for word in output_of(
            [bench.peers / "bin" / "python", "-I", BENCH / "planets" / "planets_peer.py",
             TABLE, G, DAYS]
        ).split()]

    def peer() -> Samples:
        seconds, _, last = rebound()
        return {"outer": Sample(seconds, last)}

    energy = rebound()[1]
    return Report(compare(muntin, {"ias15": peer}, TARGETS, near(energy, 1e-13 * abs(energy))))
