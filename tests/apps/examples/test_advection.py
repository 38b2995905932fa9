"""The advection example conserves mass, and repartitions without changing a bit."""
import h5py
import numpy as np
import pytest

from launch import ROOT, TWO_NODES, summary

MESH = ROOT / "apps" / "fem" / "cases" / "t4.msh"  # 0.6 along the stream, and 1 across


def advect(*arguments, steps=60, output="none", **layout):
    return summary("example-advection", MESH, "--steps", steps, "--output", output, *arguments,
                   **layout)


@pytest.fixture(scope="module", name="alone")
def run_alone():
    return advect(threads=1)


def test_mass_is_what_the_stream_brought_and_the_front_goes_at_half_its_speed():
    report = advect(output="out.vtkhdf", threads=2)
    assert report["mass"] == pytest.approx(report["mass_entered"], rel=1e-13)
    assert report["mass"] == pytest.approx(report["time"], rel=1e-3)
    with h5py.File("out.vtkhdf") as file:
        grid = file["VTKHDF"]
        x = grid["Points"][...][grid["Connectivity"][...].reshape(-1, 6), 0].mean(axis=1)
        bound = grid["CellData/bound"][...].ravel()
    # Half of what comes in is bound, so the jump condition gives the front a speed of 1/2.
    assert np.median(x[abs(bound - 0.5) < 0.3]) == pytest.approx(report["time"] / 2, abs=0.02)


@pytest.mark.parametrize("ranks, threads, env", [(2, 2, {}), (3, 1, {}), (7, 1, TWO_NODES)])
def test_repartitions_regain_the_balance_move_little_and_keep_the_digest(alone, ranks, threads,
                                                                         env):
    report = advect("--move-cost", 40, ranks=ranks, threads=threads, env=env)
    assert (report["digest"], report["mass"]) == (alone["digest"], alone["mass"])
    assert report["repartitions"] > 0 or ranks == 2  # two halves may lie along the stream
    assert report["imbalance_regained"] <= 1.1
    assert report["most_moved"] < 1 / 3
    assert (report["cut_between_nodes"] > 0) == bool(env)


def test_without_repartitions_the_front_upsets_the_balance_but_not_the_digest(alone):
    report = advect("--rebalance", "never", ranks=7, threads=2)
    assert (report["digest"], report["repartitions"]) == (alone["digest"], 0)
    assert report["imbalance"] > 1.3


def test_a_restart_on_another_layout_ends_on_the_same_bits(alone):
    advect("--checkpoint", "state.h5", "--rebalance", "always", "--every", 4, steps=8, ranks=2,
           output="part.vtkhdf")
    with h5py.File("part_000004.vtkhdf") as file:
        assert set(file["VTKHDF/CellData"]) == {"solute", "bound", "work"}
    report = advect("--restart", "state.h5", ranks=3)
    assert (report["digest"], report["mass_entered"]) == (alone["digest"], alone["mass_entered"])
