/* Given the cells of each rank, chooses owners for the rest of a mesh and gathers the ghosts. */
#include "store.h"

#include "ghost_layers.h"
#include "hilbert.h"
#include "volumes/faces.h"
#include <string.h>

/* A rank bids for the nodes of its cells, and the highest bid wins. */
typedef struct {
    int64_t id;
    uint32_t amount; /* zero only asks who won */
    int rank;
} bid;

static void answer_bids(int64_t count, const void *questions, void *answers, void *user) {
    const mtn_mesh *mesh = user;
    mtn_context *ctx = mesh->ctx;
    const bid *bids = questions;
    int *owners = answers;
    const int64_t first = mtn_block_start(mesh->node_total, ctx->ranks, ctx->rank);
    MTN_SCRATCH uint64_t *best = mtn_alloc(ctx, mesh->node_total / ctx->ranks + 1, sizeof *best);
    if (!best)
        return;
    for (int64_t i = 0; i < count; i++) {
        const uint64_t offer = (uint64_t)bids[i].amount << 32 | (uint32_t)bids[i].rank;
        if (offer > best[bids[i].id - first])
            best[bids[i].id - first] = offer;
    }
    for (int64_t i = 0; i < count; i++)
        owners[i] = (int)(best[bids[i].id - first] & UINT32_MAX);
}

/* Bids are random, so neighbours split their border evenly. They are the same over short stretches
 * of the curve, because a finely mixed border would need a layer of ghosts on both sides. */
static void choose_node_owners(mtn_mesh *mesh, mtn_piece pieces[4]) {
    mtn_context *ctx = mesh->ctx;
    const int stretch_bits =
        MTN_CURVE_BITS - (64 - __builtin_clzll((uint64_t)mesh->node_total)) * 3 / 4;
    const uint64_t salt = mtn_hash_word((uint64_t)ctx->rank);
    int64_t count = 0;
    for (int d = 0; d <= mesh->dimension; d++)
        count += pieces[d].node_count;
    MTN_SCRATCH bid *bids = mtn_alloc(ctx, count, sizeof *bids);
    MTN_SCRATCH int *homes = mtn_alloc(ctx, count, sizeof *homes);
    if (!mtn_ok(ctx))
        return;
    int64_t at = 0;
    for (int d = 0; d <= mesh->dimension; d++)
        for (int64_t n = 0; n < pieces[d].node_count; n++, at++) {
            const mtn_node *node = &pieces[d].nodes[n];
            const uint32_t amount = (uint32_t)mtn_hash_word(salt + (node->key >> stretch_bits)) | 1;
            bids[at] = (bid){node->id, d == mesh->dimension ? amount : 0, ctx->rank};
            homes[at] = mtn_block_of(mesh->node_total, ctx->ranks, node->id);
        }
    MTN_SCRATCH int *owners =
        mtn_ask(ctx, count, homes, sizeof *bids, bids, sizeof *owners, answer_bids, mesh);
    at = 0;
    for (int d = 0; owners && d <= mesh->dimension; d++)
        for (int64_t n = 0; n < pieces[d].node_count; n++)
            pieces[d].nodes[n].owner = owners[at++];
}

/* Lists the distinct owners of a record's nodes, apart from `except`, and returns their number. */
static int list_owners(const mtn_record *record, const int *node_owners, int except, int *owners) {
    int count = 0;
    for (int k = 0; k < mtn_shapes[record->shape].nodes; k++) {
        const int owner = node_owners[record->nodes[k]];
        if (owner == except)
            continue;
        int at = 0;
        while (at < count && owners[at] != owner)
            at++;
        if (at == count)
            owners[count++] = owner;
    }
    return count;
}

/* Sends each element to the owners of its nodes, apart from `except`. The result is sorted. */
static mtn_piece send_to_node_owners(mtn_context *ctx, const mtn_piece *piece, int except) {
    MTN_SCRATCH int *node_owners = mtn_alloc(ctx, piece->node_count, sizeof *node_owners);
    bool *wanted = mtn_alloc(ctx, piece->count, sizeof *wanted);
    if (!mtn_ok(ctx))
        return (mtn_piece){0};
    for (int64_t n = 0; n < piece->node_count; n++)
        node_owners[n] = piece->nodes[n].owner;
    int64_t copies = 0;
#pragma omp parallel for num_threads(ctx->threads) if (piece->count > MTN_THREADED_COUNT) reduction(+ : copies)
    for (int64_t e = 0; e < piece->count; e++) {
        int owners[MTN_MOST_ELEMENT_NODES];
        const int count = list_owners(mtn_record_at(piece, e), node_owners, except, owners);
        wanted[e] = count > 0;
        copies += count;
    }
    MTN_SCRATCH int32_t *chosen = mtn_alloc(ctx, copies, sizeof *chosen);
    MTN_SCRATCH int *destinations = mtn_alloc(ctx, copies, sizeof *destinations);
    for (int64_t e = 0, at = 0; destinations && at < copies; e++) {
        if (!wanted[e])
            continue;
        int left = list_owners(mtn_record_at(piece, e), node_owners, except, destinations + at);
        while (left-- > 0)
            chosen[at++] = (int32_t)e;
    }
    mtn_free(ctx, wanted);
    mtn_piece arrived = mtn_piece_send(ctx, piece, copies, chosen, destinations);
    mtn_piece_sort(ctx, &arrived);
    return arrived;
}

