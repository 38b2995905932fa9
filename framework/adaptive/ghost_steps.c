/* Lists the steps that make each block's ghosts, and the cells of other ranks that they read.
 *
 * Ghosts beside a coarser block are interpolated from the cells of that level which cover them, and
 * from one more on each side. Those are first gathered: some from coarse blocks, and the rest as
 * means of blocks of the finer level. Balance at corners leaves no third kind. */
#include "adaptive.h"

#include "plan.h"

typedef struct {
    mtn_adaptive *grid;
    int64_t leaf;
    bool *needed; /* by slot, from the first shadow's on */
    bool on_rim;
} listing;

/* A direction has a digit in base 3 for each axis: below, level or above. */
static int along(const mtn_adaptive *grid, int direction, int axis) {
    return axis < grid->dimension ? direction / (axis == 0 ? 1 : axis == 1 ? 3 : 9) % 3 - 1 : 0;
}

static int direction_count(const mtn_adaptive *grid) {
    return grid->dimension == 1 ? 3 : grid->dimension == 2 ? 9 : 27;
}

/* `upper` has a bit for each level axis along which the upper half is meant. */
static int32_t neighbour(const listing *job, int direction, unsigned upper) {
    int half = 0;
    for (int axis = 0; axis < job->grid->dimension; axis++) {
        const int way = along(job->grid, direction, axis);
        half |= (way < 0 ? 0 : way > 0 ? 3 : 1 + mtn_has_axis(upper, axis)) << 2 * axis;
    }
    return mtn_leaf_around(job->grid, job->leaf, half);
}

static void mark_needed(listing *job, const mtn_ghost_step *step) {
    const mtn_adaptive *grid = job->grid;
    const int64_t *stride = grid->block.stride;
    int64_t size[3];
    for (int axis = 0; axis < 3; axis++)
        size[axis] = step->to.size[axis]
                     << (step->how == MTN_AVERAGE_CELLS && axis < grid->dimension);
    bool *first = job->needed + (step->from - grid->forest.owned * grid->block.slots);
    for (int64_t z = 0; z < size[2]; z++)
        for (int64_t y = 0; y < size[1]; y++)
            memset(first + y * stride[1] + z * stride[2], true, (size_t)size[0]);
    job->on_rim = true;
}

/* Adds a copy or a mean from a leaf, for cells of the block's own level or of the coarser one. */
static void add_step(listing *job, int32_t source, mtn_cell_range to, bool to_coarse) {
    mtn_adaptive *grid = job->grid;
    const mtn_leaf *own = &grid->forest.leaves[job->leaf];
    const bool finer = grid->forest.leaves[source].level > own->level - to_coarse;
    mtn_ghost_step step = {source * grid->block.slots + grid->block.origin, to,
                           finer ? MTN_AVERAGE_CELLS : MTN_COPY_CELLS, to_coarse};
    for (int axis = 0; axis < grid->dimension; axis++) {
        const int side = grid->desc.block[axis];
        const int offset = to_coarse && own->at[axis] & 1 ? side / 2 : 0;
        step.from += ((to.low[axis] + offset + side) << finer) % side * grid->block.stride[axis];
    }
    mtn_array_append(mtn_adaptive_context(grid), &grid->steps, &step, sizeof step);
    if (source >= grid->forest.owned)
        mark_needed(job, &step);
}

static void add_interpolation(listing *job, mtn_cell_range ghosts) {
    mtn_adaptive *grid = job->grid;
    for (int direction = 0; direction < direction_count(grid); direction++) {
        mtn_cell_range part = {.size = {1, 1, 1}};
        int outside = 0; /* axes along which the part has none of the covering cells */
        for (int axis = 0; axis < grid->dimension && outside < 2; axis++) {
            const int side = grid->desc.block[axis] / 2,
                      start = along(grid, direction, axis) * side;
            const int low = ghosts.low[axis] >> 1;
            const int high = (ghosts.low[axis] + ghosts.size[axis] + 1) >> 1;
            part.low[axis] = (int16_t)mtn_max(low - 1, start);
            part.size[axis] = (int16_t)(mtn_min(high + 1, start + side) - part.low[axis]);
            outside += part.size[axis] <= 0 ? 2 : high <= start || low >= start + side;
        }
        const int32_t source = outside < 2 ? neighbour(job, direction, 0) : -1;
        if (source >= 0)
            add_step(job, source, part, true);
    }
    const mtn_ghost_step step = {.to = ghosts, .how = MTN_INTERPOLATE_CELLS};
    mtn_array_append(mtn_adaptive_context(grid), &grid->steps, &step, sizeof step);
}

