"""muntin-fem on meshes from other projects, against the values in their index."""
import pytest
from fem_validation import FLAT_OR_SOLID, MESHES, PATCH_TOLERANCE, ROWS, patch_error
from launch import needs_data, summary

pytestmark = needs_data


@pytest.mark.parametrize("name", ROWS)
def test_info_matches_the_index(name):
    row, info = ROWS[name], summary("muntin-fem", "info", MESHES / name)
    for key in ("dimension", "cells", "nodes"):
        assert info[key] == int(row[key]), key
    assert info["measure"] == pytest.approx(float(row["measure"]), rel=1e-6)
    names = [] if row["groups"] == "-" else row["groups"].split(",")
    assert sorted(group["name"] for group in info["groups"]) == sorted(names)


# scripts/validate runs the other two combinations as well.
@pytest.mark.parametrize("physics, refine, ranks", [("heat", 1, 2), ("elasticity", 0, 1)])
@pytest.mark.parametrize("name", FLAT_OR_SOLID)
def test_linear_field_on_the_boundary_is_exact_inside(name, physics, refine, ranks):
    assert patch_error(name, physics, refine, ranks) < PATCH_TOLERANCE
