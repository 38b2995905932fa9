"""Launches Muntin's programs as a user would, and reads what they print."""
import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("MUNTIN_BUILD", ROOT / "build"))
MPIEXEC = os.environ.get("MUNTIN_MPIEXEC", "mpiexec.mpich")
DATA = Path(os.environ.get("MUNTIN_TEST_DATA", ROOT.parent / "shared" / "data"))
TWO_NODES = {"MPIR_CVAR_NUM_CLIQUES": "2"}
OPEN_MPI = "MUNTIN_OPEN_MPI" in os.environ

needs_two_nodes = pytest.mark.skipif(OPEN_MPI, reason="only MPICH can be told to see two nodes")
needs_fftw = pytest.mark.skipif("MUNTIN_NO_FFTW" in os.environ, reason="built without FFTW")
needs_data = pytest.mark.skipif(not DATA.is_dir(), reason=f"no test data in {DATA}")


def command(program, *arguments, ranks=1, threads=None):
    folder = "tests" if program.startswith("program_") else "bin"
    launcher = [MPIEXEC, "-n", ranks] if ranks > 1 else []
    setting = ["--threads", threads] if threads else []
    return [str(word) for word in (*launcher, BUILD / folder / program, *arguments, *setting)]


def run(program, *arguments, ranks=1, threads=None, env=None, timeout=120):
    return subprocess.run(command(program, *arguments, ranks=ranks, threads=threads),
                          env={**os.environ, **(env or {})}, stdin=subprocess.DEVNULL,
                          capture_output=True, text=True, errors="replace", timeout=timeout)


def summary(program, *arguments, **layout):
    """The JSON summary of a run that must succeed."""
    done = run(program, *arguments, "--json", **layout)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def refusal(program, *arguments, status=2, **layout):
    """The one message of a run that must fail, and print no summary."""
    done = run(program, *arguments, "--json", "--quiet", **layout)
    assert (done.returncode, done.stdout) == (status, ""), done.stderr
    lines = [line for line in done.stderr.splitlines() if ": warning: " not in line]
    assert len(lines) == 1, done.stderr
    return lines[0]
