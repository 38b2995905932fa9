"""Shows what the readers made of a matrix or of bodies."""
import shutil

import h5py
from launch import ROOT, refusal, summary

SAMPLES = ROOT / "tests" / "io" / "samples"


def sample(*names):
    for name in names:
        shutil.copy(SAMPLES / name, name)
    return names[0]


def matrix(name, ranks=1):
    summary("muntin-matmul", "--a", name, "--b", name, "--transpose-b", "--write-inputs",
            "--output", "read.h5", ranks=ranks, threads=1)
    with h5py.File("read.h5") as file:
        return file["A"][...].tolist()


def refuse_matrix(name, *more, ranks=1):
    return refusal("muntin-matmul", "--a", name, "--b", name, "--transpose-b", *more, ranks=ranks,
                   threads=1)


def assert_the_four_bodies(name, ranks=1):
    """The energy is the sum over the bodies of padded-header.txt, and over their pairs."""
    report = summary("muntin-nbody", "--input", name, "--steps", 0, "--output", "none", ranks=ranks,
                     threads=1)
    assert abs(report["energy_start"] + 2.374638211819) < 1e-11
