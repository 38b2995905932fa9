"""muntin-nbody's direct sums and integrators, against published orbits, Kepler and NumPy."""
import csv
from pathlib import Path

import h5py
import numpy as np
import pytest

from launch import DATA, needs_data, refusal, summary

NBODY = "muntin-nbody"
PRECISIONS = {"double": 1e-13, "mixed": 2e-6}
BURRAU = [[3, 1, 3, 0, 0, 0, 0], [4, -2, -1, 0, 0, 0, 0], [5, 1, -1, 0, 0, 0, 0]]
# Two halves of a unit mass, at the far end of an orbit with a = 1 and e = 0.5. The period is 2 pi.
KEPLER = [[0.5, side * 0.75, 0, 0, 0, side * 12**-0.5, 0] for side in (1, -1)]


def table(rows):
    np.savetxt("bodies.csv", rows, "%.17g", ",", header="mass,x,y,z,vx,vy,vz", comments="")
    return "--input", "bodies.csv"


def simulate(*arguments, ranks=1):
    report = summary(NBODY, *arguments, "--output", "out.vtkhdf", ranks=ranks, threads=1)
    with h5py.File("out.vtkhdf") as file:
        return report, {name: values[...] for name, values in file["PartType1"].items()}


def digest(*arguments, ranks=1, threads=1):
    return summary(NBODY, *arguments, "--output", "none", ranks=ranks, threads=threads)["digest"]


def cloud(count):
    rows = np.random.default_rng(count).normal(size=(count, 7))
    rows[:, 0] = rows[:, 0]**2 / count
    return rows


def assert_newtonian(bodies, tolerance, constant=1, softening=0):
    x, mass = bodies["Coordinates"], bodies["Masses"]
    apart = x[None] - x[:, None]
    distance = np.sqrt((apart**2).sum(axis=2) + softening**2)
    distance[np.eye(len(x), dtype=bool) | (mass == 0)[None]] = np.inf
    pulls = constant * mass / distance**2
    error = bodies["Acceleration"] - (apart * (pulls / distance)[..., None]).sum(axis=1)
    assert np.all(np.linalg.norm(error, axis=1) <= tolerance * pulls.sum(axis=1))
    np.testing.assert_allclose(bodies["Potential"], -(constant * mass / distance).sum(axis=1),
                               rtol=tolerance)


@needs_data
@pytest.mark.parametrize("name", ["figure_eight", "burrau", "outer_solar_system", "jovian"])
def test_hermite_reaches_the_published_positions_without_tuning(name):
    with open(DATA / "bodies" / "INDEX.tsv") as index:
        case = {row["file"]: row for row in csv.DictReader(index, delimiter="\t")}[f"{name}.csv"]
    report, bodies = simulate("--input", DATA / "bodies" / case["file"], "--G", case["G"],
                              "--time", case["time"], "--integrator", "hermite")
    expected = np.loadtxt(case["positions_at_time"].split(";"), delimiter=",")
    assert np.abs(bodies["Coordinates"] - expected).max() < (1e-4 if name == "burrau" else 1e-6)
    assert report["energy_start"] == pytest.approx(float(case["energy"]), rel=1e-12, abs=0)
    assert report["time"] == float(case["time"])


@pytest.mark.parametrize("integrator, order", [("leapfrog", 2), ("hermite", 4)])
def test_the_error_after_one_orbit_falls_with_the_order(integrator, order):
    def error(steps):
        report, bodies = simulate(*table(KEPLER), "--integrator", integrator, "--time", 2 * np.pi,
                                  "--dt", 2 * np.pi / steps)
        assert report["steps"] == steps
        return np.linalg.norm(bodies["Coordinates"] - np.array(KEPLER)[:, 1:4])

    assert np.log2(error(1000) / error(2000)) == pytest.approx(order, abs=0.15)


@pytest.mark.parametrize("precision", PRECISIONS)
@pytest.mark.parametrize("bits", [128, 256, 512])
def test_the_final_forces_are_newtons_at_every_vector_width(precision, bits):
    _, bodies = simulate(*table(cloud(301)), "--precision", precision, "--simd", bits, "--G", 3,
                         "--softening", 0.01, "--steps", 2)
    assert_newtonian(bodies, PRECISIONS[precision], constant=3, softening=0.01)


def extreme(name):
    rows = cloud(40)
    if name == "far from the origin":
        rows[:, 1:4] += 1e5
    elif name == "farther than floats resolve":
        rows[:, 1:4] += 1e12
    elif name == "one very distant":
        rows[7, 1] = 1e45
    elif name == "in metres and grams":
        rows[:, :4] *= [1e45, 1e21, 1e21, 1e21]
    elif name == "one very heavy":
        rows[7, 0] = 1e50
    elif name == "massless on top of each other":
        rows[:3] = [0, 1, 2, 3, 0, 0, 0]
    return rows


