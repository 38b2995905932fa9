"""muntin-fem's orders of convergence, on meshes half as fine as those of scripts/validate."""
import os

import pytest
from fem_cases import write_case
from fem_lattices import lattice, warp
from fem_validation import STUDIES, convergence, expected_order, manufactured_case
from launch import refusal, summary

# Heat tries every element. The rest try those with kernels of their own, and the mixed meshes.
QUICK = [(kinds, physics) for kinds, physics in STUDIES if physics == "heat"
         or " " in kinds or kinds in ("tri6", "quad4", "tet4", "tet10", "hex8")]


@pytest.mark.parametrize("kinds, physics", QUICK)
def test_manufactured_solution_converges_at_the_order_of_its_elements(kinds, physics):
    assert convergence(kinds, physics)[2] == pytest.approx(expected_order(kinds), abs=0.25)


def test_refined_mixed_mesh_gives_one_digest_on_any_layout():
    mesh = lattice(["hex20", "prism15", "pyramid13"], 2, warp)
    case = write_case(mesh, **manufactured_case("heat", 3))
    digests = {summary("muntin-fem", "solve", case, "--refine", 1, ranks=ranks,
                       threads=threads)["digest"] for ranks, threads in ((1, 1), (2, 2), (3, 1))}
    assert len(digests) == 1


def test_message_about_a_refined_cell_names_the_element_in_the_file():
    case = write_case(lattice(["tri3"], 1, lambda x, y, z: (x, x * y, 0)),
                      boundaries={"*": {"temperature": 0}})
    assert "element 2," in refusal("muntin-fem", "solve", case, "--refine", 2)


@pytest.mark.skipif(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGESIZE") > 250e9,
                    reason="this machine might hold the mesh")
def test_refinement_past_the_memory_is_refused():
    message = refusal("muntin-fem", "info", lattice(["hex27"], 1, warp), "--refine", 9, status=1)
    assert "out of memory" in message and "fewer refinements" in message
