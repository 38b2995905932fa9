/* Makes a block's ghosts by its list of steps, and by the domain's sides. */
#include "adaptive.h"

#include "plan.h"

void mtn_adaptive_reserve_scratch(mtn_adaptive *grid, mtn_field *field) {
    mtn_context *ctx = mtn_adaptive_context(grid);
    const size_t size = ((size_t)grid->block.slots * field->entry_size + 63) / 64 * 64;
    if (!mtn_adaptive_details_of(grid, field, __func__) || size <= grid->scratch_size)
        return;
    mtn_free(ctx, grid->scratch);
    grid->scratch = mtn_alloc(ctx, ctx->threads, size);
    grid->scratch_size = size;
}

static bool touches_a_side(const mtn_adaptive *grid, const mtn_leaf *leaf) {
    for (int axis = 0; axis < grid->dimension; axis++)
        if (!mtn_has_axis(grid->periodic, axis) &&
            (leaf->at[axis] == 0 || leaf->at[axis] == (grid->base[axis] << leaf->level) - 1))
            return true;
    return false;
}

static mtn_patch patch_on(const mtn_field *field, const mtn_subdomain *cells,
                          const mtn_box *blank) {
    mtn_patch patch = ((const mtn_adaptive_details *)field->details)->patch;
    patch.subdomain = cells;
    patch.blank = blank;
    mtn_patch_prepare(&patch);
    return patch;
}

/* The coarse copy has the shape of a block's array, with its cell 0 here. */
static int64_t coarse_origin(const mtn_adaptive *grid) {
    int64_t slot = 0;
    for (int axis = 0; axis < grid->dimension; axis++)
        slot += ((grid->coarsest.halo + 1) / 2 + 1) * grid->block.stride[axis];
    return slot;
}

/* A slope beside a side of the domain needs one coarse cell beyond it. */
static void fill_coarse_sides(const mtn_adaptive *grid, const mtn_field *field,
                              const mtn_leaf *leaf, mtn_cell_range ghosts, void *copy,
                              int64_t step) {
    mtn_subdomain coarse = grid->block;
    mtn_extent covering = {.high = {1, 1, 1}};
    coarse.origin = coarse_origin(grid);
    for (int axis = 0; axis < grid->dimension; axis++) {
        const int64_t first = (int64_t)leaf->at[axis] * grid->desc.block[axis] / 2;
        coarse.cells.low[axis] = first;
        covering.low[axis] = first + (ghosts.low[axis] >> 1);
        covering.high[axis] = first + ((ghosts.low[axis] + ghosts.size[axis] + 1) >> 1);
    }
    mtn_patch patch = patch_on(field, &coarse, &grid->blanks[leaf->level - 1]);
    patch.halo = 1;
    mtn_patch_fill_sides(&patch, copy, covering, false, step);
}

void mtn_adaptive_fill_ghosts(const mtn_adaptive *grid, const mtn_field *field, int64_t leaf,
                              int64_t step) {
    const mtn_leaf *own = &grid->forest.leaves[leaf];
    const bool at_side = touches_a_side(grid, own);
    const int64_t size = (int64_t)field->entry_size, *stride = grid->block.stride;
    char *values = field->data, *copy = grid->scratch + mtn_thread_index() * grid->scratch_size;
    char *fine = values + (leaf * grid->block.slots + grid->block.origin) * size;
    char *coarse = copy + coarse_origin(grid) * size;
    const mtn_ghost_step *steps = (const void *)grid->steps.bytes;
    for (int64_t k = grid->first_step[leaf]; k < grid->first_step[leaf + 1]; k++) {
        const mtn_ghost_step *next = &steps[k];
        const char *from = values + next->from * size;
        if (next->how == MTN_INTERPOLATE_CELLS) {
            const int16_t *low = next->to.low;
            from = coarse +
                   ((low[0] >> 1) + (low[1] >> 1) * stride[1] + (low[2] >> 1) * stride[2]) * size;
            if (at_side)
                fill_coarse_sides(grid, field, own, next->to, copy, step);
        }
        mtn_resample(grid, field->entry, next->how, next->to_coarse ? coarse : fine, next->to,
                     from);
    }
    if (!at_side)
        return;
    const mtn_subdomain cells = mtn_leaf_subdomain(grid, leaf);
    const mtn_box blank = mtn_leaf_box(grid, leaf);
    const mtn_patch patch = patch_on(field, &cells, &blank);
    mtn_patch_fill_sides(&patch, values, cells.cells, grid->coarsest.diagonals, step);
}

void mtn_adaptive_update_ghosts(mtn_field *field, bool needed) {
    mtn_adaptive *grid = field->layout->container;
    mtn_context *ctx = mtn_adaptive_context(grid);
    mtn_adaptive_reserve_scratch(grid, field);
    if (needed && mtn_ok(ctx))
        mtn_patch_check_slip(&((const mtn_adaptive_details *)field->details)->patch, field);
    mtn_exchange_array(mtn_field_ghost_exchange(field), field->data);
    mtn_field_ghosts_updated(field, field->layout->plan);
    const int64_t count = mtn_ok(ctx) ? grid->forest.owned : 0;
#pragma omp parallel for num_threads(mtn_layout_threads(field->layout))
    for (int64_t leaf = 0; leaf < count; leaf++)
        mtn_adaptive_fill_ghosts(grid, field, leaf, ctx->step);
}
