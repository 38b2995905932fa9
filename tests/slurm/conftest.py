"""These tests need the Slurm of scripts/slurm, and never use another. `.ci/run slurm` runs them."""
import os
import subprocess

import pytest


@pytest.fixture(autouse=True)
def an_idle_slurm_of_our_own(monkeypatch):
    state = os.environ.get("MUNTIN_SLURM_STATE")
    if not state or os.environ.get("SLURM_CONF") != f"{state}/slurm.conf":
        pytest.skip("needs scripts/slurm")
    for name in ("MUNTIN_THREADS", "OMP_NUM_THREADS", "OMP_PLACES", "OMP_PROC_BIND"):
        monkeypatch.delenv(name, raising=False)
    yield
    subprocess.run(["scancel", "--partition=main"], check=True, timeout=60)
