"""muntin run builds the right command, and hands on words, signals and the exit status."""
import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from launch import MPIEXEC, OPEN_MPI, command, refusal, run, summary
from stopping import ASLEEP, ENDLESS, HEAT, status_after, wait_until

# 2 sockets, 4 NUMA domains, 16 cores and 32 hardware threads.
NODE = {"HWLOC_SYNTHETIC": "package:2 numa:2 core:4 pu:2"}
SLURM = {**NODE, "SLURM_JOB_ID": "7", "SLURM_JOB_NUM_NODES": "2",
         "SLURM_JOB_CPUS_PER_NODE": "32(x2)"}
AWKWARD = ["two words", "", "it's", '"quoted"', "$HOME", "`touch made`", "$(touch made)", "a\\b",
           "one\n#SBATCH --nodes=9\ntwo", "*", "; touch made", "--ranks", "größe", "--", "-n"]


def script(name, body):
    Path(name).write_text(f"#!/bin/sh\n{body}\n")
    Path(name).chmod(0o755)


@pytest.fixture(autouse=True)
def mocks(work_in_an_empty_folder, monkeypatch):
    """A program that records its words, an srun that starts one copy of it, and a site."""
    for name in list(os.environ):
        if name.startswith("SLURM_") or name in ("MUNTIN_THREADS", "OMP_NUM_THREADS"):
            monkeypatch.delenv(name)
    # Hydra dies of SIGPIPE if a program ends before its input does.
    script("echo words", 'printf "%s\\0" "$NOTE" "$@" > words; sleep 0.1')
    Path("bin").mkdir()
    script("bin/srun", 'while [ "$1" != --export=ALL ]; do shift; done; shift; exec "$@"')
    script("bin/scontrol", 'echo "MpiDefault              = ${SITE_MPI:-none}"')
    script("bin/sinfo", 'case "$*" in *=big) echo "big 256 2" ;; *) printf "$PARTITIONS" ;; esac')
    monkeypatch.setenv("PATH", f"{Path('bin').resolve()}:{os.environ['PATH']}")


def recorded():
    assert not Path("made").exists()
    return Path("words").read_text().split("\0")[:-1]


def profile(**keys):
    Path("p.yaml").write_text(json.dumps({k.replace("_", "-"): v for k, v in keys.items()}))
    return ["--platform", "p.yaml"]


def shown(*options, program=("true",), env=NODE):
    done = run("muntin", "run", "--dry-run", *options, "--", *program, env=env)
    assert done.returncode == 0, done.stderr
    return done.stdout.rstrip("\n").replace("MUNTIN_PLATFORM=p.yaml ", "")


def layout_shown(*options, **settings):
    """Without the words that only Open MPI's launcher gets."""
    return re.sub(r" --bind-to none( -x \w+)*", "", shown(*options, **settings))


@pytest.mark.parametrize("options, keys, env, ranks, threads", [
    ([], {}, {}, 16, None),
    (["--threads", 4], {}, {}, 4, 4),
    (["--threads", 40], {}, {}, 1, 40),
    (["--ranks", 3], {}, {}, 3, None),
    ([], {}, {"OMP_NUM_THREADS": "8"}, 2, 8),
    ([], {"ranks_per_numa": 1}, {}, 4, None),
    ([], {"threads": 2}, {}, 8, 2),
    ([], {"ranks_per_node": 2, "threads": 5}, {}, 2, 5),
    (["--ranks", 16], {"ranks_per_node": 2, "threads": 8}, {}, 16, None),
    (["--threads", 8], {"ranks_per_node": 16, "threads": 1}, {}, 2, 8),
    ([], {"threads": 2, "programs": {"true": {"ranks-per-node": 1, "threads": 9}}}, {}, 1, 9)])
def test_what_is_not_asked_for_comes_from_the_profile_or_fills_the_cores(options, keys, env, ranks,
                                                                         threads):
    setting = f"MUNTIN_THREADS={threads} " if threads else ""
    line = layout_shown(*options, *profile(format=1, **keys), env={**NODE, **env})
    assert line == f"{setting}{shutil.which(MPIEXEC)} -n {ranks} true"


def test_the_programs_own_threads_count():
    assert " -n 2 true" in layout_shown(program=["true", "--threads=8"])


