"""A header that claims more than its file holds is bad input, found before memory is asked for."""
import io
import resource
import subprocess
from pathlib import Path

import h5py
import numpy as np
import pytest
from launch import BUILD, command
from msh import encode, strip

HUGE = 2 * 10**9
MESH = "muntin-fem info big"
MATRIX = "muntin-matmul --a big --b big --transpose-b"
BODIES = "muntin-nbody --input big --steps 0"


def mesh(form, old, new):
    return encode(strip(3), form).replace(old, new, 1)


def npy():
    file = io.BytesIO()
    np.lib.format.write_array_header_1_0(file, dict(descr="<f8", fortran_order=False,
                                                    shape=(20000, 20000)))
    return file.getvalue() + bytes(64)


def hdf5(name, shape, chunks=None):
    image = io.BytesIO()
    with h5py.File(image, "w") as file:
        dataset = file.create_dataset(name, shape, "f8", chunks=chunks)
        if chunks:
            dataset[0, 0] = 1
    return image.getvalue()


def sizes(*values):
    return np.array(values, np.uint64).tobytes()


FILES = {
    "MSH 2": (MESH, mesh("2.2 1 8", b"$Nodes\n8\n", b"$Nodes\n%d\n" % HUGE)),
    "MSH 4": (MESH, mesh("4.1 0 8", b"\n2 3 2 2\n", b"\n2 3 2 %d\n" % HUGE)),
    "binary MSH 4": (MESH, mesh("4.1 1 8", sizes(1, 8, 1, 22), sizes(1, HUGE, 1, 22))),
    "coordinates": (MATRIX, b"%%%%MatrixMarket matrix coordinate real general\n9 9 %d\n" % HUGE),
    "array": (MATRIX, b"%%MatrixMarket matrix array real general\n20000 20000\n1\n"),
    "npy": (MATRIX, npy()),
    "HDF5": (MATRIX, hdf5("A", (20000, 20000))),
    "chunked HDF5": (MATRIX, hdf5("A", (10**9, 10**9), (8, 8))),
    "Gadget": (BODIES, hdf5("PartType1/Coordinates", (10**8, 3))),
}


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))


@pytest.mark.parametrize("form", FILES)
def test_an_oversized_header_is_refused_under_a_memory_cap(form):
    words, data = FILES[form]
    Path("big").write_bytes(data)
    # AddressSanitizer reserves terabytes of addresses.
    sanitized = "-fsanitize" in (BUILD / "CMakeCache.txt").read_text()
    done = subprocess.run(command(*words.split(), threads=1), capture_output=True, text=True,
                          preexec_fn=None if sanitized else cap_memory, timeout=60)
    assert done.returncode == 2, done.stderr
    assert "big" in done.stderr and ("claims" in done.stderr or "cannot fit" in done.stderr)
