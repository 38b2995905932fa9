"""A checkpoint holds the state without being told, and a run keeps its result however it ends."""
import h5py
import pytest
from fem_cases import CASES as MESHES
from launch import refusal, run, summary

SQUARE = MESHES.parents[2] / "examples" / "square.msh"
CAVITY = ["program_1_cavity", "--size", 8]
CASES = {
    "cavity": ([*CAVITY, "--forget"], 4, 1, {"u", "v", "p", "phi"}),
    "settling": ([*CAVITY, "--incremental", "--re", 1, "--tol", 1e-12], 2, 1, None),
    "untracked": (["program_1_mistakes", "--size", 8, "--do", "untracked"], 1, 2, {"k", "u"}),
    "pic": (["program_1_pic", "--raw"], 2, 1, None),
    "pic-reals": (["program_1_pic", "--raw", "--reals"], 1, 1, None),
    "plain": (["program_state"], 1, 4, {"u", "v"}),
    "pointer": (["program_state", "--do", "pointer"], 2, 1, {"u", "v"}),
    "sometimes": (["program_state", "--do", "sometimes"], 1, 1, {"u", "v"}),
    "namesakes": (["program_state", "--do", "namesakes"], 1, 2, {"u", "unnamed (2 of 2)"}),
    "replaced": (["program_state", "--do", "replaced"], 1, 1, {"u", "v"}),
    "skips": (["program_state", "--do", "skips"], 1, 2, {"u", "v", "constant"}),
    "particles": (["program_state", "--do", "particles"], 2, 1, {"u", "v", "Coordinates"}),
}


def outcome(*line, **layout):
    report = summary(*line, "--output", "none", **layout)
    return [report.get(key) for key in ("digest", "u_min", "mean", "max", "scratch")]


@pytest.mark.parametrize("case", CASES)
def test_a_restart_gives_the_unbroken_bits_and_scratch_takes_no_room(case):
    line, before, after, stored = CASES[case]
    stop, end = (200, 210) if case == "settling" else (4, 7)
    outcome(*line, "--steps", stop, "--checkpoint", "c.h5", ranks=before)
    assert (outcome(*line, "--steps", end, "--restart", "c.h5", ranks=after)
            == outcome(*line, "--steps", end))
    with h5py.File("c.h5") as file:
        assert stored in (None, set(file["fields"]))


def test_found_state_lasts_through_a_restart_that_takes_no_step():
    outcome("program_state", "--steps", 4, "--checkpoint", "a.h5")
    outcome("program_state", "--steps", 4, "--restart", "a.h5", "--checkpoint", "b.h5")
    assert outcome("program_state", "--restart", "b.h5") == outcome("program_state")


def test_a_constant_follows_a_changed_control():
    line = ["program_state", "--restart", "c.h5"]
    outcome("program_state", "--steps", 4, "--checkpoint", "c.h5")
    assert outcome(*line, "--offset", 2) != outcome(*line)


def test_a_field_that_cannot_be_restored_is_named():
    line = ["program_state", "--do", "late"]
    outcome(*line, "--steps", 4, "--checkpoint", "c.h5")
    assert 'field "v"' in run(*line, "--restart", "c.h5").stderr


def test_scratch_that_is_read_after_the_last_step_is_right_or_refused():
    line = ["program_state", "--do", "reads-after"]
    whole = outcome(*line, "--checkpoint", "a.h5")
    assert 'field "scratch" is read' in refusal(*line, "--restart", "a.h5", status=1)
    for _ in range(2):
        assert outcome(*line, "--checkpoint", "b.h5", "--resume") == whole


def test_a_run_that_has_converged_takes_no_further_step():
    line = ["program_1_bratu", SQUARE, "--refine", 2]
    assert outcome(*line, "--checkpoint", "c.h5") == outcome(*line, "--restart", "c.h5", ranks=2)


@pytest.mark.parametrize("leave, ranks", [("break", 1), ("break", 4), ("destroy", 2)])
def test_a_run_that_is_left_keeps_its_result(leave, ranks, tmp_path):
    left = summary("program_state", "--leave", leave, "--output", "u.h5", ranks=ranks)
    assert left["digest"] == outcome("program_state", "--steps", 3)[0]
    assert (tmp_path / "u.h5").exists()


@pytest.mark.parametrize("leave", ["error", "one"])
def test_a_run_that_is_left_in_disorder_has_no_result(leave, tmp_path):
    assert run("program_state", "--leave", leave, "--output", "u.h5", ranks=2).returncode != 0
    assert not (tmp_path / "u.h5").exists()
