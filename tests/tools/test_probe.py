"""muntin probe, as a user meets it."""
from pathlib import Path

import pytest
from launch import TWO_NODES, needs_two_nodes, refusal, run, summary

FOLDER = Path("home/muntin/platforms")


@pytest.fixture(autouse=True)
def own_profiles_and_two_cores(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("HWLOC_SYNTHETIC", "core:2 pu:1")
    for name in ("MUNTIN_THREADS", "OMP_NUM_THREADS", "MUNTIN_PLATFORM"):
        monkeypatch.delenv(name, raising=False)


def test_a_bare_probe_starts_ranks_and_adds_to_the_profile():
    FOLDER.mkdir(parents=True)
    path = FOLDER / "mine.yaml"
    path.write_text("binding: none\nCollectives: {4x8: {gather: {0: two-level}}}\n")
    report = summary("muntin", "probe", "--largest", 128, "--save", "mine")
    assert [team["ranks"] for team in report["teams"]] == [2]
    assert [row["bytes"] for row in report["teams"][0]["seconds"]["broadcast"]] == [8, 32, 128]
    assert report["between_nodes"] is None and report["growth"] == {}
    assert report["crossovers"]["1x2"]["broadcast"]["256"] == "auto"
    assert all(text in path.read_text() for text in ("binding: none", "4x8", "1x2"))
    assert run("muntin", "doctor", "--platform", "mine").returncode == 0


def test_a_second_probe_rewrites_the_profile_that_the_first_put_in_force():
    for _ in range(2):
        summary("muntin", "probe", "--largest", 8)
    assert sorted(path.suffix for path in FOLDER.iterdir()) == [".old", ".yaml"]


@needs_two_nodes
def test_five_ranks_on_two_nodes_give_both_links_and_laws_of_growth():
    report = summary("muntin", "probe", "--largest", 8, "--save", "none", ranks=5, env=TWO_NODES)
    assert [team["ranks"] for team in report["teams"]] == [2, 4, 5]
    assert report["teams"][-1]["nodes"] == 2 and not FOLDER.exists()
    assert set(report["within_node"]) == set(report["between_nodes"]) == {"latency", "bandwidth"}
    assert set(report["growth"]["alltoall"]) == {"native", "pipelined"}


@pytest.mark.parametrize("option, value", [("--largest", 0), ("--save", "a/b")])
def test_a_bad_option_is_refused(option, value):
    assert option in refusal("muntin", "probe", option, value, ranks=2)
