"""muntin-fem on meshes from other projects, against the values in their index."""
import csv

import pytest
from fem_cases import solve
from launch import DATA, needs_data, summary

pytestmark = needs_data

MESHES = DATA / "meshes"
INDEX = (MESHES / "INDEX.tsv").read_text().splitlines() if DATA.is_dir() else []
ROWS = {row["file"]: row for row in csv.DictReader(INDEX, delimiter="\t")}
FLAT_OR_SOLID = [name for name, row in ROWS.items() if "surface-in-3d" not in row["traits"]]


@pytest.mark.parametrize("name", ROWS)
def test_info_matches_the_index(name):
    row, info = ROWS[name], summary("muntin-fem", "info", MESHES / name)
    for key in ("dimension", "cells", "nodes"):
        assert info[key] == int(row[key]), key
    assert info["measure"] == pytest.approx(float(row["measure"]), rel=1e-6)
    names = [] if row["groups"] == "-" else row["groups"].split(",")
    assert sorted(group["name"] for group in info["groups"]) == sorted(names)


@pytest.mark.parametrize("name", FLAT_OR_SOLID)
def test_linear_field_on_the_boundary_is_exact_inside(name):
    row = ROWS[name]
    measure = float(row["measure"])
    size = measure ** (1 / int(row["dimension"]))
    field = f"1 + (2*x - 3*y + 5*z) / {size}"
    result = solve(MESHES / name, ranks=2, boundaries={"*": {"temperature": field}}, exact=field)
    assert result["unknowns"] == int(row["nodes"])
    assert result["error_l2"] < 1e-9 * measure ** 0.5
