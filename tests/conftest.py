"""Gives every test the helpers in support/ and an empty working folder."""
import os
import signal
import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parent / "support"))

# The build's Python package, for the tests and for the programs that they start.
PACKAGES = str(Path(os.environ.get("MUNTIN_BUILD", Path(__file__).resolve().parents[1] / "build"),
                    "share", "muntin", "python").resolve())
sys.path.insert(0, PACKAGES)
os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [PACKAGES, os.environ.get("PYTHONPATH")]))

# Under nohup or in the background these are ignored, which the programs under test would inherit.
for number in signal.SIGINT, signal.SIGHUP:
    if signal.getsignal(number) == signal.SIG_IGN:
        signal.signal(number, lambda *_: None)


@pytest.fixture(autouse=True)
def work_in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def hide_the_developers_profiles(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "user"))
    monkeypatch.setenv("MUNTIN_SITE", str(tmp_path / "site"))
    monkeypatch.delenv("MUNTIN_PLATFORM", raising=False)
