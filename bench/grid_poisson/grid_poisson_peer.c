/* Times hypre's CG with PFMG, and their set-up: SIZE, and then 1 to skip relaxations or 0 not to.
 * The matrix is filled before the clock starts. */
#include "bench.h"
#include "grid_poisson.h"
#include <HYPRE_struct_ls.h>

enum { RED_BLACK_SYMMETRIC = 2, NON_GALERKIN = 1, ENTRIES = 4 };

typedef struct {
    HYPRE_Int size, low[3], high[3];
    size_t cells;
    HYPRE_StructGrid grid;
} slab;

static void centre_of(const slab *mine, size_t cell, double x[3]) {
    for (int axis = 0; axis < 3; cell /= (size_t)mine->size, axis++)
        x[axis] = ((double)(cell % (size_t)mine->size) + mine->low[axis] + 0.5) / mine->size;
}

/* The diagonal, and the entries for the lower neighbours; the matrix is stored as symmetric. */
static void fill_row(const slab *mine, size_t cell, int varies, double row[ENTRIES]) {
    double x[3];
    centre_of(mine, cell, x);
    const double own = varies ? conductivity(x, NULL) : 1, weight = (double)mine->size * mine->size;
    for (int side = 0; side < 6; side++) {
        double next[] = {x[0], x[1], x[2]};
        next[side / 2] += (side % 2 ? 1. : -1.) / mine->size;
        const int wall = next[side / 2] < 0 || next[side / 2] > 1;
        const double face = wall ? 2 * own : varies ? (own + conductivity(next, NULL)) / 2 : 1;
        row[0] += weight * face;
        if (side % 2 == 0 && !wall)
            row[1 + side / 2] = -weight * face;
    }
}

static HYPRE_StructMatrix make_matrix(slab *mine, int varies) {
    HYPRE_Int offsets[ENTRIES][3] = {{0, 0, 0}, {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}};
    HYPRE_StructStencil stencil;
    HYPRE_StructMatrix matrix;
    HYPRE_StructStencilCreate(3, ENTRIES, &stencil);
    for (int k = 0; k < ENTRIES; k++)
        HYPRE_StructStencilSetElement(stencil, k, offsets[k]);
    HYPRE_StructMatrixCreate(MPI_COMM_WORLD, mine->grid, stencil, &matrix);
    HYPRE_StructMatrixSetSymmetric(matrix, 1);
    HYPRE_StructMatrixInitialize(matrix);
    double *rows = calloc(mine->cells, ENTRIES * sizeof *rows);
    for (size_t cell = 0; cell < mine->cells; cell++)
        fill_row(mine, cell, varies, rows + cell * ENTRIES);
    HYPRE_StructMatrixSetBoxValues(matrix, mine->low, mine->high, ENTRIES,
                                   (HYPRE_Int[]){0, 1, 2, 3}, rows);
    HYPRE_StructMatrixAssemble(matrix);
    HYPRE_StructStencilDestroy(stencil);
    free(rows);
    return matrix;
}

static HYPRE_StructVector make_vector(slab *mine, double *values) {
    HYPRE_StructVector vector;
    HYPRE_StructVectorCreate(MPI_COMM_WORLD, mine->grid, &vector);
    HYPRE_StructVectorInitialize(vector);
    HYPRE_StructVectorSetBoxValues(vector, mine->low, mine->high, values);
    HYPRE_StructVectorAssemble(vector);
    return vector;
}

/* The seconds, or NaN if it did not converge. */
static double time_solve(HYPRE_StructMatrix matrix, HYPRE_StructVector f, HYPRE_StructVector u,
                         int skips) {
    HYPRE_StructSolver cg, cycle;
    const double start = bench_now();
    HYPRE_StructPCGCreate(MPI_COMM_WORLD, &cg);
    HYPRE_StructPCGSetTol(cg, TOLERANCE);
    HYPRE_StructPCGSetTwoNorm(cg, 1);
    HYPRE_StructPFMGCreate(MPI_COMM_WORLD, &cycle);
    HYPRE_StructPFMGSetMaxIter(cycle, 1);
    HYPRE_StructPFMGSetTol(cycle, 0);
    HYPRE_StructPFMGSetZeroGuess(cycle);
    HYPRE_StructPFMGSetRelaxType(cycle, RED_BLACK_SYMMETRIC);
    HYPRE_StructPFMGSetRAPType(cycle, NON_GALERKIN);
    HYPRE_StructPFMGSetSkipRelax(cycle, skips);
    HYPRE_StructPCGSetPrecond(cg, HYPRE_StructPFMGSolve, HYPRE_StructPFMGSetup, cycle);
    HYPRE_StructPCGSetup(cg, matrix, f, u);
    HYPRE_StructPCGSolve(cg, matrix, f, u);
    const double seconds = bench_since(start);
    double residual;
    HYPRE_StructPCGGetFinalRelativeResidualNorm(cg, &residual);
    HYPRE_StructPFMGDestroy(cycle);
    HYPRE_StructPCGDestroy(cg);
    return residual <= TOLERANCE ? seconds : NAN;
}

/* `row` is NULL for the solve that warms up. */
static void time_row(slab *mine, int varies, int skips, const char *row) {
    double *loads = calloc(2 * mine->cells, sizeof *loads), *solution = loads + mine->cells, x[3];
    for (size_t cell = 0; cell < mine->cells; cell++) {
        centre_of(mine, cell, x);
        loads[cell] = source(x, NULL);
    }
    HYPRE_StructMatrix matrix = make_matrix(mine, varies);
    HYPRE_StructVector f = make_vector(mine, loads), u = make_vector(mine, solution);
    const double seconds = time_solve(matrix, f, u, skips);
    HYPRE_StructVectorGetBoxValues(u, mine->low, mine->high, solution);
    double energy = isnan(seconds) ? NAN : 0;
    for (size_t cell = 0; cell < mine->cells; cell++)
        energy += loads[cell] * solution[cell];
    MPI_Allreduce(MPI_IN_PLACE, &energy, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    if (row)
        bench_print(row, seconds, energy / pow(mine->size, 3));
    HYPRE_StructVectorDestroy(u);
    HYPRE_StructVectorDestroy(f);
    HYPRE_StructMatrixDestroy(matrix);
    free(loads);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    HYPRE_Initialize();
    int rank, ranks;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    const int n = (int)strtol(argv[1], NULL, 10), first = n * rank / ranks,
              end = n * (rank + 1) / ranks;
    slab mine = {n, {0, 0, first}, {n - 1, n - 1, end - 1}, .cells = (size_t)n * n * (end - first)};
    HYPRE_StructGridCreate(MPI_COMM_WORLD, 3, &mine.grid);
    HYPRE_StructGridSetExtents(mine.grid, mine.low, mine.high);
    HYPRE_StructGridAssemble(mine.grid);
    const char *const rows[] = {NULL, "constant", "variable"};
    for (int row = 0; row < 3; row++)
        time_row(&mine, row == 2, argv[2][0] == '1', rows[row]);
    HYPRE_StructGridDestroy(mine.grid);
    HYPRE_Finalize();
    return MPI_Finalize();
}
