/* Grows layers of ghosts. The ranks that hold a node are at first the owners of its cells. With
 * each further layer it gains the ranks that hold those cells' other nodes. */
#include "ghost_layers.h"

#include "array.h"
#include "sort_and_map.h"

/* Pairs of a node or a record and a rank, with position << 32 | rank as the key. */
typedef struct {
    int64_t count;
    mtn_keyed *items;
} pair_list;

/* To a node's owner: `rank` holds it, or asks who does, to file it under `position`. */
typedef struct {
    int64_t id;
    int32_t rank, position; /* the position is -1 unless it asks */
} note;

static void add_pair(mtn_context *ctx, pair_list *list, int64_t position, int rank, int64_t value) {
    list->items = mtn_grow(ctx, list->items, list->count + 1, sizeof *list->items);
    if (list->items)
        list->items[list->count++] = (mtn_keyed){(uint64_t)position << 32 | (uint64_t)rank, value};
    else
        *list = (pair_list){0};
}

static void free_ghost_ranks(mtn_context *ctx, mtn_ghost_ranks ghost_ranks) {
    mtn_free(ctx, ghost_ranks.offsets);
    mtn_free(ctx, ghost_ranks.ranks);
}

/* Pairs each record, once, with each rank but `except` that holds one of its nodes. */
static pair_list list_holders(mtn_context *ctx, const mtn_piece *piece, mtn_ghost_ranks ghost_ranks,
                              int except) {
    pair_list holders = {0};
    MTN_SCRATCH int64_t *last_record =
        mtn_alloc(ctx, ctx->ranks, sizeof *last_record); /* plus one */
    for (int64_t e = 0; last_record && ghost_ranks.offsets && e < piece->count; e++) {
        const mtn_record *record = mtn_record_at(piece, e);
        for (int k = 0; k < mtn_shapes[record->shape].nodes; k++) {
            const int64_t *range = ghost_ranks.offsets + record->nodes[k];
            for (int64_t at = range[0]; at < range[1]; at++) {
                const int rank = ghost_ranks.ranks[at];
                if (rank != except && last_record[rank] != e + 1)
                    add_pair(ctx, &holders, e, rank, 0);
                last_record[rank] = e + 1;
            }
        }
    }
    return holders;
}

/* Pairs each node of the cells with the ranks that hold one of this rank's cells on it. */
static pair_list list_claims(mtn_context *ctx, const mtn_piece *cells,
                             mtn_ghost_ranks ghost_ranks) {
    const pair_list holders = list_holders(ctx, cells, ghost_ranks, ctx->rank);
    pair_list claims = {0};
    for (int64_t i = 0; i < holders.count; i++) {
        const mtn_record *record = mtn_record_at(cells, (int64_t)(holders.items[i].key >> 32));
        for (int k = 0; k < mtn_shapes[record->shape].nodes; k++)
            add_pair(ctx, &claims, record->nodes[k], (int32_t)holders.items[i].key, 0);
    }
    mtn_free(ctx, holders.items);
    mtn_sort_keyed(ctx, claims.count, claims.items);
    int64_t distinct = 0;
    for (int64_t i = 0; i < claims.count; i++)
        if (distinct == 0 || claims.items[i].key != claims.items[distinct - 1].key)
            claims.items[distinct++] = claims.items[i];
    claims.count = distinct;
    for (int64_t n = 0; n < cells->node_count; n++)
        add_pair(ctx, &claims, n, ctx->rank, 0);
    return claims;
}

static note *send_notes(mtn_context *ctx, const mtn_piece *cells, const pair_list *claims,
                        const mtn_piece *asking, int64_t *arrived_count) {
    const int64_t count = claims->count + asking->node_count;
    MTN_SCRATCH note *notes = mtn_alloc(ctx, count, sizeof *notes);
    MTN_SCRATCH int *owners = mtn_alloc(ctx, count, sizeof *owners);
    for (int64_t i = 0; owners && i < count; i++) {
        const bool asks = i >= claims->count;
        const mtn_node *node =
            asks ? &asking->nodes[i - claims->count] : &cells->nodes[claims->items[i].key >> 32];
        notes[i] = asks ? (note){node->id, ctx->rank, (int32_t)(i - claims->count)}
                        : (note){node->id, (int32_t)claims->items[i].key, -1};
        owners[i] = node->owner;
    }
    return mtn_route(ctx, count, sizeof *notes, notes, owners, arrived_count);
}

