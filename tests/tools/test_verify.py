"""muntin verify, on the examples and on a solver with a planted fault."""
import json

import pytest
from launch import BUILD, ROOT, run, summary

OWN_SUM = BUILD / "tests" / "program_own_sum"
UNSEEN = BUILD / "tests" / "program_unseen"
HEAT = BUILD / "bin" / "example-heat"


def verify(*job, options=("--layouts", "1,2")):
    return run("muntin", "verify", "--json", *options, "--", *job)


def verdict(*job, **settings):
    done = verify(*job, **settings)
    assert done.stdout, done.stderr
    found = json.loads(done.stdout)
    assert done.returncode == (0 if found["same"] else 1)
    return found["same"], found["field"], found["step"]


@pytest.mark.parametrize("example", sorted(path.stem for path in ROOT.glob("examples/*.c")
                                           if "mtn_grid_create" in path.read_text()))
def test_grid_examples_pass(example):
    program = BUILD / "bin" / f"example-{example.replace('_', '-')}"
    small = ("--steps", 40) if example == "two_stream" else ("--size", 16)
    assert verdict(program, *small, options=("--layouts", "1,2x2")) == (True, None, None)


@pytest.mark.parametrize("job", [
    ("muntin-fem", "solve", ROOT / "apps/fem/cases/t4.yaml"),
    ("muntin-matmul", "--size", 600, "--algorithm", "scatter"),
    ("muntin-nbody", "--plummer", 20, "--dt", 0.001, "--steps", 4),
    ("example-lennard-jones", "--cells", 4, "--steps", 20, "--rebalance", "always"),
    ("example-blast", "--size", 32, "--levels", 3, "--balancer", "graph", "--work", "timed"),
    ("example-advection", ROOT / "apps/fem/cases/t4.msh", "--steps", 20, "--rebalance", "always")],
    ids=lambda job: job[0])
def test_reports_on_how_the_work_was_shared_are_no_difference(job):
    assert verdict(*job) == (True, None, None)


def test_one_step_for_a_whole_batch_is_found():
    assert verdict(OWN_SUM, "--fault", "batch") == (False, "digest", None)


def test_the_usual_layouts_leave_files_alone(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    names = ["example-heat.vtkhdf", "state.h5"]
    for name in names:
        (tmp_path / name).write_text("mine")
    done = verify(HEAT, "--size", 16, "--steps", 4, "--every", 2, "--checkpoint", "state.h5",
                  options=())
    assert done.returncode == 0, done.stderr
    found = json.loads(done.stdout)
    assert {(1, 3), (3, 2), (4, 1)} <= {(r["ranks"], r["threads"]) for r in found["runs"]}
    assert found["restart_step"] == 2
    assert {p.name: p.read_text() for p in tmp_path.iterdir()} == dict.fromkeys(names, "mine")


@pytest.mark.parametrize("arguments, field, step", [
    ("--at 7", "pressure", 7),
    ("--at 3 --fault scalar", "mass", 3),
    ("--steps 70000 --at 66001 --runs 2", "pressure", 66001),
    ("--fault no-loop", "pressure", None),
    ("--fault report", "total", None)])
def test_a_sum_of_one_rank_is_named_with_its_step(arguments, field, step):
    assert verdict(OWN_SUM, *arguments.split()) == (False, field, step)


def test_a_fault_that_needs_every_axis_cut_is_found():
    done = verify(UNSEEN, "--depth", 24, "--steps", 1, "--fault", "whole-rows", options=())
    digests = {(r["ranks"], r["threads"]): r["digest"] for r in json.loads(done.stdout)["runs"]}
    assert done.returncode == 1 and digests[1, 1] == digests[3, 2] != digests[8, 1]


@pytest.mark.parametrize("fault, field, step", [("variable", "u", 6),
                                                ("reported-variable", "updates", None)])
def test_a_variable_that_was_not_kept_is_found_by_a_restart(fault, field, step):
    assert verdict(UNSEEN, "--fault", fault) == (False, field, step)


def test_a_check_that_fails_gives_its_message():
    done = verify(BUILD / "tests" / "program_1_cavity", "--star", "--size", 16, "--steps", 40)
    assert (done.returncode, done.stdout) == (1, "") and "diagonals" in done.stderr


def test_a_person_is_told_the_field_step_and_layouts():
    done = run("muntin", "verify", "--layouts", "1,1x2,2", "--", OWN_SUM, "--at", 4)
    assert done.returncode == 1
    assert ('"pressure" first differs after step 4, between 1 rank × 1 thread and 2 ranks × 1 '
            "thread") in done.stdout


def test_options_tuned_for_one_layout_go_to_all(tmp_path):
    profile = tmp_path / "tuned.yaml"
    profile.write_text("programs: {example-heat: {ranks-per-node: 2, options: {r: 0.1}}}")
    job = (HEAT, "--size", 16, "--steps", 3)
    done = verify(*job, options=("--layouts=1,2", "--platform", profile))
    digests = {row["digest"] for row in json.loads(done.stdout)["runs"]}
    assert digests == {summary("example-heat", *job[1:], "--r=0.1", "--output=none")["digest"]}


def test_timings_and_ignored_values_may_differ():
    assert verdict(OWN_SUM, "--fault", "report", options=("--layouts=1,2", "--ignore=total"))[0]
    done = verify(OWN_SUM, "--fault", "timing")
    assert done.returncode == 0 and '"process" changes between runs' in done.stderr


@pytest.mark.parametrize("job, status, words", [
    ((OWN_SUM, "--fault", "failure"), 1, ["program_own_sum failed on 3 ranks", "is a crowd"]),
    ((OWN_SUM, "--fault", "refusal"), 2, ["is a crowd"]),
    ((OWN_SUM, "--fault", "no-result"), 2, ["program_own_sum gives no digest"]),
    ((OWN_SUM, "--threads", 2), 2, ["--threads would fix the layout"]),
    (("true",), 1, ["true failed", "no summary"])])
def test_what_cannot_be_compared_does_not_pass(job, status, words):
    done = verify(*job, options=("--layouts", "1,3"))
    assert (done.returncode, done.stdout) == (status, "")
    assert all(word in done.stderr for word in words), done.stderr
