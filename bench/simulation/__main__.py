"""The command line of scripts/simulate."""
import argparse
import sys

from . import report
from .runs import RANKS, SERIES, Failure, run


def main() -> int:
    known = list(dict.fromkeys(series.experiment for series in SERIES.values()))
    parser = argparse.ArgumentParser(prog="scripts/simulate")
    parser.add_argument("experiments", nargs="*", metavar="EXPERIMENT")
    parser.add_argument("--ranks", nargs="+", type=int, choices=RANKS, default=RANKS)
    parser.add_argument("--stored", action="store_true")
    parser.add_argument("--plot", metavar="FILE")
    options = parser.parse_args()
    for unknown in set(options.experiments) - set(known):
        parser.error(f"there is no experiment \"{unknown}\"; there are {', '.join(known)}")
    names = [name for name, series in SERIES.items()
             if series.experiment in (options.experiments or known)]
    ranks = sorted(set(options.ranks))
    try:
        for count in [] if options.stored else ranks:
            for name in names:
                run(name, count)
        print(report.tables(names, ranks))
        if options.plot:
            report.plot(options.plot)
        report.check_weak_scaling(names, ranks)
    except (Failure, OSError) as failure:
        print(f"simulate: {failure}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
