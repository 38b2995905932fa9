"""muntin-nbody's block steps, and its refusal of a fixed step that is too long."""
import re
from pathlib import Path

import h5py
import numpy as np
import pytest

from launch import refusal, run, summary
from test_nbody import KEPLER, NBODY, digest, simulate, table

FILES = Path(__file__).parent / "snapshots"
BINARY = "--input", FILES / "hard-binary.csv"
METHODS = {"hermite": ("--plummer", 150),
           "leapfrog": ("--collapse", 400, "--force", "tree", "--softening", 0.03)}


def report_of(*arguments):
    return summary(NBODY, *arguments, "--output", "none", threads=1)


def test_only_a_hard_binary_takes_its_short_steps():
    block = report_of(*BINARY, "--time", 0.01)
    shared = report_of(*BINARY, "--time", 0.01, "--time-steps", "shared")
    assert block["interactions"] < shared["interactions"] / 20
    assert block["energy_error"] < 3 * shared["energy_error"] < 1e-5


@pytest.mark.parametrize("method, tolerance", [
    (("--integrator", "hermite"), 1e-7),
    (("--integrator", "leapfrog", "--softening", 1e-5, "--eta", 0.01), 1e-4),
    (("--force", "tree", "--softening", 1e-5, "--eta", 0.01, "--time-steps", "shared"), 1e-4)])
def test_bodies_with_unlike_steps_keep_to_keplers_orbits(method, tolerance):
    radii = np.array([1, 3, 10, 40])
    rows = [[1] + [0] * 6, *([0, r, 0, 0, 0, r**-0.5, 0] for r in radii)]
    _, bodies = simulate(*table(rows), "--time", 7, *method)
    expected = radii * np.exp(7j * radii**-1.5)
    assert bodies["Coordinates"][1:] @ [1, 1j, 0] == pytest.approx(expected, abs=tolerance)


@pytest.mark.parametrize("method", METHODS)
def test_all_bodies_meet_at_snapshots_and_checkpoints(method):
    job = METHODS[method]
    summary(NBODY, *job, "--time", 0.5, "--every-time", 0.3, "--output", "s.vtkhdf", threads=1)
    _, bodies = simulate(*job, "--time", 0.3)
    with h5py.File(sorted(Path().glob("s_*.vtkhdf"))[1]) as file:
        assert file["Header"].attrs["Time"] == 0.3
        assert np.array_equal(file["PartType1/Coordinates"], bodies["Coordinates"])
    digest(*job, "--time", 1, "--checkpoint", "c.h5", ranks=2)
    assert digest(*job, "--time", 2, "--restart", "c.h5") == digest(*job, "--time", 2)


def test_a_collision_ends_block_steps_and_names_the_pair():
    rows = [[0, 9, 9, 9, 0, 0, 0], [1, -1, 0, 0, 0, 0, 0], [1, 1, 0, 0, 0, 0, 0]]
    message = refusal(NBODY, *table(rows), "--time", 5, "--eta", 0.001, status=1)
    assert "bodies 1 and 2" in message and f"time {np.pi / 2**0.5:.3f}" in message


def test_a_lone_body_drifts_in_block_steps():
    for method in ("--integrator", "hermite"), ("--force", "tree", "--softening", 1):
        _, bodies = simulate(*table([[1, 0, 0, 0, 1, 2, 3]]), "--time", 100, *method)
        assert bodies["Coordinates"][0] == pytest.approx([100, 200, 300], rel=1e-13)


def test_a_restart_keeps_the_choices_of_its_checkpoint():
    job = *table(KEPLER), "--steps"
    choices = "--integrator", "hermite", "--time-steps", "shared", "--precision", "mixed"
    digest(*job, 3, *choices, "--checkpoint", "c.h5")
    assert digest(*job, 6, "--restart", "c.h5") == digest(*job, 6, *choices)
    assert "shared there and block here" in refusal(NBODY, *job, 6, "--restart", "c.h5",
                                                    "--time-steps", "block")


def test_a_restart_keeps_the_tree_though_eta_is_given():
    job = "--plummer", 20, "--softening", 0.1, "--eta", 0.01, "--steps"
    digest(*job, 1, "--force", "tree", "--checkpoint", "c.h5")
    assert digest(*job, 2, "--restart", "c.h5") == digest(*job, 2, "--theta", 0.6)


@pytest.mark.parametrize("options, warning", [
    ((5, "--integrator", "radau"), "--eta has no effect on radau"),
    ((10001,), "give --force tree")])
