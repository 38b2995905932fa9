/* Heat spreads from a hot disc on a periodic square. */
#include <muntin.h>

MTN_KERNEL static void diffuse(const mtn_box *box, void *user) {
    const double r = *(const double *)user;
    const double *u = box->in[0];
    double *next = box->out[0];
    const ptrdiff_t up = box->stride[1];
    MTN_FOR_CELLS(box, c)
        next[c] = u[c] + r * (u[c - 1] + u[c + 1] + u[c - up] + u[c + up] - 4 * u[c]);
}

static double hot_disc(const double x[3], void *user) {
    (void)user;
    return x[0] * x[0] + x[1] * x[1] < 0.1;
}

int main(int argc, char **argv) {
    mtn_context *ctx = mtn_start(&argc, &argv);
    int64_t n[] = {1024, 1024};
    mtn_option_sizes(ctx, "size", 2, n, "cells per side");
    int64_t steps = mtn_option_steps(ctx, 1000); /* also declares --restart, --every, ... */
    double r = mtn_option_real(ctx, "r", 0.2, "diffusion number; stable up to 0.25");

    mtn_grid_desc square = MTN_GRID(.size = {n[0], n[1]}, .lower = {-0.5, -0.5},
                                    .upper = {0.5, 0.5}, .halo = 1, .boundary = MTN_PERIODIC);
    mtn_grid *grid = mtn_grid_create(ctx, &square);
    mtn_field *u = mtn_grid_field(grid, "temperature");
    mtn_grid_fill(grid, u, hot_disc, NULL);

    mtn_run *run = mtn_run_open(ctx, steps); /* restart, checkpoints, snapshots, progress */
    mtn_run_equal_steps(run, r / (double)(n[0] * n[1])); /* the time, for a diffusivity of 1 */
    mtn_run_track(run, u);
    mtn_loop *step = mtn_grid_loop(grid, diffuse, &r);
    mtn_loop_updates(step, u); /* reads the old u with its halo, writes the new */
    for (int64_t batch; (batch = mtn_run_next(run)) > 0;)
        mtn_loop_iterate(step, batch);

    mtn_report(ctx, "heat", mtn_field_sum(u));
    return mtn_finish(ctx);
}
