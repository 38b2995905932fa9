"""muntin-nbody's block steps in long runs, and on many layouts."""
import numpy as np
import pytest

from test_nbody import digest
from test_nbody_blocks import BINARY, report_of

TREE = "--force", "tree"


def test_default_steps_keep_the_energy_of_a_hard_binary():
    assert report_of(*BINARY, "--time", 0.25)["energy_error"] < 1e-5


def test_a_cold_collapse_needs_under_a_third_of_a_fixed_steps_work():
    """The error at the end is one draw from a wide spread, so the greatest on the way counts."""
    def cost_and_error(*stepping):
        report = report_of("--collapse", 3000, *TREE, "--softening", 0.01, "--time", 4.5, "--log",
                           "log.csv", "--log-every", 1, "--max-energy-error", 1, *stepping)
        energy = np.genfromtxt("log.csv", delimiter=",", names=True)["energy"]
        return report["interactions"], abs(energy / energy[0] - 1).max()

    (cost, error), (fixed_cost, fixed_error) = cost_and_error(), cost_and_error("--dt", 0.003)
    assert cost < fixed_cost / 3 and error < fixed_error


@pytest.mark.parametrize("softening", [0.003, 0.03, 0.3])
def test_default_steps_keep_the_energy_of_a_collapse(softening):
    job = "--collapse", 500, *TREE, "--softening", softening, "--time", 6
    assert report_of(*job)["energy_error"] < 0.01


@pytest.mark.parametrize("problem, steps", [
    (BINARY, 2), (("--plummer", 300), 4),
    (("--plummer", 700, *TREE, "--softening", 0.01), 4)])
def test_one_digest_on_any_layout_through_rebalancing_and_a_restart(problem, steps):
    job = *problem, "--decomposition", "spatial", "--rebalance", "always"
    expected = digest(*problem, "--steps", steps)
    digest(*problem, "--steps", steps // 2, "--checkpoint", "half.h5", ranks=2)
    for ranks in 1, 2, 3, 7:
        assert digest(*job, "--steps", steps, ranks=ranks) == expected
        assert digest(*job, "--steps", steps, "--restart", "half.h5", ranks=ranks,
                      threads=2) == expected
