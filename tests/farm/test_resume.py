"""Whole farm programs: their answers, and how they resume."""
import math

import h5py
import numpy as np
import pytest
from launch import refusal, summary


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def outcome(report):
    return report["digest"], report["sum"]


def test_the_sweep_finds_black_and_scholes_prices_on_any_layout():
    size = ("--points", 50, "--paths", 20000)
    report = summary("example-sweep", *size, "--output", "sweep.h5")
    with h5py.File("sweep.h5") as file:
        sigma, price = file["volatility"][:].ravel(), file["price"][:].ravel()
    exact = np.array([math.erf(s / math.sqrt(8)) for s in sigma])
    assert np.all(abs(price - exact) < 5 * np.sqrt(np.expm1(sigma**2) / 20000))
    assert report["rms_error"] == pytest.approx(np.sqrt(np.mean((price - exact)**2)))
    other = summary("example-sweep", *size, "--output", "none", "--schedule", "guided",
                    "--dedicated-master", ranks=3, threads=2)
    assert (other["digest"], other["rms_error"]) == (report["digest"], report["rms_error"])
    assert other["rank_tasks"][0] == 0 and sum(other["rank_tasks"]) == 50
    assert other["imbalance"] == pytest.approx(
        max(other["rank_busy"]) / np.mean(other["rank_busy"][1:]), rel=1e-2)


def test_uniform_numbers_are_those_of_numpys_philox():
    summary("program_farm", "--steps", 5, "--output", "drawn.h5")
    with h5py.File("drawn.h5") as file:
        for task, drawn in enumerate(file["uniform"][:]):
            # NumPy counts up before it draws.
            bits = np.random.Philox(counter=(task << 64) + (3 << 128) - 1, key=7).random_raw(6)
            assert list(drawn) == [((int(word) >> 12) + 0.5) / 2**52 for word in bits]


@pytest.mark.parametrize("schedule", ["static", "dynamic"])
def test_a_stopped_farm_resumes_on_another_layout_and_redoes_nothing(schedule):
    message = refusal("program_farm", "--checkpoint", "state.h5", "--signal-at", 20, "--schedule",
                      schedule, status=75, ranks=2 if schedule == "static" else 1, threads=1)
    assert "stopped by SIGTERM before task" in message
    with h5py.File("state.h5") as file:
        saved = int(file.attrs["step"])
    resumed = summary("program_farm", "--restart", "state.h5", ranks=3, threads=1)
    assert saved > 20 and sum(resumed["rank_tasks"]) == 1000 - saved
    assert outcome(resumed) == outcome(summary("program_farm"))


def test_a_restart_tries_only_the_failed_tasks(tmp_path):
    message = refusal("program_farm", "--checkpoint", "state.h5", "--checkpoint-every", 400,
                      "--fail-every", 90, "--output", "result.h5", status=1, ranks=2, threads=1)
    assert "12 tasks failed: 1, 91, 181, " in message and not (tmp_path / "result.h5").exists()
    again = refusal("program_farm", "--restart", "state.h5", "--fail-every", 180, status=1)
    assert "6 tasks failed: 1, 181, " in again
    resumed = summary("program_farm", "--restart", "state.h5", ranks=3, threads=1)
    assert sum(resumed["rank_tasks"]) == 12
    assert outcome(resumed) == outcome(summary("program_farm"))
