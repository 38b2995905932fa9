"""muntin-fractal against published counts and a NumPy loop, on many layouts, and with bad input."""
from pathlib import Path

import h5py
import numpy as np
import pytest
from PIL import Image

from launch import refusal, run, summary

FRACTAL = "muntin-fractal"
WHOLE = "-2,0.5,-1.25,1.25"


def draw(*arguments, ranks=1, threads=1):
    report = summary(FRACTAL, *arguments, "--output", "out.h5", ranks=ranks, threads=threads)
    with h5py.File("out.h5") as file:
        return report, file["iterations"][...]


def digest(*arguments, ranks=1, threads=1):
    return summary(FRACTAL, *arguments, "--output", "none", ranks=ranks, threads=threads)["digest"]


def numpy_counts(width, height, region, iterations, power=2, start=0j, julia=None, escape=2):
    left, right, bottom, top = region
    x, y = np.meshgrid(left + (np.arange(width) + 0.5) * ((right - left) / width),
                       top - (np.arange(height) + 0.5) * ((top - bottom) / height))
    pixels = x + 1j * y
    z, c = (np.full_like(pixels, start), pixels) if julia is None else (pixels, julia)
    counts = np.zeros((height, width), int)
    with np.errstate(all="ignore"):
        for step in range(1, iterations + 1):
            x, y = z.real, z.imag
            z = ((x * x - y * y) + 1j * ((2 * x) * y) if power == 2 else z**power) + c
            counts[(counts == 0) & ~(z.real * z.real + z.imag * z.imag <= escape**2)] = step
    return counts


def options(settings):
    return [f"--{name}={value.real},{value.imag}" if isinstance(value, complex)
            else f"--{name}={value}" for name, value in settings.items()]


@pytest.mark.parametrize("iterations, inside", [(100, 247472), (1000, 241648)])
def test_reference_counts_are_met(iterations, inside):
    report, counts = draw("--size", "1000x1000", "--region", WHOLE, "--iterations", iterations)
    assert report["inside"] == np.count_nonzero(counts == 0) == inside


@pytest.mark.parametrize("settings", [
    {}, {"escape": 0.6}, {"escape": 1.5}, {"escape": 1e150}, {"start": 0.3 - 0.6j},
    {"julia": -0.8 + 0.156j}, {"julia": -2.05 + 0j}], ids=str)
def test_power_2_equals_numpy_in_every_pixel(settings):
    """With a small radius or a large c, orbits escape and come back."""
    _, counts = draw("--size", "503x41", "--region", "-2.2,1,-1.2,1.2", "--iterations", 301,
                     *options(settings))
    assert np.array_equal(counts, numpy_counts(503, 41, (-2.2, 1, -1.2, 1.2), 301, **settings))


@pytest.mark.parametrize("power", [6, -6, 2.5, -1.5, 7, 0])
def test_other_powers_agree_with_numpy(power):
    _, counts = draw("--size", "120x91", "--region", "-1.6,1.5,-1.5,1.5", "--iterations", 40,
                     "--power", power)
    expected = numpy_counts(120, 91, (-1.6, 1.5, -1.5, 1.5), 40, power, (power < 0) * (1 + 1j))
    assert 0 < np.count_nonzero(expected) < expected.size
    assert np.mean(counts != expected) < 1e-3


@pytest.mark.parametrize("view", [
    "--center 0.25,0 --zoom 40", "--center -0.75,0 --zoom 30", "--power 6", "--power -6",
    "--power 5 --julia 0.6,0.3"])
def test_vectors_and_shortcuts_keep_the_plain_counts(view):
    arguments = ["--size", "97x33", "--iterations", 3001, *view.split()]
    plain = digest(*arguments, "--simd", "off", "--no-shortcuts")
    for bits in ("off", 128, 256, 512):
        assert digest(*arguments, "--simd", bits) == plain


@pytest.mark.parametrize("schedule, ranks, threads", [
    ("static", 7, 1), ("cyclic", 3, 2), ("dynamic", 2, 2), ("guided", 3, 1)])
def test_schedules_give_one_result(schedule, ranks, threads):
    rows = 5 if ranks == 7 else 67
    arguments = ["--size", f"90x{rows}", "--region", WHOLE, "--png"]
    serial, expected = draw(*arguments, "serial.png")
    report, counts = draw(*arguments, "shared.png", "--schedule", schedule, ranks=ranks,
                          threads=threads)
    assert (report["digest"], report["inside"]) == (serial["digest"], serial["inside"])
    assert np.array_equal(counts, expected)
    assert Path("shared.png").read_bytes() == Path("serial.png").read_bytes()


@pytest.mark.parametrize("power", [2, -6])
def test_only_the_interior_is_black(power):
    _, counts = draw("--size", "520x200", "--power", power, "--center", "-0.5,0.4",
                     "--png", "out.png")
    pixels = np.asarray(Image.open("out.png"))
    assert np.array_equal(~pixels.any(axis=2), counts == 0)


def test_colours_do_not_jump_where_the_count_does():
    _, counts = draw("--size", "2000x1", "--region", "0.29,1,-1,1", "--png", "out.png")
    pixels = np.asarray(Image.open("out.png"))[0].astype(int)
    assert len(np.unique(counts)) > 10
    assert np.abs(np.diff(pixels, axis=0)).max() <= 3 < np.ptp(pixels, axis=0).min()


def test_zoom_gives_square_pixels_about_the_center():
    report, counts = draw("--size", "80x40", "--center", "-0.5,0.625", "--zoom", 10)
    assert report["region"] == [-0.75, -0.25, 0.5, 0.75]
    assert np.array_equal(counts, numpy_counts(80, 40, report["region"], 1000))


@pytest.mark.parametrize("zoom, size, refused", [(1e12, 100, False), (1e14, 100, True),
                                                 (1e14, 10, False), (1e30, 100, True)])
def test_a_zoom_finer_than_doubles_is_refused(zoom, size, refused):
    done = run(FRACTAL, "--size", size, "--center", "0,1", "--zoom", zoom, "--output", "none")
    assert (done.returncode, "double precision" in done.stderr) == (2 * refused, refused)


@pytest.mark.parametrize("words", [
    "--size 0x4", "--size 3000000000x1", "--iterations 0", "--iterations 3000000000", "--escape 0",
    "--escape 1e200", "--power nan", "--zoom 0", "--region 1,0,0,1", "--region 0,1,0",
    "--region -1e308,1e308,0,1", "--region 0,1,0,1 --zoom 2", "--julia 1",
    "--start 0,0 --julia 0,1"])
def test_bad_values_are_refused_by_name(words):
    assert words.split()[0] in refusal(FRACTAL, *words.split())
    assert not list(Path().iterdir())
