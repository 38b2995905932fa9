/* Copies between pieces and the arrays of a mesh. */
#include "store.h"

#include "sort_and_map.h"
#include <string.h>

mtn_piece mtn_piece_of_mesh(const mtn_mesh *mesh, int dimension, int64_t more, int node_room,
                            int group_room) {
    mtn_context *ctx = mesh->ctx;
    const mtn_elements *elements = &mesh->elements[dimension];
    const int64_t owned = elements->layout->owned;
    mtn_piece piece = mtn_piece_create(ctx, owned + more, node_room, group_room);
    piece.node_count = mesh->nodes->slots;
    piece.nodes = mtn_duplicate(ctx, mesh->node_facts, piece.node_count, sizeof *piece.nodes);
    if (!mtn_ok(ctx))
        return (mtn_piece){0};
#pragma omp parallel for num_threads(ctx->threads) if (owned > MTN_THREADED_COUNT)
    for (int64_t e = 0; e < owned; e++) {
        mtn_record *record = mtn_record_at(&piece, e);
        record->id = elements->layout->ids[e];
        record->tag = elements->tags[e];
        record->shape = elements->shapes[e];
        for (int64_t at = elements->offsets[e], k = 0; at < elements->offsets[e + 1]; at++)
            record->nodes[k++] = elements->nodes[at];
        for (int k = 0; k < elements->group_room; k++)
            mtn_record_groups(&piece, record)[k] = elements->groups[e * elements->group_room + k];
    }
    return piece;
}

static void set_ids(mtn_mesh *mesh, mtn_layout **layout, int64_t owned, int64_t slots,
                    const int64_t *ids) {
    if (!mtn_ok(mesh->ctx))
        return;
    if (*layout) {
        mtn_layout_move(*layout, owned, ids, slots - owned, ids + owned);
    } else if ((*layout =
                    mtn_layout_of_distinct(mesh->ctx, owned, ids, slots - owned, ids + owned))) {
        (*layout)->type = &mtn_mesh_type;
        (*layout)->container = mesh;
    }
}

/* Gives slots to the nodes of all the pieces, one piece after another, and returns these. */
static int32_t *store_nodes(mtn_mesh *mesh, const mtn_holding *holding) {
    mtn_context *ctx = mesh->ctx;
    int64_t listed = 0, count = 0;
    for (int p = 0; p < MTN_HELD_PIECES; p++)
        listed += holding->pieces[p].node_count;
    mtn_node *nodes = mtn_alloc(ctx, listed, sizeof *nodes);
    for (int p = 0; nodes && p < MTN_HELD_PIECES; p++)
        for (int64_t n = 0; n < holding->pieces[p].node_count; n++)
            nodes[count++] = holding->pieces[p].nodes[n];
    int32_t *positions = mtn_nodes_unite(ctx, &nodes, &count);
    int32_t *slots = mtn_alloc(ctx, count, sizeof *slots);
    MTN_SCRATCH int64_t *ids = mtn_alloc(ctx, count, sizeof *ids);
    mtn_node *facts = mtn_alloc(ctx, count, sizeof *facts);
    if (!mtn_ok(ctx))
        return NULL;
    int32_t owned = 0;
    for (int64_t n = 0; n < count; n++)
        owned += nodes[n].owner == ctx->rank;
    for (int32_t n = 0, next_owned = 0, next_ghost = owned; n < count; n++) {
        slots[n] = nodes[n].owner == ctx->rank ? next_owned++ : next_ghost++;
        facts[slots[n]] = nodes[n];
        ids[slots[n]] = nodes[n].id;
    }
    for (int64_t i = 0; i < listed; i++)
        positions[i] = slots[positions[i]];
    mtn_free(ctx, nodes);
    mtn_free(ctx, slots);
    set_ids(mesh, &mesh->nodes, owned, count, ids);
    mtn_free(ctx, mesh->node_facts);
    mesh->node_facts = facts;
    return positions;
}

