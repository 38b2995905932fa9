"""Each kind of case has one digest on any ranks and threads, and through a restart."""
from pathlib import Path

import pytest
from fem_cases import findings, ring, write_case
from fem_manufactured import ORTHOTROPIC
from launch import summary

LAYOUTS = [(2, 2), (3, 1), (7, 1)]
METAL = {"conductivity": 2, "density": 1, "specific_heat": 3}
GLOWING = {"material": {**METAL, "conductivity": [{"T": "k.csv"}, "2 + T"],
                        "specific_heat": "3 + T"},
           "radiation": {"constant": 0.1, "absolute_zero": -1}, "axisymmetric": True,
           "boundaries": {"bore": {"temperature": 2},
                          "rim": {"emissivity": 0.9, "film": "1 + T^2", "ambient": 0}}}
STORED = {"from": "heat.vtkhdf"}
KINDS = {
    "nonlinear": GLOWING,
    "nonlinear in given steps": {**GLOWING, "time": {"end": 0.3, "step": 0.1}, "initial": STORED},
    "nonlinear in chosen steps": {**GLOWING, "time": {"end": 0.01, "tolerance": 0.03}},
    "linear in chosen steps": {"material": METAL, "time": {"end": 1, "tolerance": 0.05},
                               "boundaries": {"bore": {"flux": {"t": [[0, 1], [0.5, 2]]}}}},
    "slanted": {"physics": "elasticity", "material": {**ORTHOTROPIC, "expansion": "T/9"},
                "temperature": "x", "scale": 2,
                "boundaries": {"cuts": {"normal": 0}, "bore": {"normal": -0.1}, "base": {"uz": 0},
                               "rim": {"force": [1, 2, 3]}}},
    "modes on slanted supports": {"physics": "plane-strain", "modes": 3,
                                  "material": {**ORTHOTROPIC, "density": 1},
                                  "boundaries": {"cuts": {"normal": 0}}},
    "axisymmetric": {"physics": "elasticity", "axisymmetric": True, "temperature": STORED,
                     "material": {"young": "9 - T", "poisson": 0.47, "expansion": 0.1},
                     "boundaries": {"slanted": {"normal": 0}, "rim": {"force": [0, 1]}}}}


@pytest.mark.parametrize("kind", KINDS)
def test_case_has_the_same_bits_on_any_layout(kind):
    def solve(*options, ranks=1, threads=1):
        return findings(summary("muntin-fem", "solve", "case.yaml", *options, ranks=ranks,
                                threads=threads))

    Path("k.csv").write_text("T,k\n-1,1\n1,2\n3,2.5\n")
    write_case(ring(2), boundaries={"bore": {"temperature": 2}, "rim": {"temperature": "y"}})
    solve("--output", "heat.vtkhdf")
    write_case(ring(1, solid=kind == "slanted"), **KINDS[kind])
    serial = solve()
    for ranks, threads in LAYOUTS:
        assert solve(ranks=ranks, threads=threads) == serial, ranks
    if "time" in KINDS[kind]:
        assert solve("--steps", 2, "--checkpoint", "state.h5", ranks=2) != serial
        assert solve("--restart", "state.h5", "--checkpoint", "end.h5", ranks=3) == serial
        assert solve("--restart", "end.h5") == serial
