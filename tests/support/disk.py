"""Runs programs on the mock disk of tests/io/run/preload_disk.c."""
import os
from pathlib import Path

from launch import BUILD


def mock(**settings):
    sanitizer = os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"
    return {"LD_PRELOAD": str(BUILD / "tests/libpreload_disk.so"), "ASAN_OPTIONS": sanitizer,
            **{name: str(value) for name, value in settings.items()}}


def accesses(log, kind, ending):
    """The rank, offset and size of each read or write of the files whose names end so."""
    lines = [line.split(maxsplit=4) for line in Path(log).read_text().splitlines()]
    return [tuple(map(int, words[1:4])) for words in lines
            if words[0] == kind and words[-1].endswith(ending)]
