"""Runs a program again and again on two ranks, and fails another of its allocations each time."""
import json
import os
import random
import re
from pathlib import Path

from launch import run

EVERY_ONE = os.environ.get("MUNTIN_SLOW_TESTS") == "1"
SAMPLE = int(os.environ.get("MUNTIN_STARVE_SAMPLE", 12))
TRIALS_A_LAUNCH = 100  # each failure leaves communicators behind, and MPICH has 2,048
QUICK_START = {"HWLOC_SYNTHETIC": "core:1 pu:1"}


def starved_ranks(names):
    """Each run's name, with the rank that is starved in it."""
    return [(name, rank) for place, name in enumerate(names)
            for rank in (0, 1) if EVERY_ONE or rank == place % 2]


def launch_trials(app, arguments, rank, trials):
    """What each trial printed. One that ends the launch is the last."""
    setting = {"STARVE_RANK": str(rank), "STARVE_TRIALS": " ".join(map(str, trials))}
    done = run(f"program_starved_{app}", *arguments, "--json", "--quiet", "--output", "result.h5",
               ranks=2, threads=1, env={**setting, **QUICK_START}, timeout=400)
    printed = {}
    for trial in trials:
        if (path := Path(f"trial-{trial}")).exists():
            lines = path.read_text(errors="replace").splitlines()
            printed[trial] = [line for line in lines if not re.search("warning:|MPI_Abort", line)]
            path.unlink()
    assert printed, done.stderr
    if done.returncode:
        printed[max(printed)].append(f"ended {done.returncode} {done.returncode} 0")
    return printed


def is_sound(lines, digest):
    *said, ending = lines or [""]
    if ending.startswith("ended 0 0 "):
        return len(said) == 1 and json.loads(said[0])["digest"] == digest
    return ending.startswith("ended 1 1 ") and len(said) == 1 and "out of memory" in said[0]


def assert_ends_cleanly(name, rank, app, *arguments):
    """A sample is of places in the code, or it would be spent on those that loops repeat."""
    *said, ending = launch_trials(app, arguments, rank, [0])[0]
    assert ending.startswith("ended 0 0 "), said
    digest, count = json.loads(said[0])["digest"], int(ending.split()[-1])
    firsts = [int(word) for word in Path("places").read_text().split()]
    sample = random.Random(name).sample(firsts, min(SAMPLE, len(firsts)))
    trials, printed = range(1, count + 1) if EVERY_ONE else sorted(sample), {}
    while trials := [trial for trial in trials if trial not in printed]:
        printed |= launch_trials(app, arguments, rank, trials[:TRIALS_A_LAUNCH])
    print(f"{name}: failed {len(printed)} of {count} allocations, from {len(firsts)} places")
    faults = [f"allocation {trial}: " + "\n".join(lines)
              for trial, lines in printed.items() if not is_sound(lines, digest)]
    assert not faults, "\n".join(faults)
    assert any("out of memory" in lines[0] for lines in printed.values())
