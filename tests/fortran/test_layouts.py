"""Each Fortran example has the bits of its C namesake on any layout, and shares its checkpoints."""
import shutil

import pytest

from launch import BUILD, ROOT, summary

EXAMPLES = {
    "heat": "--size 67x45 --steps 30",
    "membrane": f"{ROOT}/examples/square.msh --refine 3",
    "lennard-jones": "--cells 4 --steps 20",
    "sweep": "--points 5 --paths 700",
    "blast": "--size 32 --levels 3 --steps 20",
}
LAYOUTS = [(1, 1), (1, 2), (2, 1), (2, 2), (3, 1), (3, 2), (4, 1), (7, 1)]


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_has_the_digest_of_c(name):
    arguments = EXAMPLES[name].split()
    program = f"example-{name}-fortran"
    digests = {summary(program, *arguments, ranks=ranks, threads=threads)["digest"]
               for ranks, threads in LAYOUTS}
    assert digests == {summary(f"example-{name}", *arguments)["digest"]}


def test_functions_of_libm_give_one_digest():
    assert len({summary("program_fortran_functions", ranks=ranks)["digest"]
                for ranks in (1, 2, 3)}) == 1


@pytest.mark.parametrize("order", [("", "-fortran"), ("-fortran", "")])
def test_a_checkpoint_restarts_in_the_other_language(order, tmp_path):
    first, second = solvers = [tmp_path / f"in{suffix}" / "solver" for suffix in order]
    for solver, suffix in zip(solvers, order):
        solver.parent.mkdir()
        shutil.copy(BUILD / f"bin/example-heat{suffix}", solver)
    summary(str(first), "--size", 40, "--steps", 10, "--checkpoint", "state.h5", ranks=2)
    restarted = summary(str(second), "--size", 40, "--steps", 25, "--restart", "state.h5", ranks=3)
    assert restarted["digest"] == summary("example-heat", "--size", 40, "--steps", 25)["digest"]
