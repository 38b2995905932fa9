"""NAFEMS LE10 in FEniCSx: reads a folder's arrays, writes the result, prints D's deflection."""
import sys
from pathlib import Path
from typing import Any

import basix.ufl
import numpy as np
import ufl
from dolfinx import cpp, fem, io, mesh
from dolfinx.fem.petsc import LinearProblem
from mpi4py import MPI
from petsc4py import PETSc

YOUNG, POISSON = 210e9, 0.3
SHEAR, LAME = YOUNG / (2 + 2 * POISSON), YOUNG * POISSON / (1 + POISSON) / (1 - 2 * POISSON)
OPTIONS = {"ksp_type": "cg", "ksp_rtol": 1e-10, "ksp_norm_type": "unpreconditioned",
           "ksp_error_if_not_converged": True, "pc_type": "gamg",
           "pc_gamg_aggressive_square_graph": 0}


def read_plate(folder: Path) -> Any:
    count = -1 if MPI.COMM_WORLD.rank == 0 else 0
    cells = np.fromfile(folder / "cells", np.int64, count).reshape(-1, 10)
    return mesh.create_mesh(
        MPI.COMM_WORLD, cells=cells[:, cpp.io.perm_gmsh(mesh.CellType.tetrahedron, 10)].copy(),
        x=np.fromfile(folder / "nodes", np.float64, count).reshape(-1, 3),
        e=ufl.Mesh(basix.ufl.element("Lagrange", "tetrahedron", 2, shape=(3,))))


def stress(u: Any) -> Any:
    return 2 * SHEAR * ufl.sym(ufl.grad(u)) + LAME * ufl.div(u) * ufl.Identity(3)


def supports(space: Any, points: Any) -> list[Any]:
    x, y, z = points.T
    outer = abs((x / 3.25)**2 + (y / 2.75)**2 - 1) < 1e-5
    held = [outer | (abs(x) < 1e-9), outer | (abs(y) < 1e-9), outer & (abs(z) < 1e-9)]
    return [fem.dirichletbc(0.0, 3 * np.flatnonzero(nodes).astype(np.int32) + k, space.sub(k))
            for k, nodes in enumerate(held)]


def rigid_motions(matrix: Any, points: Any) -> Any:
    positions = matrix.createVecRight()
    positions.array[:] = points.ravel()[:positions.local_size]
    return PETSc.NullSpace().createRigidBody(positions)


def main(folder: Path) -> None:
    plate = read_plate(folder)
    space = fem.functionspace(plate, ("Lagrange", 2, (3,)))
    points = space.tabulate_dof_coordinates()
    upper = mesh.locate_entities_boundary(plate, 2, lambda x: np.isclose(x[2], 0.3))
    top = ufl.ds(domain=plate, subdomain_data=mesh.meshtags(plate, 2, np.sort(upper), 1))(1)
    u, v = ufl.TrialFunction(space), ufl.TestFunction(space)
    problem = LinearProblem(ufl.inner(stress(u), ufl.grad(v)) * ufl.dx(degree=2), -1e6 * v[2] * top,
                            bcs=supports(space, points), petsc_options=OPTIONS,
                            petsc_options_prefix="plate_")
    problem.A.setOption(PETSc.Mat.Option.SPD, True)
    problem.A.setNearNullSpace(rigid_motions(problem.A, points))
    displacement = problem.solve()
    tensors = fem.functionspace(plate, ("Lagrange", 2, (3, 3)))
    stresses = fem.Function(tensors, name="stress")
    stresses.interpolate(fem.Expression(stress(displacement), tensors.element.interpolation_points))
    with io.XDMFFile(plate.comm, folder / "fenicsx.xdmf", "w") as file:
        file.write_mesh(plate)
        file.write_function(displacement)
        file.write_function(stresses)
    at_d = np.linalg.norm(points - (2, 0, 0.3), axis=1) < 1e-9
    deflection = plate.comm.allreduce(displacement.x.array[2::3][at_d].min(initial=0), MPI.MIN)
    if plate.comm.rank == 0:
        print(deflection)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
