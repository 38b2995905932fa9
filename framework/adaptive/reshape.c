/* Takes an adaptive grid from one tree to another, with its fields. The old owner of each cell
 * makes the new values, and sends those that are for other ranks. */
#include "adaptive.h"

#include "plan.h"
#include "process.h"

/* What one old leaf gives to one new one. */
typedef struct {
    int32_t source, owner, target;
    int16_t how;   /* mtn_resampling */
    uint16_t part; /* a bit for each axis along which the finer of the two is the upper half */
} piece;

typedef struct {
    mtn_adaptive *grid;
    int64_t count, leaving, arriving;
    piece *pieces; /* those that leave come first */
    piece *arrivals;
    int *destinations;
    bool any_leave, any_split;
} handover;

static int half_of_child(const mtn_adaptive *grid, unsigned child) {
    int half = 0;
    for (int axis = 0; axis < grid->dimension; axis++)
        half |= (1 + mtn_has_axis(child, axis)) << 2 * axis;
    return half;
}

static piece *list_pieces(const mtn_adaptive *grid, const mtn_forest *next, int64_t *count) {
    mtn_context *ctx = mtn_adaptive_context(grid);
    const int64_t children = 1 << grid->dimension, most = grid->forest.owned * children;
    MTN_SCRATCH uint64_t *keys = mtn_alloc(ctx, most, sizeof *keys);
    for (int64_t k = 0; keys && k < most; k++)
        keys[k] = mtn_half_key(grid, &grid->forest.leaves[k / children],
                               half_of_child(grid, (unsigned)(k % children)));
    MTN_SCRATCH mtn_leaf *found = mtn_forest_find(grid, next, most, keys);
    piece *pieces = mtn_alloc(ctx, most, sizeof *pieces);
    for (int64_t k = 0; pieces && k < most; k++) {
        const mtn_leaf *old = &grid->forest.leaves[k / children];
        const int finer = found[k].level - old->level;
        const int odd = (old->at[0] & 1) | (old->at[1] & 1) << 1 | (old->at[2] & 1) << 2;
        if (finer == 1 || (k % children == 0 && (finer == 0 || finer == -1)))
            pieces[(*count)++] = (piece){old->index, found[k].owner, found[k].index,
                                         (int16_t)(finer > 0   ? MTN_INTERPOLATE_CELLS
                                                   : finer < 0 ? MTN_AVERAGE_CELLS
                                                               : MTN_COPY_CELLS),
                                         (uint16_t)(finer > 0 ? k % children : odd)};
    }
    return pieces;
}

static handover prepare(mtn_adaptive *grid, const mtn_forest *next) {
    mtn_context *ctx = mtn_adaptive_context(grid);
    handover job = {.grid = grid};
    MTN_SCRATCH piece *all = list_pieces(grid, next, &job.count);
    job.pieces = mtn_alloc(ctx, job.count, sizeof *all);
    job.destinations = mtn_alloc(ctx, job.count, sizeof *job.destinations);
    int64_t any[2] = {0};
    for (int64_t k = 0, last = job.count; job.destinations && k < job.count; k++) {
        any[0] |= all[k].owner != ctx->rank;
        any[1] |= all[k].how == MTN_INTERPOLATE_CELLS;
        job.destinations[job.leaving] = all[k].owner;
        job.pieces[all[k].owner != ctx->rank ? job.leaving++ : --last] = all[k];
    }
    mtn_all_reduce(ctx, any, 2, MPI_INT64_T, MPI_MAX);
    job.any_leave = any[0];
    job.any_split = any[1];
    if (job.any_leave)
        job.arrivals =
            mtn_route(ctx, job.leaving, sizeof *all, job.pieces, job.destinations, &job.arriving);
    return job;
}

/* The cells of a block that its finer counterpart covers, and the slots from its first to them. */
static mtn_cell_range part_of_block(const mtn_adaptive *grid, piece of, int64_t *offset) {
    mtn_cell_range part = {.size = {1, 1, 1}};
    *offset = 0;
    for (int axis = 0; axis < grid->dimension; axis++) {
        part.size[axis] = (int16_t)(grid->desc.block[axis] / 2);
        part.low[axis] = (int16_t)(mtn_has_axis(of.part, axis) * part.size[axis]);
        *offset += part.low[axis] * grid->block.stride[axis];
    }
    return part;
}