/* Pairs each asker's position with each rank that claimed the node. The value is the asker. */
static pair_list answer_notes(mtn_context *ctx, int64_t count, const note *notes) {
    pair_list answers = {0};
    MTN_SCRATCH mtn_keyed *order = mtn_alloc(ctx, count, sizeof *order);
    MTN_SCRATCH int64_t *last_node = mtn_alloc(ctx, ctx->ranks, sizeof *last_node); /* plus one */
    if (!mtn_ok(ctx))
        return answers;
    for (int64_t i = 0; i < count; i++)
        order[i] = (mtn_keyed){(uint64_t)notes[i].id * 2 + (notes[i].position < 0), i};
    mtn_sort_keyed(ctx, count, order);
    for (int64_t i = 0, first = 0; i < count; i++) {
        const note claim = notes[order[i].value];
        first = claim.id == notes[order[first].value].id ? first : i;
        if (claim.position >= 0 || last_node[claim.rank] == claim.id + 1)
            continue;
        last_node[claim.rank] = claim.id + 1;
        for (const mtn_keyed *asker = order + first; notes[asker->value].position >= 0; asker++)
            add_pair(ctx, &answers, notes[asker->value].position, claim.rank,
                     notes[asker->value].rank);
    }
    return answers;
}

/* The ranks that hold the nodes of `asking`, from all ranks' claims. */
static mtn_ghost_ranks unite_claims(mtn_context *ctx, const mtn_piece *cells,
                                    const pair_list *claims, const mtn_piece *asking) {
    int64_t count = 0;
    MTN_SCRATCH note *notes = send_notes(ctx, cells, claims, asking, &count);
    const pair_list answers = answer_notes(ctx, count, notes);
    MTN_SCRATCH int *askers = mtn_alloc(ctx, answers.count, sizeof *askers);
    for (int64_t i = 0; askers && i < answers.count; i++)
        askers[i] = (int)answers.items[i].value;
    MTN_SCRATCH mtn_keyed *pairs =
        mtn_route(ctx, answers.count, sizeof *pairs, answers.items, askers, &count);
    mtn_sort_keyed(ctx, count, pairs);
    const mtn_ghost_ranks ghost_ranks = {mtn_alloc(ctx, asking->node_count + 1, sizeof(int64_t)),
                                         mtn_alloc(ctx, count, sizeof(int))};
    for (int64_t n = 0, at = 0; ghost_ranks.offsets && ghost_ranks.ranks && n < asking->node_count;
         n++) {
        for (; at < count && (int64_t)(pairs[at].key >> 32) == n; at++)
            ghost_ranks.ranks[at] = (int32_t)pairs[at].key;
        ghost_ranks.offsets[n + 1] = at;
    }
    mtn_free(ctx, answers.items);
    return ghost_ranks;
}

void mtn_find_ghost_ranks(const mtn_mesh *mesh, const mtn_piece pieces[4],
                          mtn_ghost_ranks found[4]) {
    mtn_context *ctx = mesh->ctx;
    const int top = mesh->dimension;
    const mtn_piece *cells = &pieces[top];
    for (int layer = 1; layer <= mesh->layers; layer++) {
        const pair_list claims = list_claims(ctx, cells, found[top]);
        free_ghost_ranks(ctx, found[top]);
        found[top] = unite_claims(ctx, cells, &claims, cells);
        if (layer == mesh->layers)
            found[top - 1] = unite_claims(ctx, cells, &claims, cells - 1);
        mtn_free(ctx, claims.items);
    }
}

mtn_piece mtn_send_to_ghost_ranks(mtn_context *ctx, const mtn_piece *piece,
                                  mtn_ghost_ranks ghost_ranks, int except) {
    const pair_list holders = list_holders(ctx, piece, ghost_ranks, except);
    free_ghost_ranks(ctx, ghost_ranks);
    MTN_SCRATCH int32_t *chosen = mtn_alloc(ctx, holders.count, sizeof *chosen);
    MTN_SCRATCH int *destinations = mtn_alloc(ctx, holders.count, sizeof *destinations);
    for (int64_t i = 0; destinations && i < holders.count; i++) {
        chosen[i] = (int32_t)(holders.items[i].key >> 32);
        destinations[i] = (int32_t)holders.items[i].key;
    }
    mtn_piece arrived = mtn_piece_send(ctx, piece, holders.count, chosen, destinations);
    mtn_piece_sort(ctx, &arrived);
    mtn_free(ctx, holders.items);
    return arrived;
}
