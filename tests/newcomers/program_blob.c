/* A smooth blob in LeVeque's reversing flow, on an adaptive grid in a periodic cube. The flow winds
 * the blob up until half the period, and then unwinds it. */
#include <math.h>
#include <muntin.h>

static const double PI = 3.14159265358979323846, PERIOD = 0.4, WIDTH = 0.1, COURANT = 0.8;
enum { BLOCK = 4, TRACING_STEPS = 4 };

static double blob(const double x[3], void *user) {
    (void)user;
    double square = 0;
    for (int axis = 0; axis < 3; axis++)
        square += pow(remainder(x[axis] - 0.35, 1) / WIDTH, 2);
    return exp(-square);
}

/* The velocity along an axis has this factor for each coordinate, and one for the time. */
static double factor(int axis, int coordinate, double x) {
    return coordinate != axis ? sin(2 * PI * x) : (axis == 0 ? 2 : -1) * pow(sin(PI * x), 2);
}

/* The upwind flux through the low face of each cell, with Fromm's slope. */
MTN_KERNEL static void carry(const mtn_box *box, void *user) {
    const double strength = cos(PI * *(const double *)user / PERIOD);
    double factors[3][BLOCK + 1] = {{0}};
    for (int d = 0; d < 3; d++)
        for (int64_t i = 0; i < box->size[d]; i++) {
            const double place = (double)(box->first[d] + i) + (d == box->axis ? 0 : 0.5);
            factors[d][i] = factor(box->axis, d, place * box->spacing[d]);
        }
    const double *u = box->in[0];
    const ptrdiff_t next = box->stride[box->axis];
    MTN_FOR_CELLS_AT(box, c, i, j, k) {
        const double speed = strength * factors[0][i - box->first[0]] *
                             factors[1][j - box->first[1]] * factors[2][k - box->first[2]];
        const double below = u[c - next] + (u[c] - u[c - 2 * next]) / 4;
        const double above = u[c] - (u[c + next] - u[c - next]) / 4;
        box->out[0][c] = speed * (speed > 0 ? below : above);
    }
}

/* The velocity of time 0, at x + by * shift. */
static void steady_velocity(const double x[3], const double shift[3], double by, double v[3]) {
    double s[3], c[3];
    for (int d = 0; d < 3; d++) {
        s[d] = sin(PI * (x[d] + by * shift[d]));
        c[d] = cos(PI * (x[d] + by * shift[d]));
    }
    for (int d = 0; d < 3; d++)
        v[d] = (d == 0 ? 8 : -4) * s[0] * s[1] * s[2] * s[d] * c[(d + 1) % 3] * c[(d + 2) % 3];
}

/* The blob at the foot of the characteristic through x, which Runge-Kutta's method traces back. */
static double exact(const double x[3], void *time) {
    const double h = -PERIOD / PI * sin(PI * *(const double *)time / PERIOD) / TRACING_STEPS;
    double foot[3] = {x[0], x[1], x[2]}, k[4][3];
    for (int step = 0; step < TRACING_STEPS; step++) {
        steady_velocity(foot, foot, 0, k[0]);
        for (int stage = 1; stage < 4; stage++)
            steady_velocity(foot, k[stage - 1], stage < 3 ? h / 2 : h, k[stage]);
        for (int d = 0; d < 3; d++)
            foot[d] += h / 6 * (k[0][d] + 2 * k[1][d] + 2 * k[2][d] + k[3][d]);
    }
    return blob(foot, NULL);
}

static void compare(const mtn_box *box, void *user) {
    (void)user;
    MTN_FOR_CELLS(box, c)
        box->terms[0][c] = fabs(box->in[0][c] - box->in[1][c]);
}

int main(int argc, char **argv) {
    mtn_context *ctx = mtn_start(&argc, &argv);
    const int64_t n = mtn_option_int(ctx, "size", 16, "cells a side on the coarsest level");
    const int levels = (int)mtn_option_int(ctx, "levels", 2, "of refinement; 1 is uniform");
    const double change = mtn_option_real(ctx, "change", 0.04, "between cells that tags them");
    const double end = mtn_option_time(ctx, PERIOD);
    mtn_grid_desc cube =
        MTN_GRID(.size = {n, n, n}, .upper = {1, 1, 1}, .halo = 2, .boundary = MTN_PERIODIC);
    mtn_adaptive_desc tree = MTN_ADAPTIVE(.levels = levels, .block = {BLOCK}, .margin = 2);
    mtn_adaptive *grid = mtn_adaptive_create(ctx, &cube, &tree);
    mtn_field *u = mtn_adaptive_field(grid, "u"), *rate = mtn_adaptive_field(grid, "rate");

    mtn_loop *tags = mtn_adaptive_gradient_tags(grid, u, 0, change, 0);
    do
        mtn_adaptive_fill(grid, u, blob, NULL);
    while (mtn_adaptive_refine(grid, tags));
    const double mass = mtn_adaptive_integral(grid, u, 0);

    double time = 0;
    mtn_loop *fluxes = MTN_FLUX_LOOP(grid, carry, &time, MTN_READS(u), MTN_WRITES(rate));
    mtn_integrator_desc method = MTN_INTEGRATOR(.method = MTN_SSP_RK2, .time = &time);
    mtn_integrator *stepper = mtn_loop_integrator(fluxes, &method);
    const double dt = COURANT / (2 * ldexp((double)n, levels - 1));
    mtn_run *run = mtn_run_open_timed(ctx, end);
    mtn_run_track(run, u);
    while (mtn_run_step(run)) {
        if (mtn_run_current_step(run) % 2 == 0)
            mtn_adaptive_regrid(grid, tags);
        mtn_run_integrate(run, stepper, dt);
    }

    time = mtn_run_time(run);
    mtn_field *truth = mtn_adaptive_field(grid, "exact");
    mtn_adaptive_fill(grid, truth, exact, &time);
    mtn_loop *errors = MTN_ADAPTIVE_LOOP(grid, compare, NULL, MTN_READS_POINTWISE(u, truth));
    const int total = mtn_loop_integrates(errors);
    mtn_loop_iterate(errors, 1);
    mtn_report(ctx, "error", mtn_loop_result(errors, total) / mass);
    mtn_report(ctx, "mass", mass);
    mtn_report(ctx, "mass_change", mtn_adaptive_integral(grid, u, 0) / mass - 1);
    mtn_adaptive_report(grid);
    return mtn_finish(ctx);
}
