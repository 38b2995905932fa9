"""The source keeps its shape: small folders, and one type to a name."""
import re
from collections import Counter, defaultdict

from launch import ROOT

TOPS = "framework", "io", "partition", "tools", "apps", "examples", "bench"
MOST_FILES = 24
TYPE = re.compile(r"""^(?: \}\ (\w+); | (?:typedef\ )?(?:struct|union|enum)\ (\w+)\ \{
                         | typedef\ (?:struct|union|enum)\ \{.*\}\ (\w+);
                         | typedef\ (?!struct|union|enum)[^;(]*?\(?\*?(\w+)\)?[;(\[])""",
                  re.M | re.X)


def files(*tops, suffixes=(".c", ".h")):
    return sorted(path.relative_to(ROOT) for top in tops for path in (ROOT / top).rglob("*")
                  if path.suffix in suffixes)


def test_no_folder_has_more_than_24_source_files():
    counts = Counter(path.parent for path in files(*TOPS, "tests", suffixes=(".c", ".h", ".py")))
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