@pytest.mark.parametrize("name", ["far from the origin", "farther than floats resolve",
                                  "one very distant", "in metres and grams", "one very heavy",
                                  "massless on top of each other"])
def test_extreme_bodies_get_the_right_forces(name):
    for precision, tolerance in PRECISIONS.items():
        assert_newtonian(simulate(*table(extreme(name)), "--precision", precision)[1], tolerance)


@pytest.mark.parametrize("precision", PRECISIONS)
def test_coincident_bodies_are_named_unless_softened(precision):
    rows = cloud(9)
    rows[7, 1:4] = rows[2, 1:4]
    arguments = (*table(rows), "--precision", precision)
    message = refusal(NBODY, *arguments, status=1, ranks=2, threads=1)
    assert "bodies 2 and 7 are 0 apart" in message and "--softening" in message
    assert_newtonian(simulate(*arguments, "--softening", 0.1)[1], PRECISIONS[precision], 1, 0.1)


def test_a_body_beyond_reach_is_named():
    rows = cloud(4)
    rows[3, 2] = -1e200
    assert "body 3 " in refusal(NBODY, *table(rows), status=1)


def test_a_collision_ends_the_run_and_names_the_pair():
    rows = [[0, 9, 9, 9, 0, 0, 0], [1, -1, 0, 0, 0, 0, 0], [1, 1, 0, 0, 0, 0, 0]]
    message = refusal(NBODY, *table(rows), "--time", 5, status=1)
    assert "bodies 1 and 2" in message and f"time {np.pi / 2**0.5:g}" in message


@pytest.mark.parametrize("precision", PRECISIONS)
def test_a_body_whose_forces_cancel_does_not_stall_the_step(precision):
    speed = (10 + 3**-0.5)**0.5
    ring = [[1, np.cos(a), np.sin(a), 0, -speed * np.sin(a), speed * np.cos(a), 0]
            for a in 2 * np.pi / 3 * np.arange(3)]
    report, bodies = simulate(*table([*ring, [10] + [0] * 6]), "--time", 0.5, "--steps", 20000,
                              "--precision", precision)
    assert report["time"] == 0.5
    assert bodies["Coordinates"][0] == pytest.approx([np.cos(speed / 2), np.sin(speed / 2), 0],
                                                     abs=1e-5)


def test_a_lone_body_drifts_and_the_last_step_is_shortened():
    for stepping in [(), ("--dt", 0.3)]:
        _, bodies = simulate(*table([[1, 0, 0, 0, 1, 2, 3]]), "--time", 100, *stepping)
        assert bodies["Coordinates"][0] == pytest.approx([100, 200, 300], rel=1e-13)


@pytest.mark.parametrize("method", [("--dt", 0.01), ("--precision", "mixed")])
def test_one_digest_on_any_layout_and_across_a_restart(method):
    problem = ("--plummer", 203, "--softening", 0.02, "--force", "direct", *method)
    spatial = ("--decomposition", "spatial", "--rebalance", "always")
    expected = digest(*problem, "--steps", 6)
    assert digest(*problem, "--steps", 6, *spatial, ranks=3, threads=2) == expected
    digest(*problem, "--steps", 3, "--checkpoint", "half.h5", ranks=2, threads=2)
    assert digest(*problem, "--steps", 6, "--restart", "half.h5", *spatial, ranks=2) == expected


@pytest.mark.parametrize("decomposition", ["particle", "spatial"])
def test_three_bodies_run_on_seven_ranks(decomposition):
    problem = (*table(BURRAU), "--steps", 5, "--decomposition", decomposition)
    assert digest(*problem, ranks=7) == digest(*problem)


def test_the_log_is_right_and_a_restart_continues_it():
    rows = cloud(20)
    problem = (*table(rows), "--dt", 0.001, "--softening", 0.1, "--log-every", 4)
    whole, _ = simulate(*problem, "--time", 0.03, "--log", "whole.csv")
    log = np.genfromtxt("whole.csv", delimiter=",", names=True)
    assert list(log["step"]) == [*range(0, 30, 4), 30]
    momenta = rows[:, :1] * rows[:, 4:]
    conserved = [*momenta.sum(axis=0), *np.cross(rows[:, 1:4], momenta).sum(axis=0)]
    for name, value in zip(["px", "py", "pz", "lx", "ly", "lz"], conserved):
        assert log[name] == pytest.approx(value, abs=1e-14)
    assert log["kinetic"][0] == pytest.approx((momenta * rows[:, 4:]).sum() / 2)
    assert log["energy"] == pytest.approx(whole["energy_start"], rel=1e-5)

    simulate(*problem, "--steps", 10, "--log", "broken.csv", "--checkpoint", "early.h5")
    simulate(*problem, "--steps", 21, "--log", "broken.csv", "--restart", "early.h5")
    resumed, _ = simulate(*problem, "--time", 0.03, "--log", "broken.csv", "--restart", "early.h5",
                          ranks=2)
    assert Path("broken.csv").read_text() == Path("whole.csv").read_text()
    assert all(resumed[key] == whole[key] for key in ("energy_start", "energy_end", "digest"))


