"""A reaction-diffusion solver that was written in Python from the manual finds the known answer."""
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from launch import BUILD, run

HERE = Path(__file__).parent
PYTHON = {"MUNTIN_PYTHON": sys.executable}

pytestmark = pytest.mark.skipif(not (BUILD / "share/muntin/python").is_dir(),
                                reason="built without Python")


def mesh_the_disc(*options):
    subprocess.run(["gmsh", "-2", HERE / "disc.geo", "-o", "disc.msh", *options], check=True)


def test_fishers_front_converges_to_the_exact_wave_at_second_order():
    """Ablowitz and Zeppetella, Bulletin of Mathematical Biology 41 (1979), 835."""
    mesh_the_disc()
    shutil.copy(HERE / "fisher.py", ".")
    Path("study.py").write_text("""import fisher, muntin
for n in range(3):
    with muntin.start(["disc.msh", "--refine", n, "--dt", 0.2 / 2**n, "--threads", 1,
                       "--quiet"]) as ctx:
        print(fisher.solve(ctx))
""")
    done = run("muntin", "run", "--ranks", 1, "--", "study.py", env=PYTHON)
    assert done.returncode == 0, done.stderr
    errors = np.array(done.stdout.split(), float)
    assert np.log2(errors[:-1] / errors[1:]) == pytest.approx([2, 2], abs=0.1)
    assert errors[-1] < 0.01  # the wave's own norm is 12


def test_the_bits_are_the_same_on_other_ranks_and_after_a_restart():
    """On so few cells, the interpreter is done before Numba would have compiled."""
    mesh_the_disc("-clscale", "4")
    Path("fisher.py").write_text((HERE / "fisher.py").read_text().replace("@muntin.compiled", ""))
    done = run("muntin", "verify", "--layouts", "1,2", "--", "fisher.py", "disc.msh",
               "--time", 0.03, "--dt", 0.01, env=PYTHON)
    assert done.returncode == 0 and "and a restart give the same bits" in done.stdout, done.stderr
