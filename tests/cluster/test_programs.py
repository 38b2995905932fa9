"""Every app and example gives the same bits over TCP, and survives the loss of a node."""
import functools
import os
import signal
import subprocess
from pathlib import Path

import cluster
import h5py
import pytest
from launch import BUILD, ROOT, command, summary

CASES = ROOT / "apps" / "fem" / "cases"
HEAT = ["example-heat", "--size", 96, "--steps", 40]
PROBLEMS = {
    "heat": HEAT,
    "heat p2p": [*HEAT, "--transport", "p2p"],
    "heat neighbor": [*HEAT, "--transport", "neighbor"],
    "advection": ["example-advection", CASES / "t4.msh", "--steps", 10],
    "blast": ["example-blast", "--size", 32, "--levels", 3, "--balancer", "graph"],
    "bratu": ["example-bratu", ROOT / "examples" / "square.msh", "--refine", 4],
    "cavity": ["example-cavity", "--size", 24, "--steps", 3],
    "lennard-jones": ["example-lennard-jones", "--cells", 6, "--steps", 20],
    "membrane": ["example-membrane", ROOT / "examples" / "square.msh", "--refine", 5],
    "own-mpi": ["example-own-mpi", "--size", 40],
    "own-operator": ["example-own-operator", "--size", 40],
    "poisson": ["example-poisson", "--size", 96],
    "shallow-water": ["example-shallow-water", "--size", 64, "--time", 0.1],
    "sph": ["example-sph", "--size", 40, "--steps", 10],
    "stokes": ["example-stokes", ROOT / "examples" / "square.msh", "--refine", 2],
    "sweep": ["example-sweep", "--points", 100, "--paths", 200],
    "turbulence": ["example-turbulence", "--size", 48, "--steps", 3],
    "two-stream": ["example-two-stream", "--steps", 10],
    "fem heat": ["muntin-fem", "solve", CASES / "t4.yaml", "--refine", 1],
    "fem elasticity": ["muntin-fem", "solve", CASES / "cook.yaml"],
    "fractal": ["muntin-fractal", "--size", "400x300", "--png", "set.png"],
    "summa": ["muntin-matmul", "--size", "1100x700x1200"],
    "hsumma": ["muntin-matmul", "--size", "1100x700x1200", "--algorithm", "hsumma"],
    "scatter": ["muntin-matmul", "--size", "1100x700x1200", "--algorithm", "scatter"],
    "direct": ["muntin-nbody", "--plummer", 1000, "--steps", 3, "--dt", 0.01, "--force", "direct",
               "--softening", 0.1],
    "tree": ["muntin-nbody", "--plummer", 5000, "--steps", 3, "--dt", 0.01, "--force", "tree",
             "--softening", 0.1],
}
PROBLEMS.update({f"{name} in Fortran": [f"{program}-fortran", *options]
                 for name, (program, *options) in list(PROBLEMS.items())
                 if (BUILD / "bin" / f"{program}-fortran").exists() and " " not in name})
LONG = {
    "grid": ["example-heat", "--size", 96],
    "particles": ["muntin-nbody", "--plummer", 300, "--force", "tree", "--dt", 0.001,
                  "--softening", 0.1],
    "mesh": ["muntin-fem", "solve", CASES / "t3.yaml"],
}


@functools.cache
def on_one_rank(*problem):
    return summary(*problem, "--output", "none", threads=1)["digest"]


def test_every_program_has_a_problem():
    built = {path.name for kind in ("example", "muntin") for path in BUILD.glob(f"bin/{kind}-*")}
    assert built == {problem[0] for problem in PROBLEMS.values()}


@pytest.mark.parametrize("name, ranks, threads", [
    *((name, "2,1,3", 1) for name in PROBLEMS),
    ("heat", "1,1", 2), ("heat", "1,1,1", 1), ("heat", "3,3,1", 1), ("tree", "3,3,1", 1)])
def test_the_digest_on_several_nodes_is_that_on_one_rank(name, ranks, threads):
    result, _ = cluster.summary(
        ranks, command(*PROBLEMS[name], "--output", "result.h5", threads=threads))
    assert result["ranks"] == sum(map(int, ranks.split(",")))
    assert result["digest"] == on_one_rank(*PROBLEMS[name])
    total = 0
    for k, path in enumerate(["result.h5", *sorted(Path().glob("result.container*.h5"))]):
        with h5py.File(path) as file:
            total += (2 * k + 1) * int(file.attrs["digest"], 16)
    assert total % 2**64 == int(result["digest"], 16)


