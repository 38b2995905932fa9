/* A mound of water collapses in a walled basin: the shallow water equations on a staggered grid.
 * The depth h lies at the cells' centres, and the velocities u and v on their faces. Face c is on
 * the low side of cell c. */
#include <math.h>
#include <muntin.h>

static const double GRAVITY = 9.81, COURANT = 0.5;

/* The speed times the value on the side that the water comes from. */
static inline double upwind(double speed, double before, double after) {
    return speed * (speed > 0 ? before : after);
}

/* The change in the velocity w along one axis, whose neighbours are `along` slots and `ds` metres
 * away. The other axis has the velocity `cross`, and `across` and `dn`. */
static inline double acceleration(const double *h, const double *w, const double *cross,
                                  ptrdiff_t along, ptrdiff_t across, double ds, double dn) {
    const double drift = (cross[0] + cross[across] + cross[-along] + cross[across - along]) / 4;
    return -GRAVITY * (h[0] - h[-along]) / ds -
           upwind(w[0], w[0] - w[-along], w[along] - w[0]) / ds -
           upwind(drift, w[0] - w[-across], w[across] - w[0]) / dn;
}

MTN_KERNEL static void accelerate(const mtn_box *box, void *user) {
    const double dt = *(const double *)user, dx = box->spacing[0], dy = box->spacing[1];
    const double *h = box->in[0], *u = box->in[1], *v = box->in[2];
    double *next_u = box->out[0], *next_v = box->out[1];
    const ptrdiff_t up = box->stride[1];
    MTN_FOR_CELLS(box, c) {
        next_u[c] = u[c] + dt * acceleration(h + c, u + c, v + c, 1, up, dx, dy);
        next_v[c] = v[c] + dt * acceleration(h + c, v + c, u + c, up, 1, dy, dx);
    }
}

/* Both cells beside a face compute the same flux through it, so no water is lost. */
MTN_KERNEL static void move_water(const mtn_box *box, void *user) {
    const double dt = *(const double *)user, dx = box->spacing[0], dy = box->spacing[1];
    const double *h = box->in[0], *u = box->in[1], *v = box->in[2];
    double *next = box->out[0];
    const ptrdiff_t up = box->stride[1];
    MTN_FOR_CELLS(box, c) {
        const double out_x = upwind(u[c + 1], h[c], h[c + 1]) - upwind(u[c], h[c - 1], h[c]);
        const double out_y = upwind(v[c + up], h[c], h[c + up]) - upwind(v[c], h[c - up], h[c]);
        next[c] = h[c] - dt * (out_x / dx + out_y / dy);
    }
}

/* How many cells a wave crosses in a second. */
MTN_KERNEL static void crossing_rate(const mtn_box *box, void *user) {
    (void)user;
    const double dx = box->spacing[0], dy = box->spacing[1];
    const double *h = box->in[0], *u = box->in[1], *v = box->in[2];
    double *rate = box->terms[0];
    MTN_FOR_CELLS(box, c) {
        const double wave = sqrt(GRAVITY * h[c]);
        rate[c] = (fabs(u[c]) + wave) / dx + (fabs(v[c]) + wave) / dy;
    }
}

static double mound(const double x[3], void *user) {
    (void)user;
    return 1 + 0.5 * exp(-((x[0] - 3) * (x[0] - 3) + (x[1] - 4) * (x[1] - 4)));
}

int main(int argc, char **argv) {
    mtn_context *ctx = mtn_start(&argc, &argv);
    /* Water slides along the walls, but does not pass through them. */
    mtn_grid_desc basin =
        MTN_GRID(.size = {256, 256}, .upper = {10, 10}, .diagonals = true, .boundary = MTN_SLIP);
    mtn_option_sizes(ctx, "size", 2, basin.size, "cells along each side");
    double end = mtn_option_time(ctx, 1.5), dt = 0;

    mtn_grid *grid = mtn_grid_create(ctx, &basin);
    mtn_field *h = mtn_grid_field(grid, "depth");
    mtn_field *u = mtn_grid_field_at(grid, "u", MTN_X_FACES, NULL);
    mtn_field *v = mtn_grid_field_at(grid, "v", MTN_Y_FACES, NULL);
    mtn_grid_fill(grid, h, mound, NULL);
    const double first_mass = mtn_field_sum(h);

    mtn_loop *waves = MTN_GRID_LOOP(grid, crossing_rate, NULL, MTN_READS_POINTWISE(h, u, v));
    mtn_loop *momentum = MTN_GRID_LOOP(grid, accelerate, &dt, MTN_READS(h), MTN_UPDATES(u, v));
    mtn_loop *continuity = MTN_GRID_LOOP(grid, move_water, &dt, MTN_UPDATES(h), MTN_READS(u, v));

    mtn_run *run = mtn_run_open_timed(ctx, end);
    mtn_run_track(run, h);
    mtn_run_keep(run, u);
    mtn_run_keep(run, v);
    while (mtn_run_step(run)) {
        dt = mtn_run_advance(run, COURANT / mtn_loop_evaluate(waves, MTN_MAX));
        mtn_loop_iterate(momentum, 1);
        mtn_loop_iterate(continuity, 1);
    }

    mtn_report(ctx, "mass_change", mtn_field_sum(h) / first_mass - 1);
    return mtn_finish(ctx);
}
