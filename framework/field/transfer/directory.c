/* Finds who owns any id. Each id has a home rank, found by arithmetic, which its owner informs. */
#include "directory.h"

#include "hilbert.h"
#include "plan.h"

typedef struct {
    int32_t rank, slot;
} place;

typedef struct {
    int64_t id;
    place at;
} registration;

static int64_t code_of(place at) {
    return (int64_t)at.rank << 32 | at.slot;
}

/* Blocks of ids that have many gaps could differ widely in how many they hold. */
static bool is_sparse(const mtn_layout *layout) {
    return layout->id_end / 4 > layout->total;
}

static void refuse_unowned(mtn_context *ctx, int64_t id, const char *whose) {
    mtn_fail(ctx, MTN_FAILED, "no rank owns id %lld%s", (long long)id, whose);
}

/* Homes are blocks of ids, unless they are to be `hashed`. */
static int *homes_of(const mtn_layout *layout, int64_t count, const int64_t *ids, bool hashed,
                     const char *whose) {
    mtn_context *ctx = layout->ctx;
    int *homes = mtn_alloc(ctx, count, sizeof *homes);
    /* Neighbouring ids mostly share a home, which saves a division each. */
    int64_t first = 0, end = 0;
    for (int64_t k = 0, home = 0; homes && ids && k < count; k++) {
        if (ids[k] < 0 || ids[k] >= layout->id_end) {
            refuse_unowned(ctx, ids[k], whose);
            return NULL;
        }
        if (hashed) {
            home = (int64_t)(mtn_hash(&ids[k], sizeof *ids, 0) % (uint64_t)ctx->ranks);
        } else if (ids[k] < first || ids[k] >= end) {
            home = mtn_block_of(layout->id_end, ctx->ranks, ids[k]);
            first = mtn_block_start(layout->id_end, ctx->ranks, home);
            end = mtn_block_start(layout->id_end, ctx->ranks, home + 1);
        }
        homes[k] = (int)home;
    }
    return homes;
}

static void enter(mtn_owners *book, registration entry) {
    const int64_t code = code_of(entry.at);
    if (book->dense ? book->dense[entry.id - book->first] != 0
                    : mtn_id_map_add(&book->sparse, entry.id, code) != code)
        mtn_fail(book->layout->ctx, MTN_FAILED, "id %lld is owned twice", (long long)entry.id);
    if (book->dense)
        book->dense[entry.id - book->first] = code + 1;
}

mtn_owners mtn_owners_open(const mtn_layout *layout, const char *whose) {
    mtn_context *ctx = layout->ctx;
    if (layout->slots > INT32_MAX)
        mtn_fail(ctx, MTN_FAILED, "a rank has %lld slots%s, but may have 2^31 - 1; use more ranks",
                 (long long)layout->slots, whose);
    registration *mine = mtn_alloc(ctx, layout->owned, sizeof *mine);
    int64_t *listed = layout->ids ? NULL : mtn_alloc(ctx, layout->owned, sizeof *listed);
    const int64_t spans = mtn_ok(ctx) ? mtn_layout_span_count(layout) : 0;
    for (int64_t index = 0, next = 0; index < spans; index++) {
        const mtn_span span = mtn_layout_span(layout, index);
        for (int64_t k = 0; k < span.count; k++, next++) {
            mine[next] =
                (registration){mtn_span_id(span, k), {ctx->rank, (int32_t)(span.slot + k)}};
            if (listed)
                listed[next] = mine[next].id;
        }
    }
    int *homes =
        homes_of(layout, layout->owned, listed ? listed : layout->ids, is_sparse(layout), whose);
    mtn_free(ctx, listed);
    int64_t count;
    MTN_SCRATCH registration *entries =
        mtn_route(ctx, layout->owned, sizeof *mine, mine, homes, &count);
    mtn_free(ctx, mine);
    mtn_free(ctx, homes);

    mtn_owners book = {layout, whose,
                       .first = mtn_block_start(layout->id_end, ctx->ranks, ctx->rank)};
    book.count = mtn_block_start(layout->id_end, ctx->ranks, ctx->rank + 1) - book.first;
    if (!is_sparse(layout) && book.count <= 4 * count)
        book.dense = mtn_alloc(ctx, book.count, sizeof *book.dense);
    else
        book.sparse = mtn_id_map_create(ctx, count);
    if (!mtn_ok(ctx))
        count = 0;
    for (int64_t k = 0; k < count; k++)
        enter(&book, entries[k]);
    return book;
}

static void look_up(int64_t count, const void *questions, void *answers, void *user) {
    const mtn_owners *book = user;
    const int64_t *ids = questions;
    int64_t *codes = answers;
    for (int64_t k = 0; k < count; k++) {
        codes[k] = book->dense ? book->dense[ids[k] - book->first] - 1
                               : mtn_id_map_find(&book->sparse, ids[k]);
        if (codes[k] < 0)
            refuse_unowned(book->layout->ctx, ids[k], book->whose);
    }
}

