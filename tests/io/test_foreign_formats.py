"""A format that is not read is named, and the command in the message makes a file that is."""
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import scipy.io
from launch import BUILD, refusal, summary
from matrices import SAMPLES, assert_the_four_bodies, matrix, refuse_matrix, sample

A = [[1, 2], [3, 4]]


def shell(command):
    path = f"{BUILD / 'bin'}:{Path(sys.executable).parent}:{os.environ['PATH']}"  # with NumPy
    if command.startswith("muntin convert"):
        pytest.importorskip("meshio")
    if not shutil.which(command.split()[0], path=path):
        pytest.skip(f"{command.split()[0]} is not installed")
    subprocess.run(command, shell=True, check=True, env={**os.environ, "PATH": path})


def follow(name, refuse, format):
    """Returns the one file that the advice makes, having seen that it spares the old one."""
    message = refuse(name, ranks=1)
    assert f"{name} is {format}" in message
    assert not (SAMPLES / name).exists() or refuse(name, ranks=3) == message
    before = Path(name).read_bytes()
    shell(re.search("`(.*)`", message)[1].replace("FILE", name))
    assert Path(name).read_bytes() == before
    new, = (path for path in [*Path().glob("NEW*"), *Path().glob("NEW/*")] if path.is_file())
    return new


def make(name, command):
    if command:
        shell(f"{command} {name}")
        return name
    return sample(name)


@pytest.mark.parametrize("name, command, format", [
    ("a.npz", None, "a NumPy archive"), ("a-v5.mat", None, "a MATLAB file"),
    ("a.bz2", "bzip2 < a.csv >", "packed by bzip2"), ("a.xz", "xz < a.csv >", "packed by xz"),
    ("a.zst", "zstd < a.csv >", "packed by zstd"), ("a.tgz", "tar -cz a.csv -f", "a tar archive"),
    ("a.zip", "python3 -c \"import shutil; shutil.make_archive('a', 'zip', '.', 'a.csv')\"",
     "a zip"),
    ("a.nc.gz", "gzip < packed.nc >", "HDF5 packed"), ("a.npy.gz", "gzip < a.npy >", ".npy packed"),
    ("1.nc", "true", "classic netCDF"), ("2.nc", "true", "classic netCDF")])
def test_a_matrix_is_cured(name, command, format):
    sample("a.csv", "packed.nc")
    np.save("a.npy", A)
    for version in 1, 2:
        with scipy.io.netcdf_file(f"{version}.nc", "w", version=version) as file:
            file.createDimension("n", 2)
            file.createVariable("A", "d", ("n", "n"))[:] = A
    new = follow(make(name, command), refuse_matrix, format)
    assert matrix(f"{new}:/A" if new.suffix == ".nc" else new) == A


def test_a_numpy_array_is_cured_for_a_field_and_for_particles():
    np.save("a.npy", A)
    new = follow("a.npy", lambda name, ranks: refusal(
        "program_grid_files", "--nx=2", "--ny=2", "--input", name), "a NumPy array")
    assert matrix(new.rename("a.h5")) == A
    new = follow("a.npy", lambda name, ranks: refusal("program_particle_file", name), "a NumPy")
    assert matrix(new) == A


@pytest.mark.parametrize("name", ["bodies.tipsy", "swapped.tipsy"])
def test_tipsy_is_cured(name):
    np.fromfile(sample("bodies.tipsy"), "u4").byteswap().tofile("swapped.tipsy")
    assert_the_four_bodies(follow(name, lambda name, ranks: refusal(
        "muntin-nbody", "--input", name, "--steps", 0, ranks=ranks), "a Tipsy snapshot"))


@pytest.mark.parametrize("name, command, format", [
    ("ansys.msh", None, "an ANSYS"), ("tet.inp", None, "an Abaqus"), ("tet.bdf", None, "a Nastran"),
    ("tet.vtu", None, "a VTK XML"), ("a.vtk", "gmsh tet.bdf -save -o", "a legacy VTK"),
    ("a.unv", "gmsh tet.bdf -save -o", "an I-DEAS"), ("a.mesh", "gmsh tet.bdf -save -o", "a Medit"),
    ("a.xdmf", "meshio convert tet.vtu", "an XDMF"), ("tet.geo", "true", "a geometry")])
def test_a_mesh_is_cured(name, command, format):
    sample("tet.bdf", "tet.vtu")
    Path("tet.geo").write_text("""SetFactory("OpenCASCADE"); Wedge(1) = {0, 0, 0, 1, 1, 1 / 3, 0};
                                  MeshSize{:} = 1;\n""")
    new = follow(make(name, command), lambda name, ranks: refusal(
        "muntin-fem", "info", name, ranks=ranks), format)
    assert summary("muntin-fem", "info", new)["measure"] == pytest.approx(1 / 6)
