"""No tool writes over a file that the launched program reads, however that is named."""
import shutil
from pathlib import Path

import pytest
from launch import BUILD, ROOT, refusal

CASES = ROOT / "apps" / "fem" / "cases"
SCALE = ["scale", "--strong", "--layouts", "1x1,1x2", "--plot"]
PROFILE = "user/muntin/platforms/mine.yaml"


@pytest.mark.parametrize("tool, name, job", [
    (SCALE, "b.csv", ["muntin-nbody", "--input", "b.csv"]),
    (SCALE, "b", ["true", "--input=./b"]), (SCALE, "b", ["true", "b:/group/dataset"]),
    (SCALE, "b", ["true", "--a=b:/A"]), (SCALE, "b", ["true", "link"]),
    (SCALE, "b", ["true", "--config", "b"]), (SCALE, "b", ["true", "--config", "c.yaml"]),
    (SCALE, "b", ["true", "--platform", "./b"]), (SCALE, "b", ["b"]),
    (["run", "--batch"], "empty", ["true", "--input", "empty"]),
    (["tune", "--save"], PROFILE, ["true", "--config", PROFILE]),
    (["tune", "--save"], f"{PROFILE}.old", ["true", f"{PROFILE}.old"])])
def test_a_file_that_the_command_names_is_kept(tool, name, job):
    text = "" if name == "empty" else "transport: p2p\n"
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)
    Path(name).chmod(0o755)
    Path("link").symlink_to(name)
    Path("c.yaml").write_text(f"inputs: [a, {name}]")
    assert "is an input" in refusal("muntin", *tool, "mine" if "tune" in tool else name, "--", *job)
    assert Path(name).read_text() == text


def test_a_mesh_that_a_case_names_is_kept():
    shutil.copy(CASES / "t4.msh", "plate")
    case = (CASES / "t4.yaml").read_text()
    Path("case.yaml").write_text(case.replace("t4.msh", "plate"))
    job = [BUILD / "bin" / "muntin-fem", "solve", "case.yaml"]
    assert "plate is an input" in refusal("muntin", *SCALE, "plate", "--quiet", "--", *job)
    assert Path("plate").read_bytes() == (CASES / "t4.msh").read_bytes()
