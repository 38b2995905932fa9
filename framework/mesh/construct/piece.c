/* Sends elements to other ranks together with their nodes. */
#include "piece.h"

#include "sort_and_map.h"
#include <string.h>

bool mtn_fits_a_rank(mtn_context *ctx, int64_t count) {
    if (count > INT32_MAX)
        mtn_fail(ctx, MTN_FAILED,
                 "one rank would hold over 2^31 nodes or elements; use more ranks");
    return mtn_ok(ctx);
}

mtn_piece mtn_piece_create(mtn_context *ctx, int64_t count, int node_room, int group_room) {
    const size_t size =
        offsetof(mtn_record, nodes) + sizeof(int32_t) * (size_t)(node_room + group_room);
    mtn_piece piece = {
        .node_room = node_room, .group_room = group_room, .record_size = (size + 7) / 8 * 8};
    mtn_fits_a_rank(ctx, count);
    piece.room = count + count / 8; /* for a move to fill; pages never touched cost nothing */
    piece.records = mtn_alloc(ctx, piece.room, piece.record_size);
    piece.count = piece.records ? count : 0;
    return piece;
}

void mtn_piece_free(mtn_context *ctx, mtn_piece *piece) {
    mtn_free(ctx, piece->records);
    mtn_free(ctx, piece->order);
    mtn_free(ctx, piece->nodes);
    *piece = (mtn_piece){0};
}

/* Sorts by id a run of nodes that have one key. Nearly always they are copies of one node. */
static void order_by_id(mtn_context *ctx, const mtn_node *nodes, int64_t count, mtn_keyed *run) {
    bool ordered = true;
    for (int64_t i = 0; i < count; i++) {
        run[i].key = (uint64_t)nodes[run[i].value].id;
        ordered &= i == 0 || run[i - 1].key <= run[i].key;
    }
    if (!ordered)
        mtn_sort_keyed(ctx, count, run);
}

int32_t *mtn_nodes_unite(mtn_context *ctx, mtn_node **nodes, int64_t *count) {
    const mtn_node *given = *nodes;
    const int64_t given_count = *count;
    *count = 0;
    mtn_fits_a_rank(ctx, given_count);
    MTN_SCRATCH mtn_keyed *sorted = mtn_alloc(ctx, given_count, sizeof *sorted);
    int32_t *positions = mtn_alloc(ctx, given_count, sizeof *positions);
    mtn_node *united = mtn_alloc(ctx, given_count, sizeof *united);
    if (!mtn_ok(ctx))
        return NULL;
#pragma omp parallel for num_threads(ctx->threads) if (given_count > MTN_THREADED_COUNT)
    for (int64_t i = 0; i < given_count; i++)
        sorted[i] = (mtn_keyed){given[i].key, i};
    mtn_sort_keyed(ctx, given_count, sorted);
    int64_t distinct = 0;
    for (int64_t first = 0, end = 0; first < given_count; first = end) {
        while (end < given_count && sorted[end].key == sorted[first].key)
            end++;
        if (end - first > 1)
            order_by_id(ctx, given, end - first, sorted + first);
        for (int64_t i = first; i < end; i++) {
            __builtin_prefetch(&given[sorted[mtn_min(i + 16, given_count - 1)].value]);
            if (i == first || sorted[i].key != sorted[i - 1].key)
                united[distinct++] = given[sorted[i].value];
            positions[sorted[i].value] = (int32_t)(distinct - 1);
        }
    }
    mtn_free(ctx, *nodes);
    *nodes = united;
    *count = distinct;
    return positions;
}

void mtn_piece_renumber(mtn_context *ctx, mtn_piece *piece, int64_t first, int64_t end,
                        const int32_t *positions) {
#pragma omp parallel for num_threads(ctx->threads) if (end - first > MTN_THREADED_COUNT)
    for (int64_t e = first; e < end; e++) {
        mtn_record *record = mtn_record_at(piece, e);
        for (int k = 0, nodes = mtn_shapes[record->shape].nodes; k < nodes; k++)
            record->nodes[k] = positions[record->nodes[k]];
    }
}

