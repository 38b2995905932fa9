"""Writes each language's generated files, or checks that they are current."""
import argparse
import sys
from pathlib import Path
from typing import Callable

from . import fortran, headers, python
from .model import Api

ROOT = Path(__file__).resolve().parents[2]

# Each gives the text of its files, by their paths from the root.
LANGUAGES: list[Callable[[Api], dict[str, str]]] = [
    fortran.generate,
    python.generate,
]


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bindings", description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing; fail on a stale file")
    check = parser.parse_args().check
    api = headers.read(ROOT / "include")
    stale = []
    for generate in LANGUAGES:
        for name, text in generate(api).items():
            path = ROOT / name
            if not path.exists() or path.read_text() != text:
                stale.append(name)
                if not check:
                    path.write_text(text)
    if check and stale:
        sys.exit(f"bindings: {', '.join(stale)} must follow the headers; run scripts/bindings")


main()
