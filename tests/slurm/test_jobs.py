"""muntin run in a real Slurm: allocations, steps, batch scripts and the time limit."""
import json
import os
import re
import signal
import subprocess
from pathlib import Path

import pytest
from launch import MPIEXEC, command, summary
from stopping import ASLEEP, ENDLESS, HEAT, wait_until

pytestmark = pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two cores")

RUN = command("muntin", "run")
DOCTOR = command("muntin", "doctor", "--json")
TWO_CORES = ["salloc", "--quiet", "--ntasks=2", "--ntasks-per-core=1"]


def attempt(*words):
    return subprocess.run([str(word) for word in words], stdin=subprocess.DEVNULL,
                          capture_output=True, text=True, timeout=60)


def output(*words):
    done = attempt(*words)
    assert done.returncode == 0, done.stderr
    return done.stdout


def submit(*words, **profile):
    """Has muntin run write a script, and returns the number of its job."""
    Path("p.yaml").write_text(json.dumps({"format": 1, **profile}).replace("_", "-"))
    output(*RUN, "--batch", "job.sh", "--platform", "p.yaml", *words)
    return output("sbatch", "--parsable", "--output=log", "--error=errors", "job.sh").strip()


def field(job, name):
    return re.search(rf"\b{name}=(.*?)(?: \w+=|\s*$)", output("scontrol", "show", "job", job),
                     re.MULTILINE)[1]


def ending(job, seconds=100):
    """The job's exit status and signal, as Slurm writes them."""
    wait_until(lambda: field(job, "JobState") in ("COMPLETED", "FAILED", "CANCELLED"), seconds)
    return field(job, "ExitCode")


def threads_on_cores_of_their_own(text):
    """The threads of each rank in a report of the doctor's."""
    ranks = json.loads(text)["ranks"]
    cpus = [cpu for rank in ranks for cpu in rank["cpus"]]
    assert len(cpus) == len(set(cpus)) and all(rank["bound"] for rank in ranks)
    return [rank["threads"] for rank in ranks]


@pytest.mark.parametrize("launcher, threads", [
    ([*RUN, "--"], [1, 1]), ([*RUN, "--ranks", 1, "--"], [2]), ([*RUN, "--threads", 2, "--"], [2]),
    ([MPIEXEC, "-n", 2], [1, 1])], ids=["run", "one-rank", "two-threads", "mpiexec"])
def test_a_job_fills_its_allocation(launcher, threads):
    assert threads_on_cores_of_their_own(output(*TWO_CORES, *launcher, *DOCTOR)) == threads


def test_a_job_keeps_to_its_allocation():
    assert threads_on_cores_of_their_own(output("salloc", "-n", 1, *RUN, "--", *DOCTOR)) == [1]


@pytest.mark.parametrize("options, threads", [([], [1, 1]), (["--ranks", 1], [2])])
def test_a_job_starts_from_a_step_that_is_bound_to_one_core(options, threads):
    step = ["srun", "--ntasks=1", "--cpus-per-task=1"]
    text = output(*TWO_CORES, *step, *RUN, *options, "--", *DOCTOR)
    assert threads_on_cores_of_their_own(text) == threads


def test_copies_under_srun_do_not_each_start_the_job():
    done = attempt("srun", "-n", 2, *RUN, "--ranks", 1, "--", "echo", "started")
    assert (done.returncode, done.stdout) == (2, "started\n")
    assert "leave out the outer srun" in done.stderr


def test_ranks_that_srun_leaves_apart_never_run():
    done = attempt("srun", "-n", 2, "--mpi=none", *command(*HEAT, "--json"))
    assert done.returncode != 0 and not done.stdout and "pmi" in done.stderr


@pytest.mark.parametrize("ranks", [2, 3, 7])
def test_the_digest_is_that_of_one_rank(ranks):
    job = [*HEAT, "--steps", 5]
    result = json.loads(output(*TWO_CORES, *RUN, "--json", "--ranks", ranks, "--", *job))
    assert (result["ranks"], result["digest"]) == (ranks, summary(*job)["digest"])


