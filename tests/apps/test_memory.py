"""Apps that run short of memory say so once, and never hang, crash or give a wrong result."""
import subprocess

import pytest
from fem_cases import write_case, write_mesh
from fem_lattices import lattice, warp
from launch import TWO_NODES, command, refusal, run
from starving import assert_ends_cleanly, starved_ranks


def heat():
    return "fem", "solve", write_case(
        lattice(["tri3", "quad4"], 2, warp), tolerance=0.01,
        material={"conductivity": "1 + x", "source": 1},
        boundaries={2: {"temperature": 1}}, probes={"middle": [0.5, 0.5]}), "--refine", 1


def transient():
    return "fem", "solve", write_case(
        lattice(["tri6"], 1, warp), tolerance=0.1,
        material={"conductivity": 1, "density": 1, "specific_heat": 1},
        boundaries={2: {"temperature": "t"}}, initial=0, time={"end": 1, "step": 1})


def elasticity(order=2):
    return "fem", "solve", write_case(
        lattice(["hex8"], 2, warp), physics="elasticity", order=order, tolerance=0.01,
        material={"young": 1, "poisson": 0.3, "body_force": [0, 0, 1]},
        boundaries={2: {"fixed": True}}, probes={"middle": [0.5, 0.5, 0.5]})


def two_bodies():
    corners = [(x + shift, y, 0) for shift in (0, 2) for x, y in ((0, 0), (1, 0), (0, 1))]
    return "fem", "solve", write_case(
        write_mesh(corners, [(2, 1, 1, 2, 3), (2, 1, 4, 5, 6)]), materials={1: {"conductivity": 1}},
        boundaries={"*": {"temperature": 1}})


RUNS = {
    "heat": heat, "two bodies": two_bodies, "transient": transient, "elasticity": elasticity,
    "direct": lambda: ("nbody", "--plummer", 40, "--steps", 2, "--force", "direct"),
    "tree": lambda: ("nbody", "--plummer", 300, "--steps", 2, "--force", "tree", "--dt", 0.01,
                     "--softening", 0.1),
    "matmul": lambda: ("matmul", "--size", 40, "--block", 8),
    "fractal": lambda: ("fractal", "--size", "32x16", "--png", "set.png"),
    "blast": lambda: ("blast", "--size", 32, "--levels", 3, "--time", 0.0003)}


@pytest.mark.parametrize("name, rank", starved_ranks(RUNS))
def test_a_failed_allocation_gives_one_message_and_status_1(name, rank):
    assert_ends_cleanly(name, rank, *RUNS[name]())


def node_of(megabytes):
    return {"STARVE_NODE_MB": str(megabytes)}


def test_a_mesh_that_fits_is_refused_when_its_matrix_does_not():
    *_, case = elasticity(order=1)
    layout = dict(ranks=2, threads=1, env=node_of(120))
    message = refusal("program_starved_fem", "solve", case, "--refine", 4, status=1, **layout)
    assert "the job already needs" in message and "0.12 GB that a node has" in message


def test_the_ranks_of_a_node_share_its_memory():
    """Each rank keeps 40 MB of rows, which fits where it has a node to itself."""
    picture = "program_starved_fractal", "--size", "10000000x2", "--iterations", 1, "--output=none"
    layout = dict(ranks=2, threads=1)
    assert run(*picture, **layout, env=node_of(120) | TWO_NODES).returncode == 0
    assert "out of memory" in refusal(*picture, **layout, status=1, env=node_of(120))


def test_a_limit_on_the_address_space_is_named():
    huge = command("muntin-nbody", "--plummer", 10**9, "--steps", 0, threads=1)
    done = subprocess.run(["prlimit", "--as=2000000000", *huge], capture_output=True, text=True,
                          timeout=60)
    assert done.returncode == 1 and "2 GB that ulimit -v allows" in done.stderr
