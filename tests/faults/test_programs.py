"""Every example and app passes --check, and meets the faults that all programs have in common."""
import re

import pytest
from fem_cases import CASES, solve, temperatures, write_mesh
from launch import refusal, summary

# The farms and the product have less work than two ranks could share.
SMALL = {
    "example-heat": ["--size", "24x16", "--steps", 30],
    "example-poisson": ["--size", 8],
    "example-shallow-water": ["--size", "12x10", "--steps", 8],
    "example-cavity": ["--size", 8, "--steps", 3],
    "example-blast": ["--size", 16, "--levels", 3, "--steps", 9],
    "example-sph": ["--size", 40, "--steps", 3],
    "example-advection": [CASES / "t4.msh", "--steps", 5],
    "example-lennard-jones": ["--cells", 3, "--steps", 5],
    "example-membrane": [CASES.parents[2] / "examples" / "square.msh", "--refine", 2],
    "example-sweep": ["--points", 1, "--paths", 10],
    "muntin-fem": ["solve", CASES / "cook.yaml"],
    "muntin-fractal": ["--size", "1x1"],
    "muntin-matmul": ["--size", 1],
    "muntin-nbody": ["--plummer", 100, "--force", "tree", "--dt", 0.01, "--steps", 2,
                     "--softening", 0.1],
}


@pytest.mark.parametrize("program", SMALL)
def test_check_passes_a_correct_program_and_keeps_its_digest(program):
    line = [program, *SMALL[program], "--output", "none"]
    assert summary(*line, "--check", ranks=2)["digest"] == summary(*line)["digest"]


@pytest.mark.parametrize("app", [name for name in SMALL if name.startswith("muntin-")])
def test_a_mistyped_option_is_refused_before_any_work(app, tmp_path):
    assert "did you mean --output?" in refusal(app, *SMALL[app], "--ouptut", "none")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("line, limit", [
    (["muntin-fractal", "--size", f"{2**32 + 1}x1"], "at most 2147483647"),
    (["muntin-matmul", "--size", 2**32 + 1], "1 to 2000000000"),
    (["muntin-nbody", "--plummer", 2**32 + 1, "--steps", 0], "2^31")])
def test_a_size_that_32_bits_would_cut_to_one_is_refused(line, limit):
    assert limit in refusal(*line, "--output", "none")


@pytest.mark.parametrize("grouped", [True, False])
def test_fem_is_exact_on_an_untidy_mesh(grouped):
    """One cell is clockwise, node 1 is unused, and a cell is in two groups or all are in none."""
    cells = [(1, 2, 3, 6), (1, 3, 6, 4), (1, 4, 5, 6), (1, 5, 2, 6), (2, 5, 2, 6)]
    mesh = write_mesh([(9, 9, 0), (0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0), (0.4, 0.3, 0)],
                      [(2, group * grouped, *nodes) for group, *nodes in cells[:4 + grouped]])
    result = solve(mesh, ranks=2, boundaries={"*": {"temperature": "x + 2*y"}},
                   probes={"inside": [0.4, 0.3]})
    assert temperatures(result)["inside"] == pytest.approx(1, abs=1e-12)


SQUARE = CASES.parents[2] / "examples" / "square.msh"


@pytest.mark.parametrize("line, words", [
    (["euler", "--halo", 1], 'reads field "q" at point .* a wider `halo`'),
    (["euler", "--halo", 1, "--sedov"], 'reads field "q" at point .* a wider `halo`'),
    (["mistakes", "--do", "corner"], 'reads field "u" at point .* `diagonals`'),
    (["mistakes", "--do", "undeclared"], 'reads field "k" at point .* use mtn_loop_reads'),
    (["mistakes", "--do", "pointwise"], 'reads field "k" at point .* with mtn_loop_reads'),
    (["mistakes", "--do", "extra-in"], 'the loop for "u" .* at point .* declares 1 `in`'),
    (["cavity", "--star", "--size", 16, "--steps", 40], 'field "[uv]" at point .* `diagonals`'),
    (["bratu", SQUARE, "--refine", 2, "--forget"], 'reads field "u" at node .* `reads`')])
def test_an_ordinary_mistake_is_named_under_default_settings(line, words):
    for ranks in (1, 2, 4):
        message = refusal(f"program_1_{line[0]}", *line[1:], status=1, ranks=ranks, threads=1)
        assert re.search(words, message), message
