"""muntin doctor, on this machine and on described ones."""
import json
import os
import platform
import subprocess
from pathlib import Path

import pytest
from launch import TWO_NODES, command, needs_two_nodes, refusal, run, summary

BIG = {"HWLOC_SYNTHETIC": "pack:2 numa:4 l3:2 core:2 pu:2"}
PAIR = {"HWLOC_SYNTHETIC": "core:2 pu:1"}


@pytest.fixture(autouse=True)
def no_settings(monkeypatch):
    for name in ("MUNTIN_THREADS", "OMP_NUM_THREADS", "OPENBLAS_CORETYPE"):
        monkeypatch.delenv(name, raising=False)


def doctor(*arguments, **layout):
    return summary("muntin", "doctor", *arguments, **layout)


def mentions(sentences, words):
    return sum(words in sentence for sentence in sentences)


def test_it_reads_back_a_real_mask():
    cpu = max(os.sched_getaffinity(0))
    report = json.loads(subprocess.check_output(
        ["taskset", "-c", str(cpu), *command("muntin", "doctor", "--json")], timeout=60))
    rank, = report["ranks"]
    assert (report["cores"], rank["rank"], rank["cpus"], rank["mask"]) == (1, 0, [cpu], [cpu])
    assert report["mpi"]["library"].startswith(("MPICH", "Open MPI"))
    assert not os.listdir()


def test_it_counts_the_parts_of_a_machine_and_maps_the_ranks():
    report = doctor(ranks=2, threads=2, env=BIG)
    node, = report["nodes"]
    parts = ("sockets", "numa_domains", "l3_groups", "cores", "hardware_threads")
    assert [node[part] for part in parts] == [2, 8, 16, 32, 64] and report["cores"] == 32
    assert [rank["cpus"] for rank in report["ranks"]] == [list(range(32)), list(range(32, 64))]
    assert mentions(report["advice"], "spans 4 NUMA domains")
    assert mentions(report["advice"], "leaves 28 of 32 cores idle")
    assert not mentions(report["warnings"], "rank")


@needs_two_nodes
def test_nodes_with_unequal_ranks_get_a_warning():
    report = doctor(ranks=3, env={**PAIR, **TWO_NODES})
    assert [(rank["node"], rank["threads"]) for rank in report["ranks"]] == [(0, 1), (1, 2), (0, 1)]
    assert mentions(report["warnings"], "rank 1 has 2 threads and will wait for rank 0") == 1


def test_a_crowded_launch_gets_the_cure_in_the_printed_report():
    done = run("muntin", "doctor", ranks=2, threads=2, env=PAIR)
    lines = [line.split() for line in done.stdout.splitlines()]
    assert done.returncode == 0 and ["1", "0", "2", "no", "0-1", "0-1"] in lines
    assert done.stdout.count("will run slowly; use --threads 1") == 1
    assert "Nothing is wrong" not in done.stdout and "digest" not in done.stdout


def test_each_setting_names_its_source():
    Path("mine.yaml").write_text("transport: neighbor\nenvironment: {WANTED: here}\n")
    report = doctor("--platform", "mine.yaml", env={"OMP_NUM_THREADS": "1", "FI_LOG_LEVEL": "warn"})
    settings = {name: (item["value"], item["source"]) for name, item in report["settings"].items()}
    assert settings["platform"] == ("mine.yaml", "--platform")
    assert settings["threads"] == (1, "OMP_NUM_THREADS")
    assert settings["transport"] == ("neighbor", "mine.yaml")
    assert report["mpi"]["halos_within_nodes"] == "neighbor"
    assert report["mpi"]["variables"]["FI_LOG_LEVEL"] == "warn"
    assert mentions(report["warnings"], "WANTED") == 1


def test_a_narrow_blas_kernel_gets_a_cure_that_works():
    if platform.machine() != "x86_64" or " avx2 " not in Path("/proc/cpuinfo").read_text():
        pytest.skip("needs a CPU with AVX2")
    report = doctor(env={"OPENBLAS_CORETYPE": "Nehalem"})
    warning, = [text for text in report["warnings"] if "Nehalem" in text]
    name, value = warning.split()[-1].split("=")
    cured = doctor(env={name: value})
    assert cured["blas"]["kernel"] == value and not mentions(cured["warnings"], "OpenBLAS")


def test_the_launcher_of_another_mpi_is_pointed_out(tmp_path):
    Path("orterun").touch(mode=0o755)
    Path("mpiexec").symlink_to("orterun")
    report = doctor(env={"PATH": f"{tmp_path}:{os.environ['PATH']}"})
    foreign = report["mpi"]["library"].startswith("MPICH")
    assert mentions(report["advice"], f"{tmp_path}/mpiexec belongs to another MPI") == foreign


def test_a_mistyped_option_is_refused():
    assert "did you mean --threads" in refusal("muntin", "doctor", "--thraeds", 1)
