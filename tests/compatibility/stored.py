"""What the tests of every format version ask of its stored files."""
import shutil
from pathlib import Path

import h5py
import numpy as np

from launch import run, summary

STEPS = 5
FARM = ["example-sweep", "--points", 40, "--paths", 400000]


def copy_files(version):
    shutil.copytree(Path(__file__).parent / f"version_{version}", ".", dirs_exist_ok=True)


def arrays(path):
    found = {}
    with h5py.File(path) as file:
        file.visititems(lambda name, item: found.update(
            {name: item[...]} if isinstance(item, h5py.Dataset) else {}))
    return {name: values for name, values in found.items() if not name.startswith("XDMF/")}


def assert_close(path, other, tolerance):
    """Bits may differ between releases and between types of CPU."""
    found, expected = arrays(path), arrays(other)
    assert found.keys() == expected.keys()
    for name, values in expected.items():
        np.testing.assert_allclose(found[name], values, 0, tolerance * np.nanmax(abs(values)),
                                   err_msg=name)


def assert_continues(checkpoint, job, tolerance, afresh=()):
    """`afresh` are the options that give a new run the choices that the checkpoint holds."""
    assert h5py.File(checkpoint).attrs["step"] == STEPS
    job = [*job, "--steps", 2 * STEPS, "--output"]
    done = run(*job, "resumed", "--restart", checkpoint, ranks=2, threads=1)
    assert done.returncode == 0 and "not restored" not in done.stderr, done.stderr
    summary(*job, "unbroken", *afresh, threads=1)
    results = sorted(Path().glob("unbroken*"))  # one for each container, and their indexes
    for path in filter(h5py.is_hdf5, results):
        assert_close(path.name.replace("unbroken", "resumed"), path, tolerance)
    assert h5py.is_hdf5(results[0])


def assert_farm_continues():
    assert 0 < h5py.File("farm.h5").attrs["step"] < 40
    summary(*FARM, "--output", "resumed", "--restart", "farm.h5", ranks=2, threads=1)
    summary(*FARM, "--output", "unbroken")
    assert_close("resumed", "unbroken", 1e-12)


def assert_serve_as_inputs(bodies, types):
    summary("program_grid_files", "--nx", 12, "--ny", 8, "--output", "copy", "--input",
            "grid.vtkhdf:/VTKHDF/CellData/temperature", ranks=2)
    assert np.array_equal(arrays("copy")["VTKHDF/CellData/u%"],
                          arrays("grid.vtkhdf")["VTKHDF/CellData/temperature"])

    summary("muntin-nbody", "--input", bodies, "--steps", 0, "--output", "copy")
    for name in "Coordinates", "Velocities", "Masses", "ParticleIDs":
        for group in types:
            assert np.array_equal(*(arrays(path)[f"PartType{group}/{name}"]
                                    for path in ("copy", bodies)))

    summary("muntin-matmul", "--a", "product.h5:/C", "--b", "product.h5:/C", "--transpose-b",
            "--output", "copy")
    stored = arrays("product.h5")["C"]
    np.testing.assert_allclose(arrays("copy")["C"], stored @ stored.T, 0, 1e-13)
