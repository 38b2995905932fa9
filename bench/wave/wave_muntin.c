/* Leapfrog steps through a Muntin loop that rotates two time levels, as docs/grids.md teaches. */
#include "wave.h"
#include <muntin.h>

MTN_KERNEL static void leap(const mtn_box *box, void *user) {
    (void)user;
    const float *u = (const float *)box->in[0], *old = (const float *)box->in[1];
    float *next = (float *)box->out[0];
    const ptrdiff_t row = box->stride[1], plane = box->stride[2];
    MTN_FOR_CELLS(box, c)
        next[c] = WAVE_UPDATE(u, old, c, row, plane);
}

static void weigh(const mtn_box *box, void *user) {
    const double *probe = user;
    const float *u = (const float *)box->in[0];
    MTN_FOR_CELLS_AT(box, c, i, j, k)
        box->terms[0][c] = u[c] * probe[i] * probe[j] * probe[k];
}

static double first_value(const double x[3], void *user) {
    const double *mode = user;
    return mode[(int)x[0]] * mode[(int)x[1]] * mode[(int)x[2]];
}

static void take_steps(void *loop) {
    mtn_loop_iterate(loop, STENCIL_STEPS);
}

static mtn_field *time_level(mtn_grid *grid, const char *name, double *mode) {
    const mtn_grid_field_desc desc = MTN_GRID_FIELD(.name = name, .type = MTN_FLOAT);
    mtn_field *level = mtn_grid_field_create(grid, &desc);
    mtn_grid_fill(grid, level, first_value, mode);
    return level;
}

int main(int argc, char **argv) {
    mtn_context *ctx = mtn_start(&argc, &argv);
    const int64_t n = mtn_option_int(ctx, "size", 256, "cells per side");
    const mtn_grid_desc cube = MTN_GRID(.size = {n, n, n}, .halo = WAVE_HALO);
    mtn_grid *grid = mtn_grid_create(ctx, &cube);
    double *mode = mtn_alloc(ctx, n, sizeof *mode), *probe = mtn_alloc(ctx, n, sizeof *probe);
    if (!mtn_ok(ctx))
        return mtn_finish(ctx);
    for (int64_t index = 0; index < n; index++) {
        mode[index] = wave_mode(index);
        probe[index] = wave_probe(index, n);
    }
    mtn_field *u = time_level(grid, "u", mode), *old = time_level(grid, "old", mode);
    mtn_loop *step = MTN_GRID_LOOP(grid, leap, NULL, MTN_ROTATES(u, old));
    mtn_loop *height = MTN_GRID_LOOP(grid, weigh, probe, MTN_READS_POINTWISE(u));
    const double seconds = stencil_time(take_steps, step);
    bench_print("wave", seconds, mtn_loop_evaluate(height, MTN_SUM));
    return mtn_finish(ctx);
}
