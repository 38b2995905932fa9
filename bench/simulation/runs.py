"""What is simulated, and how smpirun is started."""
import json
import math
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
BUILD = HERE.parents[1] / "build-simulation"
RANKS = (16, 64, 256, 1024)
NODES, CORES = 64, 16  # as in cluster.xml

Summary = dict[str, Any]

# Links have just the latency and bandwidth of cluster.xml, and share it fairly. The shims charge
# all other time. SMPI's own choice of collectives first sends round a ring of all ranks.
SETTINGS = {
    "network/model": "CM02", "network/crosstraffic": 0, "network/TCP-gamma": 0,
    "contexts/stack-size": 512, "smpi/privatization": "no",
    "smpi/simulate-computation": "no", "smpi/test": 0, "smpi/iprobe": 0, "smpi/wtime": 0,
    "smpi/allreduce": "rdb", "smpi/allgather": "bruck", "smpi/alltoall": "bruck",
    "smpi/bcast": "binomial_tree", "smpi/barrier": "ompi_bruck", "smpi/allgatherv": "mpich_rdb",
}


class Failure(Exception):
    """A simulation that did not end well, or gave a wrong answer."""


@dataclass(frozen=True)
class Series:
    experiment: str
    options: Callable[[int], str]  # for so many ranks
    checked: Callable[[int], str] | None = None  # options whose digest is compared with one rank's
    eager: bool = False  # small messages leave before they are asked for; slower to simulate
    instant: float = 1e-7  # seconds within which events count as one
    most_ranks: int = RANKS[-1]  # that the host has the memory for


def box(side: int) -> Callable[[int], str]:
    """A cube of that side for each rank, with the ranks in the box nearest to a cube."""
    def options(ranks: int) -> str:
        doublings = ranks.bit_length() - 1
        return "--size " + "x".join(str(side << (doublings + axis) // 3) for axis in range(3))
    return options


def stencil(ranks: int) -> str:
    return f"{box(32)(ranks)} --time-block 1"


def beam(ranks: int) -> str:
    return f"{box(16)(ranks)} --beam"


def square(ranks: int) -> str:
    return f"--size {64 * math.isqrt(ranks)} --rebalance always"


def farm(extra: str) -> Series:
    return Series("farm", lambda ranks: f"--tasks {400 * ranks} --task-seconds 1e-4 {extra}",
                  eager=True)


def summa(algorithm: str) -> Series:
    def options(ranks: int) -> str:
        side = 1024 * math.isqrt(ranks)
        return f"--algorithm {algorithm} --size {side}x{side}x256 --hollow --free-arithmetic"
    return Series("summa", options, lambda _: f"--algorithm {algorithm} --size 1500x1500x600",
                  instant=1e-5)


SERIES = {
    "stencil": Series("stencil", stencil, stencil),
    "jacobi": Series("jacobi", box(24), box(24)),
    "pressure": Series("pressure", box(32), box(32)),
    "multigrid": Series("multigrid", box(12), box(12)),
    "deposit": Series("deposit", box(16), box(16)),
    "deposit-beam": Series("deposit", beam, beam),
    "adaptive": Series("adaptive", square, square, instant=1e-6),
    "tree": Series("tree", box(1), box(1), instant=1e-5),
    "tree-whole": Series("tree", lambda ranks: f"{box(1)(ranks)} --whole-top", instant=1e-5,
                         most_ranks=256),
    "fft": Series("fft", box(32), box(32), instant=1e-6),
    "farm-sums": farm(""),
    "farm-results": farm("--words 8"),
    "summa": summa("summa"),
    "hsumma": summa("hsumma"),
    "broadcast-1": Series("broadcast", lambda _: f"--bytes {1 << 20}"),
    "broadcast-32": Series("broadcast", lambda _: f"--bytes {32 << 20} --hollow"),
}


def launch(series: Series, ranks: int, options: str) -> Summary:
    eager = 8192 if series.eager else 0
    settings = SETTINGS | {"smpi/async-small-thresh": eager, "smpi/send-is-detached-thresh": eager,
                           "surf/precision": series.instant}
    with tempfile.TemporaryDirectory(prefix="muntin-simulation-") as scratch:
        Path(scratch, "hosts").write_text("".join(f"node{n}\n" * CORES for n in range(NODES)))
        Path(scratch, "module.so").symlink_to(BUILD / "libsimulation.so")  # smpirun splits paths
        Path(scratch, "cluster.xml").symlink_to(HERE / "cluster.xml")
        command = ["smpirun", "-np", str(ranks), "-platform", "cluster.xml", "-hostfile", "hosts",
                   "--log=root.thres:warning", *(f"--cfg={k}:{v}" for k, v in settings.items()),
                   "./module.so", "--experiment", series.experiment, "--transport", "p2p",
                   "--json", *options.split()]
        plain = {k: v for k, v in os.environ.items() if not k.startswith("MUNTIN_")}
        ended = subprocess.run(command, cwd=scratch, capture_output=True, text=True,
                               env=plain | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"})
    if ended.returncode or not ended.stdout.startswith("{"):  # a deadlock has status 0
        raise Failure(f"{series.experiment} {options} failed on {ranks} ranks:\n{ended.stderr}")
    summary: Summary = json.loads(ended.stdout)
    return summary


def stored_at(name: str, ranks: int) -> Path:
    return BUILD / "results" / f"{name}-{ranks}.json"


def run(name: str, ranks: int) -> None:
    series, began = SERIES[name], time.monotonic()
    if ranks > series.most_ranks:
        return
    options = series.options(ranks)
    summary = launch(series, ranks, options)
    if series.checked and ranks <= 64:
        checked = series.checked(ranks)
        many = summary if checked == options else launch(series, ranks, checked)
        if many["result"] != launch(series, 1, checked)["result"]:
            raise Failure(f"{name} has another digest on {ranks} ranks than on one")
    stored_at(name, ranks).parent.mkdir(exist_ok=True)
    stored_at(name, ranks).write_text(json.dumps(summary))
    print(f"{name} on {ranks} ranks took {time.monotonic() - began:.0f} s", file=sys.stderr)


def stored(name: str, ranks: int) -> Summary | None:
    path = stored_at(name, ranks)
    return json.loads(path.read_text()) if path.exists() else None
