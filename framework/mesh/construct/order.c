/* Orders elements along the curve and gives them their ids.
 *
 * An element's place on the curve is that of its first node there. So a counting sort does, and
 * elements on the same nodes meet on one rank. */
#include "piece.h"

#include "hilbert.h"

/* Returns how many elements each node is the first of, after one leading zero. */
static int32_t *count_by_first_node(mtn_context *ctx, const mtn_piece *piece, int32_t *firsts) {
    int32_t *counts = mtn_alloc(ctx, piece->node_count + 1, sizeof *counts);
    if (!counts)
        return NULL;
#pragma omp parallel for num_threads(ctx->threads) if (piece->count > MTN_THREADED_COUNT)
    for (int64_t e = 0; e < piece->count; e++)
        firsts[e] = mtn_record_first_on_curve(mtn_record_at(piece, e));
    for (int64_t e = 0; e < piece->count; e++)
        counts[firsts[e] + 1]++;
    return counts;
}

void mtn_piece_sort(mtn_context *ctx, mtn_piece *piece) {
    MTN_SCRATCH int32_t *firsts = mtn_alloc(ctx, piece->count, sizeof *firsts);
    piece->order = mtn_alloc(ctx, piece->count, sizeof *piece->order);
    MTN_SCRATCH int32_t *next = count_by_first_node(ctx, piece, firsts);
    if (!next) {
        mtn_piece_free(ctx, piece);
        return;
    }
    for (int64_t n = 0; n < piece->node_count; n++)
        next[n + 1] += next[n];
    for (int64_t e = 0; e < piece->count; e++)
        piece->order[next[firsts[e]]++] = (int32_t)e;
}

static void share_along_curve(mtn_context *ctx, mtn_piece *piece) {
    MTN_SCRATCH int32_t *firsts = mtn_alloc(ctx, piece->count, sizeof *firsts);
    mtn_keyed *weighted = mtn_alloc(ctx, piece->node_count, sizeof *weighted);
    int *node_ranks = mtn_alloc(ctx, piece->node_count, sizeof *node_ranks);
    int32_t *counts = count_by_first_node(ctx, piece, firsts);
    if (!counts)
        return;
    int64_t leading = 0;
    for (int64_t n = 0; n < piece->node_count; n++)
        if (counts[n + 1])
            weighted[leading++] = (mtn_keyed){piece->nodes[n].key, counts[n + 1]};
    MTN_SCRATCH uint64_t *cuts = mtn_cut_keys(ctx, leading, weighted);
    if (!cuts)
        return;
    for (int64_t n = 0; n < piece->node_count; n++)
        node_ranks[n] = mtn_cut_owner(ctx, cuts, piece->nodes[n].key);
    int *destinations = firsts;
    for (int64_t e = 0; e < piece->count; e++)
        destinations[e] = node_ranks[firsts[e]];
    mtn_free(ctx, counts);
    mtn_free(ctx, node_ranks);
    mtn_free(ctx, weighted);
    mtn_piece_move(ctx, piece, destinations);
}

typedef struct {
    mtn_context *ctx;
    int64_t first_place;
} placing;

static void answer_places(int64_t count, const void *questions, void *answers, void *user) {
    const placing *home = user;
    int64_t *places = answers;
    MTN_SCRATCH mtn_keyed *sorted = mtn_order_by(home->ctx, count, sizeof(uint64_t), questions, 0);
    for (int64_t i = 0; sorted && i < count; i++)
        places[sorted[i].value] = home->first_place + i;
}