def test_an_eta_that_does_not_do_what_it_seems_to_earns_a_warning(options, warning):
    assert warning in run(NBODY, "--plummer", *options, "--eta", 0.01, "--output", "none",
                          threads=1).stderr


@pytest.mark.parametrize("steps", ["block", "shared"])
@pytest.mark.parametrize("offset", [1e5, 1e7, 1e11])
def test_a_distant_origin_does_not_shorten_hermites_steps(offset, steps):
    job = "--integrator", "hermite", "--time-steps", steps, "--time", 2 * np.pi, "--steps", 10**4
    near, _ = simulate(*table(KEPLER), *job)
    far, bodies = simulate(*table(np.add(KEPLER, [0, offset, 0, 0, 0, 0, 0])), *job)
    assert far["time"] == 2 * np.pi and far["interactions"] < 3 * near["interactions"]
    assert bodies["Coordinates"][0] - bodies["Coordinates"][1] == pytest.approx(
        [1.5, 0, 0], abs=1e-12 * offset)


COMET = [[1] + [0] * 6, [0, 1, 0, 0, 0, 0.3, 0]]
VISITOR = [[1] + [0] * 6, [0, 5, 0, 0, -0.9, 0.05, 0]]
MOON = [[1] + [0] * 6, [3e-6, 1, 0, 0, 0, 1, 0], [4e-8, 1.0026, 0, 0, 0, 1.034, 0]]


@pytest.mark.parametrize("rows, options, body", [
    (None, ("--G", 39.4784176, "--time", 10), 1), (COMET, ("--time", 5), 1),
    (VISITOR, ("--time", 8), 1), (MOON, ("--time", 1), 2)])
def test_a_fixed_step_that_is_too_long_is_refused_with_one_that_does(rows, options, body):
    job = *(table(rows) if rows else ("--input", FILES / "planets.csv")), *options
    message = refusal(NBODY, *job, "--dt", 0.06, ranks=2)
    assert f"cannot follow body {body}," in message
    advised = simulate(*job, "--dt", re.search(r"give --dt ([^,]+),", message)[1])[1]

    def axis(bodies):
        """The semi-major axis about the body before it."""
        x, v = (np.diff(bodies[name], axis=0)[body - 1] for name in ("Coordinates", "Velocities"))
        mass = bodies["Masses"][body - 1:body + 1].sum() * (1 if rows else options[1])
        return 1 / (2 / np.linalg.norm(x) - v @ v / mass)

    assert axis(advised) == pytest.approx(axis(simulate(*job)[1]), rel=0.01)


@pytest.mark.parametrize("mass, speed", [(0, 0), (0, 0.5), (0, -2), (1, 0)])
def test_no_fixed_step_follows_a_straight_fall(mass, speed):
    job = *table([[1] + [0] * 6, [mass, 1, 0, 0, speed, 0, 0]]), "--dt", 0.01
    assert "falls straight onto another" in refusal(NBODY, *job, "--steps", 400, ranks=2)
    simulate(*job, "--steps", 20)
    simulate(*job, "--steps", 400, "--softening", 0.2)


# A massless body falls past one of two suns, neither of which rules it at the start.
PASSER = [[1, -4, 0, 0, 0, 0, 0], [1, 4, 0, 0, 0, 0, 0], [0, 0.3, 0, 0, 1, 0.06, 0]]
DUST = [[0, 1e3 + k, 0, 0, 0, 0, 0] for k in range(2000)]


@pytest.mark.parametrize("rows, integrator, ranks", [
    (PASSER, "leapfrog", 1), (PASSER, "leapfrog", 7), (PASSER, "hermite", 3),
    (PASSER + DUST, "leapfrog", 2)])
def test_a_fixed_step_stops_at_an_encounter_that_it_cannot_follow(rows, integrator, ranks):
    job = *table(rows), "--integrator", integrator, "--force", "direct", "--time", 4
    message = refusal(NBODY, *job, "--dt", 0.02, "--output", "lost.h5", ranks=ranks, status=1)
    assert "cannot follow body 2, which meets another at time 2." in message
    assert Path("lost.h5").exists()
    if ranks == 1:
        advised = simulate(*job, "--dt", re.search(r"try --dt (\S+)", message)[1])[1]
        exact = simulate(*table(rows), "--time", 4)[1]
        np.testing.assert_allclose(advised["Coordinates"], exact["Coordinates"], atol=0.03)
