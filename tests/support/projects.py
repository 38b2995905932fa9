"""Builds and runs a user's project."""
import json
import os
import re
import shutil
import subprocess
from importlib.util import find_spec

import pytest

from launch import BUILD, ROOT

HEAT = ROOT / "examples" / "heat.c"
PARTS = ROOT / "tests" / "install" / "parts"
VERSION, = re.findall(r"project\(Muntin VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())
SMALL = ["--size", "64", "--steps", "10", "--output", "none"]
LANGUAGES = "c", "fortran", "python"
needs_no_sanitizer = pytest.mark.skipif("fsanitize" in (BUILD / "CMakeCache.txt").read_text(),
                                        reason="a user's program would need the sanitizers too")


def require(language):
    """Skips the test unless this language's projects can run."""
    targets = (BUILD / "lib" / "cmake" / "Muntin" / "MuntinTargets.cmake").read_text()
    if language == "fortran" and "Muntin::fortran" not in targets:
        pytest.skip("built without a Fortran compiler")
    if language == "python" and not (find_spec("cffi") and find_spec("numba")):
        pytest.skip("needs python3-cffi and python3-numba")


def call(*words, **options):
    """What a command that must succeed prints."""
    done = subprocess.run([str(word) for word in words], capture_output=True, text=True,
                          stdin=subprocess.DEVNULL, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def build(folder, *options):
    call("cmake", "-G", "Ninja", "-S", folder, "-B", folder / "build", *options)
    call("cmake", "--build", folder / "build", "--parallel", len(os.sched_getaffinity(0)))
    return folder / "build"


def repository(folder):
    """Makes the folder a git repository with the source as it stands."""
    shutil.copytree(ROOT, folder, ignore=shutil.ignore_patterns("build", "build-*", ".git"))
    for words in "init", "add .", "-c user.name=test -c user.email=test@invalid commit -m all":
        call("git", *words.split(), cwd=folder)
    return folder


def summary_of(*command):
    return json.loads(call(*command, "--json"))


def digest_of(*command):
    return summary_of(*command, *SMALL)["digest"]


def check_parts(*command):
    """Runs a program from PARTS, which transforms a field and refines an adaptive grid."""
    if "MUNTIN_NO_FFTW" in os.environ:
        return
    summary = summary_of(*command)
    assert (summary["peak"], summary["integral"]) == pytest.approx((1, 0.5), abs=1e-12)
    assert summary["library"] == VERSION
