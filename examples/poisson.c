/* Poisson's equation, -laplacian(u) = f, on the unit square with u = 1 on its sides. */
#include <math.h>
#include <muntin.h>

static const double PI = 3.14159265358979323846;

/* The minus sign makes the operator positive definite, as conjugate gradients need. */
MTN_KERNEL static void minus_laplacian(const mtn_box *box, void *user) {
    (void)user;
    const double *restrict u = box->in[0];
    double *restrict image = box->out[0];
    const ptrdiff_t up = box->stride[1];
    const double wx = 1 / (box->spacing[0] * box->spacing[0]);
    const double wy = 1 / (box->spacing[1] * box->spacing[1]);
    MTN_FOR_CELLS(box, c)
        image[c] = wx * (2 * u[c] - u[c - 1] - u[c + 1]) + wy * (2 * u[c] - u[c - up] - u[c + up]);
}

/* The source for which u = 1 + exp(x) sin(pi x) sin(2 pi y). */
static double source(const double x[3], void *user) {
    (void)user;
    return exp(x[0]) * sin(2 * PI * x[1]) *
           ((5 * PI * PI - 1) * sin(PI * x[0]) - 2 * PI * cos(PI * x[0]));
}

int main(int argc, char **argv) {
    mtn_context *ctx = mtn_start(&argc, &argv);
    const mtn_boundary one = {.kind = MTN_ODD, .value = 1}, sides[] = {one, one, one, one};
    mtn_grid_desc square = MTN_GRID(.size = {256, 256}, .upper = {1, 1}, .sides = sides);
    mtn_option_sizes(ctx, "size", 2, square.size, "cells along each side");

    mtn_grid *grid = mtn_grid_create(ctx, &square);
    mtn_field *u = mtn_grid_field(grid, "u"), *f = mtn_grid_field(grid, "f");
    mtn_output_check(ctx, NULL);
    mtn_grid_fill(grid, f, source, NULL);

    mtn_loop *equation = mtn_grid_loop(grid, minus_laplacian, NULL);
    mtn_loop_reads(equation, u);
    mtn_loop_writes(equation, f); /* gives the shape of the result; a solve leaves f as it is */
    mtn_solver *solver = mtn_loop_solver(equation, NULL);
    if (!mtn_solver_solve(solver, f, u))
        mtn_fail(ctx, MTN_FAILED, "no solution: %s", mtn_solver_outcome(solver));

    mtn_report_int(ctx, "iterations", mtn_solver_iterations(solver));
    mtn_report_text(ctx, "method", mtn_solver_method(solver));
    mtn_field_write_result(1, &u);
    return mtn_finish(ctx);
}
