"""LE10's modes by SLEPc and MUMPS: reads a folder's arrays, writes shapes, prints frequencies."""
import sys
from math import pi, sqrt
from pathlib import Path

import ufl
from dolfinx import fem, io
from dolfinx.fem.petsc import assemble_matrix
from le10.le10_peer import read_plate, stress, supports
from petsc4py import PETSc
from slepc4py import SLEPc

DENSITY = 7800


def main(folder: Path, count: int) -> None:
    plate = read_plate(folder)
    space = fem.functionspace(plate, ("Lagrange", 2, (3,)))
    held = supports(space, space.tabulate_dof_coordinates())
    u, v = ufl.TrialFunction(space), ufl.TestFunction(space)
    stiffness = assemble_matrix(fem.form(ufl.inner(stress(u), ufl.grad(v)) * ufl.dx(degree=2)),
                                held, diag=1e12)
    mass = assemble_matrix(fem.form(DENSITY * ufl.dot(u, v) * ufl.dx(degree=4)), held)
    stiffness.assemble()
    mass.assemble()
    solver = SLEPc.EPS().create(plate.comm)
    solver.setOperators(stiffness, mass)
    solver.setProblemType(SLEPc.EPS.ProblemType.GHEP)
    solver.setDimensions(count)
    solver.setTolerances(1e-4)
    solver.setTarget(0)
    solver.getST().setType("sinvert")
    factors = solver.getST().getKSP().getPC()
    factors.setType("cholesky")
    factors.setFactorSolverType("mumps")
    PETSc.Options()["st_mat_mumps_icntl_7"] = 3  # order by SCOTCH
    solver.setFromOptions()
    solver.solve()
    shape, frequencies = fem.Function(space, name="mode"), []
    with io.XDMFFile(plate.comm, folder / "slepc.xdmf", "w") as file:
        file.write_mesh(plate)
        for k in range(count):
            frequencies.append(sqrt(solver.getEigenpair(k, shape.x.petsc_vec).real) / (2 * pi))
            shape.x.scatter_forward()
            file.write_function(shape, k)
    if plate.comm.rank == 0:
        print(*frequencies)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
