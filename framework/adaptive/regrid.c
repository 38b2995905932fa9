/* Turns tags into each block's next level, and those into the next tree.
 *
 * Levels only rise from what the tags ask, until neighbours differ by at most one and siblings
 * merge all together or not at all. Such a least solution is unique, whatever the order. */
#include "block_loop.h"

#include "plan.h"
#include <math.h>

static const double LEAST_TO_KEEP = 0.25;

/* What the tags in one block ask for. */
typedef struct {
    uint64_t refined; /* a bit for each half, in or round it, that is within the margin of a tag */
    bool kept;
} wishes;

/* A bit for each half along an axis that lies within the margin of some cells. */
static uint64_t halves_near(const mtn_adaptive *grid, int axis, int64_t first, int64_t last) {
    const int side = grid->desc.block[axis], margin = grid->desc.margin;
    if (axis >= grid->dimension)
        return 1;
    return 6 | (first % side < margin) | (last % side + margin >= side) << 3;
}

static void tag_and_note(const mtn_box *box, void *user) {
    const mtn_block_loop *loop = user;
    const mtn_adaptive *grid = loop->grid;
    ((mtn_box_kernel *)loop->base.kernel)(box, loop->base.user);
    wishes *own = (wishes *)loop->subject + box->array_slot / grid->block.slots;
    for (int64_t y = 0; y < box->size[1]; y++) {
        const double *tags = box->terms[0] + box->slot + y * box->stride[1];
        int64_t first = -1, last = -1;
        bool kept = false;
        for (int64_t x = 0; x < box->size[0]; x++) {
            kept |= tags[x] >= LEAST_TO_KEEP;
            last = tags[x] >= 1 ? box->first[0] + x : last;
            first = first < 0 ? last : first;
        }
        own->kept |= kept;
        if (first < 0)
            continue;
        const uint64_t row = halves_near(grid, 0, first, last);
        const uint64_t rows = halves_near(grid, 1, box->first[1] + y, box->first[1] + y);
        const uint64_t planes = halves_near(grid, 2, box->first[2], box->first[2]);
        for (int k = 0; k < 16; k++)
            own->refined |= (rows >> k % 4 & planes >> k / 4 & 1) * row << 4 * k;
    }
}

static bool takes_tags(const mtn_adaptive *grid, const mtn_loop *tags, const char *call) {
    const mtn_block_loop *loop = (const mtn_block_loop *)tags;
    if (!tags || tags->kind->watch != &mtn_block_watch || loop->grid != grid || loop->of_fluxes ||
        tags->reduction_count > 1 || (tags->reduction_count == 1 && tags->ops[0] != MTN_MAX)) {
        mtn_fail(
            grid->layout.ctx, MTN_FAILED,
            "%s needs a loop from mtn_adaptive_loop on this grid, whose only terms are the tags",
            call);
        return false;
    }
    return true;
}

static wishes *run_tags(mtn_adaptive *grid, mtn_loop *tags, const char *call) {
    mtn_context *ctx = grid->layout.ctx;
    mtn_block_loop *loop = (mtn_block_loop *)tags;
    wishes *all = loop->subject = mtn_alloc(ctx, grid->forest.owned, sizeof *all);
    loop->wrapper = tag_and_note;
    if (isnan(mtn_loop_evaluate(tags, MTN_MAX)))
        mtn_fail(ctx, MTN_FAILED,
                 "%s: a tag is not a number in step %lld; if the fields are not finite either, the "
                 "time step is too long",
                 call, (long long)ctx->step);
    loop->wrapper = NULL;
    return all;
}

static mtn_plan *plan_leaves(const mtn_adaptive *grid) {
    mtn_context *ctx = mtn_adaptive_context(grid);
    const int64_t owned = grid->forest.owned, count = grid->forest.known - owned;
    MTN_SCRATCH int64_t *slots = mtn_alloc(ctx, count, sizeof *slots);
    MTN_SCRATCH int64_t *sources = mtn_alloc(ctx, count, sizeof *sources);
    MTN_SCRATCH int *owners = mtn_alloc(ctx, count, sizeof *owners);
    for (int64_t k = 0; owners && k < count; k++) {
        slots[k] = owned + k;
        sources[k] = grid->forest.leaves[owned + k].index;
        owners[k] = grid->forest.leaves[owned + k].owner;
    }
    mtn_plan *plan = mtn_plan_create(ctx, count, slots, owners, sources);
    if (plan)
        plan->short_lived = true;
    return plan;
}

/* By known leaf, though only those of owned leaves are right. */
static int32_t *levels_asked(const mtn_adaptive *grid, const wishes *all, bool merging) {
    mtn_context *ctx = mtn_adaptive_context(grid);
    const mtn_forest *forest = &grid->forest;
    int32_t *levels = mtn_alloc(ctx, forest->known, sizeof *levels);
    for (int64_t leaf = 0; levels && leaf < forest->owned; leaf++) {
        const int level = forest->leaves[leaf].level;
        levels[leaf] = (int32_t)mtn_max(levels[leaf], level - (merging && !all[leaf].kept));
        for (uint64_t left = all[leaf].refined; left; left &= left - 1) {
            const int32_t other = mtn_leaf_around(grid, leaf, __builtin_ctzll(left));
            if (other < 0)
                continue;
            const int64_t most = mtn_min(forest->leaves[other].level + 1, grid->desc.levels - 1);
            levels[other] = (int32_t)mtn_max(levels[other], mtn_min(level + 1, most));
        }
    }
    const mtn_exchange_desc greatest =
        MTN_EXCHANGE(.arrays = 1, .entries = &(mtn_entry){MTN_INT32, 1}, .reverse = true,
                     .op = MTN_MAX, .transport = MTN_TRANSPORT_P2P);
    mtn_exchange *to_owners = mtn_exchange_create(grid->leaf_plan, &greatest);
    mtn_exchange_array(to_owners, levels);
    mtn_exchange_destroy(to_owners);
    return levels;
}

