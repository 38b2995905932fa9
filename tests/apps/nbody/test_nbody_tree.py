"""muntin-nbody's tree, against direct sums in NumPy, on any layout and in a cold collapse."""
import numpy as np
import pytest

from launch import refusal, summary
from test_nbody import BURRAU, NBODY, assert_newtonian, cloud, digest, simulate, table

TREE = ("--force", "tree")


@pytest.mark.parametrize("bits", [128, 256, 512])
def test_a_tree_that_opens_every_cell_is_a_direct_sum(bits):
    for precision, tolerance in {"double": 1e-13, "mixed": 1e-5}.items():
        _, bodies = simulate(*table(cloud(700)), "--theta", 0, "--precision", precision,
                             "--simd", bits, "--G", 3, "--softening", 0.01)
        assert_newtonian(bodies, tolerance, constant=3, softening=0.01)


@pytest.mark.parametrize("precision, softening", [("double", 0), ("mixed", 0), ("mixed", 1)])
def test_a_far_cell_is_right_to_second_order(precision, softening):
    """Tracers see one cell, whose odd moments vanish. Its error then falls as its size^4."""
    rows = cloud(400)
    rows[100:200] = rows[:100] * [1, -1, -1, -1, 0, 0, 0]
    rows[200:] = rows[200:] * [0, 0.01, 0.01, 0.01, 0, 0, 0] + [0, 1, 0.7, 0.4, 0, 0, 0]
    rows[:200, 1:4] = rows[:200, 1:4] @ [[3, 1, 2], [0, 1, 1], [0, 0, 0.5]]
    errors = []
    for size in 0.03, 0.015:
        scaled = rows.copy()
        scaled[:200, 1:4] *= size
        _, bodies = simulate(*table(scaled), "--theta", 1, "--precision", precision,
                             "--softening", softening)
        apart = scaled[None, :200, 1:4] - scaled[200:, None, 1:4]
        distance = np.sqrt((apart**2).sum(axis=2) + softening**2)
        depths = scaled[:200, 0] / distance
        pull = (apart * (depths / distance**2)[..., None]).sum(axis=1)
        errors.append([np.abs(bodies["Acceleration"][200:] - pull).mean(),
                       np.abs(bodies["Potential"][200:] + depths.sum(axis=1)).mean()])
    assert np.log2(np.divide(*errors)) == pytest.approx([4, 4], abs=0.5)


def hard_case(name):
    rows = cloud(1200)
    if name == "far from the origin":
        rows[:, 1:4] += 1e12
    elif name == "very distant":
        rows[:15, 1] = 1e4**np.arange(15)
    elif name == "tight clusters and pairs":
        rows[:60, 1:4] *= 1e-9
        rows[100:110, 1:4] = rows[110:120, 1:4] + 1e-6
    elif name == "in metres and grams":
        rows[:, :4] *= [1e45, 1e21, 1e21, 1e21]
    elif name == "one very heavy":
        rows[7, 0] = 1e50
    elif name == "massless cells":
        rows[rows[:, 1] > 0, 0] = 0
        rows[:200] = [0, 1, 2, 3, 0, 0, 0]
    elif name == "no mass at all":
        rows[:, 0] = 0
    return rows


@pytest.mark.parametrize("name", ["far from the origin", "very distant", "in metres and grams",
                                  "tight clusters and pairs", "one very heavy",
                                  "massless cells", "no mass at all"])
def test_hard_cases_get_the_right_forces(name):
    assert_newtonian(simulate(*table(hard_case(name)), "--theta", 0.4)[1], 1e-3)


def test_a_distant_body_adds_next_to_no_work():
    rows = cloud(20000)
    usual = summary(NBODY, *table(rows), "--output", "none")["interactions"]
    rows[5, 1:4] = 1e30
    assert summary(NBODY, *table(rows), "--output", "none")["interactions"] < 1.1 * usual
    assert usual < len(rows)**2 / 4


def test_coincident_bodies_are_named_unless_softened():
    rows = cloud(900)
    rows[300:, 1:4] = rows[2, 1:4]
    message = refusal(NBODY, *table(rows), *TREE, status=1, ranks=2, threads=1)
    assert "bodies 2 and 300 are 0 apart" in message
    assert_newtonian(simulate(*table(rows), *TREE, "--softening", 0.1)[1], 3e-3, softening=0.1)


def test_one_digest_on_any_layout_through_rebalancing_and_a_restart():
    problem = ("--collapse", 3000, *TREE, "--softening", 0.1, "--dt", 0.7,
               "--max-energy-error", 1e9)
    expected = digest(*problem, "--steps", 8)
    for ranks, threads, rule in (1, 2, "auto"), (2, 2, "always"), (3, 1, "never"), (7, 1, "auto"):
        assert digest(*problem, "--steps", 8, "--rebalance", rule,
                      ranks=ranks, threads=threads) == expected
    digest(*problem, "--steps", 4, "--checkpoint", "half.h5", ranks=2)
    assert digest(*problem, "--steps", 8, "--restart", "half.h5", ranks=3, threads=2) == expected


def test_one_digest_where_threads_split_a_cell_together():
    problem = ("--plummer", 40000, "--theta", 1, "--softening", 0.01, "--dt", 0.05, "--steps", 1)
    assert digest(*problem, threads=3) == digest(*problem, ranks=2, threads=2) == digest(*problem)


def test_three_bodies_run_on_seven_ranks():
    problem = (*table(BURRAU), *TREE, "--softening", 0, "--dt", 0.01, "--steps", 3)
    assert digest(*problem, ranks=7) == digest(*problem)


def test_a_cold_collapse_stays_balanced_only_by_rebalancing():
    problem = ("--collapse", 8000, "--theta", 0.9, "--softening", 0.2, "--dt", 0.2, "--time", 10,
               "--max-energy-error", 1e9,
               "--output", "none", "--move-cost", 40)
    assert summary(NBODY, *problem, ranks=4, threads=1)["imbalance"] < 1.15
    assert summary(NBODY, *problem, "--rebalance", "never", ranks=4, threads=1)["imbalance"] > 1.3


@pytest.mark.parametrize("precision", ["double", "mixed"])
def test_coincident_bodies_cost_n_log_n(precision):
    count = 40000
    rows = np.tile([1 / count, 1, 2, 3, 0, 0, 0], (count + 1, 1))
    rows[-1, :2] = 2, 1.4
    problem = (*table(rows), *TREE, "--softening", 0.3, "--precision", precision)
    report, bodies = simulate(*problem)
    assert report["interactions"] < 15 * count * np.log2(count)
    pulls = np.outer([2] * count + [-1], [0.4 / 0.5**3, 0, 0])
    depths = [(1 - 1 / count) / 0.3 + 2 / 0.5] * count + [1 / 0.5]
    np.testing.assert_allclose(bodies["Acceleration"], pulls, rtol=3e-6, atol=1e-12)
    np.testing.assert_allclose(-bodies["Potential"], depths, rtol=3e-6)
    assert digest(*problem, ranks=3, threads=2) == report["digest"]
