"""The command line of bench/run, and its table."""
import argparse
import importlib
import json
import os
import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean

from .method import Failure, Report, Target
from .programs import BENCH, Bench

NAMES = sorted(path.parent.name for path in BENCH.glob("*/measure.py"))


def cost_text(cost: float, unit: str) -> str:
    if unit == "s" and cost < 0.9995:
        cost, unit = (cost * 1e3, "ms") if cost >= 1e-3 else (cost * 1e6, "us")
    return f"{cost:.{3 if cost < 999 else 6}g} {unit}"


def verdict(ratio: float, target: Target) -> list[str]:
    limits = [f"{limit:g}" if limit else "" for limit in (target.floor, target.goal)]
    met = "goal met" if target.goal and ratio >= target.goal else "floor met" * bool(target.floor)
    return [*limits, met if target.holds(ratio) else "BELOW THE FLOOR"]


def table(report: Report) -> str:
    lines = [["row", "Muntin", "peer", "peer's best", "ratio", "range", "floor", "goal", "",
              "against"]]
    for row in report.rows:
        lines.append([row.name, cost_text(row.muntin, row.unit), cost_text(row.peer, row.unit),
                      row.peer_setting, f"{row.ratio:.2f}",
                      f"{min(row.ratios):.2f}-{max(row.ratios):.2f}",
                      *verdict(row.ratio, row.target), row.target.describe("").lstrip("; ")])
    if report.mean:
        mean = geometric_mean(row.ratio for row in report.rows)
        lines.append(["geometric mean", "", "", "", f"{mean:.2f}", "", *verdict(mean, report.mean),
                      ""])
    widths = [max(map(len, column)) for column in zip(*lines)]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)


def entry(name: str, ratio: float, ratios: list[float], target: Target,
          setting: str) -> dict[str, object]:
    return {"name": name, "ratio": ratio, "range": [min(ratios), max(ratios)],
            "against": target.describe(setting), "baseline": target.baseline,
            "floor": target.floor, "goal": target.goal, "holds": target.holds(ratio)}


def record(report: Report) -> dict[str, object]:
    found: dict[str, object] = {"rows": [
        {**entry(row.name, row.ratio, row.ratios, row.target, row.peer_setting),
         "muntin": row.muntin, "peer": row.peer, "unit": row.unit} for row in report.rows]}
    if report.mean:
        ratios = [row.ratio for row in report.rows]
        found["mean"] = entry("geometric mean", geometric_mean(ratios), ratios, report.mean, "")
    return found


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="bench/run", description="Runs Muntin and a peer alternately, checks both answers and "
        "reports the median ratio. Above 1, Muntin is ahead.")
    parser.add_argument("name", choices=NAMES)
    parser.add_argument("problems", nargs="*", help="of `cores`; all by default")
    parser.add_argument("--quick", action="store_true", help="use small problems, for a check")
    parser.add_argument("--avx2", action="store_true", help="keep both sides from using AVX-512")
    parser.add_argument("--json", action="store_true",
                        help="print the rows as JSON, and the table on standard error")
    options = parser.parse_args()
    if options.problems and options.name != "cores":
        parser.error(f"{options.name} has no problems to choose from; give one benchmark's name")

    if options.avx2:
        os.environ["OPENBLAS_CORETYPE"] = "Haswell"
    benchmark = importlib.import_module(f"{options.name}.measure")
    print(benchmark.__doc__, file=sys.stderr)
    try:
        with tempfile.TemporaryDirectory(prefix="muntin-bench-") as scratch:
            bench = Bench(options.quick, Path(scratch), options.avx2, options.problems)
            report: Report = benchmark.measure(bench)
    except Failure as failure:
        print(f"bench/run: {failure}", file=sys.stderr)
        return 1
    print(table(report), file=sys.stderr if options.json else sys.stdout)
    if options.json:
        print(json.dumps(record(report)))
    return 0


if __name__ == "__main__":
    sys.exit(main())
