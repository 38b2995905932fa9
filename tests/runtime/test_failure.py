"""However a run fails, it ends with one message, one status and no summary."""
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from launch import MPIEXEC, OPEN_MPI, TWO_NODES, command, refusal, run

WAITS = ["agree", "tally", "route", "exchange --transport p2p", "exchange --transport neighbor",
         "exchange --transport shared", "layout", "yaml", "finish"]


def failure(options, ranks, status, **layout):
    message = refusal("program_failure", *options.split(), ranks=ranks, status=status, timeout=60,
                      **layout)
    statuses = [path.read_text() for path in Path().glob("*.status")]
    if OPEN_MPI:  # whose launcher kills the other ranks once one has failed
        assert set(statuses) - {""} == {str(status)}
    else:
        assert statuses == [str(status)] * ranks
    return message.removeprefix("program_failure: ")


@pytest.mark.parametrize("ranks", [1, 2, 3, 7])
@pytest.mark.parametrize("wait", WAITS)
def test_an_error_on_one_rank_ends_every_kind_of_wait(wait, ranks):
    culprit = WAITS.index(wait) % ranks
    message = failure(f"--wait {wait} --culprit {culprit}", ranks, 1,
                      env=TWO_NODES if ranks == 7 else None)
    assert message == "the pump broke" + (f" (on rank {culprit})" if ranks > 1 else "")


def test_every_rank_takes_the_status_of_the_error():
    assert failure("--culprit 2 --status 2", 3, 2) == "the pump broke"


def test_an_error_from_another_thread_reaches_all_ranks():
    assert failure("--fault thread --culprit 1", 2, 1, threads=3) == "a thread broke (on rank 1)"


def test_running_out_of_memory_is_an_error_like_any_other():
    assert failure("--fault memory --culprit 1", 2, 1).startswith("out of memory")


def test_clearing_on_some_ranks_only_fails_on_all():
    assert "only some ranks" in failure("--fault nothing --wait clear", 2, 1)


@pytest.mark.parametrize("wait, call", [("tally", "mtn_tally_reduce"), ("finish", "mtn_finish")])
def test_timeout_names_the_rank_and_the_call_that_waited(wait, call):
    done = run("program_failure", "--fault=stall", "--wait", wait, "--timeout=0.5", "--json",
               ranks=2, timeout=30)
    assert (done.returncode, done.stdout) == (1, "")
    assert f"gave up after waiting 0.5 s. Rank 1 is in {call}, waiting for rank 0." in done.stderr


def test_a_summary_that_cannot_be_printed_fails_the_run():
    with open("/dev/full", "w") as full:
        done = subprocess.run(command("program_options", "in", "--json"), stdout=full,
                              stderr=subprocess.PIPE, text=True, timeout=60)
    assert done.returncode == 1
    assert "cannot print the summary: No space left" in done.stderr


@pytest.mark.skipif(not shutil.which("mpiexec.openmpi") or "mpich" not in MPIEXEC,
                    reason="needs Open MPI's launcher beside a build for MPICH")
def test_the_launcher_of_another_mpi_is_refused_once():
    as_root = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}
    done = subprocess.run(["mpiexec.openmpi", "--oversubscribe", "-n", "3",
                           *command("program_options", "in", "--json")],
                          env={**os.environ, **as_root}, stdin=subprocess.DEVNULL,
                          capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.count("Open MPI's launcher started 3 processes") == 1
    assert "mpiexec.mpich" in done.stderr
