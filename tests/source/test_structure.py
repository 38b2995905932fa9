"""The source keeps its shape: small folders, one type to a name, and no circles of includes."""
import re
from collections import Counter, defaultdict
from graphlib import CycleError, TopologicalSorter

import pytest

from launch import ROOT

TOPS = "framework", "io", "partition", "tools", "apps", "examples", "bench"
LAYERS = [path.relative_to(ROOT) for path in (*ROOT.glob("framework/*"), ROOT / "io",
                                              ROOT / "partition")]
MOST_FILES = 24
TYPE = re.compile(r"""^(?: \}\ (\w+); | (?:typedef\ )?(?:struct|union|enum)\ (\w+)\ \{
                         | typedef\ (?:struct|union|enum)\ \{.*\}\ (\w+);
                         | typedef\ (?!struct|union|enum)[^;(]*?\(?\*?(\w+)\)?[;(\[])""",
                  re.M | re.X)


def files(*tops, suffixes=(".c", ".h")):
    return sorted(path.relative_to(ROOT) for top in tops for path in (ROOT / top).rglob("*")
                  if path.suffix in suffixes)


def test_no_folder_has_more_than_24_source_files():
    counts = Counter(path.parent for path in files(*TOPS, "bindings", "tests",
                                                   suffixes=(".c", ".h", ".py", ".f90")))
    assert {str(folder): count for folder, count in counts.items() if count > MOST_FILES} == {}


def test_no_name_stands_for_two_types():
    """A type without the library's prefix is private to its file or its program."""
    places = defaultdict(set)
    for path in files(*TOPS, "include"):
        for groups in TYPE.findall((ROOT / path).read_text()):
            places["".join(groups)].add(str(path))
    assert {"mtn_context", "mtn_status", "mtn_task", "mtn_farm_watcher"} <= places.keys()
    assert {name: paths for name, paths in places.items()
            if name.startswith("mtn_") and len(paths) > 1} == {}


def find_header(path, name, sources):
    """As the compiler does: beside the file, in its program's folder, or in a layer's."""
    folders = [*path.parents, *LAYERS]
    return next(folder / name for folder in folders if folder / name in sources)


def module_of(path):
    return str(path.with_suffix("")).removesuffix("_private")


def test_no_modules_include_each_other():
    """A module is NAME.c with NAME.h and NAME_private.h."""
    sources = set(files("framework", "io", "partition", "tools", "apps"))
    needs = defaultdict(set)
    for path in sources:
        for name in re.findall(r'^#include "(.*)"', (ROOT / path).read_text(), re.M):
            other = module_of(find_header(path, name, sources))
            if other != module_of(path):
                needs[module_of(path)].add(other)
    try:
        TopologicalSorter(needs).prepare()
    except CycleError as error:
        pytest.fail(" includes ".join(reversed(error.args[1])))
