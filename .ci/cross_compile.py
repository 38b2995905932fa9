"""Repeats a build's C compilations with another compiler, and keeps no output: BUILD COMPILER."""
import json
import os
import shlex
import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
HOST_HEADERS = "/usr/include", f"/usr/include/{sysconfig.get_config_var('MULTIARCH')}"


def compiles(entry: dict[str, str], compiler: str) -> bool:
    _, *words = shlex.split(entry["command"])
    words[words.index("-o") + 1] = os.devnull
    last_resort = [f"-idirafter{folder}" for folder in HOST_HEADERS]
    return subprocess.run([compiler, *words, *last_resort, "-Werror"], cwd=entry["directory"],
                          check=False).returncode == 0


def main(build: str, compiler: str) -> int:
    entries = [entry for entry in json.loads(Path(build, "compile_commands.json").read_text())
               if entry["file"].endswith(".c")
               and not Path(entry["file"]).resolve().is_relative_to(ROOT / "tests")]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        passed = sum(pool.map(lambda entry: compiles(entry, compiler), entries))
    print(f"{passed} of {len(entries)} files compile with {compiler}")
    return 0 if entries and passed == len(entries) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
