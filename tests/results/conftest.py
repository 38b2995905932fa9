"""Finds the package in the checkout, and runs its commands in this process."""
import sys

import pytest
from launch import ROOT

sys.path.insert(0, str(ROOT / "bindings" / "python"))


@pytest.fixture
def muntin_command(monkeypatch, capsys):
    """Gives a command's output, or with status=2 its one line of refusal."""
    from muntin.__main__ import main
    monkeypatch.setenv("MPLBACKEND", "agg")

    def call(*words, status=0):
        monkeypatch.setattr(sys, "argv", ["muntin", *map(str, words)])
        code, said = main(), capsys.readouterr()
        assert code == status, said.err
        assert said.err.count("\n") == bool(status), said.err
        return said.err if status else said.out
    return call
