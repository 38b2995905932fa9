/* Names the leaves of a tree that no rank holds whole, and finds their neighbours. */
#include "adaptive.h"

#include "hilbert.h"

static uint64_t length_on_curve(const mtn_adaptive *grid, int level) {
    return UINT64_C(1) << grid->dimension * (grid->desc.levels - 1 - level);
}

mtn_leaf mtn_leaf_at(const mtn_adaptive *grid, int level, const int32_t at[3]) {
    const int finer = grid->desc.levels - 1 - level;
    const int64_t corner[] = {(int64_t)at[0] << finer, (int64_t)at[1] << finer,
                              (int64_t)at[2] << finer};
    const uint64_t key = mtn_curve_index(corner, grid->dimension, grid->bits);
    return (mtn_leaf){key & -length_on_curve(grid, level), {at[0], at[1], at[2]}, level, .work = 0};
}

static int64_t blocks_along(const mtn_adaptive *grid, int level, int axis) {
    return axis < grid->dimension ? grid->base[axis] << level : 1;
}

static int64_t blocks_on(const mtn_adaptive *grid, int level) {
    return grid->base[0] * grid->base[1] * grid->base[2] << grid->dimension * level;
}

int64_t mtn_leaf_id(const mtn_adaptive *grid, const mtn_leaf *leaf) {
    int64_t id = 0;
    for (int axis = 2; axis >= 0; axis--)
        id = id * blocks_along(grid, leaf->level, axis) + leaf->at[axis];
    for (int level = 0; level < leaf->level; level++)
        id += blocks_on(grid, level);
    return id;
}

mtn_leaf mtn_leaf_of_id(const mtn_adaptive *grid, int64_t id) {
    int level = 0;
    while (level < grid->desc.levels - 1 && id >= blocks_on(grid, level))
        id -= blocks_on(grid, level++);
    int32_t at[3];
    for (int axis = 0; axis < 3; axis++) {
        at[axis] = (int32_t)(id % blocks_along(grid, level, axis));
        id /= blocks_along(grid, level, axis);
    }
    return mtn_leaf_at(grid, level, at);
}

uint64_t mtn_half_key(const mtn_adaptive *grid, const mtn_leaf *leaf, int half) {
    int64_t finest[3] = {0};
    for (int axis = 0; axis < grid->dimension; axis++) {
        const int64_t end = 2 * blocks_along(grid, leaf->level, axis);
        int64_t at = 2 * (int64_t)leaf->at[axis] + mtn_half_along(half, axis);
        if ((at < 0 || at == end) && !mtn_has_axis(grid->periodic, axis))
            return UINT64_MAX;
        at = at < 0 ? end - 1 : at == end ? 0 : at;
        finest[axis] = at << (grid->desc.levels - 1 - leaf->level) >> 1;
    }
    return mtn_curve_index(finest, grid->dimension, grid->bits);
}

/* The position of the leaf that holds a key, among some in order, or -1. */
static int64_t search(const mtn_adaptive *grid, int64_t count, const mtn_leaf *leaves,
                      uint64_t key) {
    int64_t at = 0;
    for (int64_t left = count; left > 1; left -= left / 2)
        at += leaves[at + left / 2].key <= key ? left / 2 : 0;
    return count > 0 && key - leaves[at].key < length_on_curve(grid, leaves[at].level) ? at : -1;
}

/* In order of key, without repeats, from mtn_alloc. */
static mtn_leaf *put_in_order(mtn_context *ctx, int64_t *count, const mtn_leaf *leaves) {
    MTN_SCRATCH mtn_keyed *order = mtn_order_by(ctx, *count, sizeof *leaves, leaves, 0);
    mtn_leaf *sorted = mtn_alloc(ctx, *count, sizeof *sorted);
    int64_t kept = 0;
    for (int64_t k = 0; sorted && k < *count; k++)
        if (k == 0 || order[k].key != order[k - 1].key)
            sorted[kept++] = leaves[order[k].value];
    *count = kept;
    return sorted;
}

static uint64_t *cut_evenly(mtn_context *ctx, const mtn_forest *forest) {
    MTN_SCRATCH mtn_keyed *items = mtn_alloc(ctx, forest->owned, sizeof *items);
    for (int64_t k = 0; items && k < forest->owned; k++)
        items[k] = (mtn_keyed){forest->leaves[k].key, 1};
    return mtn_cut_keys(ctx, forest->owned, items);
}

static void list_by_stretch(const mtn_adaptive *grid, mtn_forest *forest) {
    mtn_context *ctx = mtn_adaptive_context(grid);
    mtn_array copies = {0}, homes = {0};
    for (int64_t k = 0; k < forest->owned && mtn_ok(ctx); k++) {
        const mtn_leaf *leaf = &forest->leaves[k];
        const int last =
            mtn_cut_owner(ctx, forest->cuts, leaf->key + length_on_curve(grid, leaf->level) - 1);
        for (int home = mtn_cut_owner(ctx, forest->cuts, leaf->key); home <= last; home++) {
            mtn_array_append(ctx, &copies, leaf, sizeof *leaf);
            mtn_array_append(ctx, &homes, &home, sizeof home);
        }
    }
    MTN_SCRATCH mtn_leaf *arrived =
        mtn_route(ctx, homes.size / (int64_t)sizeof(int), sizeof *arrived, copies.bytes,
                  (const int *)(void *)homes.bytes, &forest->listed);
    forest->list = put_in_order(ctx, &forest->listed, arrived);
    MTN_FREE_ALL(ctx, copies.bytes, homes.bytes);
}

