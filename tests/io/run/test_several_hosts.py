"""Hosts share a file out in large aligned pieces, and a folder that one lacks is found at once.
tests/nfs has the same on a real NFS."""
import os
import subprocess
from pathlib import Path

import h5py
import numpy as np
import pytest
from disk import accesses, mock
from launch import MPIEXEC, ROOT, TWO_NODES, command, needs_two_nodes, summary
from PIL import Image

MIB = 1 << 20
PIECE = 4 * MIB


def assert_each_piece_has_one_writer():
    writes = accesses("log", "write", "out.h5.0.part")
    others = sorted((at, size) for rank, at, size in writes if rank > 0)
    pieces = {at // PIECE for at, _ in others}
    assert pieces and others == [(piece * PIECE + at, MIB) for piece in sorted(pieces)
                                 for at in range(0, PIECE, MIB)]
    assert len({(rank, at // PIECE) for rank, at, _ in writes if rank > 0}) == len(pieces)
    assert len(writes) < 60
    assert not any(piece in pieces for rank, at, size in writes if rank == 0
                   for piece in range(at // PIECE, (at + size - 1) // PIECE + 1))


def test_a_block_cyclic_product_is_written_in_whole_pieces():
    summary("muntin-matmul", "--size", "1100x3x1024", "--write-inputs", "--output", "out.h5",
            ranks=4, threads=1, env=mock(DISK_LOG="log"))
    assert_each_piece_has_one_writer()
    with h5py.File("out.h5") as file:
        np.testing.assert_allclose(file["C"], file["A"][()] @ file["B"][()], rtol=0, atol=1e-14)


@pytest.mark.parametrize("nodes", [{}, pytest.param(TWO_NODES, marks=needs_two_nodes)])
def test_a_raster_that_outgrows_its_buffers_is_whole(nodes):
    width, height = 9001, 700
    summary("program_raster", "--size", f"{width}x{height}", "--line", "1,0.5", "--output",
            "out.h5", ranks=2, env={**nodes, **mock(DISK_LOG="log")})
    if nodes:
        assert_each_piece_has_one_writer()
    row, column = np.indices((height, width))
    with h5py.File("out.h5") as file:
        assert np.array_equal(file["ramp"], 1 + (row * width + column) / 2)
    assert np.array_equal(Image.open("picture.png"),
                          np.stack([row, column, row * column], axis=-1) % 256)
    assert set(os.listdir()) == {"log", "out.h5", "picture.png"}


# Rank 1 has a disk of its own at "own".
APART = """[ "${PMI_RANK:-$OMPI_COMM_WORLD_RANK}" = 0 ] && exec "$@"
exec unshare --mount sh -c 'mount -t tmpfs none own && exec "$@"' sh "$@" """


@pytest.mark.parametrize("arguments", [
    ["example-heat", "--size", 8, "--steps", 10**12, "--output", "own/a"],
    ["example-heat", "--size", 8, "--steps", 10**12, "--checkpoint", "own/a"],
    ["muntin-fractal", "--iterations", 10**9, "--output", "own/a"],
    ["muntin-fractal", "--iterations", 10**9, "--png", "own/a"],
    ["muntin-matmul", "--output", "own/a.npy"],
    ["muntin-fem", "solve", ROOT / "apps/fem/cases/t4.yaml", "--export-system", "own/a"],
], ids=lambda arguments: f"{arguments[0]}{arguments[-2]}")
def test_a_folder_that_one_node_does_not_share_is_found_before_the_work(arguments):
    Path("own").mkdir()
    if subprocess.run(["unshare", "--mount", "mount", "-t", "tmpfs", "none", "own"]).returncode:
        pytest.skip("this user may not mount a tmpfs")
    done = subprocess.run([MPIEXEC, "-n", "2", "sh", "-c", APART, "sh", *command(*arguments)],
                          stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=20)
    assert done.returncode == 1 and "cannot write own/a" in done.stderr, done.stderr
    assert "rank 1, on node" in done.stderr and "does not share the folder" in done.stderr
    assert [path.name for path in Path().rglob("*")] == ["own"]
