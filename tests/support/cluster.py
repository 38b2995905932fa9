"""Launches programs on the nodes of scripts/cluster."""
import json
import os
import re
import subprocess
import time
from pathlib import Path

import pytest
from launch import ROOT

SCRIPT = ROOT / "scripts" / "cluster"
UNAVAILABLE = 77


def words(*arguments):
    return [str(word) for word in (SCRIPT, *arguments)]


def run(*arguments, timeout=120, **settings):
    settings = {"input": "", **settings}
    return subprocess.run(words(*arguments), capture_output=True, text=True, timeout=timeout,
                          **settings)


def start(*arguments, **settings):
    return subprocess.Popen(words(*arguments), stdin=subprocess.DEVNULL, **settings)


def summary(ranks, command, *options):
    """The JSON summary of a run that must succeed, and the bytes that each node sent."""
    done = run("--ranks", ranks, "--traffic", *options, *command, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout), [int(n) for n in re.findall(r"sent (\d+) bytes", done.stderr)]


def descendants(pid):
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    children = [int(word) for path in lists for word in path.read_text().split()]
    return children + [each for child in children for each in descendants(child)]


def has_ended(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()[0] == "Z"
    except OSError:
        return True


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def skip_without_namespaces():
    done = run("--rate", "1gbit", "true", env={**os.environ, "MUNTIN_INSTALL": "no"})
    if done.returncode == UNAVAILABLE:
        pytest.skip(done.stderr.strip())