typedef struct {
    const mtn_adaptive *grid;
    const mtn_forest *forest;
} inquiry;

static void look_up(int64_t count, const void *questions, void *answers, void *user) {
    const inquiry *job = user;
    for (int64_t k = 0; k < count; k++) {
        const int64_t at = search(job->grid, job->forest->listed, job->forest->list,
                                  ((const uint64_t *)questions)[k]);
        if (at < 0) {
            mtn_fail(mtn_adaptive_context(job->grid), MTN_BAD_INPUT,
                     "the blocks of an adaptive grid leave a gap");
            return;
        }
        ((mtn_leaf *)answers)[k] = job->forest->list[at];
    }
}

static mtn_leaf *ask_for_leaves(const mtn_adaptive *grid, const mtn_forest *forest, int64_t count,
                                const uint64_t *keys) {
    mtn_context *ctx = mtn_adaptive_context(grid);
    MTN_SCRATCH int *homes = mtn_alloc(ctx, count, sizeof *homes);
    for (int64_t k = 0; homes && k < count; k++)
        homes[k] = mtn_cut_owner(ctx, forest->cuts, keys[k]);
    return mtn_ask(ctx, count, homes, sizeof *keys, keys, sizeof(mtn_leaf), look_up,
                   &(inquiry){grid, forest});
}

mtn_leaf *mtn_forest_find(const mtn_adaptive *grid, const mtn_forest *forest, int64_t count,
                          const uint64_t *keys) {
    mtn_context *ctx = mtn_adaptive_context(grid);
    mtn_leaf *found = mtn_alloc(ctx, count, sizeof *found);
    MTN_SCRATCH uint64_t *missing = mtn_alloc(ctx, count, sizeof *missing);
    int64_t asked = 0;
    for (int64_t k = 0; missing && k < count; k++) {
        const int64_t at = search(grid, forest->owned, forest->leaves, keys[k]);
        found[k] = at >= 0 ? forest->leaves[at] : (mtn_leaf){.owner = -1};
        if (at < 0)
            missing[asked++] = keys[k];
    }
    MTN_SCRATCH mtn_leaf *answers = ask_for_leaves(grid, forest, asked, missing);
    for (int64_t k = 0, next = 0; k < count && mtn_ok(ctx); k++)
        if (found[k].owner < 0)
            found[k] = answers[next++];
    return mtn_ok(ctx) ? found : NULL;
}

enum { ELSEWHERE = -2 };

static void find_neighbours(const mtn_adaptive *grid, mtn_forest *forest) {
    mtn_context *ctx = mtn_adaptive_context(grid);
    const int halves = mtn_half_count(grid);
    int32_t *around = forest->around = mtn_alloc(ctx, forest->owned * halves, sizeof *around);
    mtn_array missing = {0};
    for (int64_t k = 0; around && k < forest->owned * halves; k++) {
        const int half = (int)(k % halves);
        const bool inside = ((half ^ half >> 1) & 0x15) == (0x15 & (halves - 1));
        const uint64_t key = inside ? 0 : mtn_half_key(grid, &forest->leaves[k / halves], half);
        const int64_t at = inside ? k / halves : search(grid, forest->owned, forest->leaves, key);
        around[k] = at >= 0 || key == UINT64_MAX ? (int32_t)at : ELSEWHERE;
        if (around[k] == ELSEWHERE)
            mtn_array_append(ctx, &missing, &key, sizeof key);
    }
    MTN_SCRATCH uint64_t *keys = (void *)missing.bytes;
    int64_t count = missing.size / (int64_t)sizeof *keys;
    MTN_SCRATCH mtn_leaf *answers = ask_for_leaves(grid, forest, count, keys);
    MTN_SCRATCH mtn_leaf *shadows = put_in_order(ctx, &count, answers);
    forest->known = forest->owned + count;
    if (!(forest->leaves = mtn_resize(ctx, forest->leaves, forest->known, sizeof *shadows)))
        return;
    memcpy(forest->leaves + forest->owned, shadows, (size_t)count * sizeof *shadows);
    for (int64_t k = 0, next = 0; around && keys && k < forest->owned * halves; k++)
        if (around[k] == ELSEWHERE)
            around[k] = (int32_t)(forest->owned + search(grid, count, shadows, keys[next++]));
}

mtn_forest mtn_forest_create(const mtn_adaptive *grid, int64_t count, const mtn_leaf *leaves,
                             const uint64_t *cuts) {
    mtn_context *ctx = mtn_adaptive_context(grid);
    mtn_forest forest = {.owned = count};
    forest.leaves = put_in_order(ctx, &forest.owned, leaves);
    for (int32_t k = 0; k < forest.owned; k++) {
        forest.leaves[k].owner = ctx->rank;
        forest.leaves[k].index = k;
    }
    forest.cuts =
        cuts ? mtn_duplicate(ctx, cuts, ctx->ranks, sizeof *cuts) : cut_evenly(ctx, &forest);
    list_by_stretch(grid, &forest);
    find_neighbours(grid, &forest);
    return mtn_ok(ctx) ? forest : (mtn_forest){0};
}

void mtn_forest_free(mtn_context *ctx, mtn_forest *forest) {
    MTN_FREE_ALL(ctx, forest->leaves, forest->around, forest->cuts, forest->list);
    *forest = (mtn_forest){0};
}
