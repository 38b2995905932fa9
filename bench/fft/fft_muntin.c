/* A real transform of a cube, forth and back, with Muntin's default settings. */
#include "fft.h"
#include <muntin.h>

typedef struct {
    mtn_fft *fft;
    mtn_field *u, *spectrum;
} problem;

static double wave(const double x[3], void *size) {
    return fft_wave(x[0], x[1], x[2], (double)*(const int64_t *)size);
}

static void forth_and_back(void *user) {
    const problem *cube = user;
    mtn_fft_forward(cube->fft, cube->spectrum, cube->u);
    mtn_fft_backward(cube->fft, cube->u, cube->spectrum);
}

int main(int argc, char **argv) {
    mtn_context *ctx = mtn_start(&argc, &argv);
    int64_t n = mtn_option_int(ctx, "size", 256, "cells per side");
    const mtn_grid_desc box = MTN_GRID(.size = {n, n, n}, .boundary = MTN_PERIODIC);
    mtn_grid *grid = mtn_grid_create(ctx, &box);
    problem cube = {.u = mtn_grid_field(grid, "u")};
    cube.fft = mtn_fft_create(cube.u, NULL);
    cube.spectrum = mtn_fft_field(cube.fft, "spectrum");
    mtn_grid_fill(grid, cube.u, wave, &n);
    if (mtn_ok(ctx)) {
        const double seconds = bench_repeat(forth_and_back, &cube, FFT_SECONDS);
        const double points = (double)(n * n * n);
        bench_print("real", seconds,
                    mtn_field_dot(cube.u, cube.u) / points +
                        mtn_field_dot(cube.spectrum, cube.spectrum) / (points * points));
    }
    return mtn_finish(ctx);
}
