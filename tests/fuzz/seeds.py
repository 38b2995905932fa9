"""Fills the folder that is named on the command line with a first corpus for each fuzz target."""
import io
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
CASES = ROOT / "apps/fem/cases"


def meshes() -> Iterator[bytes]:
    coarse = ["-2", "-clscale", "1000", "-order", "1"]
    forms = [[], ["-part", "2", "-part_ghosts"], ["-save_parametric"]]
    with TemporaryDirectory() as folder:
        path = Path(folder, "seed.msh")
        for version in "msh22", "msh40", "msh41":
            for form in forms + [form + ["-bin"] for form in forms if version != "msh40"]:
                subprocess.run(["gmsh", CASES / "t4.geo", *coarse, "-format", version, *form,
                                "-o", path], check=True, capture_output=True)
                yield path.read_bytes()
    yield (CASES / "t3.msh").read_bytes()


def matrices() -> Iterator[bytes]:
    for text in ("coordinate real general\n% note\n2 3 2\n1 1 1.5D0\n2 3 -2e3\n",
                 "coordinate pattern symmetric\n2 2 2\n1 1\n2 1\n",
                 "array integer skew-symmetric\n3 3\n1\n2\n3\n"):
        yield f"%%MatrixMarket matrix {text}".encode()
    for kind in "<f8", ">i4", "<f2", "?":
        file = io.BytesIO()
        np.save(file, np.arange(6).astype(kind).reshape(2, 3).T)
        yield file.getvalue()


def tables() -> Iterator[bytes]:
    for text in ("id,mass,x,y,z,vx,vy,vz\n1,1,0.5,0,0,0,1,0\n2,1,-0.5,0,0,0,-1,0\n",
                 'Bodies\r\n"name";m [kg];x;y\r\n"Sun";1,5;0,25;1\r\n;;;\r\n',
                 "# Columns: id m x y\n1 1.0D0 0.15-100 2 # Sun\n2\t3\t4\t5\n"):
        yield text.encode()
        yield text.encode("utf-16")


def settings() -> Iterator[bytes]:
    for path in [*CASES.glob("*.yaml"), *ROOT.glob("platforms/*.yaml")]:
        yield path.read_bytes()
    yield b"mesh: a\nmaterial: {conductivity: " + b"x + sin(pi*y)**2 + " * 150 + b"1}\n"
    yield (b"mesh: a\naxisymmetric: true\ntime: {end: 9, tolerance: 1e-4}\ninitial: {from: a.h5}\n"
           b"material: {conductivity: [{T: [[0, 1], [9, 2]]}, 1 + T], density: 1,\n"
           b"  specific_heat: {T: c.csv, column: 2}, source: {t: [[5, 0], [0, 1]]}}\n")
    yield (b"mesh: a\nphysics: elasticity\nmodes: 6\ntemperature: {from: a.vtkhdf}\n"
           b"reference_temperature: 20\nboundaries: {a: {normal: 0}, b: {force: [0, 0, -1]}}\n"
           b"material: {young: [9, 4, 2 - T/99], poisson: [0.3, 0.4, 0.2], shear: [1, 2, 3],\n"
           b"  expansion: [1, 2, 3], density: 1}\n")
    yield (b"steps: 1e3\ndt: &a 0.5\nregion: [-2, *a, -1, 1]\nsize: 4x2x1\ncheck-forces: yes\n"
           b"input: 'a b.csv'\nforce: tree\n")
    yield (b"hosts: [n*]\nenvironment: {A: b}\nprograms:\n  muntin-fem: {threads: 2, "
           b"options: {refine: 1}}\n")


for target, seeds in dict(mesh=meshes, matrix=matrices, table=tables, settings=settings).items():
    corpus = Path(sys.argv[1], target)
    if not corpus.exists():
        contents = list(seeds())
        corpus.mkdir(parents=True)
        for number, content in enumerate(contents):
            (corpus / f"seed-{number}").write_bytes(content)
