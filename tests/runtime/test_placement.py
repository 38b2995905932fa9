"""Where threads really run, which setting wins, and how profiles are found and refused."""
import json
import os
import subprocess
from pathlib import Path

import pytest
from launch import MPIEXEC, command, refusal, run, summary

PROGRAM = "program_placement"
SIX_CORES = {"HWLOC_SYNTHETIC": "package:1 core:6 pu:1"}


@pytest.fixture(autouse=True)
def clear_the_settings(monkeypatch):
    for name in ("MUNTIN_THREADS", "OMP_NUM_THREADS", "OMP_PLACES", "OMP_PROC_BIND",
                 "SLURM_CPUS_PER_TASK"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(name="cpus")
def two_cpus_on_different_cores():
    siblings = "/sys/devices/system/cpu/cpu{}/topology/thread_siblings_list"
    cores = {Path(siblings.format(cpu)).read_text(): cpu for cpu in sorted(os.sched_getaffinity(0))}
    if len(cores) < 2:
        pytest.skip("needs two cores")
    return sorted(cores.values())[:2]


def affinities(cpus, *arguments, env=None, **layout):
    """The CPUs of every thread of a job under taskset, sorted, and the job's warnings."""
    done = subprocess.run(
        ["taskset", "-c", ",".join(map(str, cpus)), *command(PROGRAM, *arguments, **layout)],
        env={**os.environ, **(env or {})}, capture_output=True, text=True, timeout=60, check=True)
    rows = [line.split()[3:] for line in done.stdout.splitlines() if line.startswith("cpus ")]
    return sorted([int(cpu) for cpu in row] for row in rows), done.stderr.splitlines()


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)
    return path


def result(*arguments, env=None):
    done = run(PROGRAM, *arguments, "--json", env={**SIX_CORES, **(env or {})})
    assert done.returncode == 0, done.stderr
    return {**json.loads(done.stdout.splitlines()[-1]), "notes": done.stderr.splitlines()}


@pytest.mark.parametrize("ranks", [1, 2])
@pytest.mark.parametrize("env", [{}, {"OMP_PLACES": "cores"}, {"OMP_PROC_BIND": "true"}])
def test_a_job_that_fills_its_mask_has_a_core_for_each_thread(cpus, ranks, env):
    assert affinities(cpus, ranks=ranks, env=env) == ([[cpu] for cpu in cpus], [])


@pytest.mark.parametrize("env", [{}, {"OMP_PLACES": "cores"}])
def test_a_job_with_room_to_spare_is_not_pinned_where_another_may_be(cpus, env):
    assert affinities(cpus, threads=1, env=env) == ([cpus], [])


def test_a_mask_is_never_widened(cpus):
    assert affinities(cpus[1:]) == ([cpus[1:]], [])


def test_a_profile_can_ask_for_binding_or_for_none(cpus):
    bound, free = write("a.yaml", "binding: cores"), write("b.yaml", "binding: none")
    assert affinities(cpus, "--platform", bound, threads=1)[0] in ([[cpu]] for cpu in cpus)
    assert affinities(cpus, "--platform", free) == ([cpus, cpus], [])


@pytest.mark.parametrize("env", [{"OWN_MPI": "1"}, {"OMP_PROC_BIND": "false"}])
def test_a_caller_that_owns_mpi_or_declines_binding_keeps_its_mask(cpus, env):
    assert affinities(cpus, ranks=2, env=env) == ([cpus, cpus], [])


def test_a_caller_whose_places_stack_the_ranks_is_warned(cpus):
    places, [warning] = affinities(cpus, ranks=2, env={"OWN_MPI": "1", "OMP_PLACES": "cores"})
    assert places[0] == places[1] and "unset OMP_PLACES" in warning


def test_a_crowded_job_is_unbound_and_warned_once_with_the_cure(cpus):
    places, [warning] = affinities(cpus, ranks=2, threads=2)
    assert places == [cpus] * 4
    assert "2 ranks × 2 threads share 2 cores and will run slowly; use --threads 1" in warning


def test_the_warning_counts_the_threads_of_unequal_ranks():
    [program] = command(PROGRAM)
    done = subprocess.run([MPIEXEC, "-n", "1", program, "--threads=1", ":", "-n", "1", program,
                           "--threads=2"], env={**os.environ, "HWLOC_SYNTHETIC": "core:2 pu:1"},
                          capture_output=True, text=True, timeout=60)
    assert "2 ranks with 3 threads in all share 2 cores" in done.stderr


@pytest.mark.parametrize("first", range(6))
def test_each_setting_of_the_threads_beats_all_later_ones(first):
    settings = [("API_THREADS", "1"), ("--threads", "2"), ("MUNTIN_THREADS", "3"),
                ("OMP_NUM_THREADS", "4,1"), ("--platform", write("p.yaml", "threads: 5"))][first:]
    options = [f"{name}={value}" for name, value in settings if name.startswith("--")]
    env = {name: value for name, value in settings if not name.startswith("--")}
    assert result(*options, env=env)["threads"] == first + 1


def test_the_projects_profile_beats_the_users_which_beats_the_sites():
    for threads, folder in enumerate(["site", "user/muntin", ".muntin"], 1):
        write(f"{folder}/platforms/here.yaml", f"threads: {threads}")
        assert result("--platform", "here")["threads"] == threads


def test_the_option_beats_the_variable_which_beats_the_hosts_name():
    path = write(".muntin/platforms/any.yaml", "hosts: ['*']\nthreads: 3")
    write(".muntin/platforms/another.yaml", "hosts: no-such-host\nthreads: 4")
    found, variable = result(), {"MUNTIN_PLATFORM": "pure-mpi"}
    assert found["threads"] == 3
    assert found["notes"] == [f"{PROGRAM}: using the profile {path}, chosen by the host's name"]
    assert result(env=variable)["threads"] == 1
    assert result("--platform", "none", env=variable)["threads"] == 6


def test_a_profiles_options_are_noted_and_yield_to_the_command_line():
    path = write("p.yaml", f"programs: {{{PROGRAM}: {{options: {{size: 7}}}}}}")
    found = result("--platform", path)
    assert found["size"] == 7 and ["--size=7" in note for note in found["notes"]] == [True]
    assert result("--platform", path, "--size", 8)["size"] == 8


def test_a_process_grid_for_other_ranks_is_passed_over_only_in_a_profile():
    path = write("p.yaml", "programs: {example-heat: {options: {process-grid: 4x2}}}")
    job = ("example-heat", "--size", 16, "--steps", 1, "--output", "none", "--platform", path)
    assert summary(*job)["ranks"] == 1
    assert "number of ranks" in refusal(*job, "--process-grid", "4x2")


@pytest.mark.parametrize("line, words", [
    ("thread: 2", "threads"), ("threads: 0", "whole number"), ("binding: tight", "cores"),
    ("ranks-per-numa: 1", "not both"), ("environment: {A B: 1}", "variable's name"),
    ("launcher-arguments: -x", "a list"), ("format: 2", "newer"),
    ("programs: {other: {threads: many}}", "whole number")])
def test_a_bad_profile_is_refused_with_its_file_and_line(line, words):
    message = refusal(PROGRAM, "--platform", write("bad.yaml", f"ranks-per-node: 1\n\n{line}\n"))
    assert "bad.yaml:3:" in message and words in message
