"""Options, --config files and the summary, as a user meets them."""
import json
import os
import re
from pathlib import Path

import pytest
from launch import refusal, run, summary

PROGRAM = "program_options"


def given(words, **layout):
    return summary(PROGRAM, *words.split(), **layout)


def refused(words, **layout):
    return refusal(PROGRAM, *words.split(), **layout).removeprefix(PROGRAM + ": ")


@pytest.mark.parametrize("joint", [" ", "="])
def test_both_spellings_take_values_that_start_with_a_minus(joint):
    words = "--size:-3 --time-step:-1e-3 in --label:-h --method:LeapFrog --smooth"
    found = given(words.replace(":", joint))
    assert [found[key] for key in "size time_step input label method smooth".split()] == [
        -3, -1e-3, "in", "-h", 1, 1]


def test_the_last_mention_wins_and_two_dashes_end_the_options():
    found = summary(PROGRAM, "in", "--size=1", "--size", "2e3", "--smooth", "--smooth=no")
    assert (found["size"], found["size_given"], found["smooth"]) == (2000, 1, 0)
    assert json.loads(run(PROGRAM, "--json", "--", "--size").stdout)["input"] == "--size"


@pytest.mark.parametrize("words, message", [
    ("in --szie 3", "unknown option --szie; did you mean --size?"),
    ("in --time_step=3", "unknown option --time_step=3; did you mean --time-step?"),
    ("-threads 2 in", "unknown option -threads; did you mean --threads?"),
    ("in --wobble", "unknown option --wobble; see --help"),
    ("in out", 'unexpected argument "out"'),
    ("--smooth", "INPUT is missing (what to read)"),
    ("in --size", "--size needs a value"),
    ("in --size 0", "--size 0: must not be zero"),
    ("in --size 1.5", "--size 1.5: not a whole number"),
    ("in --size 99999999999999999999", "--size 99999999999999999999: not a whole number"),
    ("in --time-step 0,5", "--time-step 0,5: not a finite number"),
    ("in --time-step nan", "--time-step nan: not a finite number"),
    ("in --smooth=maybe", "--smooth maybe: use true or false"),
    ("in --method leapfog", '--method leapfog: did you mean "leapfrog"?'),
    ("in --transport pigeon", "--transport pigeon: use auto, p2p, neighbor or shared"),
    ("in --output=", "--output : the file name is empty"),
    ("in --threads -1", "--threads -1: must be from 1"),
    ("in --timeout -1", "--timeout -1: must not be negative"),
    ("in --config absent.yaml", "absent.yaml: cannot read it: No such file"),
    ("in --config .", ".: cannot read it: Is a directory"),
])
def test_bad_usage_is_refused_with_its_cause(words, message):
    assert refused(words).startswith(message)


def test_a_value_missing_at_the_very_end_is_refused_once_on_many_ranks():
    done = run(PROGRAM, "in", "--size", ranks=3)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.count(f"{PROGRAM}: --size needs a value\n") == 1


@pytest.mark.parametrize("words, ranks", [("--help", 3), ("--smooth -h", 1),
                                          ("--size x --wobble --config absent --help", 2)])
def test_help_is_printed_once_whatever_else_is_wrong(words, ranks):
    done = run(PROGRAM, *words.split(), ranks=ranks)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith(f"usage: {PROGRAM} INPUT [options]\n\nRepeats its options.\n")
    assert len(re.findall(r"--size N +cells per side \(default 8\)", done.stdout)) == 1
    assert "--transport auto|p2p|neighbor|shared" in done.stdout
    assert "digest" not in done.stdout and "(default 0)" not in done.stdout


def test_version_is_one_line():
    done = run(PROGRAM, "--version", ranks=2)
    assert (done.returncode, done.stderr) == (0, "")
    assert re.fullmatch(PROGRAM + r" \(Muntin\) \d+\.\d+\.\d+\n", done.stdout)


def test_the_command_line_wins_over_the_config_file():
    Path("c.yaml").write_text("size: 5\nTime_Step: -2\nsmooth: yes\nlabel: [1, -2]\nthreads: 3\n")
    found = given("in --config c.yaml --size 6", ranks=2)
    assert [found[key] for key in "size time_step smooth label threads".split()] == [
        6, -2, 1, "1,-2", 3]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_config_file_may_be_saved_by_windows(encoding):
    Path("c.yaml").write_bytes("size: &n 5\r\n\r\nlabel: 20 °C\r\ntime-step: *n".encode(encoding))
    found = given("in --config c.yaml")
    assert (found["size"], found["label"], found["time_step"]) == (5, "20 °C", 5)


LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{k + 1}: &a{k + 1} [*a{k}, *a{k}]\n" for k in range(60))
BAD_FILES = {
    "value": ("smooth: no\nsize: big\n", '2: size "big": not a whole number'),
    "own rule": ("\r\n\r\nsize: 0\r\n", '3: size "0": must not be zero'),
    "key": ("# note\nszie: 3\n", '2: unknown key "szie"; did you mean "size"?'),
    "repeat": ("size: 3\nlabel: x\nsize: 4\n", '3: "size" was already given on line 1'),
    "repeat in capitals": ("size: 3\nSIZE: 4\n", '2: "SIZE" was already given on line 1'),
    "tab": ("size: 3\n\tlabel: x\n", "2: not valid YAML"),
    "map as value": ("label: {a: b}\n", "1: label needs a plain value"),
    "no map": ("size=3\n", '1: expected lines of the form "key: value"'),
    "two documents": ("size: 3\n---\nsize: 4\n", "3: a second document"),
    "another file": ("size: 3\nconfig: d.yaml\n", "2: give --config on the command line"),
    "Latin-1": ("size: 3\nlabel: 20 °C\n", "2: invalid leading UTF-8 octet; save the file as"),
    "decimal comma": ("time-step: 0,5\n", '1: time-step "0,5": not a finite number, such as 0.25 '
                      "or 1e-3; write decimals with a point"),
    "decimal comma in a list": ("size: 3\rlabel: [1,5, 0]\r", '2: "1,5" may be one number or two'),
    "no-break space": ("size:\xc2\xa03\n",
                       r'1: expected lines of the form "key: value", not "size:\xc2\xa03"'),
    "keys": ("".join(f"k{k}:\n" for k in range(10001)), "10001: more than the 10000 keys"),
    "zero byte": ('label: "C:\\0ld"\n', "1: \\0 cannot stand in text"),
    "no anchor": ("label: *x\n", "1: *x names no anchor"),
    "own anchor": ("label: &x [*x]\n", "1: *x names no anchor"),
    "merge": ("a: &a {size: 3}\n<<: *a\n", "2: merging with << is not supported"),
    "nesting": ("label: " + "[" * 5000, "1: nested deeper than the 64 levels"),
    "aliases of aliases": (LAUGHS, "18: more than the 1000000 values"),
    "aliases of long text": (f"label: [&a {'x' * 10**6}{', *a' * 10**4}]", "1: more than the"),
    "size": ("#" * 2**24 + "\n", " larger than the 16 MB"),
}


@pytest.mark.parametrize("fault", BAD_FILES)
def test_a_bad_config_file_is_refused_with_its_line(fault):
    text, message = BAD_FILES[fault]
    Path("c.yaml").write_bytes(text.encode("latin-1"))
    ranks = 3 if fault in ("repeat", "size") else 1
    assert refused("in --config c.yaml", ranks=ranks).startswith("c.yaml:" + message)


def test_the_json_summary_is_the_only_line_on_standard_output():
    done = run(PROGRAM, 'a "b"\n', "--json", "--time-step", repr(0.1 + 0.2), ranks=3, threads=2)
    (line,) = done.stdout.splitlines()
    found = json.loads(line)
    assert 0 <= found.pop("seconds") < 120
    assert re.fullmatch("[0-9a-f]{16}", found.pop("digest"))
    assert found == {"size": 8, "size_given": 0, "time_step": 0.1 + 0.2, "smooth": 0, "label": None,
                     "method": 0, "input": 'a "b"\n', "infinite": None,
                     "probes": {"E": {"at": [0.5, 2]}}, "ranks": 3, "threads": 2}
    assert done.stderr.count(f"{PROGRAM}: a note\n") == 1


def test_the_plain_summary_has_a_line_for_each_key_unless_quiet():
    lines = [line.split() for line in run(PROGRAM, "in").stdout.splitlines()]
    assert ["time_step", "0.25"] in lines and ["E", "at", "(0.5,", "2)"] in lines
    done = run(PROGRAM, "in", "--quiet")
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


@pytest.fixture
def two_cpus(monkeypatch):
    """Confines the test to two CPUs, with no thread setting."""
    for name in ("MUNTIN_THREADS", "OMP_NUM_THREADS", "OMP_PROC_BIND", "OMP_PLACES"):
        monkeypatch.delenv(name, raising=False)
    allowed = os.sched_getaffinity(0)
    if len(allowed) < 2:
        pytest.skip("needs two CPUs")
    os.sched_setaffinity(0, sorted(allowed)[:2])
    yield
    os.sched_setaffinity(0, allowed)


@pytest.mark.parametrize("ranks, threads", [(1, 2), (2, 1), (3, 1)])
def test_ranks_share_the_cpus_that_they_may_use(two_cpus, ranks, threads):
    assert given("in", ranks=ranks)["threads"] == threads


def test_thread_settings_have_an_order(two_cpus):
    both = {"OMP_NUM_THREADS": "3", "MUNTIN_THREADS": "4"}
    assert given("in", env={"OMP_NUM_THREADS": "3"})["threads"] == 3
    assert given("in", env=both)["threads"] == 4
    assert given("in --threads 5", env=both)["threads"] == 5
    assert refused("in", env={"MUNTIN_THREADS": "all"}).startswith('MUNTIN_THREADS is "all"')
