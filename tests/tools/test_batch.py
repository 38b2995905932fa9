"""A Slurm script takes its run to the end. Slurm is a mock here; tests/slurm has the real one."""
import json
import os
import signal
import subprocess
from pathlib import Path

import pytest
from launch import ROOT, command, run, summary
from stopping import status_after, wait_until

JOB = ["program_dawdler", "--output", "none", "--steps", 3000]
SLURM = {"srun": 'while [ "$1" != --export=ALL ]; do shift; done; shift; exec "$@"',
         "squeue": 'case "$*" in *%l) echo 1:00 ;; *) echo "${STATE:-RUNNING None}" ;; esac',
         "scontrol": '[ "$1" = requeue ] && [ -z "$FORBIDDEN" ] && echo "$*" >>queued',
         "sbatch": 'echo "sbatch $*" >>queued', "sinfo": "false",
         "sleep": "true"}  # which would give a job its first seconds


@pytest.fixture(autouse=True)
def mock_slurm(work_in_an_empty_folder, monkeypatch):
    Path("bin").mkdir()
    for name, body in SLURM.items():
        Path("bin", name).write_text(f"#!/bin/sh\n{body}\n")
        Path("bin", name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{Path('bin').resolve()}:{os.environ['PATH']}")


def write(*words):
    done = run("muntin", "run", "--batch", "job.sh", "--ranks", 1, "--json", "--", *words)
    assert done.returncode == 0, done.stderr


def script(*settings, job=7, first=()):
    return ["env", f"SLURM_JOB_ID={job}", *settings, "sh", "job.sh", *first]


def stopped(number, *settings, **job):
    Path("up").unlink(missing_ok=True)
    return status_after(number, script(*settings, **job), "up")


def finished(*settings, **job):
    Path("hurry").touch()
    return subprocess.run(script(*settings, **job), capture_output=True, text=True, timeout=60)


def queued():
    return Path("queued").read_text().splitlines() if Path("queued").exists() else []


def earlier_run(name, steps):
    Path("hurry").touch()
    summary(*JOB, "--steps", steps, "--checkpoint", name)
    Path("hurry").unlink()


@pytest.mark.parametrize("options", [
    "", "--checkpoint c.h5", "--checkpoint c.h5 --resume", "--checkpoint old.h5 --overwrite",
    "--checkpoint old.h5 --restart old.h5", "--checkpoint c.h5 --restart old.h5",
    "--restart old.h5", "--config config.yaml"])
def test_a_run_goes_on_from_where_it_was_stopped(options):
    earlier_run("old.h5", 2500 if "overwrite" in options or "config" in options else 5)
    Path("config.yaml").write_text("checkpoint: old.h5\noverwrite: true")
    write(*command(*JOB), *options.split())
    assert [stopped(signal.SIGUSR1) for _ in range(2)] == [75, 75]
    done = finished()
    assert 10 * ("restart" in options) < int(done.stderr.split("from step ")[1].split()[0]) < 2500
    assert json.loads(done.stdout)["digest"] == summary(*JOB)["digest"]
    assert queued() == ["requeue 7"] * 2 and not list(Path().glob("*muntin-job*"))


def test_a_new_job_takes_over_where_requeueing_is_forbidden():
    write(*command(*JOB))
    assert stopped(signal.SIGUSR1, "FORBIDDEN=1", "SLURM_JOB_ACCOUNT=a b") == 75
    assert queued() == ["sbatch --dependency=afterany:7 --time=1:00 --account=a b job.sh 7"]
    assert "continuing from step" in finished(job=8, first=["7"]).stderr


@pytest.mark.parametrize("number, state, again", [
    (signal.SIGTERM, "COMPLETING None", False), (signal.SIGUSR1, "COMPLETING None", False),
    (signal.SIGTERM, "RUNNING None", False), (signal.SIGTERM, "COMPLETING TimeLimit", True)])
def test_only_the_time_limit_queues_a_job_again(number, state, again):
    write(*command(*JOB))
    assert stopped(number, f"STATE={state}") == 75
    assert bool(queued()) == again


def test_a_run_that_gets_no_further_is_not_queued_again():
    earlier_run("c.h5", 5)
    write("sh", "-c", "touch c.h5; exit 75", "--checkpoint", "c.h5", "--wall-time", 9)
    done = finished()
    assert (done.returncode, queued()) == (1, []) and "no new step" in done.stderr


def test_a_program_behind_a_wrapper_goes_on_too():
    write("sh", "-c", 'exec "$0" "$@"', *command(*JOB))
    assert stopped(signal.SIGUSR1) == 75 and queued() == ["requeue 7"]
    assert "continuing from step" in finished().stderr


@pytest.mark.parametrize("job", [["muntin-fractal", "--size", "16x16"],
                                 ["muntin-fem", "solve", ROOT / "apps/fem/cases/t4.yaml"]])
def test_a_program_that_takes_no_steps_just_runs(job):
    write(*job)
    done = finished()
    assert json.loads(done.stdout)["digest"] == summary(*job)["digest"] and not queued()
    assert done.returncode == 0 and "checkpoint" not in done.stderr


@pytest.mark.parametrize("number, status", [(None, 0), (signal.SIGTERM, 138)])
def test_a_program_without_a_run_outlasts_the_warning(number, status):
    Path("bin/sleep").write_text("#!/bin/sh\ntouch warned; exec /bin/sleep 0.02\n")
    write("sh", "-c", "touch up; until [ -e go ]; do /bin/sleep 0.02; done")
    with subprocess.Popen(script()) as job:
        try:
            wait_until(Path("up").exists)
            job.send_signal(signal.SIGUSR1)
            wait_until(Path("warned").exists)
            job.send_signal(number) if number else Path("go").touch()
            assert (job.wait(20), queued()) == (status, [])
        finally:
            Path("go").touch()
