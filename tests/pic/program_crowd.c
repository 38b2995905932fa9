/* A crowd of particles in a periodic box, which drifts, and is pushed by its own deposit. */
#include <muntin.h>

int main(int argc, char **argv) {
    mtn_context *ctx = mtn_start(&argc, &argv);
    const int64_t count = mtn_option_int(ctx, "count", 70000, "particles");
    const int64_t steps = mtn_option_steps(ctx, 4);
    const mtn_cloud cloud = (mtn_cloud)mtn_option_int(ctx, "cloud", 3, "points along an axis");
    const double radius = mtn_option_real(ctx, "radius", 2, "of the crowd, in cells");
    mtn_grid_desc box = MTN_GRID(.size = {20, 6, 18}, .boundary = MTN_PERIODIC);
    mtn_option_sizes(ctx, "size", 3, box.size, "cells along each axis");
    mtn_grid *grid = mtn_grid_create(ctx, &box);
    mtn_field *rho = mtn_grid_field_at(grid, "rho", MTN_Y_FACES, NULL);
    mtn_particles *crowd = mtn_grid_particles(grid, count);
    mtn_layout *layout = mtn_particles_layout(crowd);
    mtn_field *position = mtn_particles_positions(crowd);
    mtn_field *push = mtn_field_create(layout, "push", MTN_DOUBLE, 3);
    double *x = mtn_field_edit(position);
    MTN_FOR_OWNED(layout, slot)
        mtn_random_normal(1, mtn_layout_id(layout, slot), 0, 3, x + 3 * slot);
    mtn_field_scale(position, radius);

    mtn_run *run = mtn_run_open(ctx, steps);
    mtn_run_track(run, position);
    mtn_run_track(run, rho);
    while (mtn_run_step(run)) {
        mtn_particles_deposit(crowd, cloud, rho, 1 / (double)count, NULL, 0);
        mtn_particles_sample(crowd, cloud, rho, push, (int)(mtn_run_current_step(run) % 3));
        mtn_field_axpby(position, 3, push, 1);
    }
    mtn_report(ctx, "imbalance", mtn_particles_imbalance(crowd));
    return mtn_finish(ctx);
}
