"""The commands `muntin show` and `muntin convert`, which need no part of the C library."""

import argparse
import importlib
import re
import sys
from typing import Any, NoReturn

PACKAGES = {"numpy", "h5py", "matplotlib", "meshio"}


class Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self._negative_number_matcher = re.compile(r"-\.?\d")  # its own takes -1e-3 for an option

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}; see --help\n")


def parser() -> argparse.ArgumentParser:
    top = Parser(prog="muntin")
    commands = top.add_subparsers(dest="command", required=True)
    about = "Draws a result, or animates a series."
    show = commands.add_parser("show", help=about, description=about)
    add = show.add_argument
    add("file", metavar="FILE", help="a result, or a series' .xdmf or .hdf.series")
    add("--field", metavar="NAME", help="what to draw, such as depth or 'stress (xx)'")
    add("--png", metavar="OUT", help="write a .png, .gif, .pdf or .svg, and open no window")
    add("--list", action="store_true", help="list the fields, and draw nothing")
    add("--frame", metavar="N", type=int, help="one result of a series, from 0; -1 is the last")
    add("--slice", metavar="AXIS[=X]", help="where to cut a 3-D grid or mesh, or the axis "
        "along which to view particles (default z, in the middle)")
    add("--deform", metavar="X", type=float, help="magnify displacements so; 0 for none")
    add("--against", metavar="NAME", help="plot a table or particles against this field, or x")
    add("--range", metavar=("LOW", "HIGH"), type=float, nargs=2, help="of the colours or values")
    add("--log", action="store_true", help="use a logarithmic scale")
    add("--dpi", metavar="N", type=int, default=130, help="dots per inch (default 130)")
    about = "Converts a mesh to .msh with its groups, or a result to .vtu."
    add = commands.add_parser("convert", help=about, description=about).add_argument
    add("file", metavar="IN", help="a result, or a mesh that meshio reads")
    add("out", metavar="OUT", help="a .msh or .vtu file")
    add("--from", dest="format", metavar="FORMAT",
        help="meshio's name for the format of IN, such as abaqus; else its suffix tells")
    return top


def main() -> int:
    options, rest = parser().parse_known_args()
    try:
        if rest and rest[0].startswith("-"):
            raise ValueError(f"unknown option {rest[0]}; see --help")
        if rest:
            raise ValueError(f"{rest[0]} is one file too many" + (options.command == "show")
                             * "; for a series, give its .xdmf or .hdf.series")
        importlib.import_module(f"muntin.results.{options.command}").run(options)
        return 0
    except ModuleNotFoundError as error:
        package = (error.name or "").partition(".")[0]
        message = f"needs the Python package {package}: `pip install {package}`"
        if package in PACKAGES:
            message += f", or `apt install python3-{package}`"
    except OSError as error:
        message = f"{error.filename or options.file}: {error.strerror or error}"
    except ValueError as error:
        message = str(error)
    except MemoryError:
        message = f"{options.file} does not fit in memory"
    except KeyboardInterrupt:
        return 130
    print(f"muntin {options.command}:", *message.split("\n"), file=sys.stderr)
    return 2


if __name__ == "__main__":
    sys.exit(main())
