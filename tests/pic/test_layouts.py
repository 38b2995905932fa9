"""Particles on a grid have the same bits on any ranks and threads, and through a restart."""
from launch import summary

BEAMS = ["example-two-stream", "--output", "none", "--steps"]


def outcome(*arguments, **layout):
    report = summary(*arguments, **layout)
    return report["digest"], report["growth_rate"]


def test_two_stream_restarts_while_its_growth_is_measured():
    stopped = outcome(*BEAMS, 155, "--checkpoint", "state.h5", threads=2)
    resumed = outcome(*BEAMS, 165, "--restart", "state.h5", ranks=3, threads=1)
    assert resumed == outcome(*BEAMS, 165, threads=1) != stopped


def test_a_crowd_in_three_dimensions_is_the_same_on_any_process_grid():
    layouts = [(1, 1, "1x1x1"), (1, 3, "1x1x1"), (2, 2, "1x2x1"), (3, 1, "3x1x1"), (4, 1, "2x2x1"),
               (4, 2, "2x1x2"), (4, 1, "1x1x4"), (7, 1, "1x7x1")]
    reports = [summary("program_crowd", "--process-grid", grid, "--output", "none", ranks=ranks,
                       threads=threads) for ranks, threads, grid in layouts]
    assert len({report["digest"] for report in reports}) == 1
    assert max(report["imbalance"] for report in reports) < 1.3
