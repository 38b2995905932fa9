"""Transforms, wavenumbers and weights against NumPy and SciPy."""
import itertools

import numpy as np
import pytest
import scipy.fft

from launch import needs_fftw, summary

pytestmark = needs_fftw

# By sides: the transform, its type, and the first mode's half waves in the length of the axis.
AT_CENTRES = {"EE": ("dct", 2, 0), "OO": ("dst", 2, 1), "EO": ("dct", 4, 0.5),
              "OE": ("dst", 4, 0.5), "FF": ("dst", 1, 1)}
ON_FACES = {"EE": ("dct", 1, 0), "OO": ("dst", 1, 0), "FF": ("dst", 1, 0), "EO": ("dct", 3, 0.5),
            "OE": ("dst", 3, -0.5)}
KINDS = ["PP", *AT_CENTRES]


def cases():
    yield from (((n,), (sides,), faces, 1, 0) for n in (2, 13, 16) for sides in KINDS
                for faces in (0, 1))
    yield from (((6, 5), sides, k % 4, 1 + k % 3, 0)
                for k, sides in enumerate(itertools.product(KINDS, KINDS)))
    yield from (((5, 4, 7), tuple(KINDS[k // 6**axis % 6] for axis in range(3)), k % 8, 1, 0)
                for k in range(0, 216, 17))
    yield from ((cells, ("PP",) * len(cells), 0, 2, is_complex) for is_complex in (0, 1)
                for cells in [(1,), (31,), (1, 8), (67, 2), (36, 6, 5), (2, 1, 3)])
    yield (4, 6, 5), ("OO", "PP", "EE"), 5, 4, 1
    yield (96, 60, 40), ("PP", "PP", "PP"), 0, 1, 0  # it moves in several rounds


def expected(u, cells, kinds, location):
    """The spectrum of an array with x first, and the wavenumbers along each axis."""
    wavenumbers, halved = [], np.iscomplexobj(u)
    for axis, (n, sides) in enumerate(zip(cells, kinds)):
        length, faces = axis + 1, location >> axis & 1
        if sides == "PP":
            u = (np.fft.fft if halved else np.fft.rfft)(u, axis=axis)
            frequencies = (np.fft.fftfreq if halved else np.fft.rfftfreq)(n, length / n)
            wavenumbers.append(2 * np.pi * frequencies)
            halved = True
            continue
        name, kind, first = (ON_FACES if faces else AT_CENTRES)[sides]
        low, high = (faces and side != "E" for side in sides)
        free = (slice(None),) * axis + (slice(int(low), n + faces - high),)
        part, u = u[free], np.zeros_like(u)
        u[free] = getattr(scipy.fft, name)(part, kind, axis=axis)
        length *= 1 + (sides == "FF" and not faces) / n
        wavenumbers.append(np.pi / length * (first + np.arange(n + faces)))
    return u, wavenumbers


def mean_square(u, cells, kinds, location):
    """By the trapezoid rule on faces; MTN_FIXED sides at centres add an interval."""
    squares = (abs(u)**2).sum(-1)
    for axis, (n, sides) in enumerate(zip(cells, kinds)):
        faces = location >> axis & 1 and sides != "PP"
        total = np.trapz(squares, axis=0) if faces else squares.sum(0)
        squares = total / (n + (sides == "FF" and not faces))
    return squares


@pytest.mark.parametrize("ranks, threads", [(1, 2), (2, 1)])
def test_every_kind_of_transform_matches_numpy_and_scipy(ranks, threads):
    words = "".join(";{},{},{} ".format(*cells, 0, 0) + "{} {} {} {}".format("".join(kinds), *rest)
                    for cells, kinds, *rest in cases())
    summary("program_fft", words, ranks=ranks, threads=threads)
    with open("results", "rb") as file:
        def read(shape, components, is_complex):
            values = np.fromfile(file, count=np.prod(shape) * components * (1 + is_complex))
            values = values.view(complex if is_complex else float)
            return np.moveaxis(values.reshape(*shape[::-1], components).T, 0, -1)

        for case in cases():
            cells, kinds, location, components, is_complex = case
            shape = [n + (location >> axis & 1 and kinds[axis] != "PP")
                     for axis, n in enumerate(cells)]
            u, back = (read(shape, components >> is_complex, is_complex) for _ in range(2))
            modes, wavenumbers = expected(u, cells, kinds, location)
            found = read(modes.shape[:-1], u.shape[-1], np.iscomplexobj(modes))
            told = read(modes.shape[:-1], 4, False)
            assert abs(found - modes).max() < 1e-14 * abs(modes).max(), case
            assert abs(back - u).max() < 1e-14 * abs(u).max(), case
            for axis, k in enumerate(np.meshgrid(*wavenumbers, indexing="ij")):
                assert np.allclose(told[..., axis], k, rtol=1e-14, atol=0), case
            assert not told[..., len(cells):3].any()
            assert (told[..., 3:] * abs(found)**2).sum() == pytest.approx(
                mean_square(u, cells, kinds, location), rel=1e-13), case
        assert not file.read()
