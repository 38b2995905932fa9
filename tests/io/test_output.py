"""Results are in id order, carry their digest, and never replace an old file with a bad one."""
import shlex
from pathlib import Path

import h5py
import manual
import numpy as np
import pytest
from launch import refusal, summary

PROGRAM = "program_write_plain"


@pytest.mark.parametrize("ids, ranks", [(10, 1), (1001, 3), (3, 7), (0, 2)])
def test_h5py_reads_the_values_in_id_order_and_finds_the_same_digest(ids, ranks):
    name = "it's here.h5"
    result = summary(PROGRAM, "--ids", ids, "--output", name, ranks=ranks)
    with h5py.File(name) as file:
        np.testing.assert_array_equal(file["half"], np.arange(ids) / 2)
        np.testing.assert_array_equal(file["pair"], np.outer(np.arange(ids), [1, -1]))
        assert file.attrs["format_version"] == 2
        assert file.attrs["digest"].decode() == result["digest"]
        assert name in shlex.split(file.attrs["command_line"].decode())
    assert manual.digest(name, ("half", 1), ("pair", 2)) == result["digest"]


def test_output_none_gives_the_same_digest_and_no_file():
    silent = summary(PROGRAM, "--output", "none")
    assert not list(Path().iterdir())
    assert summary(PROGRAM)["digest"] == silent["digest"]
    assert [path.name for path in Path().iterdir()] == [f"{PROGRAM}.vtkhdf"]


@pytest.mark.parametrize("arguments, words", [
    (["--spoil", 7], 'field "half" is not finite at id 7'),
    (["--name", "half"], 'two fields named "half"'),
    (["--name", "a/b"], '"a/b"'),
])
def test_a_refused_result_leaves_the_old_file(arguments, words):
    Path("old.h5").write_text("old")
    assert words in refusal(PROGRAM, *arguments, "--output", "old.h5", status=1, ranks=3)
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("old.h5", "old")]
