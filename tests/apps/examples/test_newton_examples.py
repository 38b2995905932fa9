"""The examples of Bratu's problem and of Stokes flow, against known solutions."""
import math
import re

import h5py
import numpy as np
import pytest

from fem_lattices import lattice
from launch import ROOT, refusal, run, summary

SQUARE = ROOT / "examples" / "square.msh"


def square(kind, size, width=1):
    return lattice([kind], size, lambda x, y, z: (width * x, y, z))


def test_bratu_fits_in_60_lines():
    assert len((ROOT / "examples" / "bratu.c").read_text().splitlines()) <= 60


@pytest.mark.parametrize("kind, refine, error", [
    ("tri3", 5, 1e-3), ("quad4", 5, 1e-3), ("tri6", 3, 1e-4), ("quad9", 3, 1e-4)])
def test_bratu_reaches_the_published_peak(kind, refine, error):
    report = summary("example-bratu", square(kind, 2), "--refine", refine, "--output", "none",
                     threads=1)
    assert abs(report["u_max"] - 0.7971) < error
    assert report["newton_steps"] <= 7


def test_bratu_fails_past_the_fold():
    message = refusal("example-bratu", SQUARE, "--refine", 4, "--lambda", 7, status=1)
    assert re.search("at lambda = 7, .* no solution", message)


def test_newtons_options_act():
    case = ["example-bratu", SQUARE, "--refine", 3, "--output", "none"]
    watched = run(*case, "--newton-monitor", "--newton-check", threads=1)
    steps = re.findall(r"newton: step (\d+), residual", watched.stdout + watched.stderr)
    assert watched.returncode == 0 and steps[:3] == ["1", "2", "3"]
    assert summary(*case, "--newton-tolerance", 1e-2, threads=1)["newton_steps"] < len(steps)
    assert "limit on steps" in refusal(*case, "--newton-max-steps", 2, status=1)
    assert "between 0 and 1" in refusal(*case, "--newton-tolerance", 2)


@pytest.mark.parametrize("kind", ["tri3", "quad4"])
def test_stokes_converges_at_third_order_in_iterations_that_hardly_grow(kind):
    coarse, fine = (summary("example-stokes", square(kind, 8), "--refine", refine,
                            "--output", "flow.vtkhdf", threads=1) for refine in (0, 1))
    assert abs(math.log2(coarse["error_l2"] / fine["error_l2"]) - 3) < 0.1
    assert fine["iterations"] <= min(1.25 * coarse["iterations"], 60)
    with h5py.File("flow.vtkhdf") as file:
        x, y, _ = file["VTKHDF/Points"][...].T
        pressure = np.squeeze(file["VTKHDF/PointData/pressure"][...])
    assert abs(pressure - np.cos(np.pi * x) * np.cos(np.pi * y)).max() < 0.05


def test_stokes_refuses_another_domain():
    assert "must be the square" in refusal("example-stokes", square("tri3", 1, width=2))
