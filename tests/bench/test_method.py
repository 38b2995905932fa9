"""The benchmark harness compares fairly, on sides whose costs are made up."""
import importlib
import json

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

    [row] = harness.compare(side("muntin", [50, 1, 2, 4, 1, 1]),
                            {"p": side("peer", [1, 3, 4, 2, 9, 1])},
                            {"row": harness.Target(1)}, harness.near(1, 0), rounds=2)
    assert order == ["peer", "muntin"] + ["muntin", "peer"] * 5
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


def test_both_sides_rehearse_and_only_an_outclassed_setting_is_dropped(harness):
    order = []

    def side(name, cost):
        return lambda: order.append(name) or {"row": harness.Sample(cost, 1)}

    harness.compare(side("m", 1), {"a": side("a", 2), "b": side("b", 3), "c": side("c", 5)},
                    {"row": harness.Target()}, harness.near(1, 0), rehearse=True)
    assert "".join(order) == "abcm" + "mmaabb" * 5


@pytest.mark.parametrize("floor, status", [(None, 0), (1.75, 0), (2.75, 1)])
def test_the_suite_marks_a_baseline_and_keeps_floors_out_of_its_table(
        harness, monkeypatch, tmp_path, capsys, floor, status):
    suite = importlib.import_module("harness.suite")
    target = harness.Target(floor, 9, against="a loop", baseline=True, floats="pairs are")
    report = harness.Report([harness.Row("dot", 1, 2, [1.5, 2, 3], "s", "ranks", target)])
    record = importlib.import_module("harness.__main__").record(report)
    (tmp_path / "results").mkdir()
    (tmp_path / "results" / "sum.json").write_text(json.dumps(record))
    monkeypatch.setattr(suite, "build_folder", lambda avx2: tmp_path)
    monkeypatch.setattr("sys.argv", ["suite", "sum", "--stored"])
    assert suite.main() == status
    printed = capsys.readouterr()
    assert printed.out.splitlines()[2:] == [
        "| `sum` | dot | baseline: a loop; Muntin's pairs are in floats | 1 s | 2 s | 2.00 "
        "| 1.50–3.00 |"]
    assert ("floor of 2.75" if status else "goal of 9") in printed.err
