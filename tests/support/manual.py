"""Runs what the manual shows."""
import re

from launch import ROOT


def code_blocks(page, language):
    return re.findall(f"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def digest(path, *datasets):
    """The digest of (dataset, components) pairs, by the Python in the page on files."""
    names = {}
    exec("\n".join(code_blocks("docs/files.md", "python")), names)
    return f"{sum(int(names['digest'](path, *dataset), 16) for dataset in datasets) % 2**64:016x}"