/* Without layers, a node's owner alone holds all the elements on it. */
static mtn_piece send_to_holders(mtn_context *ctx, const mtn_piece *piece,
                                 mtn_ghost_ranks ghost_ranks, int except) {
    return ghost_ranks.offsets ? mtn_send_to_ghost_ranks(ctx, piece, ghost_ranks, except)
                               : send_to_node_owners(ctx, piece, except);
}

/* An element that is no cell goes with its corner of least id, whose owner holds the cells on it.
 */
static bool owns_record(const mtn_context *ctx, const mtn_piece *piece, const mtn_record *record) {
    const mtn_node *least = &piece->nodes[record->nodes[0]];
    for (int k = 1; k < mtn_shapes[record->shape].corners; k++)
        if (piece->nodes[record->nodes[k]].id < least->id)
            least = &piece->nodes[record->nodes[k]];
    return least->owner == ctx->rank;
}

/* Replaces elements that are no cells by those this rank must hold, the owned ones first in
 * `order`, and returns the number of these. */
static int64_t follow_nodes(mtn_context *ctx, mtn_piece *piece, mtn_ghost_ranks ghost_ranks) {
    if (!piece->node_room)
        return 0;
    mtn_piece held = send_to_holders(ctx, piece, ghost_ranks, -1);
    mtn_piece_free(ctx, piece);
    *piece = held;
    MTN_SCRATCH int32_t *ghosts = mtn_alloc(ctx, held.count, sizeof *ghosts);
    if (!ghosts)
        return 0;
    int64_t owned = 0, ghost_count = 0;
    for (int64_t place = 0; place < held.count; place++)
        if (owns_record(ctx, &held, mtn_record_in_order(&held, place)))
            held.order[owned++] = held.order[place];
        else
            ghosts[ghost_count++] = held.order[place];
    memcpy(held.order + owned, ghosts, sizeof *ghosts * (size_t)ghost_count);
    return owned;
}

void mtn_mesh_settle(mtn_mesh *mesh, mtn_piece pieces[4]) {
    mtn_context *ctx = mesh->ctx;
    const int top = mesh->dimension;
    mtn_holding holding = {0};
    mtn_ghost_ranks ghost_ranks[4] = {0};
    if (ctx->ranks > 1 && mtn_ok(ctx)) {
        for (int d = 0; d < top; d++) /* so that a few sides do not drag all nodes along */
            mtn_piece_tidy_nodes(ctx, &pieces[d]);
        choose_node_owners(mesh, pieces);
        mtn_find_ghost_ranks(mesh, pieces, ghost_ranks);
        holding.pieces[MTN_GHOST_CELLS] =
            send_to_holders(ctx, &pieces[top], ghost_ranks[top], ctx->rank);
    }
    for (int d = 0; d <= top; d++) {
        holding.owned[d] =
            d == top ? pieces[d].count : follow_nodes(ctx, &pieces[d], ghost_ranks[d]);
        holding.pieces[d] = pieces[d];
    }
    mtn_mesh_store(mesh, &holding);
}

void mtn_mesh_settle_sides(mtn_mesh *mesh, mtn_piece *sides) {
    const int64_t owned = follow_nodes(mesh->ctx, sides, (mtn_ghost_ranks){0});
    mtn_mesh_store_sides(mesh, sides, owned);
}

static bool owners_are_ranks(const mtn_mesh *mesh, const int *owners) {
    mtn_context *ctx = mesh->ctx;
    const mtn_layout *cells = mesh->elements[mesh->dimension].layout;
    if (cells->owned > 0 && !owners)
        mtn_fail(ctx, MTN_FAILED, "mtn_mesh_move: the list of owners is NULL");
    for (int64_t cell = 0; owners && cell < cells->owned; cell++)
        if (owners[cell] < 0 || owners[cell] >= ctx->ranks) {
            mtn_fail(ctx, MTN_FAILED,
                     "mtn_mesh_move: cell %lld is given to rank %d, but the ranks are 0 to %d",
                     (long long)cells->ids[cell], owners[cell], ctx->ranks - 1);
            break;
        }
    return mtn_ok(ctx);
}

void mtn_mesh_move(mtn_mesh *mesh, const int *owners) {
    if (!mesh || !mtn_ok(mesh->ctx))
        return;
    mtn_context *ctx = mesh->ctx;
    MTN_COLLECTIVE(ctx);
    mtn_mesh_count_move(mesh);
    if (!owners_are_ranks(mesh, owners) || ctx->ranks == 1)
        return;
    MTN_PHASE(ctx, "move mesh");
    mtn_mesh_free_faces(mesh);
    mtn_piece pieces[4] = {0};
    for (int d = 0; d <= mesh->dimension; d++) {
        mtn_elements *elements = &mesh->elements[d];
        if (elements->node_room)
            pieces[d] = mtn_piece_of_mesh(mesh, d, 0, elements->node_room, elements->group_room);
        mtn_elements_free(ctx, elements);
    }
    mtn_piece_move(ctx, &pieces[mesh->dimension], owners);
    mtn_piece_sort(ctx, &pieces[mesh->dimension]);
    mtn_mesh_settle(mesh, pieces);
    mtn_mesh_find_faces(mesh);
}
