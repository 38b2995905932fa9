/* A grid as a container. */
#include "grid.h"

#include <stdio.h>

static mtn_plan *plan_of(mtn_layout *layout) {
    return mtn_halo_plan(layout->container, ((mtn_grid_layout *)layout)->periodic,
                         MTN_HALO_FOR_A_STEP);
}

static mtn_geometry geometry(const mtn_layout *layout) {
    const mtn_grid *grid = layout->container;
    const mtn_grid_layout *points = (const mtn_grid_layout *)layout;
    mtn_image_form image = {.dimension = grid->dimension,
                            .staggered = points->staggered,
                            .periodic = points->periodic != 0};
    for (int axis = 0; axis < 3; axis++) {
        image.cells[axis] = grid->blank.cells[axis];
        image.lower[axis] = grid->blank.lower[axis];
        image.spacing[axis] = grid->blank.spacing[axis];
    }
    return (mtn_geometry){.form = MTN_AS_IMAGE, .image = image};
}

mtn_phrase mtn_place_in_lattice(const mtn_box *blank, int dimension, unsigned staggered,
                                const int64_t points[3], int64_t id) {
    char indices[80] = "", position[80] = "";
    for (int axis = 0, used = 0, filled = 0; axis < dimension; axis++) {
        const int64_t index = id % points[axis];
        const double cells = (double)index + (mtn_has_axis(staggered, axis) ? 0 : 0.5);
        used += snprintf(indices + used, sizeof indices - (size_t)used, "%s%lld", axis ? ", " : "",
                         (long long)index);
        filled += snprintf(position + filled, sizeof position - (size_t)filled, "%s%g",
                           axis ? ", " : "", blank->lower[axis] + cells * blank->spacing[axis]);
        id /= points[axis];
    }
    const char *point = !staggered                           ? "cell"
                        : staggered == (1U << dimension) - 1 ? "corner"
                        : staggered & (staggered - 1)        ? "edge"
                                                             : "face";
    mtn_phrase place;
    snprintf(place.text, sizeof place.text, "%s (%s), at (%s)", point, indices, position);
    return place;
}

static mtn_phrase place_in_grid(const mtn_layout *layout, int64_t id) {
    const mtn_grid *grid = layout->container;
    return mtn_place_in_lattice(&grid->blank, grid->dimension,
                                ((const mtn_grid_layout *)layout)->staggered, layout->brick.whole,
                                id);
}

static int64_t ghost_id(const mtn_layout *layout, int64_t slot) {
    const mtn_grid *grid = layout->container;
    const mtn_brick *brick = &layout->brick;
    int64_t id = 0, rest = slot - brick->slot;
    for (int axis = 0; axis < grid->dimension; axis++)
        rest += grid->halo * brick->stride[axis];
    for (int axis = grid->dimension - 1; axis >= 0; axis--) {
        const int64_t along = rest / brick->stride[axis], whole = brick->whole[axis];
        int64_t index = brick->first[axis] + along - grid->halo;
        if (mtn_has_axis(((const mtn_grid_layout *)layout)->periodic, axis))
            index = (index % whole + whole) % whole;
        if (rest < 0 || along - grid->halo >= brick->size[axis] + grid->halo || index < 0 ||
            index >= whole)
            return -1;
        id = id * whole + index;
        rest -= along * brick->stride[axis];
    }
    return id;
}

static void copy_sides(mtn_field *to, mtn_field *from, bool with_values) {
    mtn_grid *grid = from->layout->container;
    if (!mtn_grid_details_of(grid, from, __func__) || !mtn_grid_details_of(grid, to, __func__))
        return;
    mtn_grid_details *details = to->details;
    mtn_sides_copy(details->sides, to->entry.components, mtn_patch_of(from), with_values);
    mtn_patch_prepare(&details->patch);
}

const mtn_container_type mtn_grid_type = {
    .plan_of = plan_of,
    .update_ghosts = mtn_grid_update_ghosts,
    .ghost_id = ghost_id,
    .hold_sides = mtn_grid_hold_sides,
    .copy_sides = copy_sides,
    .geometry = geometry,
    .place = place_in_grid,
};
