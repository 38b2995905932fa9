/* Makes an adaptive grid, and says where its blocks lie. */
#include "adaptive.h"

#include <math.h>
#include <stdio.h>

enum { USUAL_SIDE = 16, LONGEST_SIDE = 256, USUAL_MARGIN = 4 };

/* A block must hold the finer cells behind a neighbour's ghosts, and the coarser ones with a slope.
 */
static int least_side(const mtn_adaptive *grid) {
    return (int)mtn_max(2 * grid->coarsest.halo, (grid->coarsest.halo + 1) / 2 * 2 + 2);
}

static bool suits(const mtn_adaptive *grid, int axis, int side) {
    return side >= least_side(grid) && side <= LONGEST_SIDE && side % 2 == 0 &&
           grid->coarsest.blank.cells[axis] % side == 0;
}

static void choose_side(mtn_adaptive *grid, int axis) {
    const long long cells = grid->coarsest.blank.cells[axis];
    int *side = &grid->desc.block[axis];
    if (*side != 0 && !suits(grid, axis, *side))
        mtn_fail(
            grid->layout.ctx, MTN_BAD_INPUT,
            "a block cannot have %d cells along %c: it needs an even number from %d to %d that "
            "divides the grid's %lld",
            *side, "xyz"[axis], least_side(grid), LONGEST_SIDE, cells);
    for (int next = *side ? 0 : LONGEST_SIDE; next > 0; next--)
        if (suits(grid, axis, next) && (*side == 0 || *side * next > USUAL_SIDE * USUAL_SIDE))
            *side = next;
    const long long unit = mtn_max(USUAL_SIDE, least_side(grid));
    if (*side == 0)
        mtn_fail(
            grid->layout.ctx, MTN_BAD_INPUT,
            "an adaptive grid cannot cut %lld cells along %c into equal blocks of an even size "
            "from %d to %d; use a multiple of %lld, such as %lld",
            cells, "xyz"[axis], least_side(grid), LONGEST_SIDE, unit,
            (cells + unit - 1) / unit * unit);
}

static void read_settings(mtn_adaptive *grid, const mtn_grid_desc *coarsest) {
    mtn_context *ctx = grid->layout.ctx;
    mtn_adaptive_desc *desc = &grid->desc;
    if (desc->subcycling)
        mtn_fail(ctx, MTN_BAD_INPUT,
                 "an adaptive grid has no subcycling; give all levels the finest one's time step");
    if (coarsest->process_grid[0] | coarsest->process_grid[1] | coarsest->process_grid[2])
        mtn_fail(ctx, MTN_BAD_INPUT,
                 "an adaptive grid shares out its blocks, and has no process grid");
    if (desc->block[1] == 0 && desc->block[2] == 0)
        desc->block[1] = desc->block[2] = desc->block[0];
    int shortest = LONGEST_SIDE;
    for (int axis = 0; axis < 3 && mtn_ok(ctx); axis++) {
        if (axis < grid->dimension) {
            choose_side(grid, axis);
            shortest = (int)mtn_min(shortest, desc->block[axis]);
        } else {
            desc->block[axis] = 1;
        }
        grid->base[axis] = grid->coarsest.blank.cells[axis] / mtn_max(desc->block[axis], 1);
    }
    desc->margin = desc->margin ? desc->margin : USUAL_MARGIN;
    if (desc->margin < 1 || desc->margin > shortest)
        mtn_fail(ctx, MTN_BAD_INPUT,
                 "an adaptive grid's margin is 1 to %d cells, the side of a block, not %d",
                 shortest, desc->margin);
    desc->levels = desc->levels ? desc->levels : 1;
}

/* Keys and ids have 63 bits, and a block's position 31. */
static void check_depth(mtn_adaptive *grid) {
    const int64_t *cells = grid->coarsest.blank.cells;
    const int64_t widest = mtn_max(grid->base[0], mtn_max(grid->base[1], grid->base[2]));
    int bits = 0;
    while (INT64_C(1) << bits < widest)
        bits++;
    const int id_bits = ilogb((double)cells[0] * (double)cells[1] * (double)cells[2]) + 1;
    const int most =
        1 + (int)mtn_min((grid->dimension == 3 ? 21 : 30) - bits, (61 - id_bits) / grid->dimension);
    if (grid->desc.levels < 1 || grid->desc.levels > most)
        mtn_fail(grid->layout.ctx, MTN_BAD_INPUT,
                 "an adaptive grid of this size has 1 to %d levels, not %d", most,
                 grid->desc.levels);
    else
        grid->bits = bits + grid->desc.levels - 1;
}

static void lay_out_block(mtn_adaptive *grid) {
    mtn_subdomain *block = &grid->block;
    mtn_layout *layout = &grid->layout;
    mtn_box blank = grid->coarsest.blank;
    block->slots = 1;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t halo = axis < grid->dimension ? grid->coarsest.halo : 0;
        blank.size[axis] = layout->brick.size[axis] = block->cells.high[axis] =
            grid->desc.block[axis];
        blank.stride[axis] = layout->brick.stride[axis] = block->stride[axis] = block->slots;
        blank.array_size[axis] = blank.size[axis] + 2 * halo;
        layout->margin += halo ? MTN_STRAY_REACH * block->slots : 0;
        block->origin += halo * block->slots;
        block->slots *= blank.array_size[axis];
    }
    layout->margin += -layout->margin & 63;
    layout->brick.slot = block->origin;
    layout->tiling.slots = block->slots;
    grid->block_cells = mtn_extent_points(block->cells);
    for (blank.level = 0; blank.level < grid->desc.levels; blank.level++) {
        grid->blanks[blank.level] = blank;
        layout->id_end += blank.cells[0] * blank.cells[1] * blank.cells[2];
        for (int axis = 0; axis < grid->dimension; axis++) {
            blank.cells[axis] *= 2;
            blank.spacing[axis] /= 2;
        }
    }
    snprintf(grid->noun, sizeof grid->noun, "blocks of %dx%dx%d, %lldx%lld a layer, on %d levels",
             grid->desc.block[0], grid->desc.block[1], grid->desc.block[2],
             (long long)grid->base[0], (long long)grid->base[1], grid->desc.levels);
}

