"""The method: alternate the two sides, check every answer, and take the median ratio."""
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from statistics import median

ROUNDS = 5


class Failure(Exception):
    """A benchmark could not be run, or a side gave a wrong answer."""


@dataclass(frozen=True)
class Sample:
    cost: float  # less is better
    answer: float


Samples = dict[str, Sample]  # by row
Side = Callable[[], Samples]  # runs once
Check = Callable[[str, float], bool]  # whether a row's answer is right


@dataclass(frozen=True)
class Target:
    """The ratio that Muntin must reach, and the one it aims for."""
    floor: float
    goal: float | None = None


@dataclass(frozen=True)
class Row:
    name: str
    muntin: float
    peer: float
    ratios: list[float]  # of each round; above 1, Muntin is ahead
    unit: str
    peer_setting: str
    target: Target

    @property
    def ratio(self) -> float:
        return median(self.ratios)


@dataclass(frozen=True)
class Report:
    rows: list[Row]
    mean: Target | None = None  # for the geometric mean of the rows, where that matters


def near(expected: float, tolerance: float) -> Check:
    """A check that every row's answer is within an absolute tolerance of one value."""
    return lambda _row, answer: abs(answer - expected) <= tolerance


def checked(label: str, side: Side, rows: Mapping[str, Target], check: Check) -> Samples:
    samples = side()
    for row in rows:
        if row not in samples:
            raise Failure(f'{label} gave no result for "{row}"')
        if not check(row, samples[row].answer):
            raise Failure(f'{label} gave a wrong answer for "{row}": {samples[row].answer!r}')
    return samples


def compare(muntin: Side, peers: Mapping[str, Side], targets: Mapping[str, Target], check: Check,
            rounds: int = ROUNDS, units: Mapping[str, str] | None = None) -> list[Row]:
    """A row for each target, against whichever of the peer's named settings is best at it.

    Costs are seconds, except in the rows that `units` names.
    """
    ours: list[Samples] = []
    theirs: dict[str, list[Samples]] = {setting: [] for setting in peers}
    rounds = max(rounds, ROUNDS)
    for number in range(1, rounds + 1):
        print(f"round {number} of {rounds}", file=sys.stderr)
        ours.append(checked("Muntin", muntin, targets, check))
        for setting, peer in peers.items():
            theirs[setting].append(checked(f"the peer ({setting})", peer, targets, check))

    rows = []
    for name, target in targets.items():
        own = [samples[name].cost for samples in ours]
        costs = {setting: [samples[name].cost for samples in runs]
                 for setting, runs in theirs.items()}
        best = min(costs, key=lambda setting: median(costs[setting]))
        ratios = [peer_cost / cost for cost, peer_cost in zip(own, costs[best])]
        unit = (units or {}).get(name, "s")
        rows.append(Row(name, median(own), median(costs[best]), ratios, unit, best, target))
    return rows
