"""Rules that keep the layers apart, and the public headers within reach of other languages."""
import re
import subprocess

from launch import BUILD, ROOT


def symbols(*flags):
    objects = [BUILD / "CMakeFiles/muntin_runtime.dir" / f"{path.relative_to(ROOT)}.o"
               for path in (ROOT / "framework/runtime").rglob("*.c")]
    listed = subprocess.run(["nm", *flags, *objects], capture_output=True, text=True, check=True)
    return set(re.findall(r" (mtn_\w+)$", listed.stdout, re.M))


def test_the_runtime_needs_nothing_from_above():
    assert "mtn_fail" in symbols("--undefined-only")
    assert symbols("--undefined-only") - symbols("--defined-only") == set()


def test_fields_files_and_runs_include_no_container():
    sources = [path for folder in ("framework/field", "io/fields", "io/run")
               for path in (ROOT / folder).rglob("*.[ch]")]
    private = re.compile(r'#include "(grid|mesh|particles|dense|farm)\.h"')
    assert sources and [path for path in sources if private.search(path.read_text())] == []


def test_every_variadic_call_has_a_twin_for_plain_text():
    headers = "".join(path.read_text() for path in (ROOT / "include").rglob("*.h"))
    variadic = re.findall(r"MTN_API [^;(]*?(\w+)\([^;]*?, \.\.\.\)", headers)
    assert "mtn_fail" in variadic
    assert [name for name in variadic if f"{name}_text(" not in headers] == []
