"""What a reader of muntin-fem's results sees first: extrema, derived fields, log and summary."""
import csv
from pathlib import Path

import h5py
import numpy as np
import pytest
from fem_cases import CUBE, T4, gmsh, two_triangles, write_case
from launch import refusal, run, summary
from pytest import approx

UNIT = {"conductivity": 1, "density": 1, "specific_heat": 1}


def nodal(name, path="muntin-fem.vtkhdf"):
    with h5py.File(path) as file:
        return file["VTKHDF/Points" if name == "points" else f"VTKHDF/PointData/{name}"][:]


def test_heat_flux_and_extrema_are_those_of_a_closed_form_with_ties_to_the_first_node():
    case = write_case(gmsh(CUBE, 0.6, 2), tolerance=1e-13, probes={"p": [0.25, 0.5, 0.5]},
                      material={"conductivity": 3, "source": -6},
                      boundaries={"left": {"temperature": 0}, "right": {"temperature": 1}})
    result = summary("muntin-fem", "solve", case, ranks=3, threads=1)
    points = nodal("points")
    assert nodal("heat_flux") == approx(points * [-6, 0, 0], abs=1e-8)
    assert result["probes"]["p"]["heat_flux"] == approx([-1.5, 0, 0], abs=1e-8)
    assert result["extrema"]["temperature"] == {
        "min": 0, "min_at": list(points[points[:, 0] == 0][0]),
        "max": 1, "max_at": list(points[points[:, 0] == 1][0])}
    flux = result["extrema"]["heat_flux"]
    assert (flux["max"], flux["max_at"][0], flux["min_at"][0]) == approx((6, 1, 0))


def elastic_case(moves, **keys):
    return write_case(gmsh(CUBE, 0.6), physics="elasticity", tolerance=1e-13,
                      material={"young": 2e11, "poisson": 0},
                      boundaries={"*": dict(zip(("ux", "uy", "uz"), moves))}, **keys)


@pytest.mark.parametrize("moves", [("x*y + z", "2*z*z - x", "x*z - 3*y"), ("x + y + z",) * 3])
def test_principal_stresses_are_the_eigenvalues(moves):
    extrema = summary("muntin-fem", "solve", elastic_case(moves), threads=2)["extrema"]
    expected = np.linalg.eigvalsh(nodal("stress")[:, [[0, 3, 5], [3, 1, 4], [5, 4, 2]]])[:, ::-1]
    assert nodal("principal_stress") == approx(expected, abs=1e-14 * abs(expected).max())
    found = extrema["principal_stress"]
    assert (found["min"], found["max"]) == approx((expected.min(), expected.max()), abs=1)
    assert extrema["displacement"]["max"] == approx(
        np.linalg.norm(nodal("displacement"), axis=1).max())
    assert extrema["von_mises"]["max_at"] == list(nodal("points")[nodal("von_mises").argmax()])


def test_the_printed_summary_opens_with_the_findings_and_fits_80_columns():
    names = ["p", "the inner corner of the left rib", "é" * 200, *(f"q{k}" for k in range(30))]
    case = elastic_case(("x*y/7", "-z/3", "x/9"), probes={name: [1 / 3] * 3 for name in names})
    printed = run("muntin-fem", "solve", case, threads=1).stdout
    lines = printed.splitlines()
    assert max(map(len, lines)) <= 80 and printed.count("é") == 200
    keys = [line.split()[0] for line in lines if not line.startswith(" ")]
    assert keys[:3] == ["extrema", "probes", "reactions"]
    assert keys[-7:-4] == ["imbalance", "cut_between_nodes", "cut_within_nodes"]
    for label in "(xx ", " yz ", " mid ":
        assert printed.count(label) == len(names)


def test_the_log_has_every_step_of_each_probe_through_a_restart():
    case = write_case(two_triangles(), material={**UNIT, "source": 2}, initial=5,
                      time={"end": 1, "step": 0.125}, probes={"time": [0, 0], 'a, "b"': [1, 0.5]})
    words = ["muntin-fem", "solve", case]
    whole = summary(*words, "--log", "whole.csv", threads=1)
    header, *rows = csv.reader(Path("whole.csv").open())
    assert header == ["step", "time", "temperature_time", 'temperature_a, "b"']
    assert np.array(rows, float) == approx(
        np.array([[n, n / 8, 5 + n / 4, 5 + n / 4] for n in range(9)]))
    summary(*words, "--log", "parts.csv", "--steps", 3, "--checkpoint", "state.h5", threads=1)
    again = summary(*words, "--log", "parts.csv", "--restart", "state.h5", ranks=3, threads=1)
    assert Path("parts.csv").read_text() == Path("whole.csv").read_text()
    assert again["digest"] == whole["digest"]


def test_each_snapshot_has_the_heat_flux_of_its_time():
    case = write_case(two_triangles(), material={**UNIT, "conductivity": "1 + t"}, initial="x",
                      time={"end": 2, "step": 1}, boundaries={"*": {"temperature": "x"}})
    summary("muntin-fem", "solve", case, "--every", 1, "--output", "plate.vtkhdf", threads=1)
    for n in range(3):
        assert nodal("heat_flux", f"plate_{n:06}.vtkhdf")[:, 0] == approx([-1 - n] * 4)
    assert "has no probes" in refusal("muntin-fem", "solve", case, "--log", "log.csv")
    assert "takes no steps" in refusal("muntin-fem", "solve", T4, "--log", "log.csv")
