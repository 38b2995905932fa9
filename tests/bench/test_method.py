"""The benchmark harness compares fairly, on sides whose costs are made up."""
import importlib

import pytest
from launch import ROOT


@pytest.fixture
def harness(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "bench")
    return importlib.import_module("harness")


def test_sides_alternate_at_least_five_times_and_the_ratio_is_the_median(harness):
    order = []

    def side(name, costs):
        def run():
            order.append(name)
            return {"row": harness.Sample(costs.pop(0), 1)}
        return run

    [row] = harness.compare(side("muntin", [1, 2, 4, 1, 1]), {"p": side("peer", [3, 4, 2, 9, 1])},
                            {"row": harness.Target(1)}, harness.near(1, 0), rounds=2)
    assert order == ["muntin", "peer"] * 5
    assert (row.ratio, min(row.ratios), max(row.ratios)) == (2, 0.5, 9)


def test_each_row_meets_the_peers_best_setting_for_it(harness):
    def side(small, large):
        return lambda: {"small": harness.Sample(small, 1), "large": harness.Sample(large, 1)}

    rows = harness.compare(side(1, 10), {"eager": side(2, 90), "lazy": side(7, 5)},
                           dict.fromkeys(["small", "large"], harness.Target(1)), harness.near(1, 0))
    assert [(row.peer_setting, row.ratio) for row in rows] == [("eager", 2), ("lazy", 0.5)]


@pytest.mark.parametrize("ours, theirs, culprit", [(2, 1, "Muntin"), (1, float("nan"), "peer")])
def test_a_wrong_answer_on_either_side_fails(harness, ours, theirs, culprit):
    with pytest.raises(harness.Failure, match=f"{culprit}.* wrong answer"):
        harness.compare(lambda: {"row": harness.Sample(1, ours)},
                        {"p": lambda: {"row": harness.Sample(1, theirs)}},
                        {"row": harness.Target(1)}, harness.near(1, 0.1))