/* Copies a sorted piece to the slots from `first` on. Each element gets the full room for nodes. */
static void copy_records(mtn_context *ctx, const mtn_piece *piece, const int32_t *node_slots,
                         int64_t first, mtn_elements *elements, int64_t *ids) {
#pragma omp parallel for num_threads(ctx->threads) if (piece->count > MTN_THREADED_COUNT)
    for (int64_t place = 0; place < piece->count; place++) {
        mtn_record *record = mtn_record_in_order(piece, place);
        const int64_t slot = first + place;
        ids[slot] = record->id;
        elements->tags[slot] = record->tag;
        elements->shapes[slot] = (uint8_t)record->shape;
        for (int k = 0, nodes = mtn_shapes[record->shape].nodes; k < nodes; k++)
            elements->nodes[slot * piece->node_room + k] = node_slots[record->nodes[k]];
        for (int k = 0, room = piece->group_room; k < room; k++)
            elements->groups[slot * room + k] = mtn_record_groups(piece, record)[k];
    }
}

static void close_gaps(mtn_elements *elements, int64_t slots) {
    for (int64_t e = 0, end = 0; e < slots; e++) {
        const int nodes = mtn_shapes[elements->shapes[e]].nodes;
        if (end != e * elements->node_room)
            memmove(elements->nodes + end, elements->nodes + e * elements->node_room,
                    sizeof(int32_t) * (size_t)nodes);
        elements->offsets[e + 1] = end += nodes;
    }
}

/* Stores and frees a piece, and a second one that holds ghosts only. */
static void store_elements(mtn_mesh *mesh, int dimension, int64_t owned, mtn_piece *piece,
                           const int32_t *node_slots, mtn_piece *ghosts,
                           const int32_t *ghost_node_slots) {
    mtn_context *ctx = mesh->ctx;
    mtn_elements *elements = &mesh->elements[dimension];
    const int64_t slots = piece->count + ghosts->count;
    if (!mtn_fits_a_rank(ctx, slots))
        return;
    mtn_elements_free(ctx, elements);
    elements->node_room = piece->node_room;
    elements->group_room = piece->group_room;
    elements->shapes = mtn_alloc(ctx, slots, sizeof *elements->shapes);
    elements->nodes = mtn_alloc(ctx, slots * piece->node_room, sizeof *elements->nodes);
    elements->tags = mtn_alloc(ctx, slots, sizeof *elements->tags);
    elements->groups = mtn_alloc(ctx, slots * piece->group_room, sizeof *elements->groups);
    elements->offsets = mtn_alloc(ctx, slots + 1, sizeof *elements->offsets);
    MTN_SCRATCH int64_t *ids = mtn_alloc(ctx, slots, sizeof *ids);
    if (!mtn_ok(ctx))
        return;
    copy_records(ctx, piece, node_slots, 0, elements, ids);
    copy_records(ctx, ghosts, ghost_node_slots, piece->count, elements, ids);
    mtn_piece_free(ctx, piece);
    mtn_piece_free(ctx, ghosts);
    close_gaps(elements, slots);
    set_ids(mesh, &elements->layout, owned, slots, ids);
}

void mtn_mesh_store(mtn_mesh *mesh, mtn_holding *holding) {
    MTN_SCRATCH int32_t *slots = store_nodes(mesh, holding);
    if (!slots)
        return;
    const int32_t *node_slots[MTN_HELD_PIECES] = {slots};
    for (int p = 1; p < MTN_HELD_PIECES; p++)
        node_slots[p] = node_slots[p - 1] + holding->pieces[p - 1].node_count;
    for (int d = 0; d < 4; d++)
        store_elements(mesh, d, holding->owned[d], &holding->pieces[d], node_slots[d],
                       d == mesh->dimension ? &holding->pieces[MTN_GHOST_CELLS] : &(mtn_piece){0},
                       node_slots[MTN_GHOST_CELLS]);
}

void mtn_mesh_store_sides(mtn_mesh *mesh, mtn_piece *sides, int64_t owned) {
    mtn_context *ctx = mesh->ctx;
    MTN_SCRATCH mtn_id_map positions = mtn_id_map_create(ctx, sides->node_count);
    MTN_SCRATCH int32_t *slots = mtn_alloc(ctx, sides->node_count, sizeof *slots);
    if (!mtn_ok(ctx))
        return;
    for (int64_t n = 0; n < sides->node_count; n++)
        mtn_id_map_add(&positions, sides->nodes[n].id, n);
    for (int32_t slot = 0; slot < mesh->nodes->slots; slot++) {
        const int64_t position = mtn_id_map_find(&positions, mesh->nodes->ids[slot]);
        if (position >= 0)
            slots[position] = slot;
    }
    store_elements(mesh, mesh->dimension - 1, owned, sides, slots, &(mtn_piece){0}, NULL);
}
