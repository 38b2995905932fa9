"""muntin scale, on a stand-in whose times follow a known law, and on a real program."""
import json
import sys
from xml.etree import ElementTree

import pytest
from launch import BUILD, run

# A tenth of the work is serial. With one rank it needs no MPI, so the layouts vary the threads.
MODEL = """
import json, os, sys
words = " ".join(sys.argv).replace("=", " ").split()
given = dict(zip(words, words[1:]))
threads = int(given.get("--threads") or os.environ["MUNTIN_THREADS"])
seconds = float(given["--side"]) ** 3 * (0.1 + 0.9 / threads)
print(json.dumps({"ranks": 1, "threads": threads, "seconds": seconds, "digest": "1"}))
"""


@pytest.fixture(name="model")
def model_in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = tmp_path / "a<b&c"
    path.write_text(f"#!{sys.executable} -S{MODEL}")
    path.chmod(0o755)
    return path


def scale(options, *job):
    done = run("muntin", "scale", "--json", "--repeats=1", *options.split(), "--", *job)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def column(study, key):
    return [row[key] for row in study["runs"]]


def test_a_strong_study_follows_amdahl_and_keeps_an_older_plot(model):
    older = model.with_name("a<b&c-strong.svg")
    older.write_text("mine")
    study = scale("--strong --layouts 1x4,1x1,1x2", model, "--side", 2)
    assert study["serial_fraction"] == pytest.approx(0.1)
    assert column(study, "speedup") == pytest.approx([1, 1 / 0.55, 1 / 0.325])
    assert column(study, "efficiency") == pytest.approx([1, 1 / 1.1, 1 / 1.3])
    assert older.read_text() == "mine"
    plot = ElementTree.parse(study["plot"]).getroot()
    assert "Strong scaling of a<b&c" in plot.itertext()
    assert len(plot.findall(".//{*}circle[@cy]")) == 9


@pytest.mark.parametrize("start", [["--side", "10"], ["--side=10"]])
def test_a_weak_study_grows_the_option_by_its_dimension(model, start):
    study = scale("--weak --grow --side --dimension 3 --layouts 1x1,1x2,1x8", model, *start)
    assert column(study, "value") == ["10", "13", "20"]
    assert study["serial_fraction"] == pytest.approx(0.1)
    assert column(study, "gustafson") == pytest.approx([1, 1.9, 7.3])


def test_the_side_of_a_grid_grows_as_a_root_and_no_result_is_written(model):
    study = scale("--weak --grow size --layouts 1,2 --plot none", BUILD / "bin" / "example-heat",
                  "--size", 50, "--steps", 5)
    assert (column(study, "ranks"), column(study, "value")) == ([1, 2], ["50", "71"])
    assert list(model.parent.iterdir()) == [model]


@pytest.mark.parametrize("options, words", [
    ("", "one of --strong"), ("--weak", "--grow"), ("--weak --grow cells", "--cells"),
    ("--strong --layouts 1,two", '"two" is no layout'), ("--strong --layouts 4", "two or more"),
    ("--strong --plot a.png", "format .png"),
    ("--strong --repeats 0", "--repeats"), ("--strong --plot absent/a.svg", "does not exist")])
def test_bad_requests_are_refused_before_any_run(model, options, words):
    done = run("muntin", "scale", *options.split(), "--", model, "--side", 2)
    assert done.returncode != 0 and words in done.stderr and "round" not in done.stderr
