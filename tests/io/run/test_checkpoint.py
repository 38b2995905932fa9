"""After any kind of stop, a restart on any layout has the bits of an unbroken run; a checkpoint
that is damaged or of another problem is refused by name."""
import resource
import signal
import subprocess
import time
from pathlib import Path

import h5py
import pytest
from launch import MPIEXEC, OPEN_MPI, ROOT, TWO_NODES, command, refusal, run, summary

HEAT, TIMED = "example-heat", "program_run"
SAVE, RESTART = ["--checkpoint", "c.h5"], ["--restart", "c.h5"]


def saved_step():
    with h5py.File("c.h5") as file:
        return int(file.attrs["step"])


def state(result):
    return [result[key] for key in ("digest", "time", "counts", "step_sum", "steps")]


def assert_heat_continues_like_an_unbroken_run(**layout):
    problem = ["--size", 32, "--r", 1e-4, "--steps", saved_step() + 50]
    assert (summary(HEAT, *problem, *RESTART, **layout)["digest"] ==
            summary(HEAT, *problem, threads=1)["digest"])


def test_a_run_stopped_on_three_ranks_and_restarted_on_two_has_the_same_digest():
    summary(HEAT, "--size", 32, "--r", 1e-4, "--steps", 37, *SAVE, ranks=3)
    assert_heat_continues_like_an_unbroken_run(ranks=2, threads=2)


def test_all_kinds_of_state_pass_through_a_chain_of_layouts():
    assert not summary(TIMED, "--time", 1, *SAVE, ranks=2)["restarted"]
    summary(TIMED, "--time", 2.125, *SAVE, *RESTART, ranks=7, env=TWO_NODES)
    result = summary(TIMED, *SAVE, *RESTART, threads=3)
    assert result["restarted"] and result["counts"] == 40 * sum(range(5))
    assert state(result) == state(summary(TIMED)) == state(summary(TIMED, *RESTART))


def test_a_mesh_gets_its_nodes_and_their_ghosts_back():
    program = ["program_run_mesh", ROOT / "apps/fem/cases/t4.msh"]
    summary(*program, "--steps", 3, *SAVE, ranks=3)
    assert summary(*program, *RESTART, ranks=2)["digest"] == summary(*program)["digest"]


@pytest.mark.parametrize("name", ["term", "usr1"])
def test_a_signal_to_one_rank_stops_all_with_a_checkpoint(name):
    message = refusal(TIMED, *SAVE, "--time", 100, "--event", name, status=75, ranks=3)
    assert f"SIG{name.upper()} after step {saved_step()}" in message and RESTART[1] in message
    assert not Path(f"{TIMED}.vtkhdf").exists()
    assert state(summary(TIMED, "--time", 100, *RESTART)) == state(summary(TIMED, "--time", 100))


@pytest.mark.parametrize("number, ranks", [(signal.SIGTERM, 1), (signal.SIGTERM, 2),
                                           (signal.SIGUSR1, 2)])
def test_a_signal_to_the_launcher_gives_status_75_and_a_checkpoint(number, ranks):
    if OPEN_MPI and number == signal.SIGTERM:
        pytest.skip("Open MPI's launcher kills its ranks on SIGTERM")
    words = command(HEAT, "--size", 32, "--r", 1e-4, "--steps", 10**12, *SAVE,
                    "--checkpoint-every", 1000, threads=1)
    with subprocess.Popen([MPIEXEC, "-n", str(ranks), *words], stdin=subprocess.DEVNULL) as job:
        try:
            while job.poll() is None and not Path("c.h5").exists():
                time.sleep(0.01)
            job.send_signal(number)
            assert job.wait(60) == 75
        finally:
            job.kill()
    assert_heat_continues_like_an_unbroken_run()


def test_a_killed_run_continues_from_its_last_checkpoint():
    assert run(TIMED, *SAVE, "--checkpoint-every", 4, "--event", "kill").returncode != 0
    assert saved_step() == 8
    assert state(summary(TIMED, *RESTART, ranks=2)) == state(summary(TIMED))


def test_the_wall_time_stops_a_run_with_a_checkpoint():
    message = refusal(TIMED, *SAVE, "--time", 50, "--pause", 10000, "--wall-time", "00:00:01",
                      status=75, ranks=2)
    assert "--wall-time" in message and 0 < saved_step() <= 100
    assert state(summary(TIMED, "--time", 50, *RESTART)) == state(summary(TIMED, "--time", 50))


def test_a_failed_write_leaves_the_previous_checkpoint():
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (7 << 20, 7 << 20))

    problem = ["--size", 1024, "--output", "none", *SAVE]
    summary(HEAT, *problem, "--steps", 1)
    before = Path("c.h5").read_bytes()
    done = subprocess.run(command(HEAT, *problem, "--steps", 2, *RESTART), text=True,
                          capture_output=True, preexec_fn=limit_file_size)
    assert done.returncode == 1 and "cannot write c.h5" in done.stderr, done.stderr
    assert [(path.name, path.read_bytes() == before) for path in Path().iterdir()] == [
        ("c.h5", True)]


def test_options_count_by_their_meaning_and_controls_may_change():
    summary(TIMED, "--time", 1, *SAVE)
    Path("same.yaml").write_text("dt: 1.250e-1\nscheme: OLD\n")
    assert summary(TIMED, "--config", "same.yaml", "--every", 100, "--time-block", 1,
                   "--transport", "p2p", *RESTART)["steps"] == 40


@pytest.mark.parametrize("program, arguments, words", [
    (HEAT, ["--size", 9], "--size is 8 there and 9 here"),
    (HEAT, ["--size", 8, "--r", "0.20000000000000004"], "--r is 0.2 there"),
    (HEAT, ["--size", 8, "--steps", 4], "step 5, beyond the 4"),
    (TIMED, [], "of the program example-heat"),
])
def test_a_checkpoint_of_another_problem_is_refused_by_name(program, arguments, words):
    summary(HEAT, "--size", 8, "--steps", 5, *SAVE)
    message = refusal(program, *arguments, *RESTART)
    assert words in message and "c.h5" in message


def test_a_checkpoint_with_other_fields_is_refused_by_name():
    summary(TIMED, *SAVE)
    assert 'field "counts" is 5 entries' in refusal(TIMED, "--ids", 6, *RESTART, ranks=2)
    assert 'field "other" is absent there' in refusal(TIMED, "--name", "other", *RESTART)


def test_every_stored_value_is_under_a_checksum():
    summary(TIMED, "--time", 1, *SAVE)
    whole = Path("c.h5").read_bytes()
    for group, name, named in [("/", "step", "step"), ("scalars", "time", '"time"'),
                               ("scalars", "step_sum", '"step_sum"'),
                               ("fields/counts", None, '"counts"'),
                               ("fields/wave", None, '"wave"')]:
        Path("c.h5").write_bytes(whole)
        with h5py.File("c.h5", "r+") as file:
            if name:
                file[group].attrs[name] += 1
            else:
                file[group][2] += 1
        message = refusal(TIMED, *RESTART)
        assert "c.h5 is damaged or was altered" in message and named in message


def test_what_is_no_whole_checkpoint_is_refused_by_name():
    summary(TIMED, *SAVE, "--output", "result")
    Path("torn").write_bytes(Path("c.h5").read_bytes()[:-8])
    Path("text").write_text("step 5\n")
    for path, words in [("torn", "cut short"), ("text", "not an HDF5 file"),
                        ("missing", "No such file"), ("result", "not a checkpoint")]:
        message = refusal(TIMED, "--restart", path)
        assert path in message and words in message
