"""Each example has one digest on any ranks, threads and process grid, and through a restart."""
import pytest

from example_runs import EXAMPLES, NAMES, assert_restart_gives, assert_same_on


@pytest.mark.parametrize("name", NAMES)
def test_digest_is_the_same_on_every_layout_and_through_a_restart(name):
    expected = assert_same_on(EXAMPLES[name], [1, 2, 3, 4, 7])
    if EXAMPLES[name].steps:
        assert_restart_gives(EXAMPLES[name], expected)
