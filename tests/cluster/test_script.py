"""scripts/cluster runs the command that it is given, and leaves nothing behind."""
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from cluster import descendants, has_ended, run, start, wait_for

WAITING = ["sh", "-c", 'touch "ready$PMI_RANK"; exec sleep 100']


def host_network():
    return (Path("/proc/net/route").read_text(), sorted(os.listdir("/sys/class/net")),
            sorted(Path("/run/netns").glob("*")))


@pytest.mark.parametrize("options, nodes", [
    ([], [1, 2]), (["--nodes=1"], [1]), (["--nodes", 3, "--ranks", 2], [1, 1, 2, 2, 3, 3]),
    (["--ranks", "2,1,4", "--"], [1, 1, 2, 3, 3, 3, 3])])
def test_ranks_fill_the_nodes_in_order(options, nodes):
    done = run(*options, "sh", "-c", 'echo "$PMI_RANK $(hostname) $PWD"')
    assert sorted(done.stdout.splitlines()) == [
        f"{rank} node{node} {os.getcwd()}" for rank, node in enumerate(nodes)]


def test_arguments_and_input_arrive_intact():
    program = Path("a program's name")
    program.write_text('#!/bin/sh\nprintf "%s\\0" "$@" "$(cat)"\n')
    program.chmod(0o755)
    arguments = ["two words", "", ":", "$HOME `id` \\ \"'", "*", "-n", "--rate=1", "+", "a\nb", "é"]
    done = run("--nodes", 1, f"./{program}", *arguments, input="typed")
    assert done.stdout.split("\0") == [*arguments, "typed", ""]


@pytest.mark.parametrize("status", [0, 1, 75, 200])
def test_the_exit_status_is_the_jobs(status):
    assert run("sh", "-c", f"exit {status}").returncode == status


@pytest.mark.parametrize("arguments, fault", [
    ([], "name a program"), (["--nodes"], "needs a value"), (["absent"], "no program"),
    (["--node", 2, "true"], "no option"), (["--nodes", 251, "true"], "1 to 250"),
    (["--ranks", "2,,1", "true"], "--ranks is"), (["--rate", "fast", "true"], "--rate is"),
    (["--nodes", 3, "--ranks", "1,2", "true"], "lists 2 nodes")])
def test_bad_usage_is_refused(arguments, fault):
    done = run(*arguments)
    assert done.returncode == 2 and fault in done.stderr


def test_a_refusal_of_namespaces_is_passed_on():
    Path("unshare").write_text("#!/bin/sh\necho not permitted >&2; exit 1\n")
    Path("unshare").chmod(0o755)
    done = run("true", env={**os.environ, "PATH": f"{os.getcwd()}:{os.environ['PATH']}"})
    assert done.returncode == 77 and "namespaces here: not permitted" in done.stderr


def test_help_names_every_option():
    text = run("--help").stdout
    assert all(option in text for option in ("--nodes", "--ranks", "--rate", "--traffic"))


def test_the_rate_is_set_on_a_nodes_link():
    done = run("--rate", "250mbit", "tc", "qdisc", "show", "dev", "eth0")
    assert done.stdout.count("rate 250Mbit") == 2


def test_nodes_do_not_share_memory():
    done = run("--ranks", "2,1", "sh", "-c", """
        touch /dev/shm/$PMI_RANK ready$PMI_RANK
        until [ -e ready0 -a -e ready1 -a -e ready2 ]; do sleep 0.01; done
        echo $(ls /dev/shm)""")
    assert sorted(done.stdout.splitlines()) == ["0 1", "0 1", "2"]


@pytest.mark.parametrize("send", [os.kill, os.killpg])
@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_a_signal_ends_everything_and_the_host_never_changes(send, sent):
    before = host_network()
    job = start(*WAITING, start_new_session=True)
    wait_for(lambda: len(list(Path().glob("ready*"))) == 2)
    started = descendants(job.pid)
    assert len(started) > 4 and host_network() == before
    send(job.pid, sent)
    assert job.wait(30) != 0
    wait_for(lambda: all(map(has_ended, started)))


def test_what_a_failed_job_left_running_is_ended():
    job = start("sh", "-c", """
        "$0" -c 'from subprocess import *; Popen(["sleep", "100"], -1, None, *[DEVNULL] * 3)'
        touch ready$PMI_RANK; until [ -e go ]; do sleep 0.01; done; exit 1""", sys.executable)
    wait_for(lambda: len(list(Path().glob("ready*"))) == 2)
    started = descendants(job.pid)
    Path("go").touch()
    assert job.wait(30) == 1
    assert all(map(has_ended, started))


def test_two_clusters_run_at_once():
    meet = 'touch $0$PMI_RANK; until [ -e ${1}0 -a -e ${1}1 ]; do sleep 0.01; done; echo $0'
    jobs = [start("sh", "-c", meet, *names, stdout=subprocess.PIPE) for names in ("ab", "ba")]
    assert [job.communicate(timeout=30)[0] for job in jobs] == [b"a\na\n", b"b\nb\n"]
