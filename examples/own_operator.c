/* Solves -laplacian(u) + 100 mean(u) = f on the unit square, with u = 0 on its sides. The mean ties
 * every point to every other, so the operator is a callback, and so is its preconditioner. */
#include <math.h>
#include <muntin.h>

static const double PI = 3.14159265358979323846, COUPLING = 100;
enum { DEGREE = 8 };

typedef struct {
    mtn_operator *stencil;
    mtn_field *work;
    double cells, bound; /* the second is above every eigenvalue of the stencil */
} problem;

static void minus_laplacian(const mtn_box *box, void *user) {
    (void)user;
    const double *u = box->in[0], weight = 1 / (box->spacing[0] * box->spacing[0]);
    const ptrdiff_t up = box->stride[1];
    MTN_FOR_CELLS(box, c)
        box->out[0][c] = weight * (4 * u[c] - u[c - 1] - u[c + 1] - u[c - up] - u[c + up]);
}

/* y = A x. The sum has the same bits on any ranks and threads, and so has the whole solve. */
static void apply_system(mtn_field *x, mtn_field *y, void *user) {
    const problem *job = user;
    mtn_operator_apply(job->stencil, x, y);
    mtn_field_fill(job->work, mtn_field_sum(x) / job->cells);
    mtn_field_axpby(y, COUPLING, job->work, 1);
}

/* z is near the stencil's inverse times r: Richardson's steps from zero, one for each root of a
 * Chebyshev polynomial. That is symmetric and positive definite, as conjugate gradients need. */
static void precondition(mtn_field *r, mtn_field *z, void *user) {
    const problem *job = user;
    mtn_field_fill(z, 0);
    for (int k = DEGREE; k > 0; k--) {
        const double sine = sin(PI * k / (2 * DEGREE + 1));
        mtn_operator_apply(job->stencil, z, job->work);
        mtn_field_axpby(job->work, 1, r, -1);
        mtn_field_axpby(z, 1 / (job->bound * sine * sine), job->work, 1);
    }
}

static double exact(const double x[3], void *user) {
    (void)user;
    return sin(PI * x[0]) * sin(PI * x[1]);
}

static double source(const double x[3], void *user) {
    return 2 * PI * PI * exact(x, user) + COUPLING * 4 / (PI * PI);
}

int main(int argc, char **argv) {
    mtn_context *ctx = mtn_start(&argc, &argv);
    const int64_t n = mtn_option_int(ctx, "size", 128, "cells along each side");
    mtn_solver_desc settings = MTN_SOLVER(.tolerance = 1e-9);
    mtn_option_solver(ctx, "u", &settings); /* --u-tolerance, --u-method and --u-monitor */

    const mtn_grid_desc square = MTN_GRID(.size = {n, n}, .upper = {1, 1}, .boundary = MTN_ODD);
    mtn_grid *grid = mtn_grid_create(ctx, &square);
    mtn_field *u = mtn_grid_field(grid, "u"), *f = mtn_grid_field(grid, "f");
    mtn_output_check(ctx, NULL);
    mtn_grid_fill(grid, f, source, NULL);

    mtn_loop *stencil = mtn_grid_loop(grid, minus_laplacian, NULL);
    mtn_loop_reads(stencil, u);
    mtn_loop_writes(stencil, f);
    const double cells = (double)n * (double)n;
    problem job = {mtn_loop_operator(stencil), mtn_grid_field(grid, "work"), cells, 8 * cells};

    /* Neither callback reads a ghost itself; the stencil fetches those that it needs. */
    mtn_operator_desc own = MTN_OPERATOR(.apply = apply_system, .user = &job, .pointwise = true);
    mtn_operator *system = mtn_operator_create(mtn_field_layout(u), &own);
    own.apply = precondition;
    mtn_operator *preconditioner = mtn_operator_create(mtn_field_layout(u), &own);

    mtn_solver *solver = mtn_operator_solver(system, preconditioner, &settings);
    if (!mtn_solver_solve(solver, f, u))
        mtn_fail(ctx, MTN_FAILED, "no solution: %s", mtn_solver_outcome(solver));

    mtn_grid_fill(grid, job.work, exact, NULL);
    mtn_field_axpby(job.work, 1, u, -1);
    mtn_report(ctx, "error", mtn_field_norm(job.work, MTN_NORM_MAX));
    mtn_report_int(ctx, "iterations", mtn_solver_iterations(solver));
    mtn_field_write_result(1, &u);
    return mtn_finish(ctx);
}
