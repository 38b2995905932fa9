"""Runs benchmarks one after another, and turns their stored rows into one table and a chart."""
import argparse
import json
import sys
from pathlib import Path
from typing import Any

from .__main__ import NAMES, cost_text
from .method import Failure
from .programs import BENCH, build_folder, output_of

# The benchmarks of the manual's table of peers, in its order.
PEERS = ["halo", "halo_mpi", "sum", "stencil", "wave", "overlap", "farm", "fft", "matmul",
         "grid_poisson", "cg", "poisson", "elasticity", "le10", "modes", "adaptive", "md", "direct",
         "tree", "planets", "fractal", "languages"]
Rows = list[dict[str, Any]]


def stored(result: Path) -> Rows:
    """A benchmark's rows; of one that has a mean, that and its worst row."""
    report = json.loads(result.read_text())
    rows = report["rows"]
    if "mean" in report:
        worst = min(rows, key=lambda row: float(row["ratio"]))
        rows = [report["mean"], {**worst, "name": f"worst: {worst['name']}",
                                 "holds": all(row["holds"] for row in rows)}]
    return [{**row, "benchmark": result.stem} for row in rows]


def table(rows: Rows) -> str:
    lines = [["name", "row", "against", "Muntin", "peer", "ratio", "range"], ["---"] * 7]
    for row in rows:
        costs = [cost_text(row[side], row["unit"]) if side in row else ""
                 for side in ("muntin", "peer")]
        lines.append([f"`{row['benchmark']}`", row["name"], row["against"], *costs,
                      f"{row['ratio']:.2f}", "{:.2f}–{:.2f}".format(*row["range"])])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def print_shortfalls(rows: Rows) -> None:
    """The rows that miss a floor or a goal, the farthest from it first."""
    short = [(row, "goal" if row["holds"] else "floor") for row in rows
             if not row["holds"] or row["ratio"] < (row["goal"] or 0)]
    for row, limit in sorted(short, key=lambda miss: float(miss[0]["ratio"] / miss[0][miss[1]])):
        print(f"{row['benchmark']}, {row['name']}: {row['ratio']:.2f} is under its {limit} of "
              f"{row[limit]:g}", file=sys.stderr)


def plot(rows: Rows, path: str) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 1.2 + 0.3 * len(rows)), layout="constrained")
    axes, places = figure.subplots(), range(len(rows))
    for place, row in enumerate(rows):
        colour = "tab:blue" if row["ratio"] >= 1 else "tab:orange"
        axes.barh(place, row["ratio"] - 1, left=1, height=0.6,
                  color="silver" if row["baseline"] else colour)
        axes.plot(row["range"], [place] * 2, "k-", linewidth=1, label=None if place else "range")
    axes.set(xscale="log", xlabel="the peer's cost over Muntin's", ylim=(len(rows) - 0.5, -0.5))
    ticks = [0.5, 1, 2, 5, 10, 20, 50]
    axes.set_xticks(ticks, [f"{tick:g}×" for tick in ticks])
    axes.set_yticks(places, [f"{row['benchmark']}: {row['name']}"
                             + " (baseline)" * row["baseline"] for row in rows])
    axes.minorticks_off()
    axes.grid(axis="x", alpha=0.3)
    axes.legend()
    figure.savefig(path, dpi=80)


def main() -> int:
    parser = argparse.ArgumentParser(prog="bench/suite")
    parser.add_argument("names", nargs="*")
    parser.add_argument("--peers", action="store_true")
    parser.add_argument("--avx2", action="store_true")
    parser.add_argument("--stored", action="store_true")
    parser.add_argument("--plot")
    options = parser.parse_args()
    names = list(dict.fromkeys(PEERS * options.peers + options.names)) or NAMES
    results = build_folder(options.avx2) / "results"
    results.mkdir(parents=True, exist_ok=True)
    rows, failed = [], False
    for name in names:
        result = results / f"{name}.json"
        try:
            if not options.stored:
                result.unlink(missing_ok=True)
                result.write_text(output_of([BENCH / "run", name, "--json",
                                             *["--avx2"] * options.avx2]))
            rows += stored(result)
        except (Failure, OSError) as failure:
            print(f"bench/suite: {failure}", file=sys.stderr)
            failed = True
    print(table(rows))
    print_shortfalls(rows)
    if options.plot and rows:
        plot(rows, options.plot)
    return int(failed or not all(row["holds"] for row in rows))


if __name__ == "__main__":
    sys.exit(main())