@pytest.mark.parametrize("options, expected", [
    ([], "-n 32 -N 2 --ntasks-per-node=16 -c 2"),
    (["--threads", 4], "-n 8 -N 2 --ntasks-per-node=4 -c 8"),
    (["--ranks", 6], "-n 6 -N 2 --ntasks-per-node=3 -c 10"),
    (["--ranks", 1], "-n 1 -N 1 --ntasks-per-node=1 -c 32"),
    (["--ranks", 2, "--threads", 32], "-n 2 -N 2 --ntasks-per-node=1 -c 32"),
    (["--ranks", 80], "-n 80 -N 2 --ntasks-per-node=40 -c 1 --overcommit")])
def test_srun_is_told_the_hardware_threads_of_a_rank(options, expected):
    assert f"srun {expected} --mpi=pmi" in shown(*options, env=SLURM)


@pytest.mark.parametrize("cpus, nodes, options, expected", [
    ("12,4", 2, [], "-n 16 -N 2 -c 1"), ("4,12", 2, ["--threads", 4], "-n 4 -N 2 -c 4"),
    ("12,4", 2, ["--threads", 6], "-n 2 -N 1 -c 6"), ("12,4", 2, ["--ranks", 1], "-n 1 -N 1 -c 12"),
    ("12,4", 2, ["--ranks", 5], "-n 5 -N 2 -c 3"), ("20(x2),6", 3, [], "-n 46 -N 3 -c 1"),
    ("12,4", 2, ["--ranks", 17], "-n 17 -N 2 -c 1 --overcommit")])
def test_srun_fits_an_uneven_allocation(cpus, nodes, options, expected):
    env = {**SLURM, "HWLOC_SYNTHETIC": "core:24 pu:1", "SLURM_JOB_CPUS_PER_NODE": cpus,
           "SLURM_JOB_NUM_NODES": str(nodes)}
    assert f"srun {expected} --mpi=pmi" in shown(*options, env=env)


def test_another_launcher_fits_the_smallest_node():
    env = {**SLURM, "SLURM_JOB_CPUS_PER_NODE": "24,8"}
    assert shown(*profile(launcher="hydra"), env=env).endswith("-n 8 -ppn 4 true")


@pytest.mark.parametrize("default, suits", [("none", False), ("cray_shasta", not OPEN_MPI),
                                            ("pmix_v4", OPEN_MPI)])
def test_the_sites_mpi_plugin_is_left_alone_where_it_suits(default, suits):
    line = shown(env={**SLURM, "SITE_MPI": default})
    assert ("--mpi" not in line) == suits and " --kill-on-bad-exit " in line


@pytest.mark.parametrize("partitions, arguments, ranks", [
    ("debug 4 1\nmain* 128 2\nmain* 96 2\n", [], 48), ("main* 8 1\n", ["-p", "big"], 128),
    ("main* 8 1\n", ["--partition=big"], 128), ("", [], 16)])
def test_a_script_fills_the_partitions_nodes_or_says_that_it_guesses(partitions, arguments, ranks):
    done = run("muntin", "run", "--batch", "job.sh", "--nodes", 4,
               *profile(batch_arguments=arguments), "true", env={**NODE, "PARTITIONS": partitions})
    assert directives()[2:5] == [f"--ntasks={4 * ranks}", f"--ntasks-per-node={ranks}",
                                 "--cpus-per-task=2"]
    assert ("this host's 16 cores" in done.stderr) == (not partitions)


@pytest.mark.parametrize("old, new", [("--nodes=1", "--nodes=2"), ("\ncd ", "\nmodule load a\ncd "),
                                      ("exit $status\n", "exit $status\necho done\n"),
                                      ("#!/bin/sh", "#!/bin/bash")])
def test_an_edited_script_is_kept(old, new):
    run("muntin", "run", "--batch", "job.sh", "true")
    edited = Path("job.sh").read_text().replace(old, new)
    Path("job.sh").write_text(edited)
    assert "been edited" in refusal("muntin", "run", "--batch", "job.sh", "--", "true")
    assert Path("job.sh").read_text() == edited


def test_srun_inside_a_step_overlaps_it_and_drops_its_masks():
    step = {**SLURM, "SLURM_STEP_ID": "0", "SLURM_CPU_BIND": "quiet,mask_cpu:0x1"}
    line = shown(env=step)
    assert line.startswith("SLURM_CPU_BIND=quiet srun ") and " --overlap " in line
    assert "--overlap" not in shown("--batch", "job.sh", env=step)