/* Copies records into one parcel for each rank. */
static mtn_piece pack_records(mtn_context *ctx, const mtn_piece *piece, int64_t copies,
                              const int32_t *chosen, const int *destinations, mtn_parcel *parcels) {
    mtn_piece packed = mtn_piece_create(ctx, copies, piece->node_room, piece->group_room);
    MTN_SCRATCH int64_t *next = mtn_alloc(ctx, ctx->ranks, sizeof *next);
    if (!mtn_ok(ctx))
        return (mtn_piece){0};
    for (int64_t i = 0; i < copies; i++)
        parcels[destinations[i]].count++;
    for (int rank = 1; rank < ctx->ranks; rank++) {
        parcels[rank].rank = rank;
        next[rank] = next[rank - 1] + parcels[rank - 1].count;
    }
    for (int64_t i = 0; i < copies; i++)
        memcpy(mtn_record_at(&packed, next[destinations[i]]++), mtn_record_at(piece, chosen[i]),
               piece->record_size);
    return packed;
}

/* Appends the nodes that one parcel's records use to packed->nodes, and makes the records count
 * from the first of these. `numbers` is zero before and after; `used` is scratch. */
static int64_t pack_nodes(const mtn_node *nodes, mtn_piece *packed, int64_t first, int64_t end,
                          int32_t *numbers, int32_t *used) {
    int32_t count = 0;
    for (int64_t e = first; e < end; e++) {
        mtn_record *record = mtn_record_at(packed, e);
        for (int k = 0, node_count = mtn_shapes[record->shape].nodes; k < node_count; k++) {
            const int32_t node = record->nodes[k];
            if (!numbers[node]) {
                used[count] = node;
                numbers[node] = ++count;
            }
            record->nodes[k] = numbers[node] - 1;
        }
    }
    for (int32_t i = 0; i < count; i++) {
        packed->nodes[packed->node_count++] = nodes[used[i]];
        numbers[used[i]] = 0;
    }
    return count;
}

/* Makes one piece of the parcels that came, whose memory it takes over. */
static void unpack(mtn_context *ctx, mtn_delivery *records, mtn_delivery *nodes, mtn_piece *piece) {
    piece->records = records->records;
    piece->room = records->count;
    piece->nodes = nodes->records;
    piece->node_count = nodes->count;
    records->records = nodes->records = NULL;
    MTN_SCRATCH int32_t *positions = mtn_nodes_unite(ctx, &piece->nodes, &piece->node_count);
    if (!mtn_fits_a_rank(ctx, records->count))
        return;
    int64_t first_node = 0;
    for (int p = 0; p < records->parcel_count; p++) {
        const int64_t first = piece->count;
        piece->count += records->parcels[p].count;
        mtn_piece_renumber(ctx, piece, first, piece->count, positions + first_node);
        first_node += nodes->parcels[p].count;
    }
}

mtn_piece mtn_piece_send(mtn_context *ctx, const mtn_piece *piece, int64_t copies,
                         const int32_t *chosen, const int *destinations) {
    MTN_SCRATCH mtn_parcel *record_parcels = mtn_alloc(ctx, ctx->ranks, sizeof *record_parcels);
    MTN_SCRATCH mtn_parcel *node_parcels = mtn_alloc(ctx, ctx->ranks, sizeof *node_parcels);
    MTN_SCRATCH int32_t *numbers = mtn_alloc(ctx, piece->node_count, sizeof *numbers);
    MTN_SCRATCH int32_t *used = mtn_alloc(ctx, piece->node_count, sizeof *used);
    mtn_piece packed = pack_records(ctx, piece, copies, chosen, destinations, record_parcels);
    int64_t node_room = 0; /* generous, but pages that are never touched cost nothing */
    for (int rank = 0; rank < ctx->ranks && mtn_ok(ctx); rank++)
        node_room += mtn_min(piece->node_count, record_parcels[rank].count * piece->node_room);
    packed.nodes = mtn_alloc(ctx, node_room, sizeof *packed.nodes);
    if (!mtn_ok(ctx))
        return (mtn_piece){0};
    int64_t first = 0;
    for (int rank = 0; rank < ctx->ranks; rank++) {
        const int64_t end = first + record_parcels[rank].count;
        node_parcels[rank] =
            (mtn_parcel){rank, pack_nodes(piece->nodes, &packed, first, end, numbers, used)};
        first = end;
    }
    mtn_piece arrived = {.node_room = piece->node_room,
                         .group_room = piece->group_room,
                         .record_size = piece->record_size};
    MTN_SCRATCH_DELIVERY mtn_delivery records =
        mtn_deliver(ctx, ctx->ranks, record_parcels, packed.record_size, packed.records);
    MTN_SCRATCH_DELIVERY mtn_delivery nodes =
        mtn_deliver(ctx, ctx->ranks, node_parcels, sizeof(mtn_node), packed.nodes);
    mtn_piece_free(ctx, &packed);
    unpack(ctx, &records, &nodes, &arrived);
    return mtn_ok(ctx) ? arrived : (mtn_piece){0};
}