def test_the_log_never_replaces_another_file():
    arguments = table(BURRAU)
    before = Path("bodies.csv").read_text()
    Path("notes.csv").write_text("a,b\n")
    assert "would be lost" in refusal(NBODY, *arguments, "--log", "notes.csv")
    assert "is an input" in refusal(NBODY, *arguments, "--log", "bodies.csv")
    assert Path("bodies.csv").read_text() == before


def test_a_trial_leaves_the_log_of_a_real_run_alone():
    problem = (*table(BURRAU), "--dt", 0.001, "--log", "real.csv", "--log-every", 1)
    simulate(*problem, "--steps", 5)
    before = Path("real.csv").read_text()
    summary(NBODY, *problem, "--steps", 1, env={"MUNTIN_TRIAL": "whole"})
    assert Path("real.csv").read_text() == before


def test_check_forces_samples_the_same_bodies_on_any_layout():
    problem = ("--plummer", 1500, "--precision", "mixed", "--check-forces")
    alone, shared = simulate(*problem)[0], simulate(*problem, ranks=3)[0]
    keys = ["force_error_median", "force_error_99", "force_error_max"]
    assert [alone[key] for key in keys] == [shared[key] for key in keys]
    assert 1e-9 < alone[keys[0]] < alone[keys[1]] < alone[keys[2]] < 1e-5


def test_imbalance_counts_interactions():
    report, _ = simulate(*table(BURRAU), "--decomposition", "particle", ranks=2)
    assert (report["interactions"], report["imbalance"]) == (9, pytest.approx(4 / 3))


@pytest.mark.parametrize("arguments, expected", [
    ((100,), {"force": "direct", "precision": "double", "integrator": "radau"}),
    ((100, "--time-steps", "block"), {"integrator": "hermite", "eta": 1e-5}),
    ((101,), {"force": "direct", "eta": 0.02, "time_steps": "block"}),
    ((101, "--dt", 0.1), {"integrator": "leapfrog", "dt": 0.1}),
    ((10001, "--integrator", "hermite"), {"force": "direct", "decomposition": "particle"}),
])
def test_the_summary_states_the_defaults(arguments, expected):
    assert expected.items() <= simulate("--plummer", *arguments)[0].items()


@pytest.mark.parametrize("end", [1.95, 1e9])
def test_a_run_that_loses_its_energy_stops_with_its_state_saved(end):
    job = *table(BURRAU), "--dt", 0.01, "--softening", 1e-9, "--output", "lost.h5"
    message = refusal(NBODY, *job, "--time", end, "--checkpoint", "c.h5", status=1, ranks=2)
    assert "the energy went from -12.8167" in message
    for path in "lost.h5", "c.h5":
        with h5py.File(path) as file:
            time = file["Header"].attrs["Time"] if "Header" in file else file.attrs["time"]
            assert time == pytest.approx(min(end, 2))
    accepted = *job, "--time", 3, "--max-energy-error", 1e9
    report = summary(NBODY, *accepted, "--restart", "c.h5")
    assert report["time"] == 3
    assert report["energy_error"] == pytest.approx(
        abs(report["energy_end"] / report["energy_start"] - 1))  # all is potential at the start


@pytest.mark.parametrize("arguments, words", [
    (("--force", "tree", "--integrator", "hermite"), "--force direct"),
    (("--force", "tree", "--decomposition", "particle"), "--force direct"),
    (("--integrator", "leapfrog", "--steps", 1), "needs --dt"),
    (("--time-steps", "block", "--dt", 0.1), "leave it out"),
    (("--time-steps", "block", "--integrator", "radau"), "--time-steps shared"),
    (("--dt", 0), "--dt 0"),
    (("--softening", -1), "--softening -1"),
    (("--time", -1), "--time -1"),
])
def test_options_that_cannot_work_are_refused(arguments, words):
    assert words in refusal(NBODY, "--plummer", 10, *arguments)


def test_mixed_precision_keeps_the_relative_speeds_of_bodies_that_fly_fast_together():
    rows = cloud(30) + [0, 0, 0, 0, 1e6, 1e6, 1e6]
    job = *table(rows), "--integrator", "hermite", "--dt", 0.05, "--steps", 1, "--softening", 0.1
    mixed, double = (simulate(*job, "--precision", name)[1] for name in ("mixed", "double"))
    assert abs(mixed["Velocities"] - double["Velocities"]).max() < 1e-7
