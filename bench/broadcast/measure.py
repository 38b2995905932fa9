"""Broadcasts on 6 TCP nodes at 1 Gbit/s, against MPI's own and against one transfer.

Muntin chooses its algorithm itself, and pipelines the larger sizes. The rows marked "checked" are
mtn_team_broadcast, whose comparison of the ranks' arguments is also a barrier.
"""
from functools import partial

from harness import Bench, Program, Report, Row, Samples, Target, compare, near

NODES, MEGABITS = 6, 1000
SIZES = {"8 B": 8, "512 B": 512, "4 KiB": 4 << 10, "16 KiB": 16 << 10, "64 KiB": 64 << 10,
         "256 KiB": 256 << 10, "1 MiB": 1 << 20, "4 MiB": 4 << 20, "32 MiB": 32 << 20}


def timed(program: Program, words: list[str], sizes: dict[str, int]) -> Samples:
    samples = program.samples(*words, " ".join(map(str, sizes.values())))
    return {row: samples[str(size)] for row, size in sizes.items()}


def measure(bench: Bench) -> Report:
    muntin = bench.muntin("broadcast_muntin").on_nodes(NODES, MEGABITS)
    peer = bench.system_peer("broadcast_peer", "-rdynamic").on_nodes(NODES, MEGABITS)

    def against(calls: list[str], options: list[str], sizes: dict[str, int],
                most_slower: float) -> list[Row]:
        return compare(partial(timed, muntin, [*options, "--sizes"], sizes),
                       {call: partial(timed, peer, [call], sizes) for call in calls},
                       dict.fromkeys(sizes, Target(round(1 / most_slower, 3))), near(0, 0))

    some = {row: SIZES[row] for row in ("8 B", "64 KiB", "1 MiB")}
    rows = against(["MPI_Bcast", "MPI_Ibcast"], [], some if bench.quick else SIZES, 1.3)
    if not bench.quick:
        checked = {f"{row}, checked": size for row, size in some.items()}
        rows += against(["MPI_Barrier+MPI_Bcast"], ["--checked"], checked, 1.3)
    largest = {"32 MiB, checked, to one transfer": SIZES["32 MiB"]}
    return Report(rows + against(["MPI_Send"], ["--checked"], largest, 1.5))