/* Drops the nodes that no record uses, and returns where the others went. */
static int32_t *drop_unused_nodes(mtn_context *ctx, mtn_piece *piece) {
    int32_t *positions = mtn_alloc(ctx, piece->node_count, sizeof *positions);
    if (!positions)
        return NULL;
#pragma omp parallel for num_threads(ctx->threads) if (piece->count > MTN_THREADED_COUNT)
    for (int64_t e = 0; e < piece->count; e++) {
        const mtn_record *record = mtn_record_at(piece, e);
        for (int k = 0, nodes = mtn_shapes[record->shape].nodes; k < nodes; k++)
            mtn_mark(&positions[record->nodes[k]]);
    }
    int32_t kept = 0;
    for (int64_t n = 0; n < piece->node_count; n++)
        if (positions[n]) {
            piece->nodes[kept] = piece->nodes[n];
            positions[n] = kept++;
        }
    piece->node_count = kept;
    return positions;
}

void mtn_piece_tidy_nodes(mtn_context *ctx, mtn_piece *piece) {
    const int64_t listed = piece->node_count;
    MTN_SCRATCH int32_t *positions = drop_unused_nodes(ctx, piece);
    MTN_SCRATCH int32_t *united = mtn_nodes_unite(ctx, &piece->nodes, &piece->node_count);
    if (!united)
        return;
    for (int64_t n = 0; n < listed && piece->count > 0; n++)
        positions[n] = united[positions[n]];
    mtn_piece_renumber(ctx, piece, 0, piece->count, positions);
}

/* Puts the records that came into the ascending `holes`, then after the end, and closes the holes
 * that are left. Their nodes are appended. */
static void take_in(mtn_context *ctx, mtn_piece *piece, int64_t hole_count, const int32_t *holes,
                    const mtn_piece *arrived) {
    const int64_t count = piece->count - hole_count + arrived->count;
    const int64_t node_count = piece->node_count + arrived->node_count;
    if (count > piece->room)
        piece->records = mtn_resize(ctx, piece->records, piece->room = count, piece->record_size);
    piece->nodes = mtn_resize(ctx, piece->nodes, node_count, sizeof *piece->nodes);
    if (!mtn_fits_a_rank(ctx, mtn_max(count, node_count)))
        return;
    for (int64_t n = 0; n < arrived->node_count; n++)
        piece->nodes[piece->node_count + n] = arrived->nodes[n];
#pragma omp parallel for num_threads(ctx->threads) if (arrived->count > MTN_THREADED_COUNT)
    for (int64_t i = 0; i < arrived->count; i++) {
        mtn_record *record =
            mtn_record_at(piece, i < hole_count ? holes[i] : piece->count + i - hole_count);
        memcpy(record, mtn_record_at(arrived, i), piece->record_size);
        for (int k = 0, nodes = mtn_shapes[record->shape].nodes; k < nodes; k++)
            record->nodes[k] += (int32_t)piece->node_count;
    }
    for (int64_t i = hole_count - 1, last = piece->count - 1; i >= arrived->count; i--, last--)
        memmove(mtn_record_at(piece, holes[i]), mtn_record_at(piece, last), piece->record_size);
    piece->count = count;
    piece->node_count = node_count;
}

void mtn_piece_move(mtn_context *ctx, mtn_piece *piece, const int *destinations) {
    int32_t *leavers = mtn_alloc(ctx, piece->count, sizeof *leavers);
    int *ranks = mtn_alloc(ctx, piece->count, sizeof *ranks);
    int64_t leaving = 0;
    for (int32_t e = 0; ranks && e < piece->count; e++) {
        leavers[leaving] = e;
        ranks[leaving] = destinations[e];
        leaving += destinations[e] != ctx->rank;
    }
    mtn_piece arrived = mtn_piece_send(ctx, piece, leaving, leavers, ranks);
    mtn_free(ctx, ranks);
    mtn_free(ctx, piece->order);
    piece->order = NULL;
    take_in(ctx, piece, leaving, leavers, &arrived);
    mtn_piece_free(ctx, &arrived);
    mtn_free(ctx, leavers);
    mtn_piece_tidy_nodes(ctx, piece);
    if (!mtn_ok(ctx))
        mtn_piece_free(ctx, piece);
}