def test_verify_launches_a_step_for_each_layout():
    verify = command("muntin", "verify", "--json", "--layouts", "1,2,3", "--", *HEAT, "--steps", 5)
    assert json.loads(output(*TWO_CORES, *verify))["same"]


@pytest.mark.parametrize("ranks, threads", [(2, 1), (1, 2)])
def test_a_script_gets_the_layout_that_it_asks_for(ranks, threads):
    job = submit("--ranks", ranks, "--threads", threads, "--", *DOCTOR)
    assert ending(job) == "0:0"
    assert threads_on_cores_of_their_own(Path("log").read_text()) == [threads] * ranks


def test_text_passes_through_sbatch_intact():
    text = "Ann's \"run\" #2 \\ $HOME"
    job = submit("--ranks", 1, "--", "printf", "%s", text, batch_arguments=[f"--comment={text}"])
    assert (ending(job), field(job, "Comment"), Path("log").read_text()) == ("0:0", text, text)


def test_a_job_that_the_warning_ends_unsaved_does_not_pass_for_done():
    job = submit("--ranks", 1, *ASLEEP, "--checkpoint", "c.h5")
    wait_until(Path("up").exists)
    output("scancel", "--batch", "--signal=USR1", job)
    assert ending(job) not in ("0:0", "75:0")


@pytest.mark.parametrize("status", [2, 75])
def test_the_status_of_the_first_rank_to_end_is_the_jobs(status):
    ranks = f"[ $SLURM_PROCID = 0 ] || exec sleep 50; sleep 0.5; exit {status}"
    assert attempt(*TWO_CORES, *RUN, "--", "sh", "-c", ranks).returncode == status


def test_a_killed_rank_ends_its_job_and_nothing_is_queued():
    """Slurm by itself waits for 30 s, as the other rank catches SIGTERM."""
    noted = ["sh", "-c", 'echo $$ >"rank-$SLURM_PROCID"; exec "$@"', "sh"]
    job = submit("--ranks", 2, "--", *noted, *command(*ENDLESS))
    wait_until(Path("c.h5").exists)
    os.kill(int(Path("rank-1").read_text()), signal.SIGKILL)
    assert ending(job, 10) == "137:0" and field(job, "Restarts") == "0"


def saved_step():
    return int(attempt(*command("muntin", "step", "c.h5")).stdout or 0)


def starts():
    return Path("errors").read_text().count("continuing from step")


def test_scancel_queues_nothing():
    job = submit("--ranks", 2, "--", *ENDLESS)
    wait_until(saved_step)
    output("scancel", job)
    ending(job)
    assert (field(job, "JobState"), output("squeue", "--noheader")) == ("CANCELLED", "")


def test_a_new_job_goes_on_where_requeueing_is_forbidden():
    job = submit("--ranks", 2, "--", *ENDLESS, batch_arguments=["--no-requeue", "--error=errors"])
    wait_until(saved_step)
    output("scontrol", "update", f"JobId={job}", "TimeLimit=77")
    output("scancel", "--batch", "--signal=USR1", job)
    assert ending(job) == "75:0"
    wait_until(starts)
    assert output("squeue", "--noheader", "--format=%l") == "1:17:00\n"


def test_a_job_that_is_requeued_by_hand_and_at_its_time_limit_ends_as_an_unbroken_run():
    """The program takes its steps slowly until the file `hurry` exists."""
    program = ["program_dawdler", "--steps", 30000, "--output", "none"]
    job = submit("--ranks", 2, "--json", "--", *command(*program), batch_arguments=["--time=10"])
    wait_until(Path("up").exists)
    output("scontrol", "requeue", job)
    wait_until(lambda: starts() == 1, 100)
    output("scontrol", "update", f"JobId={job}", "TimeLimit=2")  # Slurm looks every 30 s
    wait_until(lambda: field(job, "Restarts") == "2", 100)
    Path("hurry").touch()
    assert ending(job) == "0:0"
    steps = re.findall(r"continuing from step (\d+)", Path("errors").read_text())
    assert len(steps) == 2 and 0 < int(steps[0]) < int(steps[1]) < 30000
    assert json.loads(Path("log").read_text())["digest"] == summary(*program)["digest"]
