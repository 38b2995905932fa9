"""The scripts install only what is missing. The package tools here are stand-ins that log."""
import os
import subprocess
from pathlib import Path

import pytest
from launch import ROOT

TOOLS = {
    "dpkg-query": 'case "$*" in *" present") echo "<installed>";; *" removed") '
                  'echo "<config-files>";; *) exit 1;; esac',
    "apt-get": 'echo "$*" >> calls; echo chatter',
    "sudo": 'exec "$@"',
}


def in_shell(code, debian=True, **env):
    """Returns what the code said, and its calls to apt-get."""
    tools = Path("stand ins").resolve()
    tools.mkdir()
    for name, body in TOOLS.items():
        (tools / name).write_text(f"#!/bin/sh\n{body}\n")
        (tools / name).chmod(0o755)
    Path("calls").touch()
    script = f'source "$1"; is_debian() {{ {str(debian).lower()}; }}; {code}'
    done = subprocess.run(["bash", "-euc", script, "test", ROOT / "scripts" / "setup.sh"],
                          env={"PATH": f"{tools}:{os.defpath}", "HOME": os.getcwd(), **env},
                          capture_output=True, text=True, timeout=30)
    assert (done.returncode, done.stdout) == (0, ""), done.stderr
    return done.stderr, Path("calls").read_text().splitlines()


def test_missing_packages_are_installed_after_an_update():
    _, (update, install) = in_shell("need_packages present absent removed")
    assert update.startswith("update")
    assert install.startswith("install")
    assert install.endswith("--no-install-recommends absent removed")


def test_nothing_is_done_when_nothing_is_missing():
    assert in_shell("need_packages present") == ("", [])


@pytest.mark.parametrize("how", [{"debian": False}, {"MUNTIN_INSTALL": "no"}])
def test_packages_are_only_listed_elsewhere_or_on_request(how):
    said, calls = in_shell("need_packages present absent", **how)
    assert said.endswith(": absent\n")
    assert calls == []
