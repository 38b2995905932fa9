"""pip installs Muntin from a git URL. It builds the library again, which is slow."""
import os
import venv

import pytest

from launch import BUILD
from projects import PARTS, SMALL, VERSION, call, check_parts, digest_of, repository, summary_of


@pytest.mark.skipif(not os.environ.get("MUNTIN_SLOW_TESTS"), reason="`.ci/run pip` runs it")
def test_the_python_project_runs_in_a_fresh_environment(tmp_path, monkeypatch):
    for name in "PYTHONPATH", "MUNTIN_PYTHON":
        monkeypatch.delenv(name, raising=False)
    venv.create("fresh", with_pip=True, system_site_packages=True)  # so no index is needed
    python, muntin = tmp_path / "fresh/bin/python", tmp_path / "fresh/bin/muntin"
    call(python, "-m", "pip", "install", "--no-index",
         f"git+file://{repository(tmp_path / 'origin')}")

    call(muntin, "new", "grid", ".", "--language", "python")
    expected = digest_of(BUILD / "bin" / "example-heat")
    summary = summary_of(muntin, "run", "--ranks", 2, "--", "solver.py", *SMALL)
    assert (summary["ranks"], summary["digest"]) == (2, expected)
    assert summary_of(python, "solver.py", "--size", 64, "--steps", 10)["digest"] == expected
    call(muntin, "show", "solver.vtkhdf", "--png", "heat.png")
    assert (tmp_path / "heat.png").read_bytes().startswith(b"\x89PNG")
    call(muntin, "convert", "solver.vtkhdf", "heat.vtu")
    assert b"<VTKFile" in (tmp_path / "heat.vtu").read_bytes()
    check_parts(muntin, "run", "--ranks", 2, "--", PARTS / "parts.py")
    assert f"Version: {VERSION}\n" in call(python, "-m", "pip", "show", "muntin")
