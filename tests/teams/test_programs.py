"""Two programs of one launch share a stream, a summary and their errors."""
import json
import subprocess

import pytest
from launch import MPIEXEC, command
from manual import digest


def launch(senders, receivers, *sink_options):
    source = command("program_source", "--items", 5, "--json", "--quiet")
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
