"""Programs that were written for release 1.0 compile unchanged, and give that release's answers.

They are its examples, in version_1/examples.tar.gz, and the solvers in tests/faults/programs.
Release 1.0.0 gave the values below, on one rank; never take them from a later one.
"""
import pytest

from launch import BUILD, summary

SQUARE = BUILD / "tests" / "examples_1" / "square.msh"

# A digest stands only where no bit depends on libm.
ANSWERS = [
    ("advection", [SQUARE, "--steps", 5],
     {"mass": 1.9790968391772445, "digest": "566e7719d7ee54eb"}),
    ("heat", ["--size", "24x16", "--steps", 9], {"heat": 120, "digest": "74032322689dcda8"}),
    ("lennard_jones", ["--cells", 4, "--steps", 20],
     {"energy_start": -4.3593431800979969, "energy_end": -4.358947872613439}),
    ("membrane", [SQUARE, "--refine", 3], {"volume": 0.033423031077665429}),
    ("own_mpi", ["--size", 12, "--steps", 9], {"energy": 26.715394988692697}),
    ("poisson", ["--size", 16], {"iterations": 7}),
    ("shallow_water", ["--size", "16x12", "--time", 1], {"time": 1, "mass_change": 0}),
    ("sweep", ["--points", 12, "--paths", 200], {"rms_error": 0.017743044106442427}),
    ("bratu", [SQUARE, "--refine", 3], {"u_max": 0.7511969450535757, "newton": 5, "nodes": 81}),
    ("cavity", ["--size", 12, "--steps", 20], {"u_min": -0.1317022156988493}),
    ("euler", ["--size", "40x4"], {"steps": 30, "digest": "52eb8b84da56e139"}),
    ("mistakes", ["--size", 16], {"mean": 1, "max": 1.3553188897008888}),
    ("mistakes", ["--size", 16, "--do", "corner-ok"], {"mean": 1, "max": 1.0213265536461928}),
    ("pic", ["--size", 16, "--count", 320], {"growth": 0.34671826768525732}),
]


@pytest.mark.parametrize("name, arguments, expected", ANSWERS, ids=[row[0] for row in ANSWERS])
def test_a_program_gives_its_old_answer_alone_and_on_several_ranks(name, arguments, expected):
    alone = summary(f"program_1_{name}", *arguments, threads=1)
    assert {key: alone[key] for key in expected} == pytest.approx(expected, rel=1e-7)
    shared = summary(f"program_1_{name}", *arguments, ranks=2, threads=2)
    assert shared["digest"] == alone["digest"]
