"""Sedov's blast on an adaptive grid: its physics, its restarts and what it refuses."""
import math
import re
from pathlib import Path

import pytest

from launch import ROOT, refusal, summary

SMALL = "example-blast", "--size", 32, "--levels", 3, "--output", "none"


def test_the_example_fits_in_120_lines():
    assert len((ROOT / "examples" / "blast.c").read_text().splitlines()) <= 120


def test_mass_and_energy_are_kept_and_the_shock_is_where_sedov_has_it():
    """The whole plane's energy is 1, so for a ratio of heats of 1.4 the radius is 1.004 √t."""
    report = summary("example-blast", "--output", "none", threads=1)
    assert abs(report["mass_change"]) < 1e-12 and abs(report["energy_change"]) < 1e-12
    assert report["shock_radius"] == pytest.approx(1.004 * math.sqrt(report["time"]), rel=0.02)
    assert report["cells"] < 512**2 / 10


def test_a_restart_may_change_the_ranks_the_balancer_and_the_work():
    stopped = summary(*SMALL, "--steps", 100, "--checkpoint", "state.h5", threads=1)
    resumed = summary(*SMALL, "--restart", "state.h5", "--balancer", "graph", "--work", "timed",
                      ranks=2, threads=1)
    assert resumed["cells"] != stopped["cells"]
    assert resumed["digest"] == summary(*SMALL, threads=1)["digest"]


def test_a_checkpoint_of_another_grid_is_refused_by_the_option_that_differs():
    summary(*SMALL, "--steps", 1, "--checkpoint", "state.h5", threads=1)
    for size, levels, named in (64, 3, "--size"), (32, 2, "--levels"), (32, 4, "--levels"):
        message = refusal("example-blast", "--size", size, "--levels", levels,
                          "--restart", "state.h5", threads=1)
        assert named in message and "state.h5" in message


def test_a_regrid_past_the_memory_is_refused_and_the_last_checkpoint_stands():
    deep = "--levels", 5, "--output", "none", "--threads", 1

    def refused_on(megabytes, *options):
        return refusal("program_starved_blast", *deep, *options, status=1,
                       env={"STARVE_NODE_MB": str(megabytes)})

    at_start = 1000 * float(re.search(r"needs (\S+) GB", refused_on(1))[1])
    message = refused_on(round((at_start + 4) / 0.95), "--checkpoint", "state.h5",
                         "--checkpoint-every", 100)
    assert "out of memory: with its new blocks" in message and "fewer levels" in message
    assert Path("state.h5").exists()
    resumed = summary("program_starved_blast", *deep, "--restart", "state.h5", "--steps", 900)
    assert resumed["digest"] == summary("program_starved_blast", *deep, "--steps", 900)["digest"]
