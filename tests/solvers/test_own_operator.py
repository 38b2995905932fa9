"""The example with its own operator and preconditioner, against SciPy, and a solver's options."""
import h5py
import numpy as np
import pytest
import scipy.linalg
from launch import refusal, run, summary

SIZE = 24


def solve(*arguments, ranks=1, threads=1):
    return summary("example-own-operator", "--size", SIZE, "--output", "u.vtkhdf", *arguments,
                   ranks=ranks, threads=threads)


@pytest.mark.parametrize("method, layouts", [("cg", [(1, 1), (1, 3), (2, 2), (4, 1), (7, 1)]),
                                             ("gmres", [(1, 1), (3, 2)])])
def test_solution_is_scipys_with_the_same_bits_on_any_ranks_and_threads(method, layouts):
    reports = [solve("--u-method", method, ranks=ranks, threads=threads)
               for ranks, threads in layouts]
    assert len({(report["digest"], report["iterations"]) for report in reports}) == 1
    assert reports[0]["iterations"] < 12

    line = 2 * np.eye(SIZE) - np.eye(SIZE, k=1) - np.eye(SIZE, k=-1)
    line[0, 0] = line[-1, -1] = 3
    matrix = SIZE**2 * (np.kron(line, np.eye(SIZE)) + np.kron(np.eye(SIZE), line)) + 100 / SIZE**2
    wave = np.sin(np.pi * (np.arange(SIZE) + 0.5) / SIZE)
    load = 2 * np.pi**2 * np.outer(wave, wave).ravel() + 400 / np.pi**2
    with h5py.File("u.vtkhdf") as file:
        found = file["VTKHDF/CellData/u"][...].ravel()
    assert abs(found - scipy.linalg.solve(matrix, load)).max() < 1e-9


def test_monitor_follows_the_residual_to_the_given_tolerance():
    done = run("example-own-operator", "--size", SIZE, "--output", "none", "--u-monitor",
               "--u-tolerance", "1e-4", ranks=2, threads=1)
    residuals = [float(line.split()[-1]) for line in (done.stdout + done.stderr).splitlines()
                 if "u: iteration" in line]
    assert residuals[0] == 1 and residuals[-1] <= 1e-4 < residuals[-2]


@pytest.mark.parametrize("option, value, words", [
    ("--u-tolerance", "0", "--u-tolerance 0: it must be above zero"),
    ("--u-method", "gmers", "gmres")])
def test_bad_values_are_refused(option, value, words):
    assert words in refusal("example-own-operator", option, value, ranks=1, threads=1)


def test_restart_compares_only_the_options_that_change_results():
    def command(steps, *arguments):
        return ["program_solver_options", "--steps", steps, *arguments]
    one = {"ranks": 1, "threads": 1}
    summary(*command(1, "--checkpoint", "usual.h5"), **one)
    with h5py.File("usual.h5") as file:  # so it is the checkpoint of a program without them
        assert "pressure" not in str(file.attrs["options"])
    summary(*command(2, "--restart", "usual.h5", "--pressure-monitor", "--pressure-method", "cg"),
            **one)
    for change in ["--pressure-tolerance", "1e-3"], ["--pressure-method", "gmres"]:
        assert change[0] in refusal(*command(2, "--restart", "usual.h5", *change), **one)
    summary(*command(1, "--checkpoint", "loose.h5", "--pressure-tolerance", "1e-3"), **one)
    assert "--pressure-tolerance is 0.001" in refusal(*command(2, "--restart", "loose.h5"), **one)
