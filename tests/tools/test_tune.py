"""muntin tune, and the trial runs under it, as a user meets them."""
import json
import os
import socket
from pathlib import Path

import pytest
from launch import BUILD, refusal, run, summary

FAVOURS = BUILD / "tests" / "program_favours"
HEAT = BUILD / "bin" / "example-heat"
FOLDER = Path("home/muntin/platforms")
QUICK = ("--budget", 20, "--try", "transport=auto")


@pytest.fixture(autouse=True)
def own_profiles_and_two_cores(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("HWLOC_SYNTHETIC", "core:2 pu:1")
    for name in ("MUNTIN_THREADS", "OMP_NUM_THREADS", "MUNTIN_PLATFORM"):
        monkeypatch.delenv(name, raising=False)


def muntin(*arguments):
    done = run("muntin", *arguments)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout), done.stderr


def test_a_trial_reads_a_restart_gives_the_digest_and_writes_nothing():
    job = ("example-heat", "--size", 24)
    summary(*job, "--steps", 10, "--checkpoint", "state.h5", "--output", "none")
    before = Path("state.h5").read_bytes()
    files = ("--restart", "state.h5", "--checkpoint", "state.h5", "--every", 7, "--trace", "t.json")
    expected = summary(*job, "--steps", 50, "--output", "none")["digest"]
    whole = summary(*job, "--steps", 50, *files, ranks=3, env={"MUNTIN_TRIAL": "whole"})
    short = summary(*job, "--steps", 10**9, *files, ranks=2, env={"MUNTIN_TRIAL": "40 steps"})
    assert whole["digest"] == short["digest"] == expected
    assert "trial_steps" not in whole and short["trial_steps"] == 40
    assert os.listdir() == ["state.h5"] and Path("state.h5").read_bytes() == before
    assert "MUNTIN_TRIAL=soon" in refusal(*job, env={"MUNTIN_TRIAL": "soon"})


@pytest.mark.parametrize("favour, layout", [("ranks", (2, 1)), ("threads", (1, 2))])
def test_the_favoured_layout_wins_and_the_next_run_uses_it(favour, layout):
    found, _ = muntin("tune", *QUICK, "--json", "--", FAVOURS, "--favour", favour)
    assert (found["best"]["ranks"], found["best"]["threads"]) == layout
    used, _ = muntin("run", "--", FAVOURS, "--steps", 0, "--json")
    assert (used["ranks"], used["threads"]) == layout


def test_a_tried_option_is_saved_beside_what_the_profile_held():
    FOLDER.mkdir(parents=True)
    before = "hosts: elsewhere\nBinding: none\nprograms:\n  other: {threads: 3}\n"
    (FOLDER / "mine.yaml").write_text(before)
    Path("site.yaml").write_text("environment: {GREETING: 'no: #1'}\n")
    found, warnings = muntin("tune", *QUICK, "--try", "flavour=slow,007,broken", "--save", "mine",
                             "--platform", "site.yaml", "--json", "--", FAVOURS, "--favour=threads")
    assert found["best"]["options"] == {"flavour": "007"}
    failed, = [trial for trial in found["trials"] if trial["verdict"] == "failed"]
    assert "this flavour is broken" in failed["error"] and "this flavour is broken" in warnings
    assert "--flavour changes the result's digest" in warnings
    saved = (FOLDER / "mine.yaml").read_text()
    for kept in ("elsewhere", socket.gethostname(), "Binding: none", "other:\n    threads: 3",
                 "GREETING: 'no: #1'", "flavour: '007'"):
        assert kept in saved
    assert (FOLDER / "mine.yaml.old").read_text() == before


def test_a_plain_launch_takes_saved_options_but_not_a_grid_for_other_ranks():
    muntin("tune", *QUICK, "--try", "flavour=slow", "--json", "--", FAVOURS, "--favour=threads",
           "--steps", 1)
    assert summary("program_favours", "--steps", 0)["flavour"] == 0
    Path("grid.yaml").write_text("programs: {example-heat: {options: {process-grid: 2x2}}}")
    assert summary("example-heat", "--size", 8, "--platform", "grid.yaml")["ranks"] == 1


@pytest.mark.parametrize("options, arguments, words", [
    (["--budget", 0], [], "--budget 0"),
    (["--try", "r"], [], "NAME=A,B,C"),
    (["--try", "r=1,,2"], [], "commas"),
    (["--try", "r=1", "--try", "r=2"], [], "twice"),
    (["--try", "r=1"], ["--r", 2], "overrule"),
    (["--try", "threads=1,2"], [], "itself"),
    (["--try", "transport=p2p,sharde"], [], 'did you mean "shared"'),
    (["--save", "a/b"], [], "plain name"),
    ([], ["--threads=2"], "remove --threads"),
    ([], ["--sise", 8], "did you mean --size"),
])
def test_bad_usage_gets_one_message_and_saves_nothing(options, arguments, words):
    done = run("muntin", "tune", "--quiet", *options, "--", HEAT, *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert words in done.stderr and len(done.stderr.splitlines()) == 1
    assert not list(FOLDER.glob("*"))
