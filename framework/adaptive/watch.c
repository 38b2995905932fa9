/* Tells the checks what a kernel on an adaptive grid may read, and runs it on one cell. */
#include "block_loop.h"

#include <stdio.h>

static const mtn_adaptive *grid_of(const mtn_loop *loop) {
    return ((const mtn_block_loop *)loop)->grid;
}

static int64_t leaf_of(const mtn_adaptive *grid, int64_t slot) {
    return mtn_max(0, mtn_min(slot / grid->block.slots, grid->forest.known - 1));
}

static mtn_stencil_reach reach_in(const mtn_adaptive *grid, const mtn_subdomain *block) {
    return (mtn_stencil_reach){block, grid->dimension, grid->coarsest.halo,
                               grid->coarsest.diagonals};
}

static void surround(const mtn_loop *loop, int64_t item, const mtn_layout *layout,
                     mtn_surroundings *slots) {
    (void)layout;
    const mtn_adaptive *grid = grid_of(loop);
    const mtn_subdomain block = mtn_leaf_subdomain(grid, leaf_of(grid, item));
    mtn_stencil_surround(loop->ctx, reach_in(grid, &block), item, block.cells.high, slots);
}

/* Runs a kernel of fluxes on each face of a cell in turn, and returns a hash of the fluxes. They go
 * to the cell's own slot in the rates, round which the checks watch. Each face finds there what the
 * check had put, so that a flux that is not set shows. */
static uint64_t run_faces(const mtn_block_loop *loop, const mtn_box *cell) {
    const mtn_loop *base = &loop->base;
    double *out[base->use_count + 1], found[loop->width];
    int64_t widths[base->use_count];
    int count = 0;
    for (int k = 0; k < base->use_count; k++)
        if (base->uses[k].written)
            widths[count++] = base->uses[k].field->entry.components;
    out[count] = NULL;
    for (int64_t k = 0, first = 0; k < count; first += widths[k++])
        memcpy(found + first, cell->out[k] + cell->slot * widths[k], widths[k] * sizeof *found);

    uint64_t hash = 0;
    for (int side = 0; side < 2 * loop->grid->dimension; side++) {
        mtn_box face = *cell;
        face.out = out;
        face.axis = side / 2;
        face.first[face.axis] += side % 2;
        face.slot += side % 2 * cell->stride[face.axis];
        for (int64_t k = 0, first = 0; k < count; first += widths[k++]) {
            out[k] = cell->out[k] + (cell->slot - face.slot) * widths[k];
            memcpy(out[k] + face.slot * widths[k], found + first, widths[k] * sizeof *found);
        }
        ((mtn_box_kernel *)base->kernel)(&face, base->user);
        for (int k = 0; k < count; k++)
            hash = mtn_hash(out[k] + face.slot * widths[k], widths[k] * sizeof *found, hash);
    }
    return hash;
}

static mtn_box box_of_cell(const mtn_block_loop *loop, const mtn_worker *worker, int64_t item) {
    mtn_box box = mtn_block_loop_box(loop, worker, leaf_of(loop->grid, item));
    mtn_tiled_cell(loop->base.layout, item, box.first);
    box.slot = item;
    box.size[0] = box.size[1] = box.size[2] = 1;
    return box;
}

static uint64_t run(const mtn_loop *base, const mtn_worker *worker, int64_t item) {
    const mtn_block_loop *loop = (const mtn_block_loop *)base;
    const mtn_box box = box_of_cell(loop, worker, item);
    if (loop->of_fluxes)
        return run_faces(loop, &box);
    ((mtn_box_kernel *)base->kernel)(&box, base->user);
    return 0;
}

static int64_t point_before(const mtn_loop *loop, int64_t item, int axis) {
    const mtn_adaptive *grid = grid_of(loop);
    int64_t cell[3];
    mtn_tiled_cell(loop->layout, item, cell);
    return cell[axis] % grid->desc.block[axis] ? item - grid->block.stride[axis] : item;
}

