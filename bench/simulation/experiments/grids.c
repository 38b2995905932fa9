/* Explicit and implicit steps of diffusion, and Fourier transforms, on a periodic box. */
#include "experiment.h"

#include "runtime.h"
#include <math.h>

enum { STEPS = 8, REDUCTIONS = 4 };

/* Sets u + r L u, where L is the seven-point Laplacian. */
MTN_KERNEL static void diffuse(const mtn_box *box, void *user) {
    const double r = *(const double *)user;
    const double *restrict u = box->in[0];
    double *restrict next = box->out[0];
    const ptrdiff_t y = box->stride[1], z = box->stride[2];
    MTN_FOR_CELLS(box, c)
        next[c] =
            u[c] + r * (u[c - 1] + u[c + 1] + u[c - y] + u[c + y] + u[c - z] + u[c + z] - 6 * u[c]);
    sim_charge((double)(box->size[0] * box->size[1] * box->size[2]) * sim_model.cell_seconds);
}

/* Has no two cells alike, so that a misplaced halo changes the digest. */
static double rough(const double x[3], void *user) {
    (void)user;
    const double phase = 0.618 * x[0] * x[0] + 0.414 * x[1] * x[1] + 0.732 * x[2] * (x[2] + x[0]);
    return phase - floor(phase);
}

static mtn_grid *make_box(mtn_context *ctx) {
    mtn_grid_desc box = MTN_GRID(.size = {32, 32, 32}, .boundary = MTN_PERIODIC);
    mtn_option_sizes(ctx, "size", 3, box.size, "cells along each axis");
    return mtn_grid_create(ctx, &box);
}

static void time_reductions(mtn_context *ctx) {
    stretch_begin(ctx);
    for (int k = 0; k < REDUCTIONS; k++) {
        mtn_tally tally = MTN_TALLY(MTN_SUM);
        double sum;
        mtn_tally_add(&tally, 1, &(double){mtn_rank(ctx)});
        mtn_tally_reduce(ctx, 1, &tally, &sum);
        if (2 * sum != (double)mtn_ranks(ctx) * (mtn_ranks(ctx) - 1))
            mtn_fail(ctx, MTN_FAILED, "the ranks add up to %g", sum);
    }
    stretch_end(ctx, "reduction", REDUCTIONS);
}

void simulate_stencil(mtn_context *ctx) {
    double r = 0.1;
    stretch_begin(ctx);
    mtn_grid *grid = make_box(ctx);
    mtn_field *u = mtn_grid_field(grid, "u");
    mtn_grid_fill(grid, u, rough, NULL);
    mtn_loop *step = mtn_grid_loop(grid, diffuse, &r);
    mtn_loop_updates(step, u);
    mtn_loop_iterate(step, STEPS); /* makes the plans and the exchanges */
    stretch_end(ctx, "set_up", 1);
    const double heat = mtn_field_sum(u);
    stretch_begin(ctx);
    mtn_loop_iterate(step, STEPS);
    stretch_end(ctx, "step", STEPS);
    if (!(fabs(mtn_field_sum(u) - heat) < 1e-12 * heat))
        mtn_fail(ctx, MTN_FAILED, "the heat is not conserved");
    report_digest(ctx, u);
    time_reductions(ctx);
}

void simulate_jacobi(mtn_context *ctx) {
    double r = -0.25;
    mtn_grid *grid = make_box(ctx);
    mtn_field *x = mtn_grid_field(grid, "x"), *b = mtn_grid_field(grid, "b");
    mtn_loop *system = mtn_grid_loop(grid, diffuse, &r);
    mtn_loop_reads(system, x);
    mtn_loop_writes(system, b);
    const mtn_solver_desc settings = MTN_SOLVER(.tolerance = 1e-6, .preconditioner = MTN_JACOBI);
    mtn_solver *solver = mtn_loop_solver(system, &settings);
    mtn_grid_fill(grid, b, rough, NULL);
    solve_in_stretches(solver, b, x);
}

void simulate_fft(mtn_context *ctx) {
    mtn_grid *grid = make_box(ctx);
    mtn_field *u = mtn_grid_field(grid, "u");
    mtn_grid_fill(grid, u, rough, NULL);
    const double before = mtn_field_dot(u, u);
    stretch_begin(ctx);
    mtn_fft *fft = mtn_fft_create(u, NULL);
    mtn_field *spectrum = mtn_fft_field(fft, "spectrum");
    stretch_end(ctx, "set_up", 1);
    stretch_begin(ctx);
    mtn_fft_forward(fft, spectrum, u);
    mtn_fft_backward(fft, u, spectrum);
    stretch_end(ctx, "trip", 1);
    if (!(fabs(mtn_field_dot(u, u) - before) < 1e-12 * before))
        mtn_fail(ctx, MTN_FAILED, "the field does not come back");
    report_digest(ctx, spectrum);
}

/* Sets -L u, which is singular on a periodic box. */
MTN_KERNEL static void minus_laplacian(const mtn_box *box, void *user) {
    diffuse(box, user);
    MTN_FOR_CELLS(box, c)
        box->out[0][c] -= box->in[0][c];
}

static double balanced(const double x[3], void *mean) {
    return rough(x, NULL) - *(const double *)mean;
}

void simulate_pressure(mtn_context *ctx) {
    double r = -1;
    mtn_grid *grid = make_box(ctx);
    mtn_field *x = mtn_grid_field(grid, "x"), *b = mtn_grid_field(grid, "b");
    mtn_loop *system = mtn_grid_loop(grid, minus_laplacian, &r);
    mtn_loop_reads(system, x);
    mtn_loop_writes(system, b);
    const mtn_solver_desc settings = MTN_SOLVER(.tolerance = 1e-8, .constant_null_space = true);
    mtn_grid_fill(grid, b, rough, NULL);
    double mean = mtn_field_sum(b) / (double)mtn_layout_total(mtn_field_layout(b));
    mtn_grid_fill(grid, b, balanced, &mean);
    solve_in_stretches(mtn_loop_solver(system, &settings), b, x);
}