def test_halos_cross_the_links_between_nodes_and_no_socket_inside_one():
    """Four strips of a periodic square, two on each node: half of the rows sent leave a node."""
    size, steps = 2048, 100
    heat = command("example-heat", "--size", f"{size}x64", "--steps", steps, "--process-grid",
                   "1x4", "--output", "none", threads=1)
    noting = ["sh", "-c", '"$@" && grep lo: /proc/net/dev > loopback$PMI_RANK', "sh"]
    _, sent = cluster.summary("2,2", [*noting, *heat])
    rows = 2 * steps * size * 8
    assert len(sent) == 2 and all(rows < count < 1.2 * rows for count in sent)
    for rank in range(4):
        assert int(Path(f"loopback{rank}").read_text().split()[1]) < 0.25 * rows


def test_collectives_pass_their_own_tests_over_tcp():
    done = cluster.run("--ranks", "1,2,1", BUILD / "tests" / "comm.collectives",
                       env={**os.environ, "MUNTIN_THREADS": "1"})
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("program", [HEAT, ["example-own-mpi", "--size", 40]],
                         ids=lambda words: words[0])
def test_short_jobs_get_through_mpi_finalize(program):
    """Without mpich_tcp_finalize.c, about one in four hangs."""
    for _ in range(12):
        done = cluster.run("--ranks", "2,1,2", *command(*program, "--output", "none", threads=1),
                           timeout=30)
        assert done.returncode == 0, done.stderr


def test_bad_input_ends_all_nodes_with_one_message():
    done = cluster.run("--ranks", "2,1,1", *command("muntin-fem", "solve", "absent", threads=1))
    assert done.returncode == 2 and done.stderr.count("absent") == 1


def checkpointing(problem):
    options = ["--steps", 300, "--checkpoint", "c.h5", "--checkpoint-every", 1, "--output", "none"]
    job = cluster.start("--ranks", "2,2,1", *command(*problem, *options, threads=1),
                        stdout=subprocess.DEVNULL)
    cluster.wait_for(lambda: Path("c.h5").exists() or job.poll() is not None)
    return job


def check_restart(problem, ranks):
    with h5py.File("c.h5") as file:
        problem = [*problem, "--steps", int(file.attrs["step"]) + 5]
    result, _ = cluster.summary(
        ranks, command(*problem, "--restart", "c.h5", "--output", "none", threads=1))
    assert result["digest"] == on_one_rank(*problem)


def processes_beside(job, rank):
    """All that run on the node of a rank."""
    def settings(pid):
        return Path(f"/proc/{pid}/environ").read_bytes().split(b"\0")

    everyone = cluster.descendants(job.pid)
    ranks = [pid for pid in everyone if any(s.startswith(b"PMI_RANK=") for s in settings(pid))]
    known = next(pid for pid in ranks if b"PMI_RANK=%d" % rank in settings(pid))  # or its monitor
    node = os.readlink(f"/proc/{known}/ns/net")
    return {pid: pid in ranks for pid in everyone if os.readlink(f"/proc/{pid}/ns/net") == node}


@pytest.mark.parametrize("kind, rank, launcher_too, remaining", [
    ("grid", 2, False, "2,1"), ("particles", 0, False, "2,1"), ("mesh", 4, False, "2,2"),
    ("grid", 0, True, "2,1")])
def test_a_lost_node_fails_the_job_which_restarts_on_the_rest(kind, rank, launcher_too, remaining):
    job = checkpointing(LONG[kind])
    everyone = cluster.descendants(job.pid)
    for pid, is_rank in processes_beside(job, rank).items():
        if (is_rank or launcher_too) and not cluster.has_ended(pid):
            os.kill(pid, signal.SIGKILL)
    assert job.wait(60) != 0
    assert all(map(cluster.has_ended, everyone))
    check_restart(LONG[kind], remaining)


def test_a_signal_to_the_script_reaches_the_ranks_which_checkpoint():
    job = checkpointing(LONG["grid"])
    job.terminate()
    assert job.wait(60) == 75
    check_restart(LONG["grid"], "1,1")
