/* Finds elements that are on the same nodes, and makes one of them. */
#include "piece.h"

#include <stdlib.h>
#include <string.h>

/* An element, in a run of those that have the same first node on the curve. */
typedef struct {
    uint64_t hash; /* of the set of its nodes' ids */
    const mtn_record *record;
    int32_t position;
} candidate;

static int compare(int64_t a, int64_t b) {
    return (a > b) - (a < b);
}

static int compare_lists(int count, const int32_t *a, const int32_t *b) {
    for (int k = 0; k < count; k++)
        if (a[k] != b[k])
            return compare(a[k], b[k]);
    return 0;
}

static void sort_nodes(const mtn_record *record, int32_t *sorted) {
    for (int k = 0; k < mtn_shapes[record->shape].nodes; k++) {
        int at = k;
        for (; at > 0 && sorted[at - 1] > record->nodes[k]; at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = record->nodes[k];
    }
}

/* Every rank has its nodes in the same order, so their positions compare alike everywhere. */
static int compare_node_sets(const mtn_record *a, const mtn_record *b) {
    if (a->shape != b->shape)
        return compare(a->shape, b->shape);
    int32_t of_a[MTN_MOST_ELEMENT_NODES] = {0}, of_b[MTN_MOST_ELEMENT_NODES] = {0};
    sort_nodes(a, of_a);
    sort_nodes(b, of_b);
    return compare_lists(mtn_shapes[a->shape].nodes, of_a, of_b);
}

/* Brings repeats together, with the one to keep first. */
static int compare_candidates(const void *left, const void *right) {
    const candidate *a = left, *b = right;
    if (a->hash != b->hash)
        return a->hash < b->hash ? -1 : 1;
    int order = compare_node_sets(a->record, b->record);
    if (!order)
        order = compare(a->record->tag, b->record->tag);
    return order ? order
                 : compare_lists(mtn_shapes[a->record->shape].nodes, a->record->nodes,
                                 b->record->nodes);
}

enum { SHORT_RUN = 64 };

static void sort_run(int64_t count, candidate *run) {
    if (count > SHORT_RUN) {
        qsort(run, (size_t)count, sizeof *run, compare_candidates);
        return;
    }
    for (int64_t i = 1; i < count; i++) {
        const candidate next = run[i];
        int64_t at = i;
        for (; at > 0 && compare_candidates(&run[at - 1], &next) > 0; at--)
            run[at] = run[at - 1];
        run[at] = next;
    }
}

/* Moves a place on to the start of a run. */
static int64_t run_start(const mtn_piece *piece, int64_t place) {
    while (place > 0 && place < piece->count &&
           mtn_record_first_on_curve(mtn_record_in_order(piece, place)) ==
               mtn_record_first_on_curve(mtn_record_in_order(piece, place - 1)))
        place++;
    return place;
}

/* Sorts the runs from `place` to `end`, marks each element that repeats the one before it, and
 * counts those. */
static int64_t mark_repeats(mtn_context *ctx, mtn_piece *piece, const uint64_t *node_hashes,
                            int64_t place, int64_t end, bool *repeats) {
    mtn_piece mine = *piece;
    mine.count = end; /* so that fetching ahead stops short of another thread's runs */
    int64_t room = SHORT_RUN, marked = 0;
    MTN_SCRATCH candidate *run = mtn_alloc(ctx, room, sizeof *run);
    while (run && place < end) {
        const int32_t first = mtn_record_first_on_curve(mtn_record_at(piece, piece->order[place]));
        int64_t count = 0;
        for (; place + count < end; count++) {
            const mtn_record *record = mtn_record_in_order(&mine, place + count);
            if (mtn_record_first_on_curve(record) != first)
                break;
            if (count == room && !(run = mtn_resize(ctx, run, room *= 2, sizeof *run)))
                return 0;
            uint64_t hash = 0;
            for (int k = 0; k < mtn_shapes[record->shape].nodes; k++)
                hash += node_hashes[record->nodes[k]];
            run[count] = (candidate){hash, record, piece->order[place + count]};
        }
        sort_run(count, run);
        for (int64_t i = 0; i < count; i++, place++) {
            piece->order[place] = run[i].position;
            if (i > 0 && run[i].hash == run[i - 1].hash &&
                !compare_node_sets(run[i].record, run[i - 1].record)) {
                repeats[place] = true;
                marked++;
            }
        }
    }
    return marked;
}

/* Lists the groups of the element at *place and of its repeats, steps past them, and returns how
 * many groups there are. */
static int collect_groups(const mtn_piece *piece, const bool *repeats, int64_t *place,
                          int32_t *all) {
    int count = 0;
    do {
        const int32_t *groups = mtn_record_groups(piece, mtn_record_in_order(piece, *place));
        for (int k = 0; k < piece->group_room && groups[k]; k++) {
            int at = 0;
            while (at < count && all[at] != groups[k])
                at++;
            if (at == count)
                all[count++] = groups[k];
        }
    } while (++*place < piece->count && repeats[*place]);
    return count;
}

static int most_groups(mtn_context *ctx, const mtn_piece *piece, const bool *repeats) {
    int64_t longest = 0, most = 0;
    for (int64_t place = 0, length = 0; place < piece->count; place++) {
        length = repeats[place] ? length + 1 : 1;
        longest = mtn_max(longest, length);
    }
    MTN_SCRATCH int32_t *groups = mtn_alloc(ctx, longest * piece->group_room, sizeof *groups);
    for (int64_t place = 0; groups && place < piece->count;)
        most = mtn_max(most, collect_groups(piece, repeats, &place, groups));
    return (int)mtn_all_max(ctx, most);
}

static void drop_repeats(mtn_context *ctx, mtn_piece *piece, const bool *repeats, int64_t dropped) {
    mtn_piece merged = mtn_piece_create(ctx, piece->count - dropped, piece->node_room,
                                        most_groups(ctx, piece, repeats));
    merged.order = mtn_alloc(ctx, merged.count, sizeof *merged.order);
    if (!mtn_ok(ctx))
        return;
    for (int64_t e = 0, place = 0; e < merged.count; e++) {
        mtn_record *record = mtn_record_at(&merged, e);
        memcpy(record, mtn_record_in_order(piece, place),
               offsetof(mtn_record, nodes) + sizeof(int32_t) * (size_t)piece->node_room);
        collect_groups(piece, repeats, &place, mtn_record_groups(&merged, record));
        merged.order[e] = (int32_t)e;
    }
    merged.nodes = piece->nodes;
    merged.node_count = piece->node_count;
    piece->nodes = NULL;
    mtn_piece_free(ctx, piece);
    *piece = merged;
}

void mtn_piece_merge(mtn_context *ctx, mtn_piece *piece) {
    const int parts = piece->count > MTN_THREADED_COUNT ? ctx->threads : 1;
    MTN_SCRATCH int64_t *starts = mtn_alloc(ctx, parts + 1, sizeof *starts);
    MTN_SCRATCH uint64_t *node_hashes = mtn_alloc(ctx, piece->node_count, sizeof *node_hashes);
    MTN_SCRATCH bool *repeats = mtn_alloc(ctx, piece->count, sizeof *repeats);
    if (!mtn_ok(ctx))
        return;
    for (int64_t n = 0; n < piece->node_count; n++)
        node_hashes[n] = mtn_hash_word((uint64_t)piece->nodes[n].id);
    for (int part = 1; part <= parts; part++)
        starts[part] = run_start(piece, mtn_block_start(piece->count, parts, part));
    int64_t marked = 0;
#pragma omp parallel for num_threads(ctx->threads) if (parts > 1) reduction(+ : marked)
    for (int part = 0; part < parts; part++)
        marked += mark_repeats(ctx, piece, node_hashes, starts[part], starts[part + 1], repeats);
    if (mtn_all_max(ctx, marked) > 0)
        drop_repeats(ctx, piece, repeats, marked);
}
