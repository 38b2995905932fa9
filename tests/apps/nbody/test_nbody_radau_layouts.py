"""Gauss-Radau steps have one digest on any ranks and threads, and through a restart."""
import pytest

from launch import DATA, needs_data
from test_nbody import BURRAU, digest, table
from test_nbody_radau import RADAU, belt

PROBLEMS = {
    "burrau": lambda: (*table(BURRAU), "--time", 10),
    "belt": lambda: (*table(belt(300)), *RADAU, "--time", 4),
    "planets": lambda: ("--input", DATA / "bodies" / "outer_solar_system.csv",
                        "--G", 2.95912208286e-4, "--time", 5e4)}
MOVING = "--decomposition", "spatial", "--rebalance", "always"


@pytest.mark.parametrize("name", ["burrau", "belt", pytest.param("planets", marks=needs_data)])
def test_one_digest_on_any_layout_and_through_a_restart(name):
    options = PROBLEMS[name]()
    digests = {digest(*options, *(MOVING if threads == 2 else ()), ranks=ranks, threads=threads)
               for ranks in (1, 2, 3, 7) for threads in (1, 2)}
    digest(*options, *MOVING, "--steps", 37, "--checkpoint", "state.h5", ranks=3)
    assert digests == {digest(*options, "--restart", "state.h5", ranks=2, threads=2)}
