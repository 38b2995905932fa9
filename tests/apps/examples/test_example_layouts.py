"""Each example has one digest on any ranks, threads and process grid, and through a restart."""
import pytest

from example_runs import EXAMPLES, NAMES, assert_restart_gives, assert_same_on, outcome


@pytest.mark.parametrize("name", NAMES)
def test_digest_is_the_same_on_every_layout_and_through_a_restart(name):
    expected = assert_same_on(EXAMPLES[name], [1, 2, 3, 4, 7])
    if EXAMPLES[name].steps:
        assert_restart_gives(EXAMPLES[name], expected)


def test_a_restart_wraps_the_ghosts_of_particles_that_have_left_a_periodic_box():
    """After two steps some have, and the neighbour lists of the set-up still hold."""
    sph = EXAMPLES["sph"]
    outcome(sph, "--checkpoint", "state.h5", steps=2)
    assert outcome(sph, "--restart", "state.h5", steps=3, ranks=3) == outcome(sph, steps=3)
