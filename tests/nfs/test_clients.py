"""What three hosts write to a real NFS equals what one rank writes to a disk.

A lost write leaves zeros, so the data has none. Files have several pieces, so every host writes.
All commands run in one guest, since starting one takes a while. `.ci/run nfs` runs these tests.
"""
import json
import shlex
import subprocess

import h5py
import numpy as np
import pytest
from launch import ROOT, command

FRACTAL = ["muntin-fractal", "--center", "2.5,0", "--zoom", 1.5, "--iterations", 9]
HEAT = ["example-heat", "--size", 1300, "--steps"]
PLUMMER = ["muntin-nbody", "--softening", 0.1, "--theta", 1, "--plummer"]
RUNS = {
    "grid": ["example-poisson", "--size", 50, "--output", "grid.vtkhdf"],
    "heat": [*HEAT, 4, "--every", 4, "--output", "heat.vtkhdf"],
    "fem": ["muntin-fem", "solve", ROOT / "apps/fem/cases/t4.yaml", "--refine", 1, "--output",
            "fem.vtkhdf", "--export-system", "fem"],
    "matmul": ["muntin-matmul", "--size", "1500x9x1401", "--write-inputs", "--output", "matmul.h5"],
    "npy": ["muntin-matmul", "--size", "1500x9x1401", "--output", "npy.npy"],
    "fractal": [*FRACTAL, "--size", "3001x3000", "--png", "fractal.png", "--output", "fractal.h5"],
    "small": [*FRACTAL, "--size", "301x200", "--png", "small.png", "--output", "small.h5"],
    "mounts": [*FRACTAL, "--size", "1601x1600", "--output", "mounts.h5"],
    "nbody": [*PLUMMER, 400_000, "--output", "nbody.vtkhdf"],
    "table": [*PLUMMER, 60_000, "--output", "table.csv"],
    "frames": [*PLUMMER, 500, "--dt", 0.01, "--steps", 2, "--render", "frames", "--output", "none"],
}
ONLY_ON_NFS = {
    "saved": [*HEAT, 3, "--checkpoint", "c.h5", "--checkpoint-every", 1, "--output", "none"],
    "restarted": [*HEAT, 4, "--restart", "c.h5", "--checkpoint", "c.h5", "--output", "none"],
}


def line(name, words):
    """The ranks of "mounts" believe that they share a host, as containers on one may."""
    return (f"MPIR_CVAR_NOLOCAL={int(name != 'mounts')} on_clients "
            f"{shlex.join(command(*words, '--json', '--quiet', threads=1))} >/srv/{name}.json\n")


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    nfs, local = tmp_path_factory.mktemp("nfs"), tmp_path_factory.mktemp("local")
    script = local / "script"
    script.write_text("".join(line(*run) for run in {**RUNS, **ONLY_ON_NFS}.items()) +
                      "cp -r /srv/. /mnt/host\n")
    done = subprocess.run([ROOT / "scripts/nfs", script], cwd=nfs, stderr=subprocess.PIPE,
                          text=True)
    if done.returncode == 77:
        pytest.skip(done.stderr)
    assert done.returncode == 0, done.stderr
    script.unlink()
    for name, words in RUNS.items():
        with open(local / f"{name}.json", "w") as output:
            subprocess.run(command(*words, "--json", "--quiet"), cwd=local, stdout=output,
                           check=True)
    return nfs, local


def datasets(path):
    with h5py.File(path) as file:
        names = []
        file.visit(names.append)
        return {name: file[name][()] for name in names if isinstance(file[name], h5py.Dataset)}


def digest(path):
    return json.loads(path.read_text())["digest"]


def files_of(folder, name):
    return sorted(path.relative_to(folder) for path in folder.rglob("*")
                  if path.is_file() and str(path.relative_to(folder)).startswith(name))


@pytest.mark.parametrize("name", RUNS)
def test_every_file_equals_that_of_a_local_run(folders, name):
    nfs, local = folders
    assert files_of(nfs, name) == files_of(local, name) and len(files_of(nfs, name)) > 1
    for path in files_of(local, name):
        if path.suffix == ".json":
            assert digest(nfs / path) == digest(local / path)
        elif h5py.is_hdf5(local / path):
            np.testing.assert_equal(datasets(nfs / path), datasets(local / path))
        else:
            assert (nfs / path).read_bytes() == (local / path).read_bytes(), path


def test_the_rasters_have_no_zero_to_hide_a_loss(folders):
    for name in "fractal.h5", "small.h5", "mounts.h5":
        assert datasets(folders[1] / name)["iterations"].all()


def test_a_checkpoint_at_every_step_restarts_to_the_unbroken_digest(folders):
    nfs, local = folders
    assert digest(nfs / "saved.json") != digest(nfs / "restarted.json")
    assert digest(nfs / "restarted.json") == digest(local / "heat.json")
    assert [path.name for path in nfs.glob("c.h5*")] == ["c.h5"]
