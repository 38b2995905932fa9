/* The form in which a mesh is built and travels. A piece is a list of elements of one dimension
 * with the nodes that they use, so it makes sense on any rank. After an error, pieces are empty. */
#ifndef MTN_BUILD_PIECE_H
#define MTN_BUILD_PIECE_H

#include "hash.h"
#include "mesh.h"
#include "shapes.h"

typedef struct {
    int64_t id, tag;
    int32_t shape;
    int32_t nodes[]; /* positions among the piece's nodes; the groups follow */
} mtn_record;

typedef struct {
    int node_room, group_room; /* as in mtn_elements; no room for nodes means no elements at all */
    size_t record_size;
    int64_t count, room, node_count;
    char *records;
    int32_t *order;  /* the records along the curve, once sorted */
    mtn_node *nodes; /* by key and then id, except in a piece just taken from a mesh */
} mtn_piece;

static inline mtn_record *mtn_record_at(const mtn_piece *piece, int64_t at) {
    return (mtn_record *)(piece->records + (size_t)at * piece->record_size);
}

/* The record at a place along the curve. These lie scattered, so later ones are fetched ahead. */
static inline mtn_record *mtn_record_in_order(const mtn_piece *piece, int64_t place) {
    const char *ahead =
        (char *)mtn_record_at(piece, piece->order[mtn_min(place + 24, piece->count - 1)]);
    __builtin_prefetch(ahead);
    __builtin_prefetch(ahead + piece->record_size - 1);
    return mtn_record_at(piece, piece->order[place]);
}

static inline int32_t *mtn_record_groups(const mtn_piece *piece, mtn_record *record) {
    return record->nodes + piece->node_room;
}

static inline int32_t mtn_record_first_on_curve(const mtn_record *record) {
    int32_t first = record->nodes[0];
    for (int k = 1; k < mtn_shapes[record->shape].nodes; k++)
        first = record->nodes[k] < first ? record->nodes[k] : first;
    return first;
}

/* Sets a flag from any thread. Reading it first leaves the cache line shared. */
static inline void mtn_mark(int32_t *flag) {
    if (!__atomic_load_n(flag, __ATOMIC_RELAXED))
        __atomic_store_n(flag, 1, __ATOMIC_RELAXED);
}

/* Making and sending: piece.c. */

/* Zeroed records, and no nodes yet. */
mtn_piece mtn_piece_create(mtn_context *ctx, int64_t count, int node_room, int group_room);
void mtn_piece_free(mtn_context *ctx, mtn_piece *piece);

/* Refuses more nodes or elements than one rank can number, and returns mtn_ok. */
bool mtn_fits_a_rank(mtn_context *ctx, int64_t count);

/* Replaces a list of nodes by its distinct ones, by key and then id. Returns where each went. */
int32_t *mtn_nodes_unite(mtn_context *ctx, mtn_node **nodes, int64_t *count);

/* Replaces each node n of records first to end - 1 by positions[n]. */
void mtn_piece_renumber(mtn_context *ctx, mtn_piece *piece, int64_t first, int64_t end,
                        const int32_t *positions);

/* Leaves only the nodes that records use, each once, by key and then id. */
void mtn_piece_tidy_nodes(mtn_context *ctx, mtn_piece *piece);

/* Sends copy i, of record chosen[i], to rank destinations[i]. Returns what came here.
 * Collective. */
mtn_piece mtn_piece_send(mtn_context *ctx, const mtn_piece *piece, int64_t copies,
                         const int32_t *chosen, const int *destinations);

/* Replaces a piece by what comes here when record i goes to rank destinations[i]. Collective. */
void mtn_piece_move(mtn_context *ctx, mtn_piece *piece, const int *destinations);

/* Ordering: order.c. */

/* Sets `order`: by each element's first node on the curve. */
void mtn_piece_sort(mtn_context *ctx, mtn_piece *piece);

/* Shares the elements along the curve, merges those on the same nodes, numbers them by tag, and
 * leaves them sorted. Collective. */
void mtn_piece_number(mtn_context *ctx, mtn_piece *piece);

/* Evens out the shares of a sorted piece, and leaves it sorted. Collective. */
void mtn_piece_balance(mtn_context *ctx, mtn_piece *piece);

/* Returns each key's place among all ranks' keys. Equal keys go by rank, then position.
 * Collective. */
int64_t *mtn_places_of_keys(mtn_context *ctx, int64_t count, const uint64_t *keys);

/* Merging: merge.c. */

/* Merges the elements of a sorted piece that are on the same nodes, and puts the rest in an order
 * that does not depend on the one they came in. Collective. */
void mtn_piece_merge(mtn_context *ctx, mtn_piece *piece);

/* Becoming a mesh: assign_owners.c. */

/* Makes the mesh hold the pieces, one for each dimension, and frees them. The cells, which are
 * sorted, stay on this rank; the rest follow. Collective. */
void mtn_mesh_settle(mtn_mesh *mesh, mtn_piece pieces[4]);

/* The same for the cells' sides alone, which leaves all other slots as they are. Collective. */
void mtn_mesh_settle_sides(mtn_mesh *mesh, mtn_piece *sides);

#endif
