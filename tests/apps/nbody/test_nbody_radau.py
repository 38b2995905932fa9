"""muntin-nbody's Gauss-Radau steps, against Kepler's equation and published orbits."""
import csv

import h5py
import numpy as np
import pytest

from launch import DATA, needs_data, refusal, summary
from test_nbody import BURRAU, KEPLER, NBODY, digest, simulate, table

RADAU = "--integrator", "radau"


def ellipse(eccentricity, time):
    """Position and velocity on an orbit with a = G M = 1, `time` after its far end."""
    e, mean, anomaly = eccentricity, (np.pi + time) % (2 * np.pi), np.pi
    for _ in range(50):
        anomaly -= (anomaly - e * np.sin(anomaly) - mean) / (1 - e * np.cos(anomaly))
    cos, sin, minor = np.cos(anomaly), np.sin(anomaly), np.sqrt(1 - e * e)
    return np.array([cos - e, minor * sin, 0, -sin / (1 - e * cos), minor * cos / (1 - e * cos), 0])


def belt(count):
    """A star, two planets and massless bodies, with the heavy ones spread among the rows."""
    rng = np.random.default_rng(count)
    rows = np.array([[0, *ellipse(e, time)] for e, time in rng.uniform(0, [.6, 6], (count, 2))])
    rows[:, 3] = rng.normal(0, .1, count)
    rows[[0, count // 2, -1]] = [[1e-3, 2, 0, 0, 0, .7, 0], [1, 0, 0, 0, 0, 0, 0],
                                 [1e-4, 0, 3, 0, -.6, 0, 0]]
    return rows


@pytest.mark.parametrize("eccentricity, shift, options, tolerance", [
    (0, 0, (), 1e-12), (.5, 0, (), 1e-12), (.9999, 0, (), 1e-8), (.99, 1e6, (), 1e-7),
    (.5, 0, ("--every-time", 7.7), 1e-12), (.5, 0, (*RADAU, "--dt", .1), 1e-12)])
def test_a_binary_follows_keplers_equation(eccentricity, shift, options, tolerance):
    centre = np.array([shift, 0, 0, 0, 0, 0])
    rows = [[.5, *(centre + side * ellipse(eccentricity, 0))] for side in (.5, -.5)]
    report, bodies = simulate(*table(rows), "--time", 63, *options)
    assert (report["integrator"], report["time"]) == ("radau", 63)
    apart = bodies["Coordinates"][0] - bodies["Coordinates"][1]
    assert np.abs(apart - ellipse(eccentricity, 63)[:3]).max() < tolerance


def test_massless_bodies_choose_steps_that_follow_their_own_orbits():
    shapes = np.linspace(0, .99, 12)
    rows = [[1, 0, 0, 0, 0, 0, 0], *([0, *ellipse(e, 0)] for e in shapes)]
    _, bodies = simulate(*table(rows), "--time", 20, ranks=2)
    assert np.abs(bodies["Coordinates"][1:] - [ellipse(e, 20)[:3] for e in shapes]).max() < 1e-11


def test_a_small_swing_through_a_softened_core_is_harmonic():
    rows = [[1, 0, 0, 0, 0, 0, 0], [0, 1e-8, 0, 0, 0, 0, 0]]
    _, bodies = simulate(*table(rows), "--softening", 4, "--time", 800)
    assert bodies["Coordinates"][1, 0] * 1e8 == pytest.approx(np.cos(800 / 8), abs=1e-10)


def test_a_pair_has_the_greater_softening_of_its_types_and_logs_its_energy():
    speed = np.sqrt(2 / (4 + 3**2)**1.5)  # of a circular orbit 2 across, softened by 3
    with h5py.File("pair.hdf5", "w") as file:
        file.create_group("Header")
        for kind, side in (1, 1.), (2, -1.):
            file[f"PartType{kind}/Coordinates"] = [[side, 0, 0]]
            file[f"PartType{kind}/Velocities"] = [[0, side * speed, 0]]
            file[f"PartType{kind}/Masses"] = [1.]
    _, bodies = simulate("--input", "pair.hdf5", "--softening", "1=1,2=3", "--time", 90,
                         "--log", "log.csv", ranks=2)
    angle = 90 * speed
    assert bodies["Coordinates"][0] == pytest.approx([np.cos(angle), np.sin(angle), 0], abs=1e-12)
    energies = np.genfromtxt("log.csv", delimiter=",", names=True)["energy"]
    assert len(energies) > 5 and np.abs(energies - (speed**2 - 13**-.5)).max() < 1e-14


@pytest.mark.parametrize("mass, length, constant", [
    (1e-200, 1e55, 1e250), (1e150, 1e-40, 1e-250), (1e-100, 1e30, 1e-100)])
def test_units_do_not_matter(mass, length, constant):
    speed = np.sqrt(constant * mass / length)
    rows = np.array(KEPLER) * [mass, *[length] * 3, *[speed] * 3]
    _, bodies = simulate(*table(rows), "--G", constant, "--time", np.pi * length / speed)
    assert bodies["Coordinates"][0] / length == pytest.approx([-.25, 0, 0], abs=1e-13)


@pytest.mark.parametrize("rows, options, words", [
    ([[1, 0, 0, 0, 0, 0, 0], [1, 1, 0, 0, 0, 0, 0]], ("--time", 1), "would never end"),
    ([[1, 0, 0, 0, 0, 0, 0], [0, 1, 0, 0, 0, 0, 0]], ("--time", 2), "would never end"),
    (KEPLER, ("--time", 1e12), "would never end"),
    ([[1, 0, 0, 0, 0, 0, 0], [0, 100, 0, 0, -1, 0, 0], [1, 250, 0, 0, 0, 0, 0]],
     ("--time", 200, *RADAU, "--dt", 1), "without --dt")])
def test_hopeless_steps_name_the_bodies(rows, options, words):
    message = refusal(NBODY, *table(rows), *options, "--output", "none", status=1, ranks=2)
    assert words in message and ("bodies 0 and 1" in message or "bodies 1 and 0" in message)


def test_the_advice_for_a_collision_works():
    rows = [[1, 0, 0, 0, 0, 0, 0], [1, 1, 0, 0, 0, 0, 0]]
    assert simulate(*table(rows), "--time", 5, "--softening", .01)[0]["energy_error"] < 1e-12


def test_burraus_energy_survives_its_close_encounters():
    report, _ = simulate(*table(BURRAU), "--time", 70)
    assert report["energy_end"] == pytest.approx(-769 / 60, rel=1e-11)


@needs_data
@pytest.mark.parametrize("name", ["burrau", "figure_eight", "jovian", "outer_solar_system"])
def test_published_orbits_are_met_by_default(name):
    with open(DATA / "bodies" / "INDEX.tsv") as index:
        row = {row["file"]: row for row in csv.DictReader(index, delimiter="\t")}[f"{name}.csv"]
    _, bodies = simulate("--input", DATA / "bodies" / row["file"], "--G", row["G"],
                         "--time", row["time"])
    expected = [body.split(",") for body in row["positions_at_time"].split(";")]
    assert np.abs(bodies["Coordinates"] - np.array(expected, float)).max() < 1e-8


@needs_data
def test_the_outer_planets_keep_their_energy_for_a_million_days():
    report = summary(NBODY, "--input", DATA / "bodies" / "outer_solar_system.csv",
                     "--G", 2.95912208286e-4, "--time", 1e6, "--output", "none")
    assert abs(report["energy_end"] / report["energy_start"] - 1) < 1e-13


def test_orbits_have_the_same_bits_at_every_vector_width():
    options = *table(belt(20)), "--time", 3
    ends = [simulate(*options, "--simd", bits)[1] for bits in (128, 256, 512)]
    for name in "Coordinates", "Velocities":
        assert len({end[name].tobytes() for end in ends}) == 1


def test_a_restart_on_other_ranks_has_the_unbroken_runs_digest():
    options = *table(belt(20)), "--time", 3
    digest(*options, "--steps", 17, "--checkpoint", "state.h5")
    assert digest(*options, "--restart", "state.h5", ranks=3) == digest(*options)
