"""Writes a command's file whole, and never over what the command reads."""

import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path


def spare(out: Path, inputs: Iterable[Path]) -> None:
    for path in inputs if out.exists() else ():
        if path.exists() and out.samefile(path):
            raise ValueError(f"{out} would replace the input {path}; choose another name")


@contextmanager
def written_aside(out: Path) -> Iterator[Path]:
    """Gives a scratch name, whose file takes the place of `out` if all goes well."""
    target = Path(os.path.realpath(out))
    if target.exists() and not target.is_file():
        raise ValueError(f"cannot write {out}: it is not a regular file")
    try:
        folder = tempfile.TemporaryDirectory(".part", ".muntin-", target.parent)
    except OSError as error:
        raise ValueError(f"cannot write {out}: {error.strerror}") from error
    with folder:
        aside = Path(folder.name, "new" + out.suffix.lower())
        yield aside
        aside.replace(target)