int64_t *mtn_owners_find(mtn_owners *book, int64_t count, const int64_t *ids, int **ranks) {
    const mtn_layout *layout = book->layout;
    int *homes = *ranks = homes_of(layout, count, ids, is_sparse(layout), book->whose);
    int64_t *found =
        mtn_ask(layout->ctx, count, homes, sizeof *ids, ids, sizeof *found, look_up, book);
    if (!homes || !mtn_ok(layout->ctx))
        return NULL;
    for (int64_t k = 0; k < count; k++) {
        homes[k] = (int)(found[k] >> 32);
        found[k] &= INT32_MAX;
    }
    return found;
}

void mtn_owners_close(mtn_owners *book) {
    mtn_free(book->layout->ctx, book->dense);
    mtn_free(book->layout->ctx, book->sparse.table);
}

void mtn_layout_check_owners(const mtn_layout *layout) {
    mtn_owners book = mtn_owners_open(layout, "");
    mtn_owners_close(&book);
}

mtn_plan *mtn_layout_plan_to(const mtn_layout *layout, int64_t count, const int64_t *ids,
                             int64_t first_slot) {
    mtn_context *ctx = layout->ctx;
    if (mtn_all_max(ctx, count) == 0)
        return mtn_plan_create(ctx, 0, NULL, NULL, NULL);
    mtn_owners book = mtn_owners_open(layout, "");
    MTN_SCRATCH int *ranks = NULL;
    MTN_SCRATCH int64_t *found = mtn_owners_find(&book, count, ids, &ranks);
    mtn_owners_close(&book);
    MTN_SCRATCH int64_t *slots = mtn_alloc(ctx, count, sizeof *slots);
    for (int64_t k = 0; slots && k < count; k++)
        slots[k] = first_slot + k;
    return mtn_plan_create(ctx, count, slots, ranks, found);
}

typedef struct {
    mtn_context *ctx;
    int64_t sum;
} running_sum;

/* The questions are ids with their weights. */
static void sum_in_block(int64_t count, const void *questions, void *answers, void *user) {
    running_sum *block = user;
    const mtn_keyed *weighted = questions;
    MTN_SCRATCH mtn_keyed *order = mtn_order_by(block->ctx, count, sizeof *weighted, weighted, 0);
    for (int64_t k = 0; order && k < count; k++) {
        ((int64_t *)answers)[order[k].value] = block->sum;
        block->sum += weighted[order[k].value].value;
    }
}

/* Homes for the owned ids that keep their order, and get about as many each. */
static int *ordered_homes(const mtn_layout *layout) {
    mtn_context *ctx = layout->ctx;
    if (!is_sparse(layout))
        return homes_of(layout, layout->owned, layout->ids, false, "");
    MTN_SCRATCH mtn_keyed *items = mtn_alloc(ctx, layout->owned, sizeof *items);
    for (int64_t slot = 0; items && slot < layout->owned; slot++)
        items[slot] = (mtn_keyed){(uint64_t)layout->ids[slot], 1};
    MTN_SCRATCH uint64_t *cuts = mtn_cut_keys(ctx, layout->owned, items);
    int *homes = mtn_alloc(ctx, layout->owned, sizeof *homes);
    for (int64_t slot = 0; homes && slot < layout->owned; slot++)
        homes[slot] = mtn_cut_owner(ctx, cuts, (uint64_t)layout->ids[slot]);
    return homes;
}

int64_t *mtn_layout_sum_below(const mtn_layout *layout, const int64_t *weights) {
    mtn_context *ctx = layout->ctx;
    MTN_SCRATCH int *homes = ordered_homes(layout);
    MTN_SCRATCH mtn_keyed *weighted = mtn_alloc(ctx, layout->owned, sizeof *weighted);
    for (int64_t slot = 0; weighted && slot < layout->owned; slot++)
        weighted[slot] = (mtn_keyed){(uint64_t)layout->ids[slot], weights ? weights[slot] : 1};
    running_sum block = {ctx, 0};
    int64_t *sums = mtn_ask(ctx, layout->owned, homes, sizeof *weighted, weighted, sizeof *sums,
                            sum_in_block, &block);
    const int64_t before = mtn_sum_before(ctx, block.sum);
    MTN_SCRATCH int64_t *before_home = mtn_alloc(ctx, ctx->ranks, sizeof *before_home);
    if (mtn_all_gather(ctx, &before, sizeof before, before_home))
        for (int64_t slot = 0; slot < layout->owned; slot++)
            sums[slot] += before_home[homes[slot]];
    return mtn_ok(ctx) ? sums : NULL;
}
