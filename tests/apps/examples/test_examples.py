"""The examples against mathematics, on many layouts, and as the tutorial shows them."""
import re

import h5py
import numpy as np
import pytest

from example_runs import EXAMPLES, NAMES, assert_same_on
from launch import ROOT, refusal, summary

HEAT = (ROOT / "examples" / "heat.c").read_text()


def result(program, field, *arguments, **layout):
    report = summary(program, *arguments, "--output", "out.vtkhdf", **layout)
    with h5py.File("out.vtkhdf") as file:
        return report, np.squeeze(file["VTKHDF/CellData"][field][...])


def centres(columns, rows):
    return np.meshgrid((np.arange(columns) + 0.5) / columns, (np.arange(rows) + 0.5) / rows)


def test_heat_fits_in_45_lines_and_only_one_example_names_mpi_or_openmp():
    assert len(HEAT.splitlines()) <= 45
    for example in set((ROOT / "examples").glob("*.c")) - {ROOT / "examples" / "own_mpi.c"}:
        assert not re.search(r"\b(mpi|omp)[_ .]|#pragma", example.read_text(), re.IGNORECASE)


def test_sine_mode_decays_at_the_rate_of_the_scheme():
    _, found = result("program_sine_mode", "temperature", "--size", "48x40", "--steps", 100,
                      "--r", 0.23, ranks=2)
    x, y = centres(48, 40)
    factor = 1 - 4 * 0.23 * (np.sin(np.pi / 48)**2 + np.sin(2 * np.pi / 40)**2)
    exact = factor**100 * np.sin(2 * np.pi * (x - 0.5)) * np.sin(4 * np.pi * (y - 0.5))
    assert abs(found - exact).max() < 1e-13 * factor**100


def test_shallow_water_keeps_its_mass_through_many_reflections():
    report, depth = result("example-shallow-water", "depth", "--size", "40x32", "--time", 20)
    x, y = centres(40, 32)
    start = 1 + 0.5 * np.exp(-(10 * x - 3)**2 - (10 * y - 4)**2)
    assert report["time"] == 20 and abs(depth - start).max() > 0.3
    assert abs(depth.sum() / start.sum() - 1) < 1e-14 and abs(report["mass_change"]) < 1e-14


def test_a_low_wave_travels_at_the_root_of_g_times_the_depth():
    """In one row of cells, half of the mound runs to the right. By Riemann's invariant, the point
    of it that has the depth d moves at 3 sqrt(g d) - 2 sqrt(g h), into water of the depth h = 1."""
    x, levels = 10 * centres(1000, 1)[0].ravel(), np.array([1.001, 1.04])
    places = []
    for time in 0.7, 1.2:
        _, depth = result("example-shallow-water", "depth", "--size", "1000x1", "--time", time)
        front = slice(None, 400 + depth[400:].argmax(), -1)
        places.append(np.interp(levels, depth[front], x[front]))
    foot, flank = (places[1] - places[0]) / 0.5 / np.sqrt(9.81)
    assert foot == pytest.approx(1, abs=0.005)
    assert flank == pytest.approx(3 * np.sqrt(levels[1]) - 2, abs=0.005)


def test_cavity_has_the_reference_backflow_and_no_divergence():
    report = summary("example-cavity", "--size", 32, "--output", "out.vtkhdf", threads=1)
    assert report["time"] == 20 and report["u_min"] == pytest.approx(-0.2089, abs=1e-4)
    assert 0 < report["iterations"] <= 12
    u, v = (h5py.File("out.vtkhdf")["Staggered"][name][...] for name in "uv")
    assert u[:, 16].min() == report["u_min"]
    assert abs(np.diff(u, axis=1) + np.diff(v, axis=0)).max() < 1e-9
    assert len((ROOT / "examples" / "cavity.c").read_text().splitlines()) <= 90


def test_cavity_of_an_odd_size_has_its_centre_line_between_two_faces():
    report = summary("example-cavity", "--size", 9, "--steps", 20, "--output", "out.vtkhdf")
    assert h5py.File("out.vtkhdf")["Staggered/u"][:, 4:6].mean(axis=1).min() == report["u_min"]


def test_poisson_converges_at_second_order():
    errors = []
    for size in 16, 32, 64:
        _, found = result("example-poisson", "u", "--size", size)
        x, y = centres(size, size)
        errors.append(abs(found - 1 - np.exp(x) * np.sin(np.pi * x) * np.sin(2 * np.pi * y)).max())
    assert np.log2(np.divide(errors[:-1], errors[1:])) == pytest.approx(2, abs=0.05)


def test_membrane_holds_the_volume_of_the_sine_series_on_any_layout():
    odd = np.arange(1, 400, 2.0)[:, None]**2
    exact = 64 / np.pi**6 * (1 / (odd * odd.T * (odd + odd.T))).sum()
    square = ["example-membrane", ROOT / "examples" / "square.msh", "--output", "none", "--refine"]
    coarse, fine = summary(*square, 4, ranks=7, threads=1), summary(*square, 5, ranks=2, threads=2)
    assert (exact - coarse["volume"]) / (exact - fine["volume"]) == pytest.approx(4, abs=0.05)
    assert summary(*square, 4, threads=3)["digest"] == coarse["digest"]
    line = ROOT / "apps" / "fem" / "cases" / "t3.msh"
    rod = summary("example-membrane", line, "--output", "none")
    assert rod["volume"] == pytest.approx(0.1**3 / 12, rel=1e-2)


@pytest.mark.parametrize("side, ranks", [(30, 1), (30, 2), (30, 3), (30, 7), (2, 7)])
def test_an_mpi_code_with_its_own_arrays_gets_the_bits_of_a_serial_loop(side, ranks):
    problem = ["example-own-mpi", "--size", side, "--output"]
    summary(*problem, "start.h5", "--steps", 0)
    report = summary(*problem, "end.h5", "--steps", 20, ranks=ranks, threads=1)
    u = h5py.File("start.h5")["u"][...].reshape(side, side)
    assert abs(u - np.sin(2 * np.pi * np.arange(side) / side)).max() < 1e-15
    for _ in range(20):
        u = u + 0.2 * (sum(np.roll(u, way, axis) for axis in (1, 0) for way in (1, -1)) - 4 * u)
    assert np.array_equal(h5py.File("end.h5")["u"][...], u.ravel())
    assert report["energy"] == pytest.approx((u * u).sum(), rel=1e-14)


@pytest.mark.parametrize("name", NAMES)
def test_digest_is_the_same_on_three_ranks(name):
    assert_same_on(EXAMPLES[name], [3])


def test_shallow_water_restarts_with_its_time():
    water = ["example-shallow-water", "--size", "24x20", "--time", 2, "--output", "none"]
    stopped = summary(*water, "--steps", 17, "--checkpoint", "state.h5", ranks=3)
    resumed, unbroken = summary(*water, "--restart", "state.h5", ranks=2), summary(*water)
    assert 0 < stopped["time"] < resumed["time"] == 2
    assert resumed["digest"] == unbroken["digest"] != stopped["digest"]


@pytest.mark.parametrize("size", ["0", "4x", "4x4x4"])
def test_size_that_is_not_one_or_two_counts_is_refused(size):
    assert f"--size {size}: write it as N[xM]" in refusal("example-heat", "--size", size)