int64_t *mtn_places_of_keys(mtn_context *ctx, int64_t count, const uint64_t *keys) {
    mtn_keyed *weighted = mtn_alloc(ctx, count, sizeof *weighted);
    MTN_SCRATCH int *homes = mtn_alloc(ctx, count, sizeof *homes);
    MTN_SCRATCH int64_t *counts = mtn_alloc(ctx, ctx->ranks, sizeof *counts);
    if (!mtn_ok(ctx))
        return NULL;
    for (int64_t i = 0; i < count; i++)
        weighted[i] = (mtn_keyed){keys[i], 1};
    MTN_SCRATCH uint64_t *cuts = mtn_cut_keys(ctx, ctx->ranks > 1 ? count : 0, weighted);
    mtn_free(ctx, weighted);
    if (!cuts)
        return NULL;
    for (int64_t i = 0; i < count; i++) {
        homes[i] = mtn_cut_owner(ctx, cuts, keys[i]);
        counts[homes[i]]++;
    }
    mtn_all_reduce(ctx, counts, ctx->ranks, MPI_INT64_T, MPI_SUM);
    placing home = {ctx, 0};
    for (int rank = 0; rank < ctx->rank; rank++)
        home.first_place += counts[rank];
    return mtn_ask(ctx, count, homes, sizeof *keys, keys, sizeof(int64_t), answer_places, &home);
}

/* Mesh generators give consecutive tags, which need no sorting. They are known by the sum of their
 * hashes, which other tags match once in 2^64 meshes. */
static bool number_consecutive_tags(mtn_context *ctx, mtn_piece *piece) {
    int64_t least = INT64_MAX;
#pragma omp parallel for num_threads(ctx->threads) if (piece->count > MTN_THREADED_COUNT)          \
    reduction(min                                                                                  \
              : least)
    for (int64_t e = 0; e < piece->count; e++)
        least = mtn_min(least, mtn_record_at(piece, e)->tag);
    const int64_t first_tag = mtn_all_min(ctx, least), before = mtn_sum_before(ctx, piece->count);
    uint64_t difference = 0;
#pragma omp parallel for num_threads(ctx->threads) if (piece->count > MTN_THREADED_COUNT) reduction(+ : difference)
    for (int64_t e = 0; e < piece->count; e++) {
        mtn_record *record = mtn_record_at(piece, e);
        record->id = record->tag - first_tag;
        difference += mtn_hash_word((uint64_t)record->id) - mtn_hash_word((uint64_t)(before + e));
    }
    return mtn_all_reduce(ctx, &difference, 1, MPI_UINT64_T, MPI_SUM) && difference == 0;
}

/* Elements with one tag are numbered along the curve. */
static void number_any_tags(mtn_context *ctx, mtn_piece *piece) {
    MTN_SCRATCH uint64_t *tags = mtn_alloc(ctx, piece->count, sizeof *tags);
    if (!tags)
        return;
    for (int64_t place = 0; place < piece->count; place++)
        tags[place] = (uint64_t)mtn_record_in_order(piece, place)->tag;
    MTN_SCRATCH int64_t *ids = mtn_places_of_keys(ctx, piece->count, tags);
    for (int64_t place = 0; ids && place < piece->count; place++)
        mtn_record_in_order(piece, place)->id = ids[place];
}

void mtn_piece_number(mtn_context *ctx, mtn_piece *piece) {
    if (ctx->ranks > 1)
        share_along_curve(ctx, piece);
    mtn_piece_sort(ctx, piece);
    mtn_piece_merge(ctx, piece);
    if (!number_consecutive_tags(ctx, piece))
        number_any_tags(ctx, piece);
}

/* A share may be off by one part in this many before it is worth moving every element again. */
enum { SHARE_TOLERANCE = 1000 };

void mtn_piece_balance(mtn_context *ctx, mtn_piece *piece) {
    const int64_t total = mtn_all_sum(ctx, piece->count),
                  before = mtn_sum_before(ctx, piece->count);
    const int64_t share = total / ctx->ranks, slack = share / SHARE_TOLERANCE;
    if (!mtn_all_max(ctx, piece->count < share - slack || piece->count > share + 1 + slack))
        return;
    MTN_SCRATCH int *destinations = mtn_alloc(ctx, piece->count, sizeof *destinations);
    for (int64_t place = 0; destinations && place < piece->count; place++)
        destinations[piece->order[place]] = mtn_block_of(total, ctx->ranks, before + place);
    mtn_piece_move(ctx, piece, destinations);
    mtn_piece_sort(ctx, piece);
}
