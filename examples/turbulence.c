/* Decaying 2-D turbulence by a pseudo-spectral method; --noise 0 gives Taylor and Green's flow. */
#include <complex.h>
#include <math.h>
#include <muntin.h>

static const double PI = 3.14159265358979323846, STAGE_TIMES[] = {0, 0, 1.0 / 3, 0.5, 1};
static double viscosity, cutoff, dt;

static double vortices(const double x[3], void *noise) {
    double waves = 0;
    for (int j = 0; j < 24; j++)
        waves += cos(round(8 * cos(j)) * x[0] + round(8 * sin(j)) * x[1] + j * j);
    return 2 * sin(x[0]) * sin(x[1]) + *(const double *)noise * waves;
}

MTN_KERNEL static void multiply(const mtn_box *box, void *user) {
    (void)user;
    const double *u = box->in[0], *v = box->in[1];
    MTN_FOR_CELLS(box, c) { /* the two products that advection needs (Basdevant, 1983) */
        box->out[0][c] = u[c] * v[c];
        box->out[1][c] = v[c] * v[c] - u[c] * u[c];
    }
}

/* A Runge-Kutta stage with exact viscous decay, which turns the products p and q into the next
 * velocity. Only the last changes the vorticity w. Modes past the cutoff would be aliased. */
static void advance(const mtn_modes *modes, void *stage) {
    const double from = dt * STAGE_TIMES[*(int *)stage], to = dt * STAGE_TIMES[*(int *)stage + 1];
    const double complex *w = (const void *)modes->in[0];
    const double complex *p = (const void *)modes->in[1], *q = (const void *)modes->in[2];
    double complex *next = (void *)modes->out[0];
    double complex *u = (void *)modes->out[1], *v = (void *)modes->out[2];
    for (int64_t m = modes->first; m < modes->end; m++) {
        const double kx = modes->k[0][m], ky = modes->k[1][m], k2 = kx * kx + ky * ky;
        const double complex rate = (kx * kx - ky * ky) * p[m] + kx * ky * q[m];
        const double complex now =
            exp(-viscosity * k2 * to) * w[m] + exp(-viscosity * k2 * (to - from)) * to * rate;
        const double complex stream = k2 > 0 && sqrt(k2) < cutoff - 1e-9 ? now / k2 : 0;
        next[m] = to < dt ? w[m] : k2 * stream;
        u[m] = I * ky * stream;
        v[m] = -I * kx * stream;
    }
}

int main(int argc, char **argv) {
    mtn_context *ctx = mtn_start(&argc, &argv);
    mtn_grid_desc square = MTN_GRID(.size = {256, 256}, .upper = {2 * PI, 2 * PI});
    square.boundary = MTN_PERIODIC;
    mtn_option_sizes(ctx, "size", 2, square.size, "cells along each side");
    viscosity = mtn_option_real(ctx, "viscosity", 1e-3, "kinematic");
    double noise = mtn_option_real(ctx, "noise", 1, "the amplitude of the waves that are added");
    const int64_t steps = mtn_option_steps(ctx, 1000), cells = square.size[0] * square.size[1];
    cutoff = fmin(square.size[0], square.size[1]) / 3;
    mtn_grid *grid = mtn_grid_create(ctx, &square);
    mtn_field *vorticity = mtn_grid_field(grid, "vorticity"), *u = mtn_grid_field(grid, "u");
    mtn_fft *fft = mtn_fft_create(vorticity, NULL);
    mtn_field *v = mtn_grid_field(grid, "v"), *w = mtn_fft_field(fft, "w");
    mtn_field *p = mtn_fft_field(fft, "p"), *q = mtn_fft_field(fft, "q");
    int stage = 0; /* which takes no time, and only sets the first velocity */
    mtn_loop *products = MTN_GRID_LOOP(grid, multiply, NULL, MTN_UPDATES_POINTWISE(u, v));
    mtn_loop *advection = mtn_fft_loop(fft, advance, &stage);
    mtn_loop_updates_pointwise(advection, w);
    mtn_loop_updates_pointwise(advection, p);
    mtn_loop_updates_pointwise(advection, q);
    mtn_grid_fill(grid, vorticity, vortices, &noise);
    mtn_fft_forward(fft, w, vorticity);
    mtn_run *run = mtn_run_open(ctx, steps);
    mtn_run_equal_steps(run, dt = 1 / fmax(3 * cutoff, 64));
    mtn_run_track(run, vorticity);
    mtn_loop_iterate(advection, 1);
    while (mtn_run_step(run)) {
        for (stage = 1; stage <= 3; stage++) {
            mtn_fft_backward(fft, u, p);
            mtn_fft_backward(fft, v, q);
            mtn_loop_iterate(products, 1);
            mtn_fft_forward(fft, p, u);
            mtn_fft_forward(fft, q, v);
            mtn_loop_iterate(advection, 1);
        }
        mtn_fft_backward(fft, vorticity, w);
    }
    const mtn_poisson_desc exactly = MTN_POISSON(.spectral = true, .remove_mean = true);
    mtn_fft_poisson(fft, vorticity, u, &exactly); /* gives the stream function */
    mtn_report(ctx, "energy", mtn_field_dot(u, vorticity) / (2.0 * cells));
    mtn_report(ctx, "enstrophy", mtn_field_dot(vorticity, vorticity) / (2.0 * cells));
    return mtn_finish(ctx);
}