/* `to` and `from` are whole blocks, with their ghosts. A piece that has come is made already. */
static void place(const mtn_adaptive *grid, const mtn_field *field, piece of, bool made, char *to,
                  const char *from) {
    const int64_t size = (int64_t)field->entry_size, origin = grid->block.origin * size;
    const int *side = grid->desc.block;
    int64_t offset;
    const mtn_cell_range part = part_of_block(grid, of, &offset);
    const mtn_cell_range whole = {.size = {(int16_t)side[0], (int16_t)side[1], (int16_t)side[2]}};
    if (of.how == MTN_AVERAGE_CELLS)
        mtn_resample(grid, field->entry, made ? MTN_COPY_CELLS : MTN_AVERAGE_CELLS, to + origin,
                     part, from + origin + (made ? offset * size : 0));
    else if (of.how == MTN_COPY_CELLS || made)
        memcpy(to, from, (size_t)(grid->block.slots * size));
    else
        mtn_resample(grid, field->entry, MTN_INTERPOLATE_CELLS, to + origin, whole,
                     from + origin + offset * size);
}

/* Every field is split, but a callback of the grid's was written for those that loops read, and may
 * overrun one of another type or width. A mirror stands in for it. From mtn_alloc. */
static mtn_boundary *sides_for_splitting(const mtn_adaptive *grid, const mtn_patch *patch) {
    const int64_t count = MTN_SIDES * (int64_t)patch->entry.components;
    mtn_boundary *sides = mtn_duplicate(grid->layout.ctx, patch->sides, count, sizeof *sides);
    for (int64_t k = 0; sides && k < count; k++) {
        const mtn_boundary *common = &grid->coarsest.sides[k % MTN_SIDES];
        if (sides[k].kind == MTN_CALLBACK && sides[k].kernel == common->kernel &&
            sides[k].user == common->user)
            sides[k] = (mtn_boundary){.kind = MTN_EVEN};
    }
    return sides;
}

static void fill_ghosts_of_parents(const handover *job, mtn_field *field) {
    mtn_adaptive *grid = job->grid;
    mtn_context *ctx = mtn_adaptive_context(grid);
    mtn_adaptive_reserve_scratch(grid, field);
    mtn_plan_copy(grid->layout.plan, field->entry_size, field->data, field->data);
    if (!mtn_ok(ctx))
        return;
    mtn_patch *patch = &((mtn_adaptive_details *)field->details)->patch;
    const mtn_boundary *usual = patch->sides;
    MTN_SCRATCH mtn_boundary *sides = sides_for_splitting(grid, patch);
    const int64_t count = sides ? job->count : 0;
    patch->sides = sides;
#pragma omp parallel for schedule(dynamic, 16) num_threads(mtn_layout_threads(&grid->layout))
    for (int64_t k = 0; k < count; k++)
        if (job->pieces[k].how == MTN_INTERPOLATE_CELLS && job->pieces[k].part == 0)
            mtn_adaptive_fill_ghosts(grid, field, job->pieces[k].source, ctx->step);
    patch->sides = usual;
}

/* One field at a time, so that only one is held twice. The layout has its new number of slots. */
static void hand_over(const handover *job, mtn_field *field) {
    const mtn_adaptive *grid = job->grid;
    mtn_context *ctx = mtn_adaptive_context(grid);
    const size_t size = (size_t)grid->block.slots * field->entry_size;
    if (job->any_split && (field->entry.type == MTN_DOUBLE || field->entry.type == MTN_FLOAT))
        fill_ghosts_of_parents(job, field);
    char *fresh = mtn_field_new_array(field);
    MTN_SCRATCH char *parcels = mtn_alloc(ctx, job->leaving, size);
    if (!mtn_ok(ctx))
        return;
#pragma omp parallel for num_threads(mtn_layout_threads(&grid->layout))
    for (int64_t k = 0; k < job->count; k++) {
        const int64_t at = job->count - 1 - k; /* in the order of memory, for those that stay */
        const piece next = job->pieces[at];
        place(grid, field, next, false,
              at < job->leaving ? parcels + at * size : fresh + next.target * size,
              (const char *)field->data + next.source * size);
    }
    mtn_field_free_array(field, field->data);
    field->data = fresh;
    int64_t count = 0;
    MTN_SCRATCH char *arrived =
        job->any_leave ? mtn_route(ctx, job->leaving, size, parcels, job->destinations, &count)
                       : NULL;
    for (int64_t k = 0; k < count && mtn_ok(ctx); k++)
        place(grid, field, job->arrivals[k], true, fresh + job->arrivals[k].target * size,
              arrived + k * size);
}

