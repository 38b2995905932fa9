"""The bindings follow the headers, and leave out nothing that the library exports."""
import re
import shutil
import subprocess

import pytest

from launch import BUILD, ROOT

# Neither language can pass `...` or an MPI_Comm by value.
TWIN_SUFFIXES = "", "_text", "_fortran"


def check(root):
    return subprocess.run([root / "scripts/bindings", "--check"], capture_output=True, text=True)


def test_the_generated_files_are_current():
    done = check(ROOT)
    assert done.returncode == 0, done.stderr


def test_a_new_call_makes_them_stale(tmp_path):
    for folder in "bindings", "include", "scripts":
        shutil.copytree(ROOT / folder, tmp_path / folder)
    with open(tmp_path / "include/muntin/interop.h", "a") as header:
        header.write("MTN_API int mtn_novelty(mtn_context *ctx);\n")
    done = check(tmp_path)
    assert done.returncode == 1 and "run scripts/bindings" in done.stderr


@pytest.mark.parametrize("files, call", [
    ("fortran/generated/muntin_calls.f90", r"\bc_(mtn_\w+)\("),
    ("python/muntin/declarations.py", r"\b(mtn_\w+)\("),
])
def test_every_exported_call_is_bound(files, call):
    symbols = subprocess.check_output(["nm", "-D", "--defined-only", BUILD / "lib/libmuntin.so"])
    exported = re.findall(r" [Ti] (mtn_\w+)\b(?!\.)", symbols.decode())
    bound = {name for path in (ROOT / "bindings").glob(files)
             for name in re.findall(call, path.read_text())}
    assert len(exported) > 400
    assert [name for name in exported
            if not any(name + suffix in bound for suffix in TWIN_SUFFIXES)] == []
