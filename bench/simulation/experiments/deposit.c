/* Deposits and samples by cloud-in-cell on a periodic box, with even particles or a beam. */
#include "experiment.h"

#include "runtime.h"
#include <math.h>

enum { POINTS_IN_CLOUD = 8, BEAM_SIDE = 8 };
static const double DEPOSIT_SECONDS = 7.5e-9, SAMPLE_SECONDS = 2.5e-9; /* a particle and point */

/* A beam takes every other particle into one corner of the box. Ids follow the cells, since a first
 * move from every rank to every other would be slow to simulate. */
static void scatter(mtn_particles *particles, const int64_t cells[3], int64_t per_cell, bool beam) {
    const mtn_layout *layout = mtn_particles_layout(particles);
    double(*x)[3] = mtn_field_edit(mtn_particles_positions(particles));
    MTN_FOR_OWNED(layout, slot) {
        const int64_t id = mtn_layout_id(layout, slot);
        mtn_random_uniform(1, id, 0, 3, x[slot]);
        const bool crowded = beam && id % 2;
        int64_t cell = crowded ? id * BEAM_SIDE * BEAM_SIDE * BEAM_SIDE / mtn_layout_total(layout)
                               : id / per_cell;
        for (int axis = 0; axis < 3; axis++) {
            const int64_t side = crowded ? BEAM_SIDE : cells[axis];
            x[slot][axis] += (double)(cell % side);
            cell /= side;
        }
    }
}

void simulate_deposit(mtn_context *ctx) {
    const bool beam = mtn_option_flag(ctx, "beam", "crowd half of the particles in one block");
    const int64_t per_cell = mtn_option_int(ctx, "per-cell", 4, "particles");
    mtn_grid_desc box = MTN_GRID(.size = {16, 16, 16}, .boundary = MTN_PERIODIC);
    mtn_option_sizes(ctx, "size", 3, box.size, "cells along each axis");
    mtn_grid *grid = mtn_grid_create(ctx, &box);
    mtn_field *rho = mtn_grid_field(grid, "rho");
    const int64_t count = per_cell * box.size[0] * box.size[1] * box.size[2];
    mtn_particles *particles = mtn_grid_particles(grid, count);
    mtn_layout *layout = mtn_particles_layout(particles);
    mtn_field *found = mtn_field_create(layout, "found", MTN_DOUBLE, 1);
    scatter(particles, box.size, per_cell, beam);
    mtn_particles_update(particles);
    mtn_report(ctx, "imbalance", mtn_particles_imbalance(particles));
    const double points = POINTS_IN_CLOUD * (double)mtn_layout_owned(layout);

    stretch_begin(ctx);
    sim_charge(points * DEPOSIT_SECONDS);
    mtn_particles_deposit(particles, MTN_CLOUD_IN_CELL, rho, 1, NULL, 0);
    stretch_end(ctx, "deposit", 1);
    stretch_begin(ctx);
    sim_charge(points * SAMPLE_SECONDS);
    mtn_particles_sample(particles, MTN_CLOUD_IN_CELL, rho, found, 0);
    stretch_end(ctx, "sample", 1);
    if (!(fabs(mtn_field_sum(rho) / (double)count - 1) < 1e-14))
        mtn_fail(ctx, MTN_FAILED, "the charge is not conserved");
    report_digest(ctx, found);
}