def test_open_mpi_does_not_bind_and_is_told_the_variables():
    platform = profile(launcher="openmpi", launcher_command="mpirun",
                       launcher_arguments=["--tag-output"], environment={"NOTE": "a b"})
    assert shown(*platform, "--threads", 8, env=SLURM) == (
        "NOTE='a b' MUNTIN_THREADS=8 mpirun -n 4 --bind-to none -N 2 -x NOTE -x MUNTIN_PLATFORM "
        "-x MUNTIN_THREADS --tag-output true")
    assert "--oversubscribe" in shown(*platform, "--ranks", 17)


def test_hydra_spreads_ranks_over_an_allocation():
    line = shown(*profile(launcher="hydra", ranks_per_numa=1), env=SLURM)
    assert line.endswith("-n 8 -ppn 4 true")


def test_the_users_variable_beats_the_profiles_and_the_programs_section_the_general_one():
    platform = profile(environment={"NOTE": "general", "KEPT": "general"},
                       programs={"true": {"environment": {"NOTE": "special"}}})
    assert shown(*platform, env={"KEPT": "mine"}).startswith("NOTE=special KEPT=mine ")


@pytest.mark.parametrize("words", [AWKWARD, [*AWKWARD, ":", "x"]], ids=["direct", "colon"])
@pytest.mark.parametrize("way", ["run", "dry-run", "batch"])
def test_words_arrive_intact(way, words):
    note = " ".join(AWKWARD)
    options = {"run": [], "dry-run": ["--dry-run"], "batch": ["--batch", "job.sh"]}[way]
    done = run("muntin", "run", "--ranks", 1, *options, *profile(environment={"NOTE": note}), "--",
               "./echo words", *words)
    assert done.returncode == 0, done.stderr
    assert Path("words").exists() == (way == "run")
    if way == "dry-run":
        subprocess.run(["sh", "-c", done.stdout], check=True, timeout=60)
    if way == "batch":
        subprocess.run(["sh", "../job.sh"], cwd="bin", check=True, timeout=60)
    assert recorded() == [note, *words]


def directives():
    """As sbatch reads them: up to the first command."""
    head = Path("job.sh").read_text().split("\ncd ")[0]
    return [word for line in head.splitlines() if line.startswith("#SBATCH")
            for word in shlex.split(line[len("#SBATCH"):], comments=True)]


def test_a_script_asks_for_the_layout_and_a_warning():
    more = ["--comment=Ann's \"run\" #2", "-p", "short", "--time 10"]
    platform = profile(ranks_per_numa=1, batch_arguments=more)
    for _ in range(2):
        done = run("muntin", "run", "--batch", "job.sh", "--ranks", 12, *platform, "./echo words",
                   env=NODE)
        assert done.returncode == 0 and "sbatch job.sh" in done.stderr
    assert directives() == ["--job-name=echo_words", "--nodes=3", "--ntasks=12",
                            "--ntasks-per-node=4", "--cpus-per-task=8", "--requeue",
                            "--open-mode=append", "--signal=B:USR1@120", *more[:3], "--time", "10"]
    assert " exec srun -n 12 -N 3 --ntasks-per-node=4 -c 8 " in Path("job.sh").read_text()


def test_a_real_job_gets_its_layout_and_the_same_digest():
    result = summary("muntin", "run", "--ranks", 3, "--threads", 2, "--", *HEAT, "--steps", 5)
    assert (result["ranks"], result["threads"]) == (3, 2)
    assert result["digest"] == summary(*HEAT, "--steps", 5)["digest"]


def test_the_job_keeps_all_cores_though_openmp_binds_muntin():
    done = run("muntin", "run", "--ranks", 1, "--", "grep", "Cpus_allowed:", "/proc/self/status",
               env={"OMP_PROC_BIND": "true"})
    assert done.stdout and done.stdout in Path("/proc/self/status").read_text()


def test_it_works_inside_another_jobs_step():
    outer = {"PMI_RANK": "1", "PMI_SIZE": "4", "PMI_FD": "99", "SLURM_STEP_NUM_TASKS": "4"}
    assert layout_shown("--ranks", 2, env=outer) == f"{shutil.which(MPIEXEC)} -n 2 true"


@pytest.mark.parametrize("status", [0, 1, 2, 75])
def test_the_exit_status_is_the_jobs(status):
    assert run("muntin", "run", "--ranks", 2, "--", "sh", "-c",
               f"exit {status}").returncode == status


@pytest.mark.parametrize("number", [signal.SIGUSR1, *([] if OPEN_MPI else [signal.SIGTERM])])
def test_a_signal_stops_the_job_with_a_checkpoint(number):
    words = command("muntin", "run", "--ranks", 2, "--", *ENDLESS)
    assert status_after(number, words, "c.h5") == 75


