"""The pseudo-spectral example against Taylor and Green's vortex, and against NumPy."""
import h5py
import numpy as np
import pytest

from launch import ROOT, needs_fftw, summary

pytestmark = needs_fftw


def flow(*arguments, **layout):
    report = summary("example-turbulence", *arguments, "--output", "out.vtkhdf", **layout)
    with h5py.File("out.vtkhdf") as file:
        return report, np.squeeze(file["VTKHDF/CellData/vorticity"][...])


def test_the_example_fits_in_90_lines():
    assert len((ROOT / "examples" / "turbulence.c").read_text().splitlines()) <= 90


def test_taylor_greens_energy_falls_as_exp_of_minus_4_nu_t():
    report, _ = flow("--size", "16x21", "--noise", 0, "--viscosity", 0.1, "--steps", 64)
    assert report["energy"] == pytest.approx(np.exp(-0.4) / 4, rel=1e-12)  # at t = 1
    assert report["enstrophy"] == pytest.approx(np.exp(-0.4) / 2, rel=1e-12)


def test_turbulence_follows_the_advection_equation_in_numpy():
    """Taylor and Green's vortex is not advected. This model has u . grad w, and classical RK4."""
    n, nu, dt = 48, 0.01, 1 / 64
    kx, ky = np.meshgrid(*[np.fft.fftfreq(n, 1 / n)] * 2)
    k2 = kx**2 + ky**2
    kept = (k2 > 0) & (k2 < (n / 3)**2)

    def rate(w):
        stream = w / np.maximum(k2, 1)
        u, v, w_x, w_y = np.fft.ifft2(1j * np.array([ky * stream, -kx * stream, kx * w, ky * w]))
        return -np.fft.fft2(u * w_x + v * w_y) * kept - nu * k2 * w

    _, start = flow("--size", n, "--steps", 0)
    w = np.fft.fft2(start)
    for _ in range(16):
        a = rate(w)
        b = rate(w + dt / 2 * a)
        c = rate(w + dt / 2 * b)
        w = w + dt / 6 * (a + 2 * b + 2 * c + rate(w + dt * c))
    report, found = flow("--size", n, "--steps", 16, "--viscosity", nu, ranks=2)
    assert abs(found - np.fft.ifft2(w).real).max() < 1e-3 * abs(found - start).max()
    energy = (abs(w)**2 / np.maximum(k2, 1)).sum() / (2 * n**4)
    assert report["energy"] == pytest.approx(energy, rel=1e-3)
