"""Builds Muntin for pip (PEP 517): CMake lays out the files, and this adds the metadata."""
import base64
import csv
import hashlib
import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
VERSION = re.findall(r"project\(Muntin VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0]
NAME = f"muntin-{VERSION}"
TAG = "py3-none-" + re.sub(r"\W", "_", sysconfig.get_platform())  # there is no extension module


def metadata() -> str:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    lines = ["Metadata-Version: 2.2", "Name: muntin", f"Version: {VERSION}",
             f"Summary: {project['description']}", f"Requires-Python: {project['requires-python']}",
             *(f"Requires-Dist: {name}" for name in project["dependencies"])]
    for extra, names in project["optional-dependencies"].items():
        lines += [f"Provides-Extra: {extra}",
                  *(f'Requires-Dist: {name}; extra == "{extra}"' for name in names)]
    return "\n".join(lines) + "\n"


def cmake(*words: object) -> None:
    if not shutil.which("cmake"):
        sys.exit("Muntin is built with CMake: install cmake, and what docs/install.md lists")
    if subprocess.run(["cmake", *map(str, words)], check=False).returncode != 0:
        sys.exit("CMake failed, as shown above; docs/install.md lists what Muntin needs")


def write_record(tree: Path, record: Path) -> None:
    rows = [[record.relative_to(tree), "", ""]]
    for path in sorted(filter(Path.is_file, tree.rglob("*"))):
        digest = base64.urlsafe_b64encode(hashlib.sha256(path.read_bytes()).digest())
        rows.append([path.relative_to(tree), f"sha256={digest.decode().rstrip('=')}",
                     path.stat().st_size])
    with record.open("w", newline="") as file:
        csv.writer(file).writerows(rows)


def build_wheel(wheel_directory: str, config_settings: object = None,
                metadata_directory: str | None = None) -> str:
    """CMAKE_ARGS may hold more options for CMake."""
    with tempfile.TemporaryDirectory() as scratch:
        build, tree = Path(scratch, "build"), Path(scratch, "tree")
        cmake("-S", ROOT, "-B", build, "-DMUNTIN_WHEEL=ON", "-DMUNTIN_PROGRAMS=OFF",
              "-DMUNTIN_TESTS=OFF", "-DMUNTIN_FORTRAN=OFF",
              *shlex.split(os.environ.get("CMAKE_ARGS", "")))
        cmake("--build", build, "--target", "muntin-tool", "--parallel",
              os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or len(os.sched_getaffinity(0)))
        cmake("--install", build, "--prefix", tree, "--component", "wheel")
        info = tree / f"{NAME}.dist-info"
        info.mkdir()
        shutil.copy(ROOT / "LICENSE", info)
        (info / "METADATA").write_text(metadata())
        (info / "WHEEL").write_text(
            f"Wheel-Version: 1.0\nGenerator: muntin\nRoot-Is-Purelib: false\nTag: {TAG}\n")
        write_record(tree, info / "RECORD")
        wheel = Path(wheel_directory, f"{NAME}-{TAG}.whl")
        shutil.move(shutil.make_archive(str(tree), "zip", tree), wheel)
    return wheel.name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copytree(ROOT, Path(scratch, NAME),
                        ignore=shutil.ignore_patterns(".*", "build", "build-*", "dist"))
        Path(scratch, NAME, "PKG-INFO").write_text(metadata())
        return Path(shutil.make_archive(f"{sdist_directory}/{NAME}", "gztar", scratch, NAME)).name
