/* Finds a mesh's bodies, which are joined through nodes, and its parts, which are joined through
 * sides: by union-find on each rank, and then by passing labels on. */
#include "plan.h"
#include "sides.h"
#include "union_find.h"
#include <stdatomic.h>

/* Neighbours are near in memory, so most sides meet their twin among a thread's recent ones. */
enum { RECENT_BITS = 12, MIXED = -1 };

static int32_t *create_sets(const mtn_layout *layout) {
    int32_t *parents = mtn_alloc(layout->ctx, layout->slots, sizeof *parents);
    for (int32_t item = 0; parents && item < layout->slots; item++)
        parents[item] = item;
    return parents;
}

/* Makes each item's parent its root, and returns the number of sets. */
static int64_t flatten_sets(const mtn_layout *layout, int32_t *parents) {
    int64_t count = 0;
    for (int32_t item = 0; parents && item < layout->slots; item++)
        count += (parents[item] = parents[parents[item]]) == item;
    return count;
}

void mtn_connected_components(int32_t count, int64_t edges, const int32_t *ends, int32_t *labels) {
    for (int32_t item = 0; item < count; item++)
        labels[item] = item;
    for (int64_t edge = 0; edge < edges; edge++)
        mtn_join_sets(labels, ends[2 * edge], ends[2 * edge + 1]);
    for (int32_t item = 0; item < count; item++)
        labels[item] = labels[labels[item]];
}

static void join_nodes(const mtn_mesh *mesh, int32_t *parents) {
    const mtn_elements *cells = &mesh->elements[mesh->dimension];
#pragma omp parallel for num_threads(mtn_layout_threads(cells->layout))
    for (int64_t cell = 0; cell < cells->layout->slots; cell++) {
        int32_t root = cells->nodes[cells->offsets[cell]];
        for (int64_t at = cells->offsets[cell] + 1; at < cells->offsets[cell + 1]; at++)
            root = mtn_join_sets(parents, root, cells->nodes[at]);
    }
}

static void join_through_recent_sides(const mtn_mesh *mesh, int32_t *parents) {
    const mtn_elements *cells = &mesh->elements[mesh->dimension];
#pragma omp parallel num_threads(mtn_layout_threads(cells->layout))
    {
        uint64_t recent_hashes[1 << RECENT_BITS] = {0};
        int32_t recent_roots[1 << RECENT_BITS] = {0};
#pragma omp for schedule(static)
        for (int32_t cell = 0; cell < cells->layout->slots; cell++) {
            uint64_t hashes[MTN_MOST_SIDES];
            const int count = mtn_hash_sides(cells, cell, hashes);
            int32_t met[MTN_MOST_SIDES], root = cell;
            int found = 0;
            for (int s = 0; s < count; s++) {
                met[found] = recent_roots[hashes[s] >> (64 - RECENT_BITS)];
                found += recent_hashes[hashes[s] >> (64 - RECENT_BITS)] == hashes[s];
            }
            for (int k = 0; k < found; k++)
                if (root == cell) /* no other thread can know of this cell yet */
                    parents[cell] = root = mtn_set_root(parents, met[k]);
                else if (met[k] != root)
                    root = mtn_join_sets(parents, root, met[k]);
            for (int s = 0; s < count; s++) {
                recent_hashes[hashes[s] >> (64 - RECENT_BITS)] = hashes[s];
                recent_roots[hashes[s] >> (64 - RECENT_BITS)] = root;
            }
        }
    }
}

/* Notes a set at a node, which becomes MIXED if it has another. */
static void meet_set(_Atomic int32_t *at_node, int32_t set) {
    int32_t known = atomic_load_explicit(at_node, memory_order_relaxed);
    if (known == 0 && atomic_compare_exchange_strong(at_node, &known, set))
        return;
    if (known != set && known != MIXED)
        atomic_store_explicit(at_node, MIXED, memory_order_relaxed);
}