static void plant(mtn_adaptive *grid) {
    mtn_context *ctx = grid->layout.ctx;
    const int64_t total = grid->base[0] * grid->base[1] * grid->base[2];
    const int64_t first = mtn_block_start(total, ctx->ranks, ctx->rank);
    const int64_t count = mtn_block_size(total, ctx->ranks, ctx->rank);
    const double slots = mtn_node_sum(ctx, (double)count * (double)grid->block.slots);
    mtn_check_node_memory(ctx, slots * sizeof(double), "with one field the adaptive grid",
                          "a smaller grid");
    MTN_SCRATCH mtn_leaf *leaves = mtn_alloc(ctx, count, sizeof *leaves);
    for (int64_t k = 0; leaves && k < count; k++)
        leaves[k] = mtn_leaf_of_id(grid, first + k);
    mtn_adaptive_spread(grid, leaves ? count : 0, leaves);
}

mtn_adaptive *mtn_adaptive_create(mtn_context *ctx, const mtn_grid_desc *coarsest,
                                  const mtn_adaptive_desc *desc) {
    MTN_COLLECTIVE(ctx);
    mtn_grid_desc outline;
    mtn_adaptive *grid = mtn_alloc(ctx, 1, sizeof *grid);
    if (!grid || !mtn_desc_copy(ctx, &outline, sizeof outline, coarsest) ||
        !mtn_desc_copy(ctx, &grid->desc, sizeof grid->desc, desc))
        return NULL;
    grid->layout = (mtn_layout){.ctx = ctx, .type = &mtn_adaptive_type, .container = grid};
    grid->balance = mtn_balance_start(ctx);
    grid->balance.timed = grid->desc.timed;
    mtn_options_close(ctx);
    grid->coarsest = mtn_grid_outline(ctx, &outline, &grid->periodic);
    grid->dimension = grid->coarsest.dimension;
    read_settings(grid, &outline);
    if (mtn_ok(ctx))
        check_depth(grid);
    mtn_grid_check_agreement(&grid->coarsest, &outline, grid->periodic, outline.process_grid);
    const mtn_adaptive_desc *own = &grid->desc;
    if (!mtn_check_same(ctx, "%d levels of blocks %dx%dx%d, margin %d, timed %d, a balancer %d",
                        own->levels, own->block[0], own->block[1], own->block[2], own->margin,
                        own->timed, own->balancer != NULL))
        return NULL;
    lay_out_block(grid);
    plant(grid);
    return mtn_ok(ctx) ? grid : NULL;
}

void mtn_adaptive_destroy(mtn_adaptive *grid) {
    if (!grid)
        return;
    mtn_before_loss(grid->layout.ctx, &grid->layout, NULL);
    mtn_adaptive_free_tree(grid);
    MTN_FREE_ALL(grid->layout.ctx, grid->steps.bytes, grid->scratch);
    mtn_layout_destroy(&grid->layout); /* which is where the grid's memory starts */
}

mtn_subdomain mtn_leaf_subdomain(const mtn_adaptive *grid, int64_t leaf) {
    mtn_subdomain made = grid->block;
    made.origin += leaf * made.slots;
    for (int axis = 0; axis < 3; axis++) {
        made.cells.low[axis] = (int64_t)grid->forest.leaves[leaf].at[axis] * grid->desc.block[axis];
        made.cells.high[axis] += made.cells.low[axis];
    }
    return made;
}

mtn_box mtn_leaf_box(const mtn_adaptive *grid, int64_t leaf) {
    const mtn_leaf *own = &grid->forest.leaves[leaf];
    mtn_box box = grid->blanks[own->level];
    for (int axis = 0; axis < 3; axis++)
        box.first[axis] = own->at[axis] * box.size[axis];
    box.array_slot = leaf * grid->block.slots;
    box.slot = box.array_slot + grid->block.origin;
    return box;
}

int64_t mtn_adaptive_cells(const mtn_adaptive *grid) {
    return grid ? mtn_layout_total(&grid->layout) : 0;
}

int64_t mtn_adaptive_block_count(const mtn_adaptive *grid) {
    return mtn_ok(mtn_adaptive_context(grid)) ? grid->forest.owned : 0;
}

mtn_box mtn_adaptive_block(const mtn_adaptive *grid, int64_t block) {
    if (block >= 0 && block < mtn_adaptive_block_count(grid))
        return mtn_leaf_box(grid, block);
    if (grid)
        mtn_fail(grid->layout.ctx, MTN_FAILED, "%s: this rank has %lld blocks, and no block %lld",
                 __func__, (long long)grid->forest.owned, (long long)block);
    return (mtn_box){0};
}
