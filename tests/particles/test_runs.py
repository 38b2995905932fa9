"""Particles through the run loop: molecular dynamics, and a population that changes."""
import h5py
import numpy as np
import pytest
from launch import refusal, summary

MD, POPULATION = "example-lennard-jones", "program_population"
SAVE, RESTART, OUTPUT = ["--checkpoint", "c.h5"], ["--restart", "c.h5"], ["--output", "out.vtkhdf"]
SLAB = ["--cells", 4, "--room", 2, "--dt", 0.01]


def positions():
    with h5py.File("out.vtkhdf") as file:
        return file["VTKHDF/Points"][...]


def test_the_crystal_has_the_energy_of_the_lattice_sum():
    """A face-centred cubic lattice is the integer points of even sum, in half cells."""
    points = np.indices((9, 9, 9)).reshape(3, -1).T - 4
    r = np.linalg.norm(points[points.sum(axis=1) % 2 == 0], axis=1) * (4 / 0.8442) ** (1 / 3) / 2
    r = r[(r > 0) & (r < 2.5)]
    expected = np.sum(4 * (r**-12 - r**-6) - 4 * (2.5**-12 - 2.5**-6)) / 2
    start = summary(MD, "--cells", 4, "--temperature", 0, "--steps", 0)["energy_start"]
    assert start == pytest.approx(expected, abs=1e-12)


def test_energy_is_conserved_while_the_crystal_melts():
    result = summary(MD, "--cells", 4, "--dt", 0.002, "--steps", 1000, threads=1)
    assert result["energy_end"] == pytest.approx(result["energy_start"], abs=3e-4)


def test_one_digest_on_any_layout_through_rebalancing_and_a_restart():
    expected = summary(MD, *SLAB, "--steps", 24, threads=1)["digest"]
    summary(MD, *SLAB, "--steps", 10, *SAVE, ranks=2, threads=2)
    moved = summary(MD, *SLAB, "--steps", 14, *SAVE, *RESTART, "--rebalance", "always", ranks=7)
    assert moved["rebalances"] == 4
    assert summary(MD, *SLAB, "--steps", 24, *RESTART, ranks=3, threads=2)["digest"] == expected


def test_work_stays_even_as_a_slab_expands():
    result = summary(MD, "--cells", 5, "--room", 4, "--temperature", 6, "--steps", 200,
                     "--move-cost", 40, ranks=2)
    assert result["rebalances"] > 0 and result["imbalance"] < 1.1


def population_after(steps):
    x, next_id = {i: np.zeros(3) for i in range(20)}, 20
    for step in range(steps):
        for i in x:
            x[i][step % 3] += i
        for born in [x[i].copy() for i in sorted(x) if i % 5 == step + 1] + [np.zeros(3)]:
            x[next_id], next_id = born, next_id + 1
        x = {i: at for i, at in x.items() if i % 5 != step}
    return [x[i] for i in sorted(x)]


def test_births_and_deaths_pass_through_a_restart_and_into_the_output():
    whole = summary(POPULATION, threads=1)
    summary(POPULATION, "--steps", 2, *SAVE, ranks=2)
    result = summary(POPULATION, *RESTART, *OUTPUT, ranks=3)
    assert np.array_equal(positions(), population_after(4))
    assert result["digest"] == whole["digest"] and result["unkept"] == whole["unkept"] > 0


def test_a_run_goes_on_after_the_last_particle_has_gone():
    summary(POPULATION, "--steps", 6, *SAVE, ranks=2)
    summary(POPULATION, "--steps", 7, *RESTART, *OUTPUT)
    assert positions().tolist() == [[0, 0, 0]]


def test_altered_ids_are_refused():
    summary(POPULATION, "--steps", 2, *SAVE)
    with h5py.File("c.h5", "r+") as file:
        file["ids/Coordinates"][0] = 0
    assert "the ids of the particles" in refusal(POPULATION, *RESTART, ranks=2)


def test_the_shock_tube_has_sods_plateaus():
    tube = summary("example-sph", "--size", 120, "--output", "none", ranks=2)
    assert [tube["density_left"], tube["density_right"], tube["pressure"]] == pytest.approx(
        [0.4263, 0.2656, 0.3031], rel=0.03)
