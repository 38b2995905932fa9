"""The examples whose bits must not depend on the layout or on a restart. Add one as a row."""
import itertools
import math
import shlex
from typing import NamedTuple

import pytest

from launch import ROOT, needs_fftw, summary

SQUARE = shlex.quote(str(ROOT / "examples" / "square.msh"))


class Example(NamedTuple):
    line: str  # the program and the options of a short run
    keys: tuple = ()  # of the summary, which must agree as the digest does
    axes: int = 2  # of --process-grid; 0 if it has neither that option nor --time-block
    steps: int = 0  # of the run, which is also stopped halfway and restarted; 0 if it has no run


# On 5 x 3, some of 7 ranks own nothing, and a block of 4 steps has a halo wider than any subdomain.
EXAMPLES = {
    "heat": Example("example-heat --size 160x112", ("heat",), steps=21),
    "heat, tiny": Example("example-heat --size 5x3", ("heat",), steps=21),
    "poisson": Example("example-poisson --size 40x28", ("iterations",)),
    "poisson, tiny": Example("example-poisson --size 5x3", ("iterations",)),
    "water": Example("example-shallow-water --size 160x112", ("time", "mass_change"), steps=21),
    "water, tiny": Example("example-shallow-water --size 5x3 --time 99", ("time",), steps=21),
    "cavity": Example("example-cavity --size 13", ("time", "u_min", "iterations"), steps=4),
    "blast": Example("example-blast --size 32 --levels 3", ("time", "cells"), axes=0, steps=20),
    "bratu": Example(f"example-bratu {SQUARE} --refine 5", ("u_max",), axes=0, steps=4),
    "bratu, tiny": Example(f"example-bratu {SQUARE} --refine 1 --lambda 3", axes=0, steps=2),
    "stokes": Example(f"example-stokes {SQUARE} --refine 3", ("error_l2", "iterations"), axes=0,
                      steps=2),
    "sph": Example("example-sph --size 40", ("density_left",), axes=0, steps=24),
    "lennard-jones": Example("example-lennard-jones --cells 5 --room 2 --move-cost 0.01",
                             ("energy_end",), axes=0, steps=40),
    "two-stream": Example("example-two-stream", ("growth_rate",), axes=0, steps=12),
    "turbulence": Example("example-turbulence --size 150x131", ("energy", "enstrophy"), steps=3),
    "turbulence, tiny": Example("example-turbulence --size 6x5", ("energy",), steps=3),
}
NAMES = [pytest.param(name, marks=[needs_fftw] if "turbulence" in name else [])
         for name in EXAMPLES]


def outcome(example, *options, steps=None, **layout):
    length = ["--steps", steps or example.steps] if example.steps else []
    report = summary(*shlex.split(example.line), *length, *options, "--output", "none", **layout)
    return {key: report[key] for key in ("digest", *example.keys)}


def layouts(example, ranks):
    """Options and threads: every process grid, and 1 and 2 threads and two time blocks in turn."""
    grids = [["--process-grid", "x".join(map(str, shape))]
             for shape in itertools.product(range(1, ranks + 1), repeat=example.axes)
             if math.prod(shape) == ranks] if example.axes else [[]]
    for turn in range(max(len(grids), 2)):
        block = ["--time-block", 4 if (turn + ranks) % 2 else 1] if example.axes else []
        yield [*grids[turn % len(grids)], *block], 1 + turn % 2


def assert_same_on(example, rank_counts):
    expected = outcome(example, threads=1)
    for ranks in rank_counts:
        for options, threads in layouts(example, ranks):
            assert outcome(example, *options, ranks=ranks, threads=threads) == expected, options
    return expected


def assert_restart_gives(example, expected):
    halfway = outcome(example, "--checkpoint", "state.h5", steps=example.steps // 2, ranks=3)
    assert outcome(example, "--restart", "state.h5", ranks=2) == expected != halfway
