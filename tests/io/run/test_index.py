"""The XDMF index lists exactly the files of one run, and takes no one else's place."""
from pathlib import Path
from xml.etree import ElementTree

import h5py
import pytest
from launch import run, summary

RUN = ["program_run", "--output", "out.h5", "--dt", 0.5]


def listed(index="out.xdmf"):
    """Each grid's time and file, once every item has proved to be there in its stated shape."""
    found = []
    for grid in ElementTree.parse(index).iterfind("Domain/Grid/Grid"):
        time = float(grid.find("Time").get("Value"))
        for item in grid.iter("DataItem"):
            name, dataset = item.text.split(":")
            path = (Path(index).parent / name).resolve()
            with h5py.File(path) as file:
                assert " ".join(map(str, file[dataset].shape)) == item.get("Dimensions")
                assert file.attrs["time"] == time
        assert path.parent == Path(index).parent.resolve()
        found.append((time, path.name))
    return found


def series(*steps):
    return [(step / 2, f"out_{step:06}.vtkhdf") for step in steps]


def test_the_index_follows_a_kill_a_restart_and_a_rerun():
    saving = [*RUN, "--checkpoint", "c.h5", "--checkpoint-every", 5, "--resume"]
    assert run(*saving, "--every", 2, "--event", "kill", "--at", 9).returncode != 0
    assert listed() == series(0, 2, 4, 6, 8)
    summary(*saving, "--every", 3, ranks=3)
    assert listed() == series(0, 2, 4, 6, 9) + [(5, "out.h5")]
    assert listed("out.old-1/out.xdmf") == series(8)
    summary(*RUN, "--every", 2, "--time", 1, ranks=2)
    assert listed() == series(0, 2)
    assert listed("out.old-2/out.xdmf") == series(0, 2, 4, 6, 9)
    summary(*RUN, "--time", 2)
    assert listed() == [(2, "out.h5")]


def test_a_long_index_is_whole_when_the_run_stops():
    done = run("program_timed", "--dt", 0.01, "--every", 1, "--name", "u" * 2000, "--time", 0.6)
    assert done.returncode == 0 and Path("program_timed.xdmf").stat().st_size > 300_000
    assert len(listed("program_timed.xdmf")) == 61


@pytest.mark.parametrize("stem", ["12:30|x", ' "<a & b>" ', "bad\udcff\x01"])
def test_names_stay_text(stem):
    for _ in range(2):
        summary("program_timed", "--every-time", 1, "--output", f"{stem}.h5", "--name", "<:&\">")
    for index in f"{stem}.xdmf", f"{stem}.old-1/{stem}.xdmf":
        assert listed(index) == [(0, f"{stem}_000000.vtkhdf"), (1, f"{stem}_000010.vtkhdf")]
        names = {item.get("Name") for item in ElementTree.parse(index).iter("Attribute")}
        assert names == {'<:&">', '<:&"> (sum)', '<:&"> (squares)'}


@pytest.mark.parametrize("more", [[], ["--every", 5]])
def test_a_users_own_index_is_spared(more):
    Path("out.xdmf").write_text("<Xdmf/>")
    done = run(*RUN, *more, ranks=2)
    assert done.returncode == 0 and done.stderr.count("out.xdmf, for ParaView") == 1
    assert Path("out.xdmf").read_text() == "<Xdmf/>"
