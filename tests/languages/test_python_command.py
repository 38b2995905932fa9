"""The muntin command finds a Python and the package, or says what to install."""
import json
import os
import subprocess
import sys
import venv
from pathlib import Path

import pytest

from launch import refusal, run

pytest.importorskip("cffi", reason="needs python3-cffi")

SCRIPT = """import json, os, sys, muntin
print(json.dumps([sys.executable, sys.argv[1:], os.environ["PYTHONPATH"].split(":")[1:]]))"""


@pytest.fixture(autouse=True)
def set_nothing(monkeypatch):
    for name in "PYTHONPATH", "MUNTIN_PYTHON", "VIRTUAL_ENV", "CONDA_PREFIX":
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}:{os.environ['PATH']}")
    Path("my solver.py").write_text(SCRIPT)


@pytest.fixture
def bare():
    """The variables of an active virtual environment with no packages."""
    venv.create("bare", symlinks=True)
    return {"VIRTUAL_ENV": f"{Path.cwd()}/bare",
            "PATH": f"{Path.cwd()}/bare/bin:{os.environ['PATH']}"}


def printed(*program, env=None):
    done = run("muntin", "run", "--ranks", 1, "--", *program, env=env)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize("interpreter", [[], ["python3"]])
def test_a_script_gets_the_package_its_arguments_and_the_users_path(interpreter):
    _, arguments, rest = printed(*interpreter, "my solver.py", "a b", ":", env={"PYTHONPATH": "/x"})
    assert (arguments, rest) == (["a b", ":"], ["/x"])


@pytest.mark.parametrize("words, packages", [
    (["run", "my solver.py"], "numpy cffi"), (["show", "a.vtkhdf"], "numpy h5py matplotlib"),
    (["convert", "a.inp", "a.msh"], "numpy h5py meshio")])
def test_an_active_environment_is_told_what_to_install(bare, words, packages):
    done = run("muntin", *words, env=bare)
    [line] = done.stderr.splitlines()
    assert done.returncode == 1 and line.endswith(f"bare/bin/python3 -m pip install {packages}")


@pytest.mark.skipif(sys.executable != "/usr/bin/python3", reason="needs the system's Python")
def test_the_system_stands_in_for_a_python_that_nobody_chose(bare):
    assert printed("my solver.py", env={"PATH": bare["PATH"]})[0] == sys.executable


def test_a_named_python_comes_first(bare):
    assert printed("my solver.py", env={**bare, "MUNTIN_PYTHON": sys.executable})[0] == \
        sys.executable
    done = run("muntin", "run", "my solver.py", env={"MUNTIN_PYTHON": "/bin/false"})
    assert done.returncode == 2 and "MUNTIN_PYTHON" in done.stderr


def test_a_slurm_script_needs_nothing_set_and_spares_the_solver():
    options = ["run", "--ranks", 1, "--threads", 1, "--batch"]
    script = run("muntin", *options, "job.sh", "--dry-run", "--", "my solver.py").stdout
    assert "--job-name=my_solver\n" in script and "python3 'my solver.py'" in script
    [export] = [line for line in script.splitlines() if line.startswith("export PYTHONPATH")]
    subprocess.run(["sh", "-c", f"{export}; python3 'my solver.py'"], check=True)
    assert run("muntin", *options, "my solver.py", "--", "my solver.py").returncode == 2
    assert Path("my solver.py").read_text() == SCRIPT


def test_a_missing_script_and_an_unknown_language_are_named():
    assert "cannot find the program" in run("muntin", "run", "--", "absent.py").stderr
    assert "fortran" in refusal("muntin", "new", "grid", "p", "--language", "fortan")
