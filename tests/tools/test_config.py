"""The muntin command gives a program's --config file the weight that the program does."""
import json
from pathlib import Path

import pytest
from launch import BUILD, run

FAVOURS = BUILD / "tests" / "program_favours"
HEAT = ("--", "example-heat", "--config", "job.yaml")


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setenv("HWLOC_SYNTHETIC", "core:2 pu:1")
    for name in ("MUNTIN_THREADS", "OMP_NUM_THREADS"):
        monkeypatch.delenv(name, raising=False)


def muntin(command, *arguments):
    return run("muntin", command, "--json", *arguments)


def result(*arguments):
    done = muntin(*arguments)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_run_leaves_room_for_its_threads():
    Path("job.yaml").write_text("Threads: 2")
    assert result("run", "--dry-run", *HEAT)["ranks"] == 1


@pytest.mark.parametrize("command, config, words", [
    (["tune"], "threads: 2", "remove --threads"),
    (["tune", "--try", "r=0.1,0.2"], "r: 0.1", "overrule"),
    (["verify"], "process_grid: 1x1", "would fix the layout"),
])
def test_what_would_spoil_the_trials_is_refused(command, config, words):
    Path("job.yaml").write_text(config)
    done = muntin(*command, *HEAT)
    assert done.returncode == 2 and words in done.stderr


def test_a_weak_study_grows_a_value_from_it():
    Path("job.yaml").write_text("size: 16\nsteps: 1")
    runs = result("scale", "--weak", "--grow", "size", "--layouts", "1,2x2", "--repeats", 1,
                  "--plot", "none", *HEAT)["runs"]
    assert [each["value"] for each in runs] == ["16", "32"]


def test_every_trial_takes_the_profiles_options_unless_the_config_has_them():
    Path("p.yaml").write_text(
        "programs: {program_favours: {ranks-per-node: 5, options: {Flavour: broken}}}")
    Path("job.yaml").write_text("flavour: '007'")
    tune = ("tune", "--budget", 3, "--save", "none", "--try", "transport=auto", "--platform",
            "p.yaml", "--", FAVOURS, "--steps", 0)
    assert "this flavour is broken" in muntin(*tune).stderr
    assert result(*tune, "--config", "job.yaml")["best"]
