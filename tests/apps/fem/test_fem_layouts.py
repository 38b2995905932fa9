"""muntin-fem gives the same bits on any ranks, threads, transport and nodes."""
import math
import subprocess

import pytest
from fem_cases import (CUBE, T4, findings, gmsh, solve, temperatures, two_triangles, write_case,
                       write_mesh)
from launch import TWO_NODES, summary

RUNS = [(1, 2, "auto", None), (2, 1, "auto", None), (3, 2, "p2p", None), (3, 2, "neighbor", None),
        (3, 2, "shared", None), (7, 1, "auto", None), (4, 1, "shared", TWO_NODES)]


def cube_case():
    return write_case(gmsh(CUBE, 0.25, 2), material={"conductivity": "1 + x*y", "source": "sin(z)"},
                      boundaries={"*": {"film": 3, "ambient": "y"}, "left": {"temperature": "z"},
                                  "right": {"flux": 2}},
                      probes={"inside": [0.3, 0.4, 0.6], "edge": [1, 1, 0.3], "node": [1, 0.5, 0]},
                      exact="x")


@pytest.mark.parametrize("make_case", [lambda: T4, cube_case], ids=["t4", "cube"])
def test_result_is_the_same_on_any_layout(make_case):
    case = make_case()
    serial = findings(summary("muntin-fem", "solve", case, "--output", "serial.vtkhdf", threads=1))
    for ranks, threads, transport, env in RUNS:
        result = summary("muntin-fem", "solve", case, "--output", "other.vtkhdf", "--transport",
                         transport, ranks=ranks, threads=threads, env=env)
        assert (result["ranks"], result["threads"]) == (ranks, threads)
        assert findings(result) == serial, (ranks, threads, transport)
        subprocess.run(["h5diff", "--exclude-attribute", "/", "serial.vtkhdf", "other.vtkhdf",
                        "/VTKHDF"], check=True)


def test_two_cells_solve_on_seven_ranks():
    case = dict(boundaries={"left": {"temperature": 1}, "right": {"flux": 2}},
                probes={"diagonal": [0.3, 0.3]})
    result = solve(two_triangles(), ranks=7, **case)
    assert temperatures(result)["diagonal"] == pytest.approx(1.6)
    assert findings(result) == findings(solve(two_triangles(), **case))


def test_info_is_the_same_on_any_layout():
    serial, split = (summary("muntin-fem", "info", T4.with_suffix(".msh"), **layout)
                     for layout in ({"threads": 1}, {"ranks": 3, "threads": 2}))
    assert serial["measure"] == pytest.approx(0.6, rel=1e-12)
    assert {"name": "cooled", "dimension": 1, "tag": 4} in serial["groups"]
    assert serial["digest"] != summary("muntin-fem", "info", two_triangles())["digest"]
    for key in ("dimension", "cells", "nodes", "measure", "groups", "digest"):
        assert split[key] == serial[key]


def test_fan_with_a_material_and_a_boundary_for_each_cell_gives_the_exact_field():
    count = 700  # enough for the hub's row to be searched by bisection
    rim = [(math.cos(2 * math.pi * i / count), math.sin(2 * math.pi * i / count), 0)
           for i in range(count)]
    edges = {i + 1: (i + 2, (i + 1) % count + 2) for i in range(count)}
    mesh = write_mesh([(0.1, 0.2, 0), *rim], [(2, group, 1, *edge) for group, edge in edges.items()]
                      + [(1, group, *edge) for group, edge in edges.items()])
    case = dict(materials={group: {"conductivity": 2} for group in edges}, exact="x - y",
                boundaries={group: {"temperature": "x - y"} for group in edges})
    serial = solve(mesh, **case)
    assert serial["error_l2"] < 1e-11
    assert findings(solve(mesh, ranks=3, **case)) == findings(serial)
