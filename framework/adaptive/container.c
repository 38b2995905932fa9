/* An adaptive grid as a container. */
#include "adaptive.h"

#include <stdio.h>

static mtn_geometry geometry(const mtn_layout *layout) {
    const mtn_adaptive *grid = layout->container;
    mtn_image_form image = {
        .dimension = grid->dimension, .periodic = grid->periodic != 0, .levels = grid->desc.levels};
    for (int axis = 0; axis < 3; axis++) {
        image.cells[axis] = grid->blanks->cells[axis];
        image.lower[axis] = grid->blanks->lower[axis];
        image.spacing[axis] = grid->blanks->spacing[axis];
    }
    return (mtn_geometry){.form = MTN_AS_LEVELS, .image = image};
}

static mtn_phrase place(const mtn_layout *layout, int64_t id) {
    const mtn_adaptive *grid = layout->container;
    const mtn_box *box = &grid->blanks[grid->desc.levels - 1];
    for (; box->level > 0 && id >= box->cells[0] * box->cells[1] * box->cells[2]; box--)
        id -= box->cells[0] * box->cells[1] * box->cells[2];
    mtn_phrase where = mtn_place_in_lattice(box, grid->dimension, 0, box->cells, id);
    const size_t length = strlen(where.text);
    snprintf(where.text + length, sizeof where.text - length, ", on level %d", box->level);
    return where;
}

/* For the cells of shadows, which are all that travels. */
static int64_t ghost_id(const mtn_layout *layout, int64_t slot) {
    const mtn_adaptive *grid = layout->container;
    const int64_t leaf = slot / grid->block.slots;
    if (leaf < grid->forest.owned)
        return -1;
    const mtn_tile *tile = &layout->tiling.items[leaf];
    int64_t cell[3];
    mtn_tiled_cell(layout, slot, cell);
    return tile->first_id + cell[0] - tile->first[0] +
           (cell[1] - tile->first[1]) * tile->id_stride[0] +
           (cell[2] - tile->first[2]) * tile->id_stride[1];
}

static void copy_sides(mtn_field *to, mtn_field *from, bool with_values) {
    mtn_adaptive *grid = from->layout->container;
    const mtn_adaptive_details *source = mtn_adaptive_details_of(grid, from, __func__);
    mtn_adaptive_details *target = mtn_adaptive_details_of(grid, to, __func__);
    if (source && target)
        mtn_sides_copy(target->sides, to->entry.components, &source->patch, with_values);
}

static mtn_population population(const mtn_layout *layout) {
    const mtn_adaptive *grid = layout->container;
    return (mtn_population){grid->noun, grid->base[0] * grid->base[1] * grid->base[2], 0,
                            grid->blocks};
}

static void set_ids(mtn_layout *layout, int64_t count, const int64_t *ids, int64_t next_id) {
    (void)next_id;
    mtn_adaptive *grid = layout->container;
    MTN_SCRATCH mtn_leaf *leaves = mtn_alloc(layout->ctx, count, sizeof *leaves);
    for (int64_t k = 0; leaves && k < count; k++)
        leaves[k] = mtn_leaf_of_id(grid, ids[k]);
    mtn_adaptive_spread(grid, leaves ? count : 0, leaves);
}

const mtn_container_type mtn_adaptive_type = {
    .update_ghosts = mtn_adaptive_update_ghosts,
    .ghost_id = ghost_id,
    .copy_sides = copy_sides,
    .geometry = geometry,
    .place = place,
    .population = population,
    .set_ids = set_ids,
    .no_solves = "an adaptive grid has no linear solves, and so no operators, matrices or implicit "
                 "steps; take explicit steps, or solve on a uniform grid",
};
