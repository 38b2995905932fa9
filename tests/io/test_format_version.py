"""Every reader of HDF5 refuses what a later Muntin wrote in a later format."""
import h5py
import pytest
from launch import refusal, summary

HEAT = ["example-heat", "--size", 8, "--steps", 1]
WRITERS_AND_READERS = {
    "checkpoint": ([*HEAT, "--checkpoint"], [*HEAT, "--restart"]),
    "field": ([*HEAT, "--output"], ["program_grid_files", "--nx", 8, "--ny", 8, "--input"]),
    "matrix": (["muntin-matmul", "--size", 4, "--output"],
               ["muntin-matmul", "--a", "stored.h5", "--b"]),
    "particles": (["muntin-nbody", "--plummer", 5, "--output"], ["muntin-nbody", "--input"]),
}


@pytest.mark.parametrize("kind", WRITERS_AND_READERS)
def test_a_later_format_is_refused_whatever_else_has_changed_in_it(kind):
    writer, reader = WRITERS_AND_READERS[kind]
    summary(*writer, "stored.h5")
    with h5py.File("stored.h5", "r+") as file:
        file.attrs["format_version"] += 1
        file.attrs["muntin_version"] = "7.1.0"
        file.attrs.pop("header_checksum", None)
    message = refusal(*reader, "stored.h5", ranks=2)
    assert "stored.h5 has format version 3" in message and "Muntin 7.1.0" in message


def test_the_format_version_of_another_program_does_not_count():
    with h5py.File("foreign.h5", "w") as file:
        file.attrs["format_version"] = 9
        file["values"] = [[2.0]]
    summary("muntin-matmul", "--a", "foreign.h5", "--b", "foreign.h5")
