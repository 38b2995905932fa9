"""Fills the folder that is named on the command line with a first corpus for each fuzz target."""
import gzip
import io
import struct
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
CASES = ROOT / "apps/fem/cases"


def packed_too(content: bytes) -> Iterator[bytes]:
    """The harness packs what follows "gzip:"."""
    yield from (content, b"gzip:" + content, gzip.compress(content, mtime=0))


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
    yield from packed_too((CASES / "t3.msh").read_bytes())


def matrices() -> Iterator[bytes]:
    for text in ("coordinate real general\n% note\n2 3 2\n1 1 1.5D0\n2 3 -2e3\n",
                 "coordinate pattern symmetric\n2 2 2\n1 1\n2 1\n",
                 "array integer skew-symmetric\n3 3\n1\n2\n3\n"):
        yield from packed_too(f"%%MatrixMarket matrix {text}".encode())
    for text in ("T [K],k\n0,1.5\n9,2e1\n", ',0,1\n"a",1,2.5\n"b",3,4\n', "0,1\n1.5,2.5\n",
                 ',a",b\nc",1\n',
                 "Steel\r\ntemp_C;k\r\n9;1,5\r\n0;2\r\n;\r\n", "# T (K) k\n1 2D0 # low\n3\t4\n"):
        yield from packed_too(text.encode())
        yield text.encode("utf-16")
    for kind in "<f8", ">i4", "<f2", "?":
        file = io.BytesIO()
        np.save(file, np.arange(6).astype(kind).reshape(2, 3).T)
        yield from packed_too(file.getvalue())


def tables() -> Iterator[bytes]:
    for text in ("id,mass,x,y,z,vx,vy,vz,kind\n1,1,0.5,0,0,0,1,0,7\n2,1,-0.5,0,0,0,-1,0,-2\n",
                 'Bodies\r\n"name";m [kg];x;y\r\n"Sun";1,5;0,25;1\r\n;;;\r\n',
                 "# Columns: id m x y\n1 1.0D0 0.15-100 2 # Sun\n2\t3\t4\t5\n"):
        yield from packed_too(text.encode())
        yield text.encode("utf-16")


def gadget_binary(order: str, real: str, labelled: bool) -> bytes:
    """Two particles of gas, one with its mass in the header's table, and a star."""
    def record(content: bytes) -> bytes:
        mark = struct.pack(order + "I", len(content))
        return mark + content + mark

    def numbers(count: int, kind: str = real) -> bytes:
        return np.arange(1, count + 1).astype(order + kind).tobytes()

    counts = 2, 1, 0, 0, 1, 0
    header = struct.pack(order + "6I8d2i6I2i4d", *counts, 0, 0.5, 0, 0, 0, 0, 1, 0, 0, 0, *counts,
                         1, 1, 9, 0.3, 0.7, 0.7)
    blocks = {b"HEAD": header.ljust(256, b"\0"), b"POS ": numbers(12), b"VEL ": numbers(12),
              b"ID  ": numbers(4, "u4"), b"MASS": numbers(3), b"U   ": numbers(2),
              b"Z   ": numbers(6 if labelled else 2), b"OWN ": numbers(4 if labelled else 2)}
    return b"".join(record(label + struct.pack(order + "I", len(content) + 8)) * labelled
                    + record(content) for label, content in blocks.items())


def gadgets() -> Iterator[bytes]:
    for labelled in False, True:
        yield gadget_binary("<", "f4", labelled)
        yield gadget_binary(">", "f8", labelled)


