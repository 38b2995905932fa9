"""Rows put from any thread and rank make one result and one picture, or leave the old ones."""
import zlib
from pathlib import Path

import h5py
import manual
import numpy as np
import pytest
from launch import TWO_NODES, refusal, summary
from PIL import Image

PROGRAM = "program_raster"


def files():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


@pytest.mark.parametrize("width, height, ranks, env", [
    (1, 1, 1, None), (3, 9000, 2, None), (301, 200, 3, TWO_NODES), (5, 3, 7, None)])
def test_independent_readers_find_the_values_the_pixels_and_the_digest(width, height, ranks, env):
    result = summary(PROGRAM, "--size", f"{width}x{height}", "--line", "-2, 5e-1", "--output",
                     "a.h5", ranks=ranks, env=env)
    row, column = np.indices((height, width))
    with h5py.File("a.h5") as file:
        np.testing.assert_array_equal(file["ramp"], (row * width + column) / 2 - 2)
        assert file.attrs["digest"].decode() == result["digest"]
    assert manual.digest("a.h5", ("ramp", 1)) == result["digest"]
    np.testing.assert_array_equal(Image.open("picture.png"),
                                  np.stack([row, column, row * column], axis=-1) % 256)
    assert set(files()) == {"a.h5", "picture.png"}


def chunks(data):
    at = 8
    while at < len(data):
        end = at + 8 + int.from_bytes(data[at:at + 4], "big")
        assert zlib.crc32(data[at + 4:end]) == int.from_bytes(data[end:end + 4], "big")
        yield data[at + 4:at + 8], data[at + 8:end]
        at = end + 4


def test_a_picture_of_many_bands_is_one_checked_stream_and_the_same_on_any_layout():
    width, height, pictures = 29200, 101, set()
    for ranks, threads in (1, 1), (2, 1), (3, 2), (7, 1):
        summary(PROGRAM, "--size", f"{width}x{height}", "--output", "none", ranks=ranks,
                threads=threads)
        pictures.add(Path("picture.png").read_bytes())
    picture, = pictures
    stream = b"".join(data for kind, data in chunks(picture) if kind == b"IDAT")
    assert len(zlib.decompress(stream)) == height * (3 * width + 1)
    row, column = np.indices((height, width))
    np.testing.assert_array_equal(Image.open("picture.png"),
                                  np.stack([row, column, row * column], axis=-1) % 256)


def test_a_trial_and_output_none_give_the_same_digest():
    trial = summary(PROGRAM, env={"MUNTIN_TRIAL": "whole", "MUNTIN_AUDIT": "all"})
    assert not files()
    assert [(entry["name"], entry["digest"]) for entry in trial["audit"]] == [
        ("ramp", trial["digest"])]
    assert summary(PROGRAM, "--output", "none")["digest"] == trial["digest"]
    assert set(files()) == {"picture.png"}
    assert summary(PROGRAM)["digest"] == trial["digest"]


@pytest.mark.parametrize("arguments, status, words", [
    (["--skip", 4], 1, 'row 4 of "ramp" was never put'),
    (["--extra", 22], 1, 'row 22 of "ramp" was put twice'),
    (["--extra", 21], 1, 'row 21 of "ramp" was put twice'),
    (["--extra", 23], 1, "which has 23"),
    (["--spoil", 5], 1, "not finite at row 5, column 0"),
    (["--png", "absent/a.png"], 1, "its folder does not exist"),
    (["--png", "./old.h5"], 2, "the picture and --output are both"),
    (["--png", "./new", "--output", "new"], 2, "the picture and --output are both"),
    (["--size", "2e8"], 1, "GB are free"),
    (["--size", "1e12"], 2, "too large for any file"),
    (["--size", "1000001x1"], 2, "at most 1000000 pixels"),
    (["--line", "1"], 2, "write it as X,X"),
    (["--line", "0,5,1,5"], 2, "write it as X,X"),
    (["--line", "1,inf"], 2, "write it as X,X"),
])
def test_a_refused_raster_leaves_the_old_files_and_no_others(arguments, status, words):
    for name in "old.h5", "picture.png":
        Path(name).write_text("old")
    before = files()
    assert words in refusal(PROGRAM, "--output", "old.h5", *arguments, status=status, ranks=2)
    assert files() == before
