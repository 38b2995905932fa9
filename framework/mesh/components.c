/* Finds the connected bodies of a mesh: by union-find on each rank, then by passing labels on. */
#include "mesh.h"
#include "union_find.h"

/* Returns, for each node, the least slot among those that this rank's cells connect it to. */
static int32_t *connect_nodes(const mtn_mesh *mesh) {
    const mtn_elements *cells = &mesh->elements[mesh->dimension];
    int32_t *parents = mtn_alloc(mesh->ctx, mesh->nodes->slots, sizeof *parents);
    if (!parents)
        return NULL;
    for (int32_t node = 0; node < mesh->nodes->slots; node++)
        parents[node] = node;
#pragma omp parallel for num_threads(mtn_layout_threads(cells->layout))
    for (int64_t cell = 0; cell < cells->layout->slots; cell++) {
        int32_t root = cells->nodes[cells->offsets[cell]];
        for (int64_t at = cells->offsets[cell] + 1; at < cells->offsets[cell + 1]; at++)
            root = mtn_join_sets(parents, root, cells->nodes[at]);
    }
    for (int32_t node = 0; node < mesh->nodes->slots; node++)
        parents[node] = parents[parents[node]];
    return parents;
}

/* Gives connected nodes their least label, and says whether an owned one changed. */
static bool spread_labels(const mtn_layout *nodes, const int32_t *roots, int64_t *labels) {
    bool changed = false;
    for (int64_t node = 0; node < nodes->slots; node++)
        if (labels[node] < labels[roots[node]]) {
            labels[roots[node]] = labels[node];
            changed |= roots[node] < nodes->owned;
        }
    for (int64_t node = 0; node < nodes->slots; node++) {
        changed |= node < nodes->owned && labels[node] != labels[roots[node]];
        labels[node] = labels[roots[node]];
    }
    return changed;
}

int64_t mtn_mesh_bodies(mtn_mesh *mesh, mtn_field *body) {
    if (!mesh || !mtn_ok(mesh->ctx))
        return 0;
    mtn_context *ctx = mesh->ctx;
    MTN_COLLECTIVE(ctx);
    const mtn_layout *nodes = mesh->nodes;
    if (!body || body->layout != nodes || body->entry.type != MTN_INT64 ||
        body->entry.components != 1) {
        mtn_fail(ctx, MTN_FAILED,
                 "mtn_mesh_bodies needs a field of one MTN_INT64 on the mesh's nodes");
        return 0;
    }
    int32_t *roots = connect_nodes(mesh);
    if (!roots)
        return 0;
    int64_t *labels = body->data, count = 0;
    for (int64_t node = 0; node < nodes->slots; node++)
        labels[node] = nodes->ids[node];
    /* The owners of a cell's nodes all hold the cell, so labels need only go forward. */
    for (bool changed = true; changed && mtn_ok(ctx);) {
        changed = mtn_all_max(ctx, spread_labels(nodes, roots, labels));
        mtn_field_update_ghosts(body);
    }
    for (int64_t node = 0; node < nodes->owned; node++)
        count += labels[node] == nodes->ids[node];
    mtn_free(ctx, roots);
    count = mtn_all_sum(ctx, count);
    return mtn_ok(ctx) ? count : 0;
}
