"""The reproducible dot product of 10^7 entries, against a plain vectorised one, on all cores."""
from harness import Bench, Report, Target, compare, near

ENTRIES = 10**7
# The terms of sum.h are 1/3 each, plus k/3 for every even k up to ENTRIES.
EXACT = (ENTRIES + ENTRIES // 2 * (ENTRIES // 2 + 1)) / 3


def measure(bench: Bench) -> Report:
    muntin, peer = bench.muntin("sum_muntin"), bench.system_peer("sum_peer")
    budget = 0.2 if bench.quick else 1
    return Report(compare(
        lambda: muntin.samples("--entries", ENTRIES, "--budget", budget, ranks=bench.cores),
        {"ranks": lambda: peer.samples(ENTRIES, budget, ranks=bench.cores),
         "threads": lambda: peer.samples(ENTRIES, budget, threads=bench.cores)},
        {"dot": Target(floor=0.9, goal=1.1, against="a plain, irreproducible dot")},
        near(EXACT, 1e-11 * EXACT), rounds=5 if bench.quick else 9))
