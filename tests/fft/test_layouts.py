"""The pseudo-spectral example has one digest however it is laid out or restarted."""
import pytest

from launch import needs_fftw, summary

pytestmark = needs_fftw


def flow(size, steps, *arguments, **layout):
    return summary("example-turbulence", "--size", size, "--steps", steps, "--output", "none",
                   *arguments, **layout)


# On 6 x 5, some of 7 ranks have no row and no mode.
@pytest.mark.parametrize("size, layouts", [
    ("6x5", [(7, "1x7", 1), (7, "7x1", 2)]),
    ("150x131", [(1, "1x1", 2), (2, "1x2", 1), (2, "2x1", 2), (3, "1x3", 2), (3, "3x1", 1),
                 (4, "1x4", 1), (4, "2x2", 2), (4, "4x1", 1), (7, "1x7", 2), (7, "7x1", 1)])])
def test_digest_is_the_same_on_any_ranks_threads_and_process_grid(size, layouts):
    alone = flow(size, 3, threads=1)
    for ranks, grid, threads in layouts:
        found = flow(size, 3, "--process-grid", grid, ranks=ranks, threads=threads)
        for key in "digest", "energy", "enstrophy":
            assert found[key] == alone[key], (ranks, grid, threads)


def test_a_restart_on_other_ranks_continues_from_the_spectra():
    stopped = flow("40x33", 5, "--checkpoint", "state.h5", ranks=3)
    unbroken = flow("40x33", 9)
    for steps, expected in (5, stopped), (9, unbroken):
        resumed = flow("40x33", steps, "--restart", "state.h5", ranks=2)
        assert (resumed["digest"], resumed["energy"]) == (expected["digest"], expected["energy"])
    assert stopped["digest"] != unbroken["digest"]