static bool has_room(const mtn_adaptive *grid, int64_t blocks) {
    mtn_context *ctx = mtn_adaptive_context(grid);
    const double slots = (double)blocks * (double)grid->block.slots;
    double bytes = 0, largest = 0;
    for (const mtn_field *field = grid->layout.fields; field; field = field->next) {
        bytes += (double)field->entry_size * (field->spare ? 2 : 1);
        largest = largest > (double)field->entry_size ? largest : (double)field->entry_size;
    }
    /* One field at a time is held twice, and blocks that move are also in a message. */
    const double old = (double)grid->layout.slots;
    const double growth = (slots > old ? slots - old : 0) * bytes + (old + slots) * largest;
    const double needed = mtn_node_sum(ctx, growth) + mtn_budget_held(ctx->job);
    mtn_check_node_memory(ctx, needed, "with its new blocks the adaptive grid",
                          "fewer levels, fewer tags");
    if (slots > INT32_MAX)
        mtn_fail(ctx, MTN_FAILED,
                 "a rank would hold %.3g cells of an adaptive grid with their ghosts, but may hold "
                 "2^31 - 1; use more ranks",
                 slots);
    return mtn_agree(ctx);
}

static mtn_tile tile_of(const mtn_adaptive *grid, int64_t leaf) {
    const mtn_box box = mtn_leaf_box(grid, leaf);
    mtn_tile tile = {{box.first[0], box.first[1], box.first[2]},
                     box.level,
                     (box.first[2] * box.cells[1] + box.first[1]) * box.cells[0] + box.first[0],
                     {box.cells[0], box.cells[0] * box.cells[1]}};
    for (const mtn_box *finer = grid->blanks + grid->desc.levels - 1; finer->level > box.level;
         finer--)
        tile.first_id += finer->cells[0] * finer->cells[1] * finer->cells[2];
    return tile;
}

static void adopt(mtn_adaptive *grid, mtn_forest forest) {
    mtn_layout *layout = &grid->layout;
    mtn_context *ctx = layout->ctx;
    grid->forest = forest;
    MTN_SCRATCH int64_t *ids = mtn_alloc(ctx, forest.owned, sizeof *ids);
    mtn_tile *tiles = layout->tiling.items = mtn_alloc(ctx, forest.known, sizeof *tiles);
    for (int64_t leaf = 0; tiles && leaf < forest.known; leaf++) {
        tiles[leaf] = tile_of(grid, leaf);
        if (leaf < forest.owned)
            ids[leaf] = mtn_leaf_id(grid, &forest.leaves[leaf]);
    }
    layout->tiling.members = grid->blocks = mtn_layout_of_distinct(ctx, forest.owned, ids, 0, NULL);
    layout->owned = forest.owned * grid->block_cells;
    layout->total = mtn_layout_total(grid->blocks) * grid->block_cells;
    layout->generation++;
    mtn_adaptive_list_steps(grid);
}

void mtn_adaptive_free_tree(mtn_adaptive *grid) {
    mtn_context *ctx = mtn_adaptive_context(grid);
    mtn_layout_forget_plan(&grid->layout);
    mtn_plan_destroy(grid->leaf_plan);
    mtn_plan_destroy(grid->seam_plan);
    grid->leaf_plan = grid->seam_plan = NULL;
    mtn_layout_destroy(grid->blocks);
    MTN_FREE_ALL(ctx, grid->layout.tiling.items, grid->first_step, grid->batches.items);
    mtn_forest_free(ctx, &grid->forest);
}

void mtn_adaptive_reshape(mtn_adaptive *grid, int64_t count, const mtn_leaf *leaves,
                          const uint64_t *cuts) {
    mtn_context *ctx = mtn_adaptive_context(grid);
    const mtn_forest next = mtn_forest_create(grid, count, leaves, cuts);
    if (!has_room(grid, next.known))
        return;
    const handover job = prepare(grid, &next);
    grid->layout.slots = next.known * grid->block.slots;
    for (mtn_field *field = grid->layout.fields; field && mtn_ok(ctx); field = field->next) {
        mtn_field_free_array(field, field->spare);
        field->spare = NULL;
        hand_over(&job, field);
    }
    MTN_FREE_ALL(ctx, job.pieces, job.arrivals, job.destinations);
    if (!mtn_ok(ctx))
        return;
    mtn_adaptive_free_tree(grid);
    adopt(grid, next);
}
