"""Runs benchmarks one after another, and turns their stored rows into one table and a chart."""
import argparse
import json
import sys
from typing import Any

from .__main__ import NAMES, cost_text
from .method import Failure
from .programs import BENCH, BUILD, output_of

RESULTS = BUILD / "results"
Rows = list[dict[str, Any]]


def stored(name: str) -> Rows:
    report = json.loads((RESULTS / f"{name}.json").read_text())
    rows = report["rows"] + ([report["mean"]] if "mean" in report else [])
    return [{**row, "benchmark": name} for row in rows]


def table(rows: Rows) -> str:
    lines = [["name", "row", "Muntin", "peer", "ratio", "range", "floor", "goal"], ["---"] * 8]
    for row in rows:
        costs = [cost_text(row[side], row["unit"]) if side in row else ""
                 for side in ("muntin", "peer")]
        lines.append([f"`{row['benchmark']}`", row["name"], *costs, f"{row['ratio']:.2f}",
                      "{:.2f}–{:.2f}".format(*row["range"]), f"{row['floor']:g}",
                      f"{row['goal']:g}" if row["goal"] else ""])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def plot(rows: Rows, path: str) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 1.2 + 0.3 * len(rows)), layout="constrained")
    axes, places = figure.subplots(), range(len(rows))
    for place, row in enumerate(rows):
        axes.barh(place, row["ratio"] - 1, left=1, height=0.6,
                  color="tab:blue" if row["ratio"] >= 1 else "tab:orange")
        axes.plot(row["range"], [place] * 2, "k-", linewidth=1, label=None if place else "range")
    for key, colour in ("floor", "tab:red"), ("goal", "tab:green"):
        axes.plot([row[key] for row in rows], places, "|", color=colour, markersize=13,
                  markeredgewidth=2, label=key)
    axes.set(xscale="log", xlabel="the peer's cost over Muntin's", ylim=(len(rows) - 0.5, -0.5))
    ticks = [0.5, 1, 2, 5, 10, 20, 50]
    axes.set_xticks(ticks, [f"{tick:g}×" for tick in ticks])
    axes.set_yticks(places, [f"{row['benchmark']}: {row['name']}" for row in rows])
    axes.minorticks_off()
    axes.grid(axis="x", alpha=0.3)
    axes.legend()
    figure.savefig(path, dpi=80)


def main() -> int:
    parser = argparse.ArgumentParser(prog="bench/suite")
    parser.add_argument("names", nargs="*", default=NAMES)
    parser.add_argument("--stored", action="store_true")
    parser.add_argument("--plot")
    options = parser.parse_args()
    RESULTS.mkdir(parents=True, exist_ok=True)
    try:
        for name in [] if options.stored else options.names:
            (RESULTS / f"{name}.json").write_text(output_of([BENCH / "run", name, "--json"]))
        rows = [row for name in options.names for row in stored(name)]
    except (Failure, OSError) as failure:
        print(f"bench/suite: {failure}", file=sys.stderr)
        return 1
    print(table(rows))
    if options.plot:
        plot([row for row in rows if row["goal"]], options.plot)
    return int(any(row["ratio"] < row["floor"] for row in rows))


if __name__ == "__main__":
    sys.exit(main())
