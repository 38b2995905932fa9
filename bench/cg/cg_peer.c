/* Times PETSc's CG, with its set-up: -system FILE, then -format TYPE and PETSc's own options. */
#include "bench.h"
#include <petscksp.h>

#define MUST(call) PetscCallAbort(PETSC_COMM_WORLD, call)

static const double TOLERANCE = 1e-8;

static Vec load_vector(PetscViewer file, PetscInt nodes, PetscInt components) {
    Vec vector;
    MUST(VecCreate(PETSC_COMM_WORLD, &vector));
    MUST(VecSetSizes(vector, nodes * components, PETSC_DETERMINE));
    MUST(VecSetBlockSize(vector, components));
    MUST(VecLoad(vector, file));
    return vector;
}

static void give_rigid_body_modes(Mat matrix, Vec coordinates) {
    MatNullSpace modes;
    MUST(MatNullSpaceCreateRigidBody(coordinates, &modes));
    MUST(MatSetNearNullSpace(matrix, modes));
    MUST(MatNullSpaceDestroy(&modes));
    MUST(VecDestroy(&coordinates));
}

/* Reads a file of problems/convert.py. */
static void load(const char *path, MatType format, Mat *matrix, Vec *b) {
    PetscViewer file;
    PetscInt components, shares[2];
    MUST(PetscViewerBinaryOpen(PETSC_COMM_WORLD, path, FILE_MODE_READ, &file));
    MUST(PetscViewerBinaryRead(file, &components, 1, NULL, PETSC_INT));
    MUST(PetscViewerBinaryRead(file, shares, 2, NULL, PETSC_INT));
    const PetscInt nodes = shares[PetscGlobalRank], rows = nodes * components;
    MUST(MatCreate(PETSC_COMM_WORLD, matrix));
    MUST(MatSetSizes(*matrix, rows, rows, PETSC_DETERMINE, PETSC_DETERMINE));
    MUST(MatSetBlockSize(*matrix, components));
    MUST(MatSetType(*matrix, MATAIJ));
    MUST(MatLoad(*matrix, file));
    MUST(MatSetOption(*matrix, MAT_SPD, PETSC_TRUE));
    MUST(MatConvert(*matrix, format, MAT_INPLACE_MATRIX, matrix));
    *b = load_vector(file, nodes, components);
    if (components > 1)
        give_rigid_body_modes(*matrix, load_vector(file, nodes, 3));
    MUST(PetscViewerDestroy(&file));
}

static double time_solve(Mat matrix, Vec b, Vec u) {
    KSP solver;
    const double start = bench_now();
    MUST(KSPCreate(PETSC_COMM_WORLD, &solver));
    MUST(KSPSetOperators(solver, matrix, matrix));
    MUST(KSPSetType(solver, KSPCG));
    MUST(KSPSetNormType(solver, KSP_NORM_UNPRECONDITIONED));
    MUST(KSPSetTolerances(solver, TOLERANCE, 0, PETSC_DEFAULT, PETSC_DEFAULT));
    MUST(KSPSetFromOptions(solver));
    MUST(KSPSolve(solver, b, u));
    const double seconds = bench_since(start);
    MUST(KSPDestroy(&solver));
    return seconds;
}

/* b . u, or NaN if the true residual is too large. */
static double answer(Mat matrix, Vec b, Vec u) {
    Vec residual;
    PetscReal residual_norm, b_norm, energy;
    MUST(VecDuplicate(b, &residual));
    MUST(MatResidual(matrix, b, u, residual));
    MUST(VecNorm(residual, NORM_2, &residual_norm));
    MUST(VecNorm(b, NORM_2, &b_norm));
    MUST(VecDot(b, u, &energy));
    MUST(VecDestroy(&residual));
    return residual_norm <= 1.01 * TOLERANCE * b_norm ? energy : NAN;
}

int main(int argc, char **argv) {
    PetscCall(PetscInitialize(&argc, &argv, NULL, NULL));
    char path[PETSC_MAX_PATH_LEN] = "", format[32] = MATAIJ;
    MUST(PetscOptionsGetString(NULL, NULL, "-system", path, sizeof path, NULL));
    MUST(PetscOptionsGetString(NULL, NULL, "-format", format, sizeof format, NULL));
    Mat matrix;
    Vec b, u;
    load(path, format, &matrix, &b);
    MUST(VecDuplicate(b, &u));
    const double seconds = time_solve(matrix, b, u), energy = answer(matrix, b, u);
    bench_print("time", seconds, energy);
    bench_print("memory", bench_peak_megabytes(), energy);
    MUST(VecDestroy(&u));
    MUST(VecDestroy(&b));
    MUST(MatDestroy(&matrix));
    return PetscFinalize();
}
