"""Integrators in a run: one digest on any layout and after a restart, and landing on snapshots."""
from pathlib import Path

import pytest
from launch import summary
from pytest import approx

SSP_RK3, DORMAND_PRINCE, SDIRK2, SDIRK4 = 3, 6, 8, 9


def findings(*arguments, **layout):
    result = summary("program_fronts", *arguments, **layout)
    return {key: result[key] for key in ("digest", "time", "total", "taken", "stages")}


@pytest.mark.parametrize("method, setting", [
    (SSP_RK3, ("--dt", 0.11)), (DORMAND_PRINCE, ("--tolerance", 1e-6)),
    (SDIRK2, ("--dt", 0.15)), (SDIRK4, ("--tolerance", 1e-3))])
def test_restarts_on_other_layouts_have_the_bits_of_an_unbroken_run(method, setting):
    case = ["--method", method, *setting]
    unbroken = findings(*case, threads=1)
    keep = ["--checkpoint", "state.h5", "--resume"]
    findings(*case, *keep, "--steps", 1, ranks=7, threads=1)
    findings(*case, *keep, "--steps", 5, ranks=3, threads=2)
    assert findings(*case, *keep, ranks=2, threads=2) == unbroken
    assert unbroken["time"] == 1 and unbroken["taken"] > 5


def test_landing_on_a_snapshot_costs_at_most_one_step():
    case = ["--tolerance", 1e-8, "--time", 2]
    free = findings(*case, threads=1)
    landed = findings(*case, "--every-time", 0.2499, "--output", "u.vtkhdf", threads=1)
    assert len(list(Path().glob("u_*.vtkhdf"))) == 9
    assert landed["taken"] <= free["taken"] + 9
    assert landed["total"] == approx(free["total"], rel=1e-7)
