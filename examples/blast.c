/* Sedov's blast in the corner of a walled square: Euler's equations on an adaptive grid, of second
 * order in space and time. A cell holds density, momentum along x and y, and energy. */
#include <math.h>
#include <muntin.h>
#include <string.h>

static const double GAMMA = 1.4, COURANT = 0.4, ENERGY = 0.25, AMBIENT = 1e-5;

typedef struct {
    double rho, u, v, p;
} gas;

static inline double most(double a, double b) {
    return a > b ? a : b;
}

static inline gas gas_in(const double *q) {
    const double volume = 1 / q[0], u = q[1] * volume, v = q[2] * volume;
    return (gas){q[0], u, v, most((GAMMA - 1) * (q[3] - (q[1] * u + q[2] * v) / 2), 0)};
}

/* The value on b's face towards c, by the lesser of its two slopes. */
static inline double edge(double a, double b, double c) {
    return b + (most(-most(a - b, b - c), 0) - most(-most(b - a, c - b), 0)) / 2;
}

static inline gas face(gas a, gas b, gas c) {
    return (gas){edge(a.rho, b.rho, c.rho), edge(a.u, b.u, c.u), edge(a.v, b.v, c.v),
                 edge(a.p, b.p, c.p)};
}

/* Rusanov's flux through the low face of each cell, between the gases l and r on its two sides. */
MTN_KERNEL static void find_fluxes(const mtn_box *box, void *user) {
    (void)user;
    const double *q = box->in[0], x = box->axis == 0, y = box->axis == 1;
    const ptrdiff_t next = 4 * box->stride[box->axis];
    double *flux = box->out[0];
    MTN_FOR_CELLS(box, c) {
        const gas below = gas_in(q + 4 * c - next), above = gas_in(q + 4 * c);
        const gas l = face(gas_in(q + 4 * c - 2 * next), below, above);
        const gas r = face(gas_in(q + 4 * c + next), above, below);
        const double wl = x * l.u + y * l.v, wr = x * r.u + y * r.v; /* speeds across the face */
        const double s = most(fabs(wl), fabs(wr)) + sqrt(GAMMA * most(l.p / l.rho, r.p / r.rho));
        const double ml = l.rho * (wl + s) / 2, mr = r.rho * (wr - s) / 2;
        const double heat = (l.p * (GAMMA * wl + s) + r.p * (GAMMA * wr - s)) * (0.5 / (GAMMA - 1));
        flux[4 * c] = ml + mr;
        flux[4 * c + 1] = ml * l.u + mr * r.u + x * (l.p + r.p) / 2;
        flux[4 * c + 2] = ml * l.v + mr * r.v + y * (l.p + r.p) / 2;
        flux[4 * c + 3] = heat + (ml * (l.u * l.u + l.v * l.v) + mr * (r.u * r.u + r.v * r.v)) / 2;
    }
}

/* How many cells a wave crosses in unit time, and how far out the gas is compressed twofold. */
MTN_KERNEL static void survey(const mtn_box *box, void *user) {
    (void)user;
    double *rate = box->terms[0], *reach = box->terms[1], h = box->spacing[0];
    MTN_FOR_CELLS_AT(box, c, i, j, k) {
        const gas g = gas_in(box->in[0] + 4 * c);
        const double x = ((int)i + 0.5) * h, y = ((int)j + 0.5) * h;
        rate[c] = (most(fabs(g.u), fabs(g.v)) + sqrt(GAMMA * g.p / g.rho)) / h;
        reach[c] = (g.rho > 2) * (x * x + y * y);
    }
}

/* The energy starts in the corner's cell, however small that is. */
static void ignite(const mtn_box *box, void *user) {
    (void)user;
    MTN_FOR_CELLS_AT(box, c, i, j, k) {
        const double e = i + j == 0 ? ENERGY / (box->spacing[0] * box->spacing[1]) : AMBIENT;
        memcpy(box->out[0] + 4 * c, (double[]){1, 0, 0, e}, sizeof(double[4]));
    }
}

int main(int argc, char **argv) {
    mtn_context *ctx = mtn_start(&argc, &argv);
    const int64_t n = mtn_option_int(ctx, "size", 64, "cells a side on the coarsest level");
    mtn_adaptive_desc tree = MTN_ADAPTIVE(.margin = 4); /* waves cross 3.2 cells in 8 steps */
    tree.levels = (int)mtn_option_int(ctx, "levels", 4, "of refinement; 1 is uniform");
    mtn_option_balancer(ctx, &tree);
    const double end = mtn_option_time(ctx, 0.05);
    mtn_grid_desc box = MTN_GRID(.size = {n, n}, .upper = {1, 1}, .halo = 2, .boundary = MTN_EVEN);
    mtn_adaptive *grid = mtn_adaptive_create(ctx, &box, &tree);
    const mtn_boundary wall = {.kind = MTN_ODD}, sides[16] = {[4] = wall, wall, [10] = wall, wall};
    mtn_grid_field_desc state = MTN_GRID_FIELD(.name = "gas", .components = 4);
    state.component_sides = sides; /* four for each component: momenta turn round at their walls */
    mtn_field *q = mtn_adaptive_field_create(grid, &state);
    mtn_field *dq = mtn_field_create(mtn_field_layout(q), "rate", MTN_DOUBLE, 4);
    mtn_field_name_components(q, "density,momentum_x,momentum_y,energy");

    mtn_loop *start = MTN_ADAPTIVE_LOOP(grid, ignite, NULL, MTN_WRITES(q));
    mtn_loop *tags = mtn_adaptive_gradient_tags(grid, q, 3, 0, 0.2); /* the energy, by a fifth */
    do
        mtn_loop_iterate(start, 1);
    while (mtn_adaptive_refine(grid, tags));
    double mass = mtn_adaptive_integral(grid, q, 0), energy = mtn_adaptive_integral(grid, q, 3);

    mtn_loop *waves = MTN_ADAPTIVE_LOOP(grid, survey, NULL, MTN_READS_POINTWISE(q));
    int fastest = mtn_loop_reduces(waves, MTN_MAX), farthest = mtn_loop_reduces(waves, MTN_MAX);
    mtn_loop *euler = MTN_FLUX_LOOP(grid, find_fluxes, NULL, MTN_READS(q), MTN_WRITES(dq));
    mtn_integrator_desc method = MTN_INTEGRATOR(.method = MTN_SSP_RK2);
    mtn_integrator *heun = mtn_loop_integrator(euler, &method);
    mtn_run *run = mtn_run_open_timed(ctx, end);
    mtn_run_track(run, q);
    while (mtn_run_step(run)) {
        if (mtn_run_current_step(run) % 8 == 0)
            mtn_adaptive_regrid(grid, tags);
        mtn_loop_iterate(waves, 1);
        mtn_run_integrate(run, heun, COURANT / mtn_loop_result(waves, fastest));
    }

    mtn_loop_iterate(waves, 1);
    mtn_adaptive_report(grid);
    mtn_report(ctx, "shock_radius", sqrt(mtn_loop_result(waves, farthest)));
    mtn_report(ctx, "mass_change", mtn_adaptive_integral(grid, q, 0) / mass - 1);
    mtn_report(ctx, "energy_change", mtn_adaptive_integral(grid, q, 3) / energy - 1);
    return mtn_finish(ctx);
}
