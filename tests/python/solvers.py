"""Launches Python solvers with the package in the build folder."""
import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path

from launch import BUILD, MPIEXEC, ROOT

EXAMPLES = ROOT / "examples" / "python"


def run(script, *arguments, ranks=1, threads=1):
    launcher = [MPIEXEC, "-n", ranks] if ranks > 1 else []
    words = (*launcher, sys.executable, script, *arguments, "--threads", threads, "--quiet")
    return subprocess.run([str(word) for word in words], capture_output=True, text=True,
                          timeout=120, stdin=subprocess.DEVNULL,
                          env={**os.environ, "PYTHONPATH": str(BUILD / "share/muntin/python")})


def summary(script, *arguments, **layout):
    done = run(script, *arguments, "--json", **layout)
    said = [line for line in done.stderr.splitlines() if "will run slowly" not in line]
    assert (done.returncode, said) == (0, []), done.stderr
    return json.loads(done.stdout)


def write(text, compiled=False):
    """solver.py, in which @kernel marks a kernel of the kind that is asked for."""
    Path("solver.py").write_text(
        "import muntin\nimport numpy as np\n"
        f"kernel = {'muntin.compiled' if compiled else 'lambda function: function'}\n"
        + textwrap.dedent(text))
    return "solver.py"


def passes(text, compiled=False, **layout):
    done = run(write(text, compiled), **layout)
    assert done.returncode == 0, done.stderr
    return done
