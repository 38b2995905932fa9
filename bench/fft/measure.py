"""A real transform of 256^3 points, forth and back on 2 ranks, against FFTW's own MPI transform."""
from functools import partial

from harness import Bench, Report, Target, compare, near

RANKS = 2


def measure(bench: Bench) -> Report:
    size = 128 if bench.quick else 256
    muntin = bench.muntin("fft_muntin")
    bench.need_packages("libfftw3-mpi-dev", "libopenmpi-dev", "openmpi-bin")
    peer = bench.open_mpi_peer("fft_peer", "-lfftw3_mpi", "-lfftw3")
    return Report(compare(
        partial(muntin.samples, "--size", size, ranks=RANKS),
        {setting: partial(peer.samples, size, word, bench.scratch / word, ranks=RANKS)
         for setting, word in (("in place", "in"), ("out of place", "out"))},
        {"real": Target(floor=0.8, goal=1.2, against="FFTW's MPI transform")},
        near(2.75, 1e-9)))
