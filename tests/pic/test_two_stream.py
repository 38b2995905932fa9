"""The two-stream example against linear theory."""
import pytest

from launch import ROOT, summary


def test_two_cold_beams_grow_at_the_rate_of_linear_theory():
    report = summary("example-two-stream", "--steps", 251, "--output", "none")
    assert report["growth_rate"] == pytest.approx(8**-0.5, rel=0.005)
    assert len((ROOT / "examples" / "two_stream.c").read_text().splitlines()) <= 90
