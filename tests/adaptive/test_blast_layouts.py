"""The blast has one digest however its blocks are shared out, and they are shared evenly."""
import pytest

from launch import summary

SMALL = "example-blast", "--size", 32, "--levels", 3, "--output", "none"
SHARING = {"curve": (), "graph": ("--balancer", "graph"), "none": ("--rebalance", "never"),
           "timed curve": ("--work", "timed", "--rebalance", "always"),
           "timed graph": ("--work", "timed", "--balancer", "graph")}
BEFORE_REGRID = 128  # the next step starts with one that changes the blocks


@pytest.fixture(scope="module")
def digest():
    return summary(*SMALL, threads=1)["digest"]


@pytest.mark.parametrize("sharing", SHARING)
def test_one_digest_on_any_ranks_and_threads(digest, sharing):
    """The ways of sharing take turns at the numbers of threads."""
    for turn, ranks in enumerate((1, 2, 3, 7), list(SHARING).index(sharing)):
        report = summary(*SMALL, *SHARING[sharing], ranks=ranks, threads=1 + turn % 2)
        assert report["digest"] == digest, ranks


@pytest.mark.parametrize("first, then, sharing",
                         [(1, 3, "curve"), (3, 2, "graph"), (2, 7, "none")])
def test_one_digest_over_restarts_before_and_after_a_regrid(digest, first, then, sharing):
    line, cells = (*SMALL, *SHARING[sharing]), set()
    for steps in BEFORE_REGRID, BEFORE_REGRID + 1:
        cells.add(summary(*line, "--steps", steps, "--checkpoint", f"{steps}.h5", ranks=first,
                          threads=1)["cells"])
        assert summary(*line, "--restart", f"{steps}.h5", ranks=then, threads=1)["digest"] == digest
    assert len(cells) == 2


@pytest.mark.parametrize("balancer", ["curve", "graph"])
def test_four_ranks_stay_even(balancer):
    report = summary("example-blast", "--output", "none", "--balancer", balancer, ranks=4,
                     threads=1)
    assert report["imbalance"] < 1.15


def test_without_balancing_the_corner_is_one_ranks_work():
    assert summary(*SMALL, *SHARING["none"], ranks=4, threads=1)["imbalance"] > 2
