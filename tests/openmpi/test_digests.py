"""Under Open MPI each app has the digest that it has on one rank, and in another MPI's build."""
import os
from pathlib import Path

import launch
import pytest
from fem_cases import CASES
from launch import summary

OTHER_BUILD = os.environ.get("MUNTIN_OTHER_BUILD")
PLUMMER = ["muntin-nbody", "--plummer", 600, "--seed", 3, "--softening", 0.01, "--dt", 0.01]
JOBS = {
    "heat": ["muntin-fem", "solve", CASES / "t4.yaml", "--refine", 1],
    "elasticity": ["muntin-fem", "solve", CASES / "le1.yaml"],
    "fractal": ["muntin-fractal", "--size", "301x200", "--iterations", 200],
    "summa": ["muntin-matmul", "--size", "530x410x470", "--seed", 5],
    "direct": [*PLUMMER, "--steps", 4, "--force", "direct"],
    "tree": [*PLUMMER, "--steps", 4, "--force", "tree"],
}
LAYOUTS = [(1, 3, "auto"), (2, 1, "auto"), (3, 2, "neighbor"), (4, 1, "p2p"), (7, 1, "shared")]

each_job = pytest.mark.parametrize("job", JOBS.values(), ids=JOBS)


@each_job
def test_the_digest_is_the_same_on_any_layout(job):
    serial = summary(*job, threads=1)["digest"]
    for ranks, threads, transport in LAYOUTS:
        result = summary(*job, "--transport", transport, ranks=ranks, threads=threads)
        assert (result["ranks"], result["threads"], result["digest"]) == (ranks, threads, serial)


@pytest.mark.skipif(not OTHER_BUILD, reason="MUNTIN_OTHER_BUILD names no build for another MPI")
class TestBesideAnotherBuild:
    @each_job
    def test_the_digest_is_the_same(self, job, monkeypatch):
        ours = summary(*job, ranks=2)["digest"]
        monkeypatch.setattr(launch, "BUILD", Path(OTHER_BUILD))
        assert summary(*job)["digest"] == ours

    def test_a_checkpoint_restarts_there(self, monkeypatch):
        job = [*PLUMMER, "--force", "tree"]
        summary(*job, "--steps", 2, "--checkpoint", "c.h5", ranks=3, threads=1)
        whole = summary(*job, "--steps", 4)["digest"]
        monkeypatch.setattr(launch, "BUILD", Path(OTHER_BUILD))
        assert summary(*job, "--steps", 4, "--restart", "c.h5")["digest"] == whole
