"""The method: alternate the two sides, check every answer, and take the median ratio."""
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from statistics import median

ROUNDS = 5
OUTCLASSED = 2  # times the best setting's cost: more than a cold start explains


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
    """The ratio that Muntin must reach, the one it aims for, and what the row compares."""
    floor: float | None = None
    goal: float | None = None
    against: str = ""  # the peer, in the manual's words
    baseline: bool = False  # the peer is not the fastest that a user could have
    floats: str = ""  # what Muntin keeps in floats, where the peer has doubles

    def holds(self, ratio: float) -> bool:
        return self.floor is None or ratio >= self.floor

    def describe(self, setting: str) -> str:
        """Names the peer, by its setting if it has no other name."""
        return ("baseline: " * self.baseline + (self.against or setting)
                + (f"; Muntin's {self.floats} in floats" if self.floats else ""))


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


def contenders(trials: Mapping[str, Samples], rows: Mapping[str, Target]) -> list[str]:
    """The settings that may be the best at some row."""
    least = {row: min(samples[row].cost for samples in trials.values()) for row in rows}
    return [setting for setting, samples in trials.items()
            if any(samples[row].cost <= OUTCLASSED * least[row] for row in rows)]


def compare(muntin: Side, peers: Mapping[str, Side], targets: Mapping[str, Target], check: Check,
            rounds: int = ROUNDS, units: Mapping[str, str] | None = None,
            rehearse: bool = False) -> list[Row]:
    """A row for each target, against whichever of the peer's named settings is best at it.

    A first round, which does not count, warms both sides up and drops the outclassed settings.
    With `rehearse`, each side also runs just before each of its timed runs: a virtual machine may
    give free memory back to its host during the other side's turn, and be slow to get it again.
    Costs are seconds, except in the rows that `units` names.
    """
    def timed(label: str, side: Side) -> Samples:
        if rehearse:
            side()
        return checked(label, side, targets, check)

    print("warming up", file=sys.stderr)
    trials = {setting: checked(f"the peer ({setting})", peer, targets, check)
              for setting, peer in peers.items()}
    checked("Muntin", muntin, targets, check)
    ours: list[Samples] = []
    theirs: dict[str, list[Samples]] = {setting: [] for setting in contenders(trials, targets)}
    for setting in [setting for setting in peers if setting not in theirs]:
        print(f"  outclassed: {setting}:",
              *(f"{trials[setting][row].cost:.3g}" for row in targets), file=sys.stderr)
    rounds = max(rounds, ROUNDS)
    for number in range(1, rounds + 1):
        print(f"round {number} of {rounds}", file=sys.stderr)
        ours.append(timed("Muntin", muntin))
        for setting, runs in theirs.items():
            runs.append(timed(f"the peer ({setting})", peers[setting]))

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
