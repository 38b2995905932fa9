/* Uses the transforms and an adaptive grid, as parts.f90 and parts.py do. If -u'' = 9 sin 3x, the
 * peak of u is 1; and the integral of x over the unit square is 1/2 on any refinement. */
#include <math.h>
#include <muntin.h>

static double wave(const double x[3], void *user) {
    (void)user;
    return 9 * sin(3 * x[0]);
}

static double ramp(const double x[3], void *user) {
    (void)user;
    return x[0];
}

int main(int argc, char **argv) {
    mtn_context *ctx = mtn_start(&argc, &argv);
    const double side = 2 * acos(-1);
    mtn_grid_desc square =
        MTN_GRID(.size = {18, 8}, .upper = {side, side}, .boundary = MTN_PERIODIC);
    mtn_grid *grid = mtn_grid_create(ctx, &square);
    mtn_field *f = mtn_grid_field(grid, "f"), *u = mtn_grid_field(grid, "u");
    mtn_grid_fill(grid, f, wave, NULL);
    mtn_fft_poisson(mtn_fft_create(u, NULL), f, u,
                    &(mtn_poisson_desc)MTN_POISSON(.spectral = true));
    mtn_report(ctx, "peak", mtn_field_norm(u, MTN_NORM_MAX));

    mtn_grid_desc coarsest = MTN_GRID(.size = {32, 32}, .upper = {1, 1}, .boundary = MTN_PERIODIC);
    mtn_adaptive *tree =
        mtn_adaptive_create(ctx, &coarsest, &(mtn_adaptive_desc)MTN_ADAPTIVE(.levels = 2));
    mtn_field *v = mtn_adaptive_field(tree, "v");
    mtn_adaptive_fill(tree, v, ramp, NULL);
    const bool refined = mtn_adaptive_refine(tree, mtn_adaptive_gradient_tags(tree, v, 0, 0.1, 0));
    mtn_report(ctx, "integral", refined ? mtn_adaptive_integral(tree, v, 0) : 0);
    mtn_report_text(ctx, "library", mtn_version());
    return mtn_finish(ctx);
}
