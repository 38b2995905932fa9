/* Times mtn_loop_solver, with its set-up, on kernels written as the manual teaches. */
#include "bench.h"
#include "grid_poisson.h"
#include <muntin.h>

MTN_KERNEL static void constant(const mtn_box *box, void *user) {
    (void)user;
    const double *restrict u = box->in[0], w = 1 / (box->spacing[0] * box->spacing[0]);
    double *restrict image = box->out[0];
    const ptrdiff_t y = box->stride[1], z = box->stride[2];
    MTN_FOR_CELLS(box, c)
        image[c] = w * (6 * u[c] - u[c - 1] - u[c + 1] - u[c - y] - u[c + y] - u[c - z] - u[c + z]);
}

static inline double flux(const double *u, const double *k, ptrdiff_t step) {
    return (k[0] + k[step]) * (u[0] - u[step]) + (k[0] + k[-step]) * (u[0] - u[-step]);
}

MTN_KERNEL static void variable(const mtn_box *box, void *user) {
    (void)user;
    const double *restrict u = box->in[0], *restrict k = box->in[1];
    double *restrict image = box->out[0];
    const double w = 0.5 / (box->spacing[0] * box->spacing[0]);
    const ptrdiff_t y = box->stride[1], z = box->stride[2];
    MTN_FOR_CELLS(box, c)
        image[c] = w * (flux(u + c, k + c, 1) + flux(u + c, k + c, y) + flux(u + c, k + c, z));
}

/* `k` is NULL for the constant coefficient, and `row` for the solve that warms up. */
static void time_solve(mtn_context *ctx, mtn_grid *grid, mtn_field *u, mtn_field *f, mtn_field *k,
                       const char *row) {
    mtn_field_fill(u, 0);
    const double start = bench_now();
    mtn_loop *equation = mtn_grid_loop(grid, k ? variable : constant, NULL);
    mtn_loop_reads(equation, u);
    if (k)
        mtn_loop_reads(equation, k);
    mtn_loop_writes(equation, f);
    mtn_solver *solver =
        mtn_loop_solver(equation, &(mtn_solver_desc)MTN_SOLVER(.tolerance = TOLERANCE));
    mtn_solver_solve(solver, f, u);
    if (!(mtn_solver_residual(solver) <= TOLERANCE))
        mtn_fail(ctx, MTN_FAILED, "no solution: %s", mtn_solver_outcome(solver));
    if (!mtn_agree(ctx))
        return;
    const double seconds = bench_since(start),
                 cells = (double)mtn_layout_total(mtn_field_layout(u));
    if (row) {
        bench_print(row, seconds, mtn_field_dot(f, u) / cells);
        mtn_report_int(ctx, k ? "variable_iterations" : "constant_iterations",
                       mtn_solver_iterations(solver));
    }
    mtn_solver_destroy(solver);
    mtn_loop_destroy(equation);
}

int main(int argc, char **argv) {
    mtn_context *ctx = mtn_start(&argc, &argv);
    const int64_t n = mtn_option_int(ctx, "size", 128, "cells along each side");
    mtn_grid *grid = mtn_grid_create(
        ctx, &(mtn_grid_desc)MTN_GRID(.size = {n, n, n}, .upper = {1, 1, 1}, .boundary = MTN_ODD));
    mtn_field *u = mtn_grid_field(grid, "u"), *f = mtn_grid_field(grid, "f");
    mtn_field *k = mtn_grid_field_create(
        grid, &(mtn_grid_field_desc)MTN_GRID_FIELD(.name = "k", .boundary = MTN_EVEN));
    mtn_grid_fill(grid, f, source, NULL);
    mtn_grid_fill(grid, k, conductivity, NULL);
    const char *const rows[] = {NULL, "constant", "variable"};
    for (int row = 0; row < 3 && mtn_agree(ctx); row++)
        time_solve(ctx, grid, u, f, row == 2 ? k : NULL, rows[row]);
    return mtn_finish(ctx);
}
