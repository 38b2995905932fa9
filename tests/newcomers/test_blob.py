"""A solver written from the manual alone: a blob in LeVeque's flow, on a 3-D adaptive grid.

Its `error` is the L1 distance from the solution by characteristics, over the mass. That is taken
when the blob is most deformed, since the way back would cancel much of the error.
"""
import json
import math

import pytest

from launch import BUILD, run, summary


def blob(*arguments):
    return summary("program_blob", "--output", "none", *arguments, threads=1)


def test_the_error_is_of_second_order_and_mass_is_kept():
    coarse = blob("--time", 0.2, "--levels", 2, "--change", 0.04)
    fine = blob("--time", 0.2, "--levels", 3, "--change", 0.02)
    assert math.log2(coarse["error"] / fine["error"]) == pytest.approx(2, abs=0.1)
    assert fine["error"] < 0.02
    assert fine["cells"] < 64**3 / 4
    for report in coarse, fine:
        assert report["mass"] == pytest.approx(math.pi**1.5 * 0.1**3, rel=1e-4)
        assert abs(report["mass_change"]) < 1e-14


def test_any_layout_and_a_restart_give_the_same_bits():
    problem = "--time", 0.1, "--change", 0.3
    assert blob(*problem, "--steps", 1)["cells"] != blob(*problem)["cells"], "it must regrid"
    done = run("muntin", "verify", "--json", "--", BUILD / "tests" / "program_blob", *problem)
    assert done.returncode == 0, done.stderr
    verdict = json.loads(done.stdout)
    assert verdict["same"] and verdict["restart_step"] == 4
