"""--timing and --trace account for every rank's regions, waits and bytes."""
import json
from pathlib import Path

import pytest
from launch import refusal, run, summary

PROGRAM = "program_regions"
LAST = 'the "last" rank ?'


def events_of(rank):
    events = json.loads(Path("trace.json").read_text())["traceEvents"]
    return [event for event in events if event["ph"] == "X" and event["pid"] == rank]


@pytest.mark.parametrize("ranks", [1, 2, 3, 7])
def test_the_table_and_the_timeline_agree_on_regions_that_differ_between_ranks(ranks):
    done = run(PROGRAM, "--timing", "--trace", "trace.json", "--json", ranks=ranks)
    listed = json.loads(done.stdout)["timing"]
    assert [(row["depth"], row["name"]) for row in listed if row["name"] != "exchange"] == [
        (0, "whole run"), (1, "uneven"), (2, LAST), (1, "ring"), (1, "tick"), (1, "left open"),
        (2, "write")]
    rows = {row["name"]: row for row in listed}
    assert (rows[LAST]["ranks"], rows["tick"]["ranks"], rows["tick"]["calls"]) == (1, ranks, 3)
    assert rows[LAST]["compute"]["mean"] == pytest.approx(rows[LAST]["compute"]["max"] / ranks)
    assert (rows[LAST]["compute"]["min"] == 0) == (ranks > 1)
    assert set(rows["ring"]["bytes_sent"].values()) == {10 * 8 * 8 if ranks > 1 else 0}
    assert rows["left open"]["io"] == rows["write"]["seconds"] == rows["whole run"]["io"]
    for row in listed:
        parts = sum(row[part]["mean"] for part in ("compute", "wait", "io"))
        assert parts == pytest.approx(row["seconds"]["mean"])
    assert ["tick", str(ranks), "3"] in [line.split()[:3] for line in done.stderr.splitlines()]

    waited = []
    for rank in range(ranks):
        events = events_of(rank)
        assert (LAST in [event["name"] for event in events]) == (rank == ranks - 1)
        uneven, = (event for event in events if event["name"] == "uneven")
        waited.append(sum(event["dur"] for event in events if event["name"] == "wait in mtn_agree"
                          and 0 <= event["ts"] - uneven["ts"] < uneven["dur"]) / 1e6)
    assert max(waited) == pytest.approx(rows["uneven"]["wait"]["max"], abs=1e-8)
    assert (max(waited) > 0) == (ranks > 1)


def test_a_long_run_keeps_its_long_events_and_says_what_it_dropped():
    done = run(PROGRAM, "--ticks", 300000, "--trace", "trace.json")
    names = [event["name"] for event in events_of(0)]
    assert len(names) <= 2**15 and {"whole run", LAST, "write"} <= set(names)
    assert "without some events shorter than" in done.stderr


def test_neither_option_changes_the_result_or_appears_unasked():
    plain = summary(PROGRAM)
    assert "timing" not in plain
    assert summary(PROGRAM, "--timing", "--trace", "trace.json")["digest"] == plain["digest"]


def test_a_trace_that_cannot_be_written_is_refused_before_any_work():
    assert "its folder does not exist" in refusal(PROGRAM, "--trace", "no/trace.json", status=1,
                                                  ranks=2)
    assert "--trace and --output are both" in refusal(PROGRAM, "--trace", "a", "--output", "a")
    assert not list(Path().iterdir())
