"""Arguments that differ between ranks would make a result depend on the layout, and are refused."""
import pytest

from launch import needs_fftw, run


@pytest.mark.parametrize("argument, call", [
    ("--factor", "mtn_particles_deposit"), ("--first", "mtn_particles_deposit"),
    pytest.param("--spectral", "mtn_fft_poisson", marks=needs_fftw)])
def test_ranks_that_differ_in_an_argument_are_stopped(argument, call):
    done = run("program_discord", argument, 1, ranks=2, threads=1)
    assert done.returncode and "differ in their arguments" in done.stderr and call in done.stderr