/* Lists the sides at all of whose corners several sets of cells meet. */
static mtn_side_list list_sides_between_sets(const mtn_mesh *mesh, const int32_t *roots) {
    const mtn_elements *cells = &mesh->elements[mesh->dimension];
    MTN_SCRATCH _Atomic int32_t *sets =
        mtn_alloc(mesh->ctx, mesh->nodes->slots, sizeof *sets); /* counting from 1 */
    MTN_SCRATCH uint8_t *between = mtn_alloc(mesh->ctx, cells->layout->slots, 1);
    if (!between)
        return (mtn_side_list){0};
#pragma omp parallel for num_threads(mtn_layout_threads(cells->layout))
    for (int32_t cell = 0; cell < cells->layout->slots; cell++)
        for (int64_t at = cells->offsets[cell]; at < cells->offsets[cell + 1]; at++)
            meet_set(&sets[cells->nodes[at]], roots[cell] + 1);
#pragma omp parallel for num_threads(mtn_layout_threads(cells->layout))
    for (int32_t cell = 0; cell < cells->layout->slots; cell++) {
        const mtn_shape_facts *shape = &mtn_shapes[cells->shapes[cell]];
        unsigned mixed = 0;
        for (int k = 0; k < shape->corners; k++)
            mixed |= (unsigned)(sets[cells->nodes[cells->offsets[cell] + k]] == MIXED) << k;
        for (int s = 0; mixed && s < shape->side_count; s++) {
            unsigned corners = 0;
            for (int k = 0; k < shape->sides[s].corners; k++)
                corners |= 1U << shape->sides[s].nodes[k];
            between[cell] |= ((corners & mixed) == corners) << s;
        }
    }
    return mtn_list_marked_sides(mesh, between);
}

static void join_cells(const mtn_mesh *mesh, int32_t *parents) {
    join_through_recent_sides(mesh, parents);
    if (flatten_sets(mesh->elements[mesh->dimension].layout, parents) < 2)
        return;
    const mtn_side_list list = list_sides_between_sets(mesh, parents);
    MTN_SCRATCH mtn_keyed *sorted = mtn_sort_sides(mesh->ctx, &list);
    for (int64_t first = 0, end; sorted && first < list.count; first = end) {
        end = mtn_same_sides_end(&list, sorted, first);
        for (int64_t at = first + 1; at < end; at++)
            mtn_join_sets(parents, list.sides[sorted[first].value].slot,
                          list.sides[sorted[at].value].slot);
    }
    mtn_free(mesh->ctx, list.sides);
}

/* Gives the items of each set their least label, and says whether any changed. */
static bool spread_labels(const mtn_layout *layout, const int32_t *roots, int64_t *labels) {
    bool changed = false;
    for (int64_t item = 0; item < layout->slots; item++) {
        changed |= labels[item] != labels[roots[item]];
        if (labels[item] < labels[roots[item]])
            labels[roots[item]] = labels[item];
    }
    for (int64_t item = 0; changed && item < layout->slots; item++)
        labels[item] = labels[roots[item]];
    return changed;
}

static int64_t label_components(mtn_mesh *mesh, mtn_layout *layout, mtn_field *field,
                                const char *call) {
    mtn_context *ctx = mesh->ctx;
    const bool of_nodes = layout == mesh->nodes;
    if (!field || field->layout != layout || field->entry.type != MTN_INT64 ||
        field->entry.components != 1) {
        mtn_fail(ctx, MTN_FAILED, "%s needs a field of one MTN_INT64 on the mesh's %s", call,
                 of_nodes ? "nodes" : "cells");
        return 0;
    }
    MTN_SCRATCH int32_t *roots = create_sets(layout);
    if (!roots)
        return 0;
    (of_nodes ? join_nodes : join_cells)(mesh, roots);
    flatten_sets(layout, roots);
    int64_t *labels = field->data, count = 0;
    for (int64_t item = 0; item < layout->slots; item++)
        labels[item] = layout->ids[item];
    /* A rank that holds both cells on a side may own neither, so labels go back to owners too. */
    const mtn_exchange_desc backward =
        MTN_EXCHANGE(.arrays = 1, .entries = &field->entry, .reverse = true, .op = MTN_MIN);
    mtn_exchange *to_owners = mtn_exchange_create(mtn_layout_plan(layout), &backward);
    for (bool changed = true; changed && mtn_ok(ctx);) {
        changed = mtn_all_max(ctx, spread_labels(layout, roots, labels)) && ctx->ranks > 1;
        mtn_exchange_array(to_owners, field->data);
        mtn_field_update_ghosts(field);
    }
    mtn_exchange_destroy(to_owners);
    for (int64_t item = 0; item < layout->owned; item++)
        count += labels[item] == layout->ids[item];
    count = mtn_all_sum(ctx, count);
    return mtn_ok(ctx) ? count : 0;
}

int64_t mtn_mesh_bodies(mtn_mesh *mesh, mtn_field *body) {
    if (!mesh || !mtn_ok(mesh->ctx))
        return 0;
    MTN_COLLECTIVE(mesh->ctx);
    return label_components(mesh, mesh->nodes, body, __func__);
}

int64_t mtn_mesh_parts(mtn_mesh *mesh, mtn_field *part) {
    if (!mesh || !mtn_ok(mesh->ctx))
        return 0;
    MTN_COLLECTIVE(mesh->ctx);
    return label_components(mesh, mesh->elements[mesh->dimension].layout, part, __func__);
}
