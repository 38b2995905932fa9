"""A job whose ranks part ways stops with a report of who is where; a slow one goes on."""
import os
import subprocess

import pytest
from launch import MPIEXEC, TWO_NODES, command, refusal, run

SUM, HALO = 'mtn_field_sum("u")', 'mtn_field_update_ghosts("u")'
slow = pytest.mark.skipif(not os.environ.get("MUNTIN_SLOW_TESTS"), reason="needs MUNTIN_SLOW_TESTS")


def report(usual, odd, *options, ranks=2, status=1, env=None):
    done = run("program_hang", "--usual", usual, "--odd", odd, "--json", *options, ranks=ranks,
               threads=1, env=env, timeout=40)
    assert (done.returncode, bool(done.stdout)) == (status, status == 0), done.stderr
    lines = [line for line in done.stderr.splitlines()
             if line.startswith("program_hang: ") and ": warning: " not in line]
    assert len(lines) == 1, done.stderr
    return lines[0].removeprefix("program_hang: ")


@pytest.mark.parametrize("odd, call", [
    ("nothing", "mtn_finish"), ("max", 'mtn_field_max("u")'), ("sum-v", 'mtn_field_sum("v")'),
    ("exit", "exit(), without mtn_finish")])
def test_a_rank_in_another_call_stops_the_job(odd, call):
    text = report("sum", odd)
    assert text.startswith("ranks are in different collective calls")
    assert f"Rank 0 is in {SUM}" in text and f"Rank 1 is in {call}" in text


@pytest.mark.parametrize("ranks", [1, pytest.param(2, marks=slow)])
def test_a_program_that_never_finishes_fails(ranks):
    assert report("exit", "exit", ranks=ranks).startswith("the program ended without mtn_finish")


@pytest.mark.parametrize("usual, call, transport", [
    ("halo", HALO, "shared"), ("pair", "mtn_agree", "auto"),
    ("receive", "mtn_stream_receive", "auto"),
    pytest.param("halo", HALO, "p2p", marks=slow),
    pytest.param("halo", HALO, "neighbor", marks=slow)])
def test_ranks_that_need_each_other_stop_the_job(usual, call, transport):
    assert report(usual, "sum", "--transport", transport) == (
        f"ranks wait for each other in different calls. Rank 0 is in {call}, waiting for rank 1. "
        f"Rank 1 is in {SUM}, waiting for rank 0.")


def test_the_neighbours_of_a_stalled_rank_speak_for_it():
    assert report("sum", "stall", "--timeout=1", ranks=4, env=TWO_NODES) == (
        f"gave up after waiting 1 s. Ranks 0-2 are in {SUM}, waiting for rank 3. "
        'Rank 3 is in user code, last seen leaving mtn_field_min("v").')


@slow
def test_a_node_where_no_rank_answers_is_reported_as_that():
    assert report("sum", "stall", "--timeout=1", env=TWO_NODES).endswith(
        "waiting for rank 1. No rank answers on the node of rank 1.")


def test_a_slow_rank_is_reported_once_and_finishes():
    text = report("halo,pair,sum", "nap,halo,pair,sum", status=0, env={"MUNTIN_WAIT_REPORT": "0.3"})
    assert text.startswith(f"waiting 0.3 s. Rank 0 is in {HALO}, waiting for rank 1. Rank 1 is")


@pytest.mark.parametrize("kind, usual, odd", [
    ("grid", "size 2x", "size 1x"), ("root", "root 2", "root 1"),
    pytest.param("particles", "count 2", "count 1", marks=slow),
    pytest.param("dense", "2 x 2", "1 x 2", marks=slow),
    pytest.param("field", "components 2", "components 1", marks=slow)])
def test_arguments_that_differ_are_shown_with_their_ranks(kind, usual, odd):
    text = refusal("program_hang", f"--usual={kind}:2", f"--odd={kind}:1", ranks=3, status=1)
    most, last = text.split("; rank 2 gives ")
    assert "but ranks 0-1 give " in most and usual in most and odd in last


def test_records_of_different_sizes_stop_the_job():
    text = report("route:8", "route:4")
    assert "differ in their arguments" in text and "mtn_route" in text


@pytest.mark.skipif("mpich" not in MPIEXEC, reason="needs PMI_RANK")
def test_options_that_differ_between_ranks_are_refused():
    done = subprocess.run([MPIEXEC, "-n", "2", "sh", "-c", 'exec "$0" --odd=$PMI_RANK',
                           *command("program_hang")], stdin=subprocess.DEVNULL,
                          capture_output=True, text=True, timeout=40)
    assert done.returncode == 1
    assert 'rank 1 gives the options "--odd=1' in done.stderr
