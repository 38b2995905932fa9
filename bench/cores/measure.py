"""Each app and example on a large problem: its gain from a second core, and its growth.

"threads" and "ranks" time the whole command against one core's, with the input and the output on
disk. "time" and "memory" compare one core's run with one on about a tenth of the data. Their peer
is the growth of the algorithm's own cost, and that time leaves out start-up and exit, which would
flatter it.
"""
import mmap
import sys
from collections.abc import Callable, Sequence
from functools import partial
from math import log
from statistics import median

from harness import Bench, Report, Row, Target
from harness.method import ROUNDS
from harness.programs import WholeRun
from problems import apps
from problems.apps import Pair
from problems.examples import EXAMPLES

LAYOUTS = {"one core": (1, 1), "threads": (1, 2), "ranks": (2, 1)}
GROWTH = Target(floor=round(1 / 1.3, 2))


def gains(name: str, runs: dict[str, Sequence[WholeRun]], target: Target) -> list[Row]:
    alone, *shared = ([run.seconds for run in column] for column in runs.values())
    return [Row(f"{name}, {layout}", median(seconds), median(alone),
                [one / two for one, two in zip(alone, seconds)], "s", "one core", target)
            for layout, seconds in zip(list(runs)[1:], shared)]


def growths(name: str, pair: Pair, small: Sequence[WholeRun],
            large: Sequence[WholeRun]) -> list[Row]:
    found = []
    for what, unit, grows in ("time", "s", pair.work), ("memory", "MB", pair.data):
        costs = [[run.summary["timing"][0]["seconds"]["max"] if what == "time" else run.peak_mb
                  for run in runs] for runs in (small, large)]
        print(f"  {what}:", *(f"{median(column):.4g} {unit}" for column in costs), file=sys.stderr)
        expected = (large[0].summary[grows] / small[0].summary[grows] if isinstance(grows, str)
                    else grows)
        ratios = [more / less for less, more in zip(*costs)]
        found.append(Row(f"{name}, {what}", median(ratios), expected,
                         [expected / ratio for ratio in ratios], "times", "the algorithm", GROWTH))
    return found


def warm_memory(megabytes: float) -> None:
    """A virtual machine may give memory that has been free for a second or two back to its host.
    Getting it again can take 40 times as long as clearing it, and no less on two cores."""
    with mmap.mmap(-1, int(megabytes * 1e6), mmap.MAP_PRIVATE) as pages:
        pages.madvise(mmap.MADV_HUGEPAGE)
        pages[::mmap.PAGESIZE] = bytes(-(-len(pages) // mmap.PAGESIZE))


def rows(name: str, pair: Pair, target: Target) -> list[Row]:
    """A run that does not count goes first, and shows how much memory to warm for the others."""
    needed = 3 * pair.large.run(2).peak_mb

    def run(problem: apps.Problem, layout: str = "one core") -> WholeRun:
        warm_memory(needed)
        return problem.run(*LAYOUTS[layout])

    layouts = [layout for layout in LAYOUTS if pair.threaded or layout != "threads"]
    rounds = [[run(pair.large, layout) for layout in layouts] for _ in range(ROUNDS)]
    apps.check_same_bits(name, sum(rounds, []))
    runs: dict[str, Sequence[WholeRun]] = dict(zip(layouts, zip(*rounds)))
    apps.print_phases(name, runs)
    small = [run(pair.small) for _ in range(ROUNDS)]
    return gains(name, runs, target) + growths(name, pair, small, runs["one core"])


def app_pairs(bench: Bench) -> dict[str, Callable[[], Pair]]:
    spacings, plates, count, side, pixels = (
        ((0.042, 0.019), (0.4, 0.16), 20_000, 648, 632) if bench.quick
        else ((0.019, 0.0086), (0.24, 0.093), 100_000, 1943, 1897))
    root = 10**0.5
    return {
        "fem": lambda: Pair(apps.fem(bench, spacings[0]), apps.fem(bench, spacings[1])),
        "modes": lambda: Pair(apps.modes(bench, plates[0]), apps.modes(bench, plates[1])),
        "nbody": lambda: Pair(apps.nbody(bench, count, 6), apps.nbody(bench, 10 * count, 6),
                              10 * log(10 * count) / log(count), 10),
        "matmul": lambda: Pair(apps.matmul(bench, side), apps.matmul(bench, round(root * side)),
                               root**3, 10),
        "fractal": lambda: Pair(apps.fractal(bench, pixels),
                                apps.fractal(bench, round(root * pixels)), 10, root)}


def measure(bench: Bench) -> Report:
    """The problems of --quick are mostly start-up, so their gains have no floor."""
    pairs = app_pairs(bench) | {name: partial(example.pair, bench, name)
                                for name, example in EXAMPLES.items()}
    target = Target() if bench.quick else Target(floor=1.7)
    return Report([row for name in bench.chosen(pairs)
                   for row in rows(name, pairs[name](), target)])
