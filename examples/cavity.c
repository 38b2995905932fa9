/* Flow in a square cavity whose lid slides at speed 1, by Chorin's projection on a staggered grid:
 * the pressure p lies at the cells' centres, and the velocities u and v on their low faces. */
#include <math.h>
#include <muntin.h>

typedef struct {
    double h, reynolds, dt;
} flow;

/* Viscosity and advection change each velocity w; `cross` is the other one. */
MTN_KERNEL static void predict(const mtn_box *box, void *user) {
    const flow f = *(const flow *)user;
    for (int axis = 0; axis < 2; axis++) {
        const double *w = box->in[axis], *cross = box->in[1 - axis];
        const ptrdiff_t on = box->stride[axis], up = box->stride[1 - axis];
        MTN_FOR_CELLS(box, c) {
            const double ahead = w[c] + w[c + on], behind = w[c] + w[c - on];
            const double above = (w[c] + w[c + up]) * (cross[c + up] + cross[c + up - on]);
            const double below = (w[c] + w[c - up]) * (cross[c] + cross[c - on]);
            const double carried = (ahead * ahead - behind * behind + above - below) / 4;
            const double shear = (w[c + on] + w[c - on] + w[c + up] + w[c - up] - 4 * w[c]) / f.h;
            box->out[axis][c] = w[c] + f.dt / f.h * (shear / f.reynolds - carried);
        }
    }
}

MTN_KERNEL static void inflow(const mtn_box *box, void *user) {
    const double *u = box->in[0], *v = box->in[1], dt = ((const flow *)user)->dt;
    MTN_FOR_CELLS(box, c)
        box->out[0][c] = (u[c] - u[c + 1] + v[c] - v[c + box->stride[1]]) / dt;
}

MTN_KERNEL static void minus_laplacian(const mtn_box *box, void *user) {
    const double *p = box->in[0], h = ((const flow *)user)->h;
    const ptrdiff_t up = box->stride[1];
    MTN_FOR_CELLS(box, c)
        box->out[0][c] = (4 * p[c] - p[c - 1] - p[c + 1] - p[c - up] - p[c + up]) / h;
}

MTN_KERNEL static void correct(const mtn_box *box, void *user) {
    const double *p = box->in[2], push = ((const flow *)user)->dt / box->spacing[0];
    for (int axis = 0; axis < 2; axis++)
        MTN_FOR_CELLS(box, c)
            box->out[axis][c] = box->in[axis][c] - push * (p[c] - p[c - box->stride[axis]]);
}

MTN_KERNEL static void centre_line(const mtn_box *box, void *user) {
    const int64_t n = *(const int64_t *)user; /* if odd, the line lies between two faces */
    MTN_FOR_CELLS_AT(box, c, i, j, k)
        box->terms[0][c] = i == n / 2 ? (box->in[0][c] + box->in[0][c + n % 2]) / 2 : INFINITY;
}

int main(int argc, char **argv) {
    mtn_context *ctx = mtn_start(&argc, &argv);
    int64_t n = mtn_option_int(ctx, "size", 64, "cells along each side");
    flow f = {1 / (double)n, .reynolds = mtn_option_real(ctx, "re", 100, "the Reynolds number")};
    double end = mtn_option_time(ctx, 20), iterations = 0;

    const mtn_grid_desc square =
        MTN_GRID(.size = {n, n}, .upper = {1, 1}, .diagonals = true, .boundary = MTN_EVEN);
    mtn_grid *grid = mtn_grid_create(ctx, &square);
    const mtn_boundary wall = {.kind = MTN_ODD}, lid = {.kind = MTN_ODD, .value = 1};
    const mtn_boundary u_sides[] = {wall, wall, wall, lid}, v_sides[] = {wall, wall, wall, wall};
    mtn_field *u = mtn_grid_field_at(grid, "u", MTN_X_FACES, u_sides);
    mtn_field *v = mtn_grid_field_at(grid, "v", MTN_Y_FACES, v_sides);
    mtn_field *p = mtn_grid_field(grid, "pressure"), *source = mtn_grid_field(grid, "source");
    mtn_loop *momentum = MTN_GRID_LOOP(grid, predict, &f, MTN_UPDATES(u, v));
    mtn_loop *imbalance = MTN_GRID_LOOP(grid, inflow, &f, MTN_READS(u, v), MTN_WRITES(source));
    mtn_loop *poisson = MTN_GRID_LOOP(grid, minus_laplacian, &f, MTN_READS(p), MTN_WRITES(source));
    mtn_loop *projection = MTN_GRID_LOOP(grid, correct, &f, MTN_UPDATES(u, v), MTN_READS(p));
    mtn_loop *profile = MTN_GRID_LOOP(grid, centre_line, &n, MTN_READS(u));
    const mtn_solver_desc closed = MTN_SOLVER(.tolerance = 1e-8, .constant_null_space = true);
    mtn_solver *solver = mtn_loop_solver(poisson, &closed);

    mtn_run *run = mtn_run_open_timed(ctx, end);
    mtn_run_track_fields(run, 3, (mtn_field *[]){u, v, p});
    mtn_run_keep_real(run, "iterations", &iterations);
    while (mtn_run_step(run)) {
        f.dt = mtn_run_advance(run, fmin(0.2 * f.h * f.h * f.reynolds, 1.6 / f.reynolds));
        mtn_loop_iterate(momentum, 1);
        mtn_loop_iterate(imbalance, 1);
        if (!mtn_solver_solve(solver, source, p))
            mtn_fail(ctx, MTN_FAILED, "no pressure: %s", mtn_solver_outcome(solver));
        iterations = fmax(iterations, (double)mtn_solver_iterations(solver));
        mtn_loop_iterate(projection, 1);
    }
    mtn_report(ctx, "u_min", mtn_loop_evaluate(profile, MTN_MIN));
    mtn_report_int(ctx, "iterations", (int64_t)iterations);
    return mtn_finish(ctx);
}
