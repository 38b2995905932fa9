/* A run whose result depends on every step, and which is slow until the file "hurry" exists. It
 * makes the file "up" once it is under way. */
#define _DEFAULT_SOURCE
#include <muntin.h>
#include <stdio.h>
#include <unistd.h>

MTN_KERNEL static void advance(const mtn_box *box, void *user) {
    (void)user;
    const double *u = box->in[0];
    double *next = box->out[0];
    MTN_FOR_CELLS(box, c)
        next[c] = 1 + 0.75 * u[c - 1] + 0.25 * u[c + 1];
}

static double slope(const double x[3], void *user) {
    (void)user;
    return x[0];
}

int main(int argc, char **argv) {
    mtn_context *ctx = mtn_start(&argc, &argv);
    const int64_t steps = mtn_option_steps(ctx, 1000);
    mtn_grid_desc ring = MTN_GRID(.size = {16, 16}, .halo = 1, .boundary = MTN_PERIODIC);
    mtn_grid *grid = mtn_grid_create(ctx, &ring);
    mtn_field *u = mtn_grid_field(grid, "u");
    mtn_grid_fill(grid, u, slope, NULL);
    mtn_run *run = mtn_run_open(ctx, steps);
    mtn_run_track(run, u);
    mtn_loop *step = mtn_grid_loop(grid, advance, NULL);
    mtn_loop_updates(step, u);
    for (int taken = 0; mtn_run_step(run); taken++) {
        mtn_loop_iterate(step, 1);
        FILE *sign = taken == 2 ? fopen("up", "w") : NULL;
        if (sign)
            fclose(sign);
        if (access("hurry", F_OK) != 0)
            usleep(10000);
    }
    return mtn_finish(ctx);
}
