"""What the README has a new user do, with nothing set for Open MPI's launcher."""
import json
import subprocess

import pytest
from launch import BUILD, MPIEXEC, ROOT, command, summary


@pytest.fixture(autouse=True)
def restore_the_defaults(monkeypatch):
    for name in ("OMPI_MCA_rmaps_base_oversubscribe", "OMPI_MCA_hwloc_base_binding_policy",
                 "PRTE_MCA_rmaps_default_mapping_policy", "OMPI_MCA_pml", "OMPI_MCA_btl"):
        monkeypatch.delenv(name, raising=False)


def call(*words):
    done = subprocess.run([str(word) for word in words], stdin=subprocess.DEVNULL,
                          capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_demos_case_has_the_published_answer():
    report = call(MPIEXEC, "-n", 2, "--oversubscribe",
                  *command("muntin-fem", "solve", ROOT / "apps/fem/cases/t4.yaml", "--json"))
    assert json.loads(report)["probes"]["E"]["temperature"] == pytest.approx(18.25, abs=0.02)


def test_a_new_project_builds_verifies_and_runs():
    call(*command("muntin", "new", "grid", "."))
    call("cmake", "-B", "build")
    call("cmake", "--build", "build")
    assert "0 tests failed out of 2" in call("ctest", "--test-dir", "build", "--output-on-failure")
    job = ["--size", 32, "--steps", 10]
    launched = call(BUILD / "bin" / "muntin", "run", "--json", "--", "build/solver", *job)
    assert json.loads(launched)["digest"] == summary("example-heat", *job)["digest"]