static void add_means(listing *job, int direction, mtn_cell_range ghosts, unsigned level_axes) {
    for (unsigned upper = 0; upper <= level_axes; upper++) {
        if (upper & ~level_axes)
            continue;
        mtn_cell_range part = ghosts;
        for (int axis = 0; axis < 3; axis++) {
            part.size[axis] = (int16_t)(part.size[axis] >> mtn_has_axis(level_axes, axis));
            if (mtn_has_axis(upper, axis))
                part.low[axis] = part.size[axis];
        }
        add_step(job, neighbour(job, direction, upper), part, false);
    }
}

static void add_direction(listing *job, int direction) {
    const mtn_adaptive *grid = job->grid;
    const int halo = (int)grid->coarsest.halo;
    mtn_cell_range ghosts = {.size = {1, 1, 1}};
    unsigned level_axes = 0;
    int crossed = 0;
    for (int axis = 0; axis < grid->dimension; axis++) {
        const int way = along(grid, direction, axis), side = grid->desc.block[axis];
        ghosts.low[axis] = (int16_t)(way < 0 ? -halo : way * side);
        ghosts.size[axis] = (int16_t)(way ? halo : side);
        level_axes |= (unsigned)(way == 0) << axis;
        crossed += way != 0;
    }
    const int32_t source = neighbour(job, direction, 0);
    if (crossed == 0 || (crossed > 1 && !grid->coarsest.diagonals) || source < 0)
        return;
    const int finer = grid->forest.leaves[source].level - grid->forest.leaves[job->leaf].level;
    if (finer < 0)
        add_interpolation(job, ghosts);
    else if (finer > 0)
        add_means(job, direction, ghosts, level_axes);
    else
        add_step(job, source, ghosts, false);
}

static mtn_plan *plan_for(const mtn_adaptive *grid, const bool *needed) {
    mtn_context *ctx = mtn_adaptive_context(grid);
    const mtn_forest *forest = &grid->forest;
    const int64_t size = grid->block.slots, first = forest->owned * size;
    int64_t count = 0;
    for (int64_t k = 0; needed && k < grid->layout.slots - first; k++)
        count += needed[k];
    MTN_SCRATCH int64_t *slots = mtn_alloc(ctx, count + 1, sizeof *slots);
    MTN_SCRATCH int64_t *sources = mtn_alloc(ctx, count + 1, sizeof *sources);
    MTN_SCRATCH int *owners = mtn_alloc(ctx, count + 1, sizeof *owners);
    for (int64_t leaf = forest->owned, next = 0; needed && owners && leaf < forest->known; leaf++)
        for (int64_t k = 0; k < size; k++) {
            slots[next] = leaf * size + k;
            sources[next] = forest->leaves[leaf].index * size + k;
            owners[next] = forest->leaves[leaf].owner;
            next += needed[leaf * size + k - first];
        }
    mtn_plan *plan = mtn_plan_create(ctx, count, slots, owners, sources);
    if (plan)
        plan->short_lived = grid->desc.levels > 1;
    return plan;
}

void mtn_adaptive_list_steps(mtn_adaptive *grid) {
    mtn_context *ctx = mtn_adaptive_context(grid);
    const int64_t owned = grid->forest.owned;
    MTN_SCRATCH bool *needed =
        mtn_alloc(ctx, grid->forest.known - owned, (size_t)grid->block.slots);
    MTN_SCRATCH bool *rim = mtn_alloc(ctx, owned, sizeof *rim);
    grid->first_step = mtn_alloc(ctx, owned + 1, sizeof *grid->first_step);
    grid->batches = (mtn_batches){mtn_alloc(ctx, owned, sizeof(mtn_batch)), owned, 0};
    grid->steps.size = 0;
    for (int64_t leaf = 0; leaf < owned && mtn_ok(ctx); leaf++) {
        listing job = {grid, leaf, needed, false};
        for (int direction = 0; direction < direction_count(grid); direction++)
            add_direction(&job, direction);
        grid->first_step[leaf + 1] = grid->steps.size / (int64_t)sizeof(mtn_ghost_step);
        rim[leaf] = job.on_rim;
        grid->batches.interior += !job.on_rim;
    }
    int64_t next[] = {0, grid->batches.interior};
    for (int64_t leaf = 0; leaf < owned && mtn_ok(ctx); leaf++)
        grid->batches.items[next[rim[leaf]]++] = (mtn_batch){leaf, leaf + 1};
    grid->layout.plan = plan_for(grid, needed);
}
