"""A rod of 400 to 1 is solved by factors, with the same bits on any layout and BLAS threads."""
from fem_cases import findings, gmsh, solve
from pytest import approx

ROD = """SetFactory("OpenCASCADE"); Box(1) = {0, 0, 0, 400, 1, 1}; Physical Volume("b") = {1};
Physical Surface("root") = {1}; Physical Surface("tip") = {2};"""
CASE = {"physics": "elasticity", "material": {"young": 210e3, "poisson": 0.3}, "tolerance": 1e-10,
        "boundaries": {"root": {"fixed": True}, "tip": {"traction": [0, 0, -1e-3]}},
        "probes": {"tip": [400, 0.5, 0.5]}}


def test_long_rod_bends_as_beam_theory_says(monkeypatch):
    mesh, results = gmsh(ROD, 0.9, order=2), []
    for ranks, threads in (1, 1), (2, 2), (7, 1):
        monkeypatch.setenv("OPENBLAS_NUM_THREADS", str(threads))
        results.append(findings(solve(mesh, ranks, threads, **CASE)))
    first = results[0]
    assert first["unknowns"] > 50000 and first["iterations"] < 60
    assert first["probes"]["tip"]["displacement"][2] == approx(-4e-3 * 400**3 / 210e3, 0.005)
    assert results == [first] * 3