def hdf5_files() -> Iterator[bytes]:
    """In the language of target_hdf5.c."""
    bodies = "PartType1/Coordinates f4 2x3 0 1 2 3\nPartType1/Velocities f8 2x3 1\n"
    header = ("Header@NumPart_ThisFile u4 6 0 2 0 0 0 0\nHeader@MassTable f8 6 0 1\n"
              "Header@NumPart_Total u4 6 0 2 0 0 0 0\nHeader@Time f8 - 1\n"
              "Header@BoxSize f8 - 9\nHeader@NumFilesPerSnapshot i4 - 1\nHeader@Code text Ours\n")
    for text in (
            header + bodies + "PartType1/ParticleIDs u8 2 7 9\nPartType1/Softening f4 2 0.1\n"
            "Units@UnitLength_in_cm f8 - 3e21\nUnits@UnitMass_in_g f8 1 2e43\n"
            "Units@UnitTime_in_s f8 - 3e16\nParameters@SofteningClassOfPartType1 i4 - 0",
            bodies + "PartType1/Masses f8 2 1\nPartType0/Position f8 1x3 5\nPartType0/Mass f4 1 2\n"
            "PartType0/Metals/Iron f4 1x2 1\nPartType0/Mass@units text g\n"
            "PartType3/TracerID u4 2 1",
            "u i2 2x3 1 2 -3\nu@scale_factor f8 - 2\nu@add_offset f4 - 1\nu@_FillValue i2 - -9\n"
            "u@missing_value i2 2 7 8\nu@_Unsigned text true\n/@_NCProperties text version=2",
            "A f8 3x2 1 2 3\nA@MATLAB_class text double",
            "g@OCTAVE_NEW_FORMAT u1 - 1\ng/value f8 2x3 1",
            "a/b f8 2x3 1\nu link /a/b", "a f8 2x3 1\nu external /a", "a f8 2x3 1\nu virtual /a",
            "VTKHDF/NumberOfCells i8 1 2\nVTKHDF/Points f8 5x3 0 0 0 1 0 0 1 1 0 0 1 0 2 0 0\n"
            "VTKHDF/Types u1 2 9 5\nVTKHDF/Offsets i8 3 0 4 7\n"
            "VTKHDF/Connectivity i8 7 0 1 2 3 1 4 2\nVTKHDF/PointData/u f8 5 1 2"):
        yield text.encode()


def options() -> Iterator[bytes]:
    yield (b"steps: 1e3\ndt: &a 0.5\nregion: [-2, *a, -1, 1]\nsize: 4x2x1\ncheck-forces: yes\n"
           b"input: 'a b.csv'\nforce: tree\nsoftening: [0=1, 5=2]\nlayouts: [1, 2x2]\n")
    for line in ("--steps 1e3 --dt=0.5 --region -2,0.5,-1,1 --size 4x2x1 --check-forces",
                 "--softening 0=0.1,5=2 --process-grid 1x1 --layouts 1,2x4;8 --set a=1 --set b",
                 "--checkpoint a.h5 --resume --wall-time 1-02:03:04 --every-time 0.5",
                 "--wall-time 12:30:00 --checkpoint=a.h5 --checkpoint-every 5 --rebalance never",
                 "--u-tolerance 1e-8 --u-method gmres --newton-monitor --force tree -- -x"):
        yield line.replace(" ", "\n").encode()


def clusters() -> Iterator[bytes]:
    yield b"7\f3\f128(x2),64\f\fshort* 64 2\nlong 128 1\n\f0::/job/step\n\f500 1000\n\f1000\fall"
    yield b"\f\f\flong\flong 48+ 2+\n\f4:cpu,cpuacct:/a\n1::/\f max 100000\fmax\f1 0 4 100"


def restarts() -> Iterator[bytes]:
    head = (b'<?xml version="1.0" encoding="UTF-8"?>\n<!-- Muntin writes this index again. Remove '
            b'this line to keep changes of your own. -->\n<Xdmf Version="2.0"><Domain>\n'
            b'<Grid Name="series" GridType="Collection" CollectionType="Temporal">\n')
    log = b"step,mass\n0,0.5\n1,0.5\n"
    inputs = b"0123456789abcdef a.h5\nfedcba9876543210 moved/b c.msh\n"
    yield b"\f".join([log + b"2,0.5\n3,0.5\n4,0.", head, b"<DataItem>:/u</DataItem>",
                      b"u_000003.h5", inputs])
    yield b"\f".join([log + b"5,1\n6,2\n", b"mine", b"none", b"u_000002.h5.1.part", b""])
    yield b"step,mass\n7,1\n"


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
    yield (b"hosts: [n*]\nenvironment: {A: b}\nprograms:\n  muntin-fem: {threads: 2, "
           b"options: {refine: 1}}\n")


SEEDS = dict(cluster=clusters, gadget=gadgets, hdf5=hdf5_files, matrix=matrices, mesh=meshes,
             options=options, restart=restarts, settings=settings, table=tables)
for target, seeds in SEEDS.items():
    corpus = Path(sys.argv[1], target)
    if not corpus.exists():
        contents = list(seeds())
        corpus.mkdir(parents=True)
        for number, content in enumerate(contents):
            (corpus / f"seed-{number}").write_bytes(content)
