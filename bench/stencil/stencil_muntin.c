/* Jacobi sweeps through a Muntin loop, with the kernel written as the tutorial's is. */
#include "stencil.h"
#include <muntin.h>

MTN_KERNEL static void relax(const mtn_box *box, void *user) {
    (void)user;
    const double *u = box->in[0];
    double *next = box->out[0];
    const ptrdiff_t row = box->stride[1], plane = box->stride[2];
    MTN_FOR_CELLS(box, c)
        next[c] = STENCIL_UPDATE(u, c, row, plane);
}

static double first_value(const double x[3], void *user) {
    const double *mode = user;
    return mode[(int)x[0]] * mode[(int)x[1]] * mode[(int)x[2]];
}

static void one_at_a_time(void *loop) {
    for (int step = 0; step < STENCIL_STEPS; step++)
        mtn_loop_iterate(loop, 1);
}

static void all_at_once(void *loop) {
    mtn_loop_iterate(loop, STENCIL_STEPS);
}

int main(int argc, char **argv) {
    mtn_context *ctx = mtn_start(&argc, &argv);
    const int64_t n = mtn_option_int(ctx, "size", 384, "cells per side");
    const mtn_grid_desc cube = MTN_GRID(.size = {n, n, n});
    mtn_grid *grid = mtn_grid_create(ctx, &cube);
    mtn_field *u = mtn_grid_field(grid, "u");
    mtn_loop *loop = mtn_grid_loop(grid, relax, NULL);
    mtn_loop_updates(loop, u);
    double *mode = mtn_alloc(ctx, n, sizeof *mode);
    for (int64_t index = 0; mode && index < n; index++)
        mode[index] = stencil_mode(index, n);
    for (int iterated = 0; iterated < 2 && mtn_ok(ctx); iterated++) {
        mtn_grid_fill(grid, u, first_value, mode);
        const double seconds = stencil_time(iterated ? all_at_once : one_at_a_time, loop);
        bench_print(iterated ? "iterated" : "step", seconds, mtn_field_sum(u));
    }
    return mtn_finish(ctx);
}
