/* Times PETSc's Jacobi CG, with its set-up: -system FILE -rows N -first_rows N -format TYPE. */
#include "bench.h"
#include <petscksp.h>

#define MUST(call) PetscCallAbort(PETSC_COMM_WORLD, call)

static const double TOLERANCE = 1e-8;

/* The first of two ranks gets `first_rows` rows. */
static void load(const char *path, PetscInt first_rows, PetscInt rows, Mat *matrix, Vec *b) {
    PetscViewer file;
    const PetscInt mine = PetscGlobalRank == 0 ? first_rows : rows - first_rows;
    MUST(PetscViewerBinaryOpen(PETSC_COMM_WORLD, path, FILE_MODE_READ, &file));
    MUST(MatCreate(PETSC_COMM_WORLD, matrix));
    MUST(MatSetSizes(*matrix, mine, mine, rows, rows));
    MUST(MatSetType(*matrix, MATAIJ));
    MUST(MatLoad(*matrix, file));
    MUST(MatSetOption(*matrix, MAT_SPD, PETSC_TRUE));
    MUST(MatCreateVecs(*matrix, b, NULL));
    MUST(VecLoad(*b, file));
    MUST(PetscViewerDestroy(&file));
}

static double time_solve(Mat matrix, Vec b, Vec u) {
    KSP solver;
    PC jacobi;
    const double start = bench_now();
    MUST(KSPCreate(PETSC_COMM_WORLD, &solver));
    MUST(KSPSetOperators(solver, matrix, matrix));
    MUST(KSPSetType(solver, KSPCG));
    MUST(KSPGetPC(solver, &jacobi));
    MUST(PCSetType(jacobi, PCJACOBI));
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
    PetscInt first_rows = 0, rows = 0;
    MUST(PetscOptionsGetString(NULL, NULL, "-system", path, sizeof path, NULL));
    MUST(PetscOptionsGetString(NULL, NULL, "-format", format, sizeof format, NULL));
    MUST(PetscOptionsGetInt(NULL, NULL, "-first_rows", &first_rows, NULL));
    MUST(PetscOptionsGetInt(NULL, NULL, "-rows", &rows, NULL));
    Mat matrix, converted;
    Vec b, u;
    load(path, first_rows, rows, &matrix, &b);
    MUST(MatConvert(matrix, format, MAT_INITIAL_MATRIX, &converted));
    MUST(VecDuplicate(b, &u));
    const double seconds = time_solve(converted, b, u);
    bench_print("time", seconds, answer(matrix, b, u));
    MUST(VecDestroy(&u));
    MUST(VecDestroy(&b));
    MUST(MatDestroy(&converted));
    MUST(MatDestroy(&matrix));
    return PetscFinalize();
}
