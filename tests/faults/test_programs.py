"""Every example and app passes --check, and meets the faults that all programs have in common."""
import pytest
from launch import ROOT, summary

CASES = ROOT / "apps" / "fem" / "cases"
SMALL = {
    "example-heat": ["--size", "24x16", "--steps", 30],
    "example-poisson": ["--size", 8],
    "example-shallow-water": ["--size", "12x10", "--steps", 8],
    "example-advection": [CASES / "t4.msh", "--steps", 5],
    "example-lennard-jones": ["--cells", 3, "--steps", 5],
    "example-sweep": ["--points", 1, "--paths", 10],
    "muntin-fem": ["solve", CASES / "cook.yaml"],
    "muntin-fractal": ["--size", "1x1"],
    "muntin-matmul": ["--size", 1],
    "muntin-nbody": ["--plummer", 100, "--force", "tree", "--dt", 0.01, "--steps", 2],
}


@pytest.mark.parametrize("program", SMALL)
def test_check_passes_a_correct_program_and_keeps_its_digest(program):
    line = [program, *SMALL[program], "--output", "none"]
    assert summary(*line, "--check", ranks=2)["digest"] == summary(*line)["digest"]