/* A kernel of fluxes leaves in the item's slot the sum of those through the cell's low faces. */
static void run_box(const mtn_loop *base, const mtn_worker *worker, int64_t item, int axis,
                    int lead) {
    const mtn_block_loop *loop = (const mtn_block_loop *)base;
    mtn_box box = box_of_cell(loop, worker, item);
    box.first[axis] -= lead;
    box.slot -= lead * box.stride[axis];
    box.size[axis] += lead;
    if (!loop->of_fluxes) {
        ((mtn_box_kernel *)base->kernel)(&box, base->user);
        return;
    }
    double sums[loop->width];
    memset(sums, 0, sizeof sums);
    for (box.axis = 0; box.axis < loop->grid->dimension; box.axis++) {
        ((mtn_box_kernel *)base->kernel)(&box, base->user);
        double *sum = sums, *const *out = box.out;
        for (const mtn_use *use = base->uses; use < base->uses + base->use_count;
             out += use++->written) {
            const int64_t width = use->written ? use->field->entry.components : 0;
            for (int64_t k = item * width; k < (item + 1) * width; k++, sum++)
                (*out)[k] = *sum += (*out)[k];
        }
    }
}

static int64_t count(const mtn_loop *loop) {
    for (int64_t leaf = 0; leaf < grid_of(loop)->forest.owned; leaf++)
        mtn_block_loop_fill_ghosts((const mtn_block_loop *)loop, leaf);
    return loop->layout->owned;
}

/* Every other turn goes to a side of the domain, where kernels have their special cases. */
static int64_t pick(const mtn_loop *loop, int64_t index, int64_t turn) {
    const mtn_adaptive *grid = grid_of(loop);
    const int64_t row = loop->layout->brick.size[0], owned = grid->forest.owned;
    const int64_t slot = mtn_layout_span(loop->layout, index / row).slot + index % row;
    const int side = (int)(turn / 2 % (2 * (int64_t)grid->dimension)), axis = side / 2;
    for (int64_t k = 0; turn % 2 && k < owned; k++) {
        const int64_t leaf = (leaf_of(grid, slot) + k) % owned;
        const mtn_leaf *own = &grid->forest.leaves[leaf];
        if (own->at[axis] != side % 2 * ((grid->base[axis] << own->level) - 1))
            continue;
        const int64_t moved = leaf * grid->block.slots + slot % grid->block.slots;
        const int64_t length = grid->desc.block[axis];
        int64_t cell[3];
        mtn_tiled_cell(loop->layout, moved, cell);
        return moved + (side % 2 * (length - 1) - cell[axis] % length) * grid->block.stride[axis];
    }
    return slot;
}

static mtn_phrase place(const mtn_loop *loop, const mtn_layout *layout, int64_t slot) {
    (void)layout;
    const mtn_adaptive *grid = grid_of(loop);
    const mtn_subdomain block = mtn_leaf_subdomain(grid, leaf_of(grid, slot));
    mtn_phrase where = mtn_stencil_place(reach_in(grid, &block), slot);
    const size_t length = strlen(where.text);
    snprintf(where.text + length, sizeof where.text - length, " of level %d",
             grid->forest.leaves[leaf_of(grid, slot)].level);
    return where;
}

static const char *cure(const mtn_loop *loop, int64_t item, int64_t slot) {
    const mtn_adaptive *grid = grid_of(loop);
    const mtn_subdomain block = mtn_leaf_subdomain(grid, leaf_of(grid, item));
    return mtn_stencil_cure(reach_in(grid, &block), item, slot);
}

static const char *output_cure(const mtn_loop *loop) {
    return ((const mtn_block_loop *)loop)->of_fluxes ? "which is an output; set the flux at every "
                                                       "face of each `box->axis`, with = and not +="
                                                     : NULL;
}

const struct mtn_watch mtn_block_watch = {.item = "point",
                                          .beyond = MTN_BEYOND_THE_HALO,
                                          .repeatable = true,
                                          .surround = surround,
                                          .run = run,
                                          .count = count,
                                          .pick = pick,
                                          .place = place,
                                          .cure = cure,
                                          .output_cure = output_cure,
                                          .point_before = point_before,
                                          .run_box = run_box};
