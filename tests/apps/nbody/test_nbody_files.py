"""The N-body app's generators and frames, and the safety of its input."""
import re
import subprocess
import time
from pathlib import Path

import h5py
import numpy as np
import pytest
from launch import command, refusal, summary
from PIL import Image

PROGRAM = "muntin-nbody"


def generate(model):
    result = summary(PROGRAM, f"--{model}", 20000, "--steps", 0, "--output", "out.vtkhdf")
    with h5py.File("out.vtkhdf") as file:
        position, velocity, mass = (file["PartType1"][name][...]
                                    for name in ("Coordinates", "Velocities", "Masses"))
    assert mass.sum() == pytest.approx(1)
    assert result["energy_start"] == pytest.approx(-0.25, rel=0.03)
    np.testing.assert_allclose([mass @ position, mass @ velocity], 0, atol=1e-14)
    np.testing.assert_allclose((position**2).mean(0), (position**2).mean(), rtol=0.2)
    return np.linalg.norm(position, axis=1), 0.5 * mass @ (velocity**2).sum(1)


def test_a_plummer_sphere_has_its_half_mass_radius_and_is_in_virial_balance():
    radius, kinetic = generate("plummer")
    assert np.median(radius) == pytest.approx(0.76857, rel=0.02)
    assert kinetic == pytest.approx(0.25, rel=0.02)


def test_a_cold_sphere_is_uniform_and_at_rest():
    radius, kinetic = generate("collapse")
    assert np.median(radius) == pytest.approx(2.4 / 2**(1 / 3), rel=0.01)
    assert kinetic == 0


def test_frames_and_digest_do_not_depend_on_who_draws():
    def film(ranks, threads, drawing):
        folder = Path(f"films/{ranks}")
        result = summary(PROGRAM, "--plummer", 300, "--dt", 0.001, "--steps", 3, "--render", folder,
                         "--render-every", 2, "--render-ranks", drawing, ranks=ranks,
                         threads=threads)
        return result["digest"], {path.name: path.read_bytes() for path in folder.iterdir()}

    alone = film(1, 2, 0)
    assert sorted(alone[1]) == [f"frame_{step:06}.png" for step in (0, 2, 3)]
    assert len(set(alone[1].values())) == 3
    for layout in (2, 1, 1), (3, 1, 0), (7, 1, 3):
        assert film(*layout) == alone


@pytest.mark.parametrize("options", [("--steps", 4, "--render-every", 1), ("--steps", 250)])
def test_a_stop_and_a_restart_leave_the_frames_of_an_unbroken_run(options):
    """The wall time is over at once, so each stop comes after one step."""
    problem = ("--plummer", 20, "--dt", 0.001, *options, "--checkpoint", "c.h5")
    stop = (*problem, "--render-ranks", 1, "--render", "frames", "--wall-time", 0.01)
    refusal(PROGRAM, *stop, status=75, ranks=3)
    refusal(PROGRAM, *stop, "--restart", "c.h5", status=75, ranks=2)
    expected = ["frame_000000.png"] + ["frame_000001.png"] * ("--render-every" in options)
    assert sorted(path.name for path in Path("frames").iterdir()) == expected
    assert all(Image.open(f"frames/{name}").getbbox() for name in expected)


def test_sigterm_spares_the_ranks_that_draw_and_loses_no_frame():
    words = command(PROGRAM, "--plummer", 20, "--dt", 0.001, "--steps", 10**6, "--render", "f",
                    "--render-every", 1, "--render-ranks", 1, "--checkpoint", "c.h5", ranks=2)
    with subprocess.Popen(["timeout", "--foreground", "60", *words], stdin=subprocess.DEVNULL,
                          stderr=subprocess.PIPE, text=True) as job:
        while job.poll() is None and not Path("f/frame_000000.png").exists():
            time.sleep(0.01)
        job.terminate()
        said = job.communicate()[1]
    steps = int(re.search(r"SIGTERM after step (\d+)", said)[1])
    assert sorted(Path("f").iterdir()) == [Path(f"f/frame_{k:06}.png") for k in range(steps)]


def test_a_frame_has_x_to_the_right_and_y_up_about_the_centre_of_mass():
    Path("two.csv").write_text("mass,x,y\n1,13,1.5\n3,9,-0.5\n")
    summary(PROGRAM, "--input", "two.csv", "--render", ".", "--render-width", 8)
    light = np.array(Image.open("frame_000000.png").convert("L"))
    assert light[225, 629] > 240 and light[404, 270] > 240
    assert (light > 128).sum() < 400


@pytest.mark.parametrize("writer", [("--output", "./s_000001.vtkhdf"),
                                    ("--checkpoint", "s_000001.vtkhdf", "--overwrite"),
                                    ("--output", "s.vtkhdf", "--every", 1)])
def test_no_file_of_a_run_replaces_its_input(writer):
    source, table = Path("s_000001.vtkhdf"), "mass,x,y\n1,0,0\n1,1,0\n"
    source.write_text(table)
    assert "is an input" in refusal(PROGRAM, "--input", source, "--dt", 0.01, "--steps", 2, *writer)
    assert source.read_text() == table


@pytest.mark.parametrize("options, message", [
    ((), "give one of --input"),
    (("--plummer", 5, "--collapse", 5), "give only one of"),
    (("--plummer", 5, "--render", "f", "--render-ranks", 2), "leaves none of the 2"),
    (("--input", "absent.csv", "--render", "f", "--render-ranks", 1), "absent.csv: cannot be")])
def test_bad_choices_are_refused_once(options, message):
    assert message in refusal(PROGRAM, *options, ranks=2)


def test_fortran_may_drop_the_letter_of_a_long_exponent():
    Path("f.txt").write_text("m x y\n0.2+101 0.0E+00 0.0E+00\n0.3-100 0.1E+01 0.0E+00\n")
    assert summary(PROGRAM, "--input", "f.txt")["energy_start"] == pytest.approx(-0.6, rel=1e-14)


def test_an_index_column_without_a_name_is_pointed_out():
    Path("r.txt").write_text('"m" "x" "y"\n"1" 1 0 0\n"2" 1 1 0\n')
    assert "name any index column" in refusal(PROGRAM, "--input", "r.txt")


def long_table(**spoilt):
    """Three batches of rows, of which all ranks and threads parse the last two."""
    rows = np.random.default_rng(5).random((32771, 3))
    lines = [f"{int(k == 0)};{x!r};{y!r};{z!r}" for k, (x, y, z) in enumerate(rows.tolist())]
    for text, row in spoilt.items():
        lines[row] = text
    Path("long.csv").write_text("\n".join(["mass;x;y;z", *lines]))
    return rows


@pytest.mark.parametrize("ranks, threads", [(1, 3), (2, 1), (3, 2), (7, 1)])
def test_a_long_table_keeps_its_order_and_its_first_fault_is_named(ranks, threads):
    run = PROGRAM, "--input", "long.csv", "--force", "direct", "--output", "out.h5"
    rows = long_table()
    summary(*run, ranks=ranks, threads=threads)
    with h5py.File("out.h5") as file:
        np.testing.assert_array_equal(file["PartType1/Coordinates"], rows)
        np.testing.assert_array_equal(file["PartType1/ParticleIDs"], np.arange(len(rows)))
    long_table(**{"0;1,5;2;3": 24000, "0;x;2;3": 25000})
    assert "long.csv:24002: \"1,5\" has a ',', but line 2 has a '.'" in refusal(
        *run, status=2, ranks=ranks, threads=threads)
