"""Two programs of one launch share a stream, a summary and their errors."""
import json
import subprocess

import pytest
from launch import MPIEXEC, command
from manual import digest


def launch(senders, receivers, *sink_options):
    source = command("program_source", "--steps", 5, "--json", "--quiet")
    sink = command("program_sink", "--quiet", *sink_options)
    return subprocess.run([MPIEXEC, "-n", str(senders), *source, ":", "-n", str(receivers), *sink],
                          stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=60)


@pytest.mark.parametrize("senders, receivers", [(1, 2), (3, 1)])
def test_fields_pass_between_programs(senders, receivers):
    done = launch(senders, receivers, "--output", "last.vtkhdf")
    assert done.returncode == 0, done.stderr
    summary = json.loads(done.stdout)
    assert (summary["sent"], summary["total"]) == (5, 9 * 7 * 15)
    assert summary["digest"] == digest("last.vtkhdf", ("VTKHDF/CellData/level", 1))


@pytest.mark.parametrize("options, status, words", [
    (["--width", "8"], 1, "a field of 63 ids"), (["--width", "wide"], 2, "--width")])
def test_an_error_in_one_program_ends_both(options, status, words):
    done = launch(2, 2, *options)
    assert (done.returncode, done.stdout) == (status, "")
    [message] = [line for line in done.stderr.splitlines() if ": warning: " not in line]
    assert message.startswith("program_sink: ") and words in message


def test_a_run_restarts_on_a_team_without_the_first_rank():
    sink = command("program_sink", "--json", "--quiet", "--output", "none")
    for ranks, options, total in [(2, "--steps 2", 1 + 2), (1, "--steps 4 --restart saved", 3 + 4)]:
        source = command("program_source", "--quiet", "--checkpoint", "saved", *options.split())
        done = subprocess.run([MPIEXEC, "-n", "1", *sink, ":", "-n", str(ranks), *source],
                              stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=60)
        assert done.returncode == 0, done.stderr
        assert json.loads(done.stdout)["total"] == 9 * 7 * total
