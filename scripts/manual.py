"""Makes the generated pages of the manual: manual.py PROGRAM_FOLDER [--check]."""
import os
import re
import subprocess
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
APPS = {"fem": "solve heat conduction or linear elasticity on a Gmsh mesh",
        "fractal": "draw Mandelbrot and Julia sets", "matmul": "multiply dense matrices",
        "nbody": "move bodies under their gravity"}
STATUSES = {0: "Done.", 1: "The run failed.", 2: "Bad usage or input.",
            75: "Stopped early, with a checkpoint written."}

# The headers in reading order. A header that is missing here is an error.
TOPICS = {
    "Programs": "base context options yaml report run",
    "Values": "field algebra tally transfer random files raster",
    "Grids": "grid loop adaptive fft",
    "Meshes and solvers": "mesh cells assembly element reference probes recovery "
                          "partition sparse operator newton lu",
    "Time and eigenvalues": "integrator eigen",
    "Particles": "particles pairs pic tree lanes",
    "Matrices and farms": "dense farm",
    "Communication": "exchange team roster collectives stream interop"}


def prose(comment: str) -> str:
    """A block comment as Markdown, with names from the code set as code."""
    text = re.sub(r"(?m)^ \*(?: |$)", "", comment.strip()[2:-2].strip())
    pieces = re.split(r"(`[^`]*`)", re.sub(r"(?m)^ (?= *(- |\S))", "", text))
    name = r"(<muntin[\w/]*\.h>|\b(?:mtn|MTN|MPI)_\w+|(?<!\S)--[a-z][\w-]*)"
    pieces[::2] = (re.sub(name, r"`\1`", re.sub(r"([*\[])", r"\\\1", piece))
                   for piece in pieces[::2])
    return "".join(pieces)


def shown(code: str) -> str:
    """Declarations without the bodies of macros and inline functions."""
    code = re.sub(r"(?m)^(#define \w+(\(.*?\))?)(?:.*\\\n)+.*", r"\1", code)
    code = re.sub(r"(?ms)^MTN_LANES_INLINE ([^{]*) \{.*?^\}", r"\1;", code)
    code = re.sub(r"(?m)^(#include|/\* (clang-format|NOLINT)).*\n?", "", code)
    code = re.sub(r"(?m)^MTN_API (.*(?:\n {9,}.*)*)",
                  lambda found: found[1].replace("\n" + 8 * " ", "\n"), code)
    return re.sub(r"\s+MTN_PRINTF\(\d\);", ";", code).strip()


def header_section(name: str) -> Iterator[str]:
    opening, body = (ROOT / "include" / "muntin" / f"{name}.h").read_text().split("#ifndef", 1)
    yield f"### {name}.h"
    yield prose(opening)
    body = body.split("\n", 2)[2].rsplit("#endif", 1)[0]
    body = re.sub(r"(?m)^/\* (clang-format|NOLINT).*\n", "", body)
    for index, part in enumerate(re.split(r"(?ms)^(/\*.*?\*/)$", body)):
        if index % 2:
            yield prose(part)
        elif shown(part):
            yield f"```c\n{shown(part)}\n```"


def api_page() -> str:
    listed = " ".join(TOPICS.values()).split()
    if unlisted := {path.stem for path in (ROOT / "include" / "muntin").iterdir()} - set(listed):
        sys.exit(f"scripts/manual.py: add {', '.join(unlisted)} to TOPICS")
    parts = ["# API reference", "`scripts/manual` makes this page from the headers. Each contract "
             "comes before what it describes.",
             prose((ROOT / "include" / "muntin.h").read_text().split("#ifndef")[0]),
             "\n".join(["| topic | headers |", "|---|---|"] + [
                 f"| {topic} | " + ", ".join(f"[{name}.h](#{name}h)" for name in names.split())
                 + " |" for topic, names in TOPICS.items()])]
    for topic, names in TOPICS.items():
        parts += [f"## {topic}", *(part for name in names.split() for part in header_section(name))]
    return "\n\n".join(parts) + "\n"


def roff(text: str) -> str:
    escaped = text.replace("\\", r"\e").replace("-", r"\-")
    return re.sub(r"(?m)^(?=[.'])", r"\\&", escaped)


def help_of(command: list[str], folder: Path, option: str = "--help") -> str:
    """Of Python's argparse, which show and convert use, it takes long lines and no headings."""
    text = subprocess.run([str(folder / command[0]), *command[1:], option], check=True, text=True,
                          stdout=subprocess.PIPE, env={**os.environ, "COLUMNS": "999"}).stdout
    return re.sub(r"(?m)^(positional arguments|options):\n", "", text).replace("-h, --", "--")


def man_page(command: list[str], purpose: str, folder: Path, others: list[str]) -> str:
    usage, *paragraphs = help_of(command, folder).strip().split("\n\n")
    name, version = "-".join(command), help_of(["muntin"], folder, "--version").split()[-1]
    lines = [f'.TH {name.upper()} 1 "" "Muntin {version}"', ".SH NAME",
             roff(f"{name} - {purpose}"), ".SH SYNOPSIS", roff(usage.removeprefix("usage: ")),
             ".SH DESCRIPTION"]
    for paragraph in paragraphs:
        if paragraph.startswith("    "):
            lines += [".IP", ".EX", roff(textwrap.dedent(paragraph)), ".EE"]
            continue
        for line in re.sub(r"\n {20,}", "  ", paragraph).splitlines():
            item = re.fullmatch(r"  (--\S+(?: \S+)?(?: [A-Z]+(?=  ))?|\S+(?: \S+)?) +(\S.*)", line)
            if item:
                lines += [".TP", f"\\fB{roff(item[1])}\\fR", roff(item[2])]
            else:
                lines += [".PP", roff(line.strip())]
    lines.append(".SH EXIT STATUS")
    for status, meaning in STATUSES.items():
        lines += [".TP", str(status), meaning]
    return "\n".join([*lines, ".SH SEE ALSO", roff(", ".join(f"{other}(1)" for other in others)),
                      ".PP", "The manual is in share/doc/muntin of the installation.", ""])


def pages(folder: Path) -> dict[str, str]:
    commands = dict(re.findall(r"(?m)^  (\w+) +(.*)", help_of(["muntin"], folder)))
    made = {"api.md": api_page(), "man/muntin.1": man_page(
        ["muntin"], "create, start, tune and check solvers on MPI ranks and threads", folder,
        [f"muntin-{name}" for name in (*commands, *APPS)])}
    for name, purpose in commands.items():
        made[f"man/muntin-{name}.1"] = man_page(["muntin", name], purpose, folder, ["muntin"])
    for name, purpose in APPS.items():
        made[f"man/muntin-{name}.1"] = man_page([f"muntin-{name}"], purpose, folder, ["muntin-run"])
    return made


def main(folder: str, option: str = "") -> None:
    for name, text in pages(Path(folder)).items():
        path = ROOT / "docs" / name
        if option != "--check":
            path.write_text(text)
        elif not path.exists() or path.read_text() != text:
            sys.exit(f"docs/{name} is out of date; run scripts/manual")


if __name__ == "__main__":
    main(*sys.argv[1:])
