"""No output takes the place of an input or of another output, a path that cannot be written is
found before the work, and a restart knows its inputs by their contents."""
import os
import shutil
from pathlib import Path

import pytest
from launch import ROOT, refusal, summary

# These would not end if they began.
HEAT = ["example-heat", "--size", 8, "--steps", 10**12]
NBODY = ["muntin-nbody", "--input", "in.csv", "--dt", 0.001, "--steps", 10**12]
FRACTAL = ["muntin-fractal", "--size", "2000x2000", "--iterations", 10**9]
FEM = ["muntin-fem", "solve", "t4.yaml"]
SAVE, RESTART = ["--checkpoint", "c.h5"], ["--restart", "c.h5"]
TABLE = "mass,x,y,vx,vy\n1,0,0,0,0\n0.001,1,0,0,1\n"
FAR = "s_900000000000.vtkhdf"


@pytest.fixture(autouse=True)
def inputs(work_in_an_empty_folder):
    for name in "t3.yaml", "t3.msh", "t4.yaml", "t4.msh":
        shutil.copy(ROOT / "apps/fem/cases" / name, name)
    Path("in.csv").write_text(TABLE)
    for name in "settings", "c.h5":
        Path(name).write_text("threads: 1\n")
    os.symlink("in.csv", "soft")
    os.link("in.csv", "hard")
    os.symlink("new", "ahead")
    os.symlink("new_A.mtx", "beside")
    os.symlink("t4.msh", "mesh_b.mtx")
    os.makedirs("frames/frame_000000.png")


def files():
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}


@pytest.mark.parametrize("arguments, status, words", [
    ([*HEAT, "--config", "settings", "--output", "settings"], 2, "is an input"),
    ([*HEAT, "--platform", "./settings", "--trace", "settings"], 2, "is an input"),
    ([*HEAT, *RESTART, "--output", "./c.h5"], 2, "c.h5 is an input, and --output"),
    ([*NBODY, "--trace", "soft"], 2, "in.csv is an input, and --trace"),
    ([*NBODY, "--log", "hard"], 2, "in.csv is an input"),
    ([*FEM, "--export-system", "mesh"], 2, "t4.msh is an input"),
    ([*HEAT, "--checkpoint", "ahead", "--output", "new"], 2, "are both"),
    ([*HEAT, "--checkpoint", "new", "--trace", "./new"], 2, "are both"),
    ([*HEAT, "--checkpoint", FAR, "--output", "s", "--every", 10**11], 2, "a snapshot and"),
    ([*NBODY, "--log", "new", "--checkpoint", "new"], 2, "are both"),
    ([*FRACTAL, "--png", "new", "--trace", "new"], 2, "are both"),
    ([*NBODY, "--log", "energy.png"], 2, ".csv"),
    ([*FEM, "--export-system", "new", "--output", "beside"], 2, "are both"),
    ([*NBODY, "--log", "absent/log"], 1, "its folder does not exist"),
    ([*NBODY, "--render", "frames"], 1, "it is a folder"),
    (["example-poisson", "--size", 3000, "--output", "absent/u"], 1, "its folder does not exist"),
], ids=lambda value: "_".join(map(str, value[-4:])) if isinstance(value, list) else "")
def test_a_bad_name_is_refused_before_the_work_and_costs_no_file(arguments, status, words):
    before = files()
    assert words in refusal(*arguments, status=status, timeout=20)
    assert files() == before


def test_a_restart_accepts_a_table_that_moved_and_refuses_one_that_changed():
    problem = ["muntin-nbody", "--dt", 0.001, "--steps", 6, "--input"]
    summary(*problem, "in.csv", "--steps", 3, *SAVE, "--overwrite")
    Path("moved.csv").write_text(TABLE)
    assert (summary(*problem, "moved.csv", *RESTART, ranks=2, threads=1)["digest"] ==
            summary(*problem, "in.csv")["digest"])
    Path("in.csv").write_text(TABLE.replace("0.001", "0.002"))
    for name in "in.csv", "soft":
        assert f"{name} is not the file that" in refusal(*problem, name, *RESTART)


def test_a_restart_accepts_a_case_that_moved_and_refuses_a_mesh_with_other_groups():
    summary("muntin-fem", "solve", "t3.yaml", "--steps", 2, *SAVE, "--overwrite")
    for name in "t3.yaml", "t3.msh":
        shutil.move(name, "frames")
    moved = ["muntin-fem", "solve", "frames/t3.yaml", "--steps", 3, *RESTART]
    assert summary(*moved)["steps"] == 3
    mesh = Path("frames/t3.msh")
    mesh.write_text(mesh.read_text().replace("cold", "@").replace("driven", "cold")
                    .replace("@", "driven"))
    assert "t3.msh is not the file that" in refusal(*moved)