@pytest.mark.skipif(OPEN_MPI, reason="its launcher leaves the ranks no time")
@pytest.mark.parametrize("number, group", [
    (signal.SIGHUP, True), (signal.SIGINT, True), (signal.SIGXCPU, True), (signal.SIGINT, False),
    (signal.SIGUSR2, False)])
def test_so_does_one_that_hydra_would_not_survive(number, group):
    words = command("muntin", "run", "--ranks", 2, "--", *ENDLESS)
    assert status_after(number, words, "c.h5", group) == 75 and not Path("c.h5.lock").exists()


@pytest.mark.skipif(OPEN_MPI, reason="its launcher ends the job at the first")
def test_a_second_interrupt_ends_the_job_at_once():
    stubborn = "trap 'touch asked' TERM; touch up; while :; do sleep 0.05; done"
    with subprocess.Popen(command("muntin", "run", "--ranks", 1, "--", "sh", "-c",
                                  f"ulimit -c 0; {stubborn}"), stdin=subprocess.DEVNULL) as job:
        try:
            for sign in "up", "asked":
                wait_until(Path(sign).exists)
                time.sleep(0.4)
                job.send_signal(signal.SIGINT)
            assert job.wait(20) not in (0, 75)
        finally:
            job.send_signal(signal.SIGINT)


@pytest.mark.skipif(OPEN_MPI or "SLURM_JOB_ID" in os.environ, reason="only Hydra dies so")
def test_a_bare_launcher_that_dies_leaves_no_temporary_file():
    status_after(signal.SIGHUP, command(*ENDLESS, ranks=2), "c.h5", group=True)
    wait_until(lambda: not [*Path().glob("*.lock"), *Path().glob("*.part")], 10)


def test_slurms_warning_to_the_script_stops_the_job_with_a_checkpoint():
    platform = profile(launcher="openmpi" if OPEN_MPI else "hydra")
    run("muntin", "run", "--batch", "job.sh", *platform, "--ranks", 2, "--", *ENDLESS)
    assert status_after(signal.SIGUSR1, ["sh", "job.sh"], "c.h5") == 75


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGUSR1])
def test_a_job_that_a_signal_ends_does_not_pass_for_done(number):
    words = command("muntin", "run", "--ranks", 1, *ASLEEP)
    assert status_after(number, words, "up") not in (0, 75)


def test_a_script_that_the_warning_ends_does_not_pass_for_done():
    run("muntin", "run", "--batch", "job.sh", *profile(launcher="hydra"), "--ranks", 1, *ASLEEP,
        "--checkpoint", "c.h5")
    assert status_after(signal.SIGUSR1, ["sh", "job.sh"], "up") not in (0, 75)


def test_nohup_reaches_the_launcher():
    script = "kill -HUP $$; exit 3"
    words = command("muntin", "run", "--platform", "slurm", "--", "sh", "-c", script)
    assert subprocess.run(["nohup", *words], timeout=60).returncode == 3


@pytest.mark.parametrize("words, cause", [
    (["rnu"], 'did you mean "run"'),
    (["run", "--rank", "2", "true"], "did you mean --ranks"),
    (["run", "-n", "2", "--", "true"], "did you mean --ranks"),
    (["run", "--ranks", "0", "--", "true"], "--ranks 0"),
    (["run", "--threads", "2", "--", "true", "--threads", "3"], "keep one"),
    (["run", "true", "--threads", "3"], "put muntin's options first"),
    (["run", "--"], "name the program"),
    (["run", "--", "./absent"], 'cannot find the program "./absent"'),
    (["run", "--", "./bin"], "not a program"),
    (["run", "--platform", "slurn", "--", "true"], 'did you mean "slurm"'),
    (["run", "--batch", "job.png", "true"], "format .png"),
    (["step", "echo words"], "not a checkpoint"),
    (["run", "--batch", "echo words", "true"], "muntin did not write this file")])
def test_a_mistake_is_named(words, cause):
    done = run("muntin", *words)
    assert (done.returncode, done.stdout) == (2, "") and cause in done.stderr


@pytest.mark.parametrize("keys, options, cause", [
    ({"launcher_command": "absent-launcher"}, [], 'launcher "absent-launcher"'),
    ({"batch_arguments": ["--time=1\ntouch made"]}, ["--batch", "job.sh"], "p.yaml:1")])
def test_a_profile_that_cannot_work_is_refused(keys, options, cause):
    assert cause in refusal("muntin", "run", *profile(**keys), *options, "--", "true")
    assert not Path("job.sh").exists()
