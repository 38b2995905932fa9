/* Pairs a grid's field with particles, and says which points their clouds reach. */
#include "cloud.h"

static void check_fields(const mtn_particles *particles, const mtn_field *on_grid,
                         const mtn_field *on_particles, int first, const char *call) {
    mtn_context *ctx = particles->ctx;
    const mtn_field *const both[] = {on_grid, on_particles};
    for (int k = 0; k < 2; k++)
        if (both[k] && both[k]->entry.type != MTN_DOUBLE)
            mtn_fail(ctx, MTN_FAILED, "%s: field \"%s\" must be of MTN_DOUBLE", call,
                     both[k]->name);
    if (!on_particles)
        return;
    if (on_particles->layout != particles->layout)
        mtn_fail(ctx, MTN_FAILED, "%s: field \"%s\" is not on these particles", call,
                 on_particles->name);
    if (first < 0 || first > on_particles->entry.components - on_grid->entry.components)
        mtn_fail(ctx, MTN_FAILED,
                 "%s: field \"%s\" needs %d components of \"%s\" from component %d, but that has "
                 "%d in all",
                 call, on_grid->name, on_grid->entry.components, on_particles->name, first,
                 on_particles->entry.components);
}

bool mtn_couple(mtn_coupling *made, mtn_particles *particles, mtn_cloud cloud, mtn_field *on_grid,
                const mtn_field *on_particles, int first, const char *call) {
    mtn_pic *pic = mtn_pic_of(particles, call);
    const mtn_grid_details *details = pic ? mtn_grid_details_of(pic->grid, on_grid, call) : NULL;
    if (!details || !on_grid)
        return false;
    if (cloud < MTN_NEAREST_POINT || cloud > MTN_TRIANGULAR_CLOUD)
        mtn_fail(particles->ctx, MTN_FAILED,
                 "%s: a cloud is MTN_NEAREST_POINT, MTN_CLOUD_IN_CELL or MTN_TRIANGULAR_CLOUD",
                 call);
    check_fields(particles, on_grid, on_particles, first, call);
    if (!mtn_ok(particles->ctx))
        return false;
    *made = (mtn_coupling){pic, on_grid, details, cloud, .components = on_grid->entry.components};
    for (int axis = 0; axis < pic->grid->dimension; axis++) {
        const bool staggered = mtn_has_axis(details->layout->staggered, axis);
        const bool linear = cloud == MTN_CLOUD_IN_CELL;
        made->back[axis] = cloud == MTN_TRIANGULAR_CLOUD || (linear && !staggered);
        made->steps[axis] = linear != staggered;
        made->shift[axis] = staggered ? 0 : linear ? 0.5 : -0.5;
    }
    mtn_step_mark(particles->ctx, cloud);
    mtn_step_mark(particles->ctx, on_particles ? (uint64_t)first : 0);
    return mtn_pic_ready(pic);
}

mtn_window mtn_window_round(const mtn_coupling *coupling, mtn_extent cells) {
    if (mtn_extent_points(cells) == 0)
        return (mtn_window){0};
    mtn_window window = {cells, .size = coupling->components};
    for (int axis = 0; axis < 3; axis++) {
        if (axis < coupling->pic->grid->dimension) {
            window.points.low[axis] -= coupling->back[axis];
            window.points.high[axis] +=
                coupling->steps[axis] - coupling->back[axis] + coupling->width - 1;
        }
        window.stride[axis] = window.size;
        window.size *= window.points.high[axis] - window.points.low[axis];
    }
    return window;
}

mtn_extent mtn_window_owned(const mtn_coupling *coupling, const mtn_window *window) {
    const mtn_grid_layout *layout = coupling->details->layout;
    mtn_extent owned =
        mtn_grid_owned_points(coupling->pic->grid, layout->staggered & ~layout->periodic);
    for (int axis = 0; axis < 3; axis++) {
        owned.low[axis] = mtn_max(owned.low[axis], window->points.low[axis]);
        owned.high[axis] = mtn_min(owned.high[axis], window->points.high[axis]);
    }
    return mtn_extent_points(owned) > 0 ? owned : (mtn_extent){0};
}

/* A cloud reaches one point past a wall at most. */
int64_t mtn_fold(const mtn_coupling *coupling, int axis, int64_t index) {
    const mtn_grid_layout *layout = coupling->details->layout;
    const int64_t points = layout->layout.brick.whole[axis];
    if (index >= 0 && index < points)
        return index;
    if (mtn_has_axis(layout->periodic, axis))
        return (index + points) % points;
    const bool on_wall = mtn_has_axis(layout->staggered, axis);
    return index < 0 ? on_wall : points - 1 - on_wall;
}
