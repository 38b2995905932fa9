"""Configuring refuses a library that is too old, and says which version it needs."""
import subprocess
from pathlib import Path

import pytest
from launch import ROOT


@pytest.mark.parametrize("header, macros, setting, words", [
    ("scotch.h", "SCOTCH_VERSION 6,SCOTCH_RELEASE 1", "SCOTCH_INCLUDE_DIR={}", "SCOTCH 7.0"),
    ("H5public.h", "H5_VERS_MAJOR 1,H5_VERS_MINOR 10,H5_VERS_RELEASE 6",
     "HDF5_VERSION_HEADER={}/H5public.h", "HDF5 1.10.7")])
def test_an_old_library_is_refused(header, macros, setting, words):
    Path(header).write_text("".join(f"#define {macro}\n" for macro in macros.split(",")))
    done = subprocess.run(["cmake", "-S", ROOT, "-B", "build", "-D", setting.format(Path.cwd())],
                          capture_output=True, text=True, timeout=300)
    assert done.returncode != 0 and f"needs {words} or later" in done.stderr
