"""One halo exchange between 2 ranks, against PetscSFBcast in place with its best star forest.

Every value that is sent is written anew before each exchange.
"""
from functools import partial

from harness import Bench, Report, Target, compare, near

ROWS = [f"{kind}-{edge}" for kind in ("contiguous", "strided") for edge in (16, 64, 256)] + [
    f"scattered-1e{power}" for power in (2, 4, 6)]
# The one-sided "window" forests are slower than these on every row.
FORESTS = {
    "basic": ["-sf_type", "basic"],
    "neighbor": ["-sf_type", "neighbor"],
    "persistent": ["-sf_type", "neighbor", "-sf_neighbor_persistent"],
}


def measure(bench: Bench) -> Report:
    muntin, peer = bench.muntin("halo_muntin"), bench.peer("halo_peer", "-lpetsc")
    budget = 0.02 if bench.quick else 0.2
    rows = compare(
        partial(muntin.samples, "--budget", budget, ranks=2),
        {name: partial(peer.samples, "-budget", budget, *options, ranks=2)
         for name, options in FORESTS.items()},
        {row: Target(floor=0.9, goal=1.2, against="PetscSF") for row in ROWS},
        near(0, 0), rounds=5 if bench.quick else 7)
    return Report(rows, mean=Target(floor=1.4, goal=3, against="PetscSF"))