static bool is_in_parent(const mtn_adaptive *grid, const mtn_leaf *leaf, int half) {
    for (int axis = 0; axis < grid->dimension; axis++)
        if (mtn_half_along(half, axis) == (leaf->at[axis] & 1 ? 2 : -1))
            return false;
    return true;
}

/* Raises a leaf's next level to what its neighbours need, and says whether it rose. */
static bool raise_level(const mtn_adaptive *grid, int64_t leaf, int32_t *levels) {
    const mtn_leaf *own = &grid->forest.leaves[leaf];
    const int32_t before = levels[leaf];
    for (int half = 0; half < mtn_half_count(grid); half++) {
        const int32_t other = mtn_leaf_around(grid, leaf, half);
        if (other < 0)
            continue;
        const bool holds = levels[leaf] < own->level && levels[other] >= own->level &&
                           is_in_parent(grid, own, half);
        levels[leaf] = (int32_t)mtn_max(holds ? own->level : levels[leaf], levels[other] - 1);
    }
    return levels[leaf] != before;
}

/* Says whether any leaf's level is to change. */
static bool settle_levels(const mtn_adaptive *grid, int32_t *levels) {
    mtn_context *ctx = mtn_adaptive_context(grid);
    enum { RISEN, CHANGING };
    int64_t any[2] = {[RISEN] = 1};
    while (any[RISEN] && mtn_ok(ctx)) {
        mtn_exchange_array(mtn_plan_exchange(grid->leaf_plan, 1, &(mtn_entry){MTN_INT32, 1}),
                           levels);
        any[RISEN] = any[CHANGING] = 0;
        for (bool risen = mtn_ok(ctx); risen; any[RISEN] |= risen) {
            risen = false;
            for (int64_t leaf = 0; leaf < grid->forest.owned; leaf++)
                risen |= raise_level(grid, leaf, levels);
        }
        for (int64_t leaf = 0; leaf < grid->forest.owned; leaf++)
            any[CHANGING] |= levels[leaf] != grid->forest.leaves[leaf].level;
        mtn_all_reduce(ctx, any, 2, MPI_INT64_T, MPI_MAX);
    }
    return any[CHANGING] && mtn_ok(ctx);
}

/* Children go to their parent's owner, and a parent to its first child's. Each inherits the work.
 */
static void change_levels(mtn_adaptive *grid, const int32_t *levels) {
    mtn_context *ctx = mtn_adaptive_context(grid);
    mtn_array next = {0};
    for (int64_t leaf = 0; leaf < grid->forest.owned; leaf++) {
        const mtn_leaf *old = &grid->forest.leaves[leaf];
        const int finer = levels[leaf] - old->level;
        const bool first = !((old->at[0] | old->at[1] | old->at[2]) & 1);
        for (int k = 0; k < (finer > 0 ? 1 << grid->dimension : finer == 0 || first); k++) {
            int32_t at[3];
            for (int axis = 0; axis < 3; axis++)
                at[axis] =
                    finer > 0 ? 2 * old->at[axis] + (k >> axis & 1) : old->at[axis] >> -finer;
            mtn_leaf made = mtn_leaf_at(grid, levels[leaf], at);
            made.work = old->work;
            mtn_array_append(ctx, &next, &made, sizeof made);
        }
    }
    MTN_SCRATCH mtn_leaf *leaves = (void *)next.bytes;
    const bool balanced = grid->balance.rule != MTN_REBALANCE_NEVER; /* so the cuts stay fair */
    mtn_adaptive_reshape(grid, next.size / (int64_t)sizeof *leaves, leaves,
                         balanced ? grid->forest.cuts : NULL);
}

/* By known leaf, or NULL if none is to change. */
static int32_t *next_levels(mtn_adaptive *grid, mtn_loop *tags, bool merging, const char *call) {
    MTN_SCRATCH wishes *all = run_tags(grid, tags, call);
    if (!grid->leaf_plan)
        grid->leaf_plan = plan_leaves(grid);
    int32_t *levels = levels_asked(grid, all, merging);
    if (settle_levels(grid, levels))
        return levels;
    mtn_free(grid->layout.ctx, levels);
    return NULL;
}

static bool regrid(mtn_adaptive *grid, mtn_loop *tags, bool merging, const char *call) {
    mtn_context *ctx = mtn_adaptive_context(grid);
    MTN_PHASE(ctx, "regrid");
    if (!takes_tags(grid, tags, call))
        return false;
    MTN_SCRATCH int32_t *levels =
        grid->desc.levels > 1 ? next_levels(grid, tags, merging, call) : NULL;
    mtn_adaptive_count_work(grid);
    if (levels)
        change_levels(grid, levels);
    mtn_adaptive_rebalance(grid, levels && !merging);
    return levels && mtn_ok(ctx);
}

bool mtn_adaptive_regrid(mtn_adaptive *grid, mtn_loop *tags) {
    if (!mtn_ok(mtn_adaptive_context(grid)))
        return false;
    MTN_COLLECTIVE(grid->layout.ctx);
    return regrid(grid, tags, true, __func__);
}

bool mtn_adaptive_refine(mtn_adaptive *grid, mtn_loop *tags) {
    if (!mtn_ok(mtn_adaptive_context(grid)))
        return false;
    MTN_COLLECTIVE(grid->layout.ctx);
    const bool changed = regrid(grid, tags, false, __func__);
    grid->busiest = grid->all = 0;
    return changed;
}
