"""The exchanges of `halo`, against plain persistent MPI with packing by hand."""
from functools import partial

from halo.measure import ROWS
from harness import Bench, Report, Target, compare, near

TARGET = Target(against="plain persistent MPI")


def measure(bench: Bench) -> Report:
    muntin, peer = bench.muntin("halo_muntin"), bench.system_peer("halo_mpi_peer")
    budget = 0.02 if bench.quick else 0.2
    return Report(compare(partial(muntin.samples, "--budget", budget, ranks=2),
                          {"persistent": partial(peer.samples, budget, ranks=2)},
                          dict.fromkeys(ROWS, TARGET), near(0, 0)), mean=TARGET)
