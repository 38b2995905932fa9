"""Where threads run under Open MPI's launcher as it comes."""
import json
import os
import subprocess

import pytest
from launch import MPIEXEC, command, summary

DOCTOR = command("muntin", "doctor", "--json")


@pytest.fixture(autouse=True)
def restore_the_defaults(monkeypatch):
    for name in ("OMPI_MCA_rmaps_base_oversubscribe", "OMPI_MCA_hwloc_base_binding_policy",
                 "PRTE_MCA_rmaps_default_mapping_policy",
                 "MUNTIN_THREADS", "OMP_NUM_THREADS", "OMP_PLACES", "OMP_PROC_BIND"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(name="cores")
def all_cores_of_the_host():
    report = summary("muntin", "doctor")
    if not 2 <= report["ranks"][0]["threads"] == report["nodes"][0]["cores"]:
        pytest.skip("needs the whole of a host with two cores or more")
    return report["cores"]


def examined(*words):
    """Each rank, and the warnings that are not about OpenBLAS."""
    done = subprocess.run([*map(str, words), *DOCTOR], capture_output=True, text=True, timeout=60)
    assert done.returncode == 0, done.stderr
    report = json.loads(done.stdout)
    return report["ranks"], [text for text in report["warnings"] if "OpenBLAS" not in text]


def assert_a_core_for_each_thread(ranks, cores):
    cpus = [cpu for rank in ranks for cpu in rank["cpus"]]
    assert len(cpus) == len(set(cpus)) and all(rank["bound"] for rank in ranks)
    assert sum(rank["threads"] for rank in ranks) == cores


@pytest.mark.parametrize("options", [[], ["--ranks", 1]])
def test_muntin_run_gives_each_thread_a_core(cores, options):
    ranks, warnings = examined(*command("muntin", "run", *options, "--"))
    assert_a_core_for_each_thread(ranks, cores)
    assert not warnings


def test_muntin_run_starts_more_ranks_than_cores_with_a_warning(cores):
    ranks, [warning] = examined(*command("muntin", "run", "--ranks", cores + 1, "--"))
    assert len(ranks) == cores + 1 and f"use at most {cores} ranks" in warning


def test_muntin_run_keeps_to_its_own_mask(cores):
    last = max(os.sched_getaffinity(0))
    [rank], warnings = examined("taskset", "-c", last, *command("muntin", "run", "--"))
    assert (rank["cpus"], warnings) == ([last], [])


def test_plain_mpiexec_fills_the_cores_with_ranks(cores):
    ranks, warnings = examined(MPIEXEC, "-n", cores)
    assert_a_core_for_each_thread(ranks, cores)
    assert not warnings


def test_default_binding_that_wastes_cores_is_named_with_a_cure_that_works(cores):
    [rank], [warning] = examined(MPIEXEC, "-n", 1)
    assert rank["threads"] == 1
    assert f"1 of the {cores} cores" in warning and "--bind-to none" in warning
    ranks, warnings = examined(MPIEXEC, "-n", 1, "--bind-to", "none")
    assert_a_core_for_each_thread(ranks, cores)
    assert not warnings


@pytest.mark.parametrize("options", [["--bind-to", "core"], ["--map-by", "slot:PE=1"],
                                     ["-x", "MUNTIN_THREADS=1"]])
def test_one_core_on_request_draws_no_warning(cores, options):
    [rank], warnings = examined(MPIEXEC, "-n", 1, *options)
    assert (rank["threads"], warnings) == (1, [])


def test_threads_that_the_default_binding_stacks_are_warned_of(cores):
    _, [warning] = examined(MPIEXEC, "-n", 1, "-x", "MUNTIN_THREADS=2")
    assert "2 threads share 1 core" in warning and "lift the launcher's binding" in warning


def test_verify_launches_its_layouts():
    job = ["muntin-fractal", "--size", "64x48"]
    assert summary("muntin", "verify", "--json", "--", *job)["same"]


def test_tune_finds_a_setting():
    job = ["example-heat", "--size", 64, "--steps", 20]
    tuned = summary("muntin", "tune", "--json", "--budget", 5, "--save", "none", "--", *job)
    assert "failed" not in [trial["verdict"] for trial in tuned["trials"]]
