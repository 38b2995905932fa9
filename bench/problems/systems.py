"""The systems that the solvers' benchmarks share, and the race on one of them."""
import hashlib
import shutil
from collections.abc import Mapping
from functools import partial
from math import pi
from pathlib import Path

from harness import Bench, Failure, Report, Target, compare, near
from harness.programs import BENCH, output_of, setup

FILES = BENCH / "problems"
RECIPE = [FILES / "cube.geo", FILES / "system_muntin.c", FILES / "convert.py"]

# Coarsening by distance-2 independent sets takes a fifth less time here than GAMG's default.
GAMG = "-pc_type gamg -pc_gamg_aggressive_square_graph 0"

CYCLE = "V-cycle has its matrices"  # in floats

# The integral of the solution of Poisson's equation, by its sine series.
ODD = range(1, 100, 2)
INTEGRAL = 512 / pi**8 * sum(1 / ((i * j * k)**2 * (i * i + j * j + k * k))
                             for i in ODD for j in ODD for k in ODD)


def kept(name: str) -> Path:
    return Path(setup('mkdir -p "$cache"; echo "$cache"')) / name


def cube(bench: Bench, spacing: float) -> Path:
    """A mesh of tetrahedra, which is made once and kept."""
    path = kept(f"cube_{spacing}.msh")
    if not path.exists():
        bench.need_packages("gmsh")
        aside = path.with_suffix(".part.msh")
        output_of(["gmsh", "-3", "-bin", "-algo", "hxt", "-setnumber", "h", spacing,
                   FILES / "cube.geo", "-o", aside])
        aside.rename(path)
    return path


def system(bench: Bench, physics: str, spacing: float) -> Path:
    """The folder of a system's files, which is kept until their recipe changes."""
    recipe = hashlib.sha256(b"".join(path.read_bytes() for path in RECIPE)).hexdigest()[:8]
    folder = kept(f"{physics}_{spacing}_{recipe}")
    if not folder.exists():
        for stale in folder.parent.glob(f"{physics}_{spacing}_*"):
            shutil.rmtree(stale)
        aside = folder.with_name(f"{folder.name}.part")
        aside.mkdir()
        flags = ["--elasticity"] if physics == "elasticity" else []
        bench.muntin("system_muntin").output(cube(bench, spacing), aside, *flags, ranks=2)
        output_of([bench.peers / "bin" / "python", "-I", FILES / "convert.py", aside])
        aside.rename(folder)
    return folder


def poisson_spacing(bench: Bench) -> float:
    """For a million unknowns, or an eighth of that if quick."""
    return 0.018 if bench.quick else 0.0086


def poisson_system(bench: Bench) -> Path:
    return system(bench, "poisson", poisson_spacing(bench))


def race(bench: Bench, folder: Path, preconditioner: str,
         settings: Mapping[tuple[str, str], str], targets: Mapping[str, Target],
         exact: float | None = None) -> Report:
    """`settings` has PETSc's options for each order of the rows and name.

    Each side checks its true residual and answers with b . u. The two must agree, and be within 1%
    of the `exact` value if there is one.
    """
    muntin = partial(bench.muntin("cg_muntin").samples, folder, "--preconditioner", preconditioner,
                     ranks=2)
    peer = bench.peer("cg_peer", "-lpetsc")
    energy = muntin()["time"].answer
    if exact and not abs(energy / exact - 1) <= 0.01:
        raise Failure(f"b . u is {energy}, and should be near {exact}")
    peers = {f"{name}, {order} order": partial(peer.samples, "-system", folder / f"{order}.petsc",
                                               *options.split(), ranks=2)
             for (order, name), options in settings.items()}
    return Report(compare(muntin, peers, targets, near(energy, 1e-10 * energy),
                          units={"memory": "MB"}, rehearse=preconditioner == "multigrid"))
