/* A mesh as a container. */
#include "mesh.h"

#include <stdio.h>

static void move(mtn_layout *layout, const int *owners) {
    mtn_mesh *mesh = layout->container;
    if (layout == mesh->elements[mesh->dimension].layout)
        mtn_mesh_move(mesh, owners);
    else
        mtn_fail(mesh->ctx, MTN_FAILED,
                 "a mesh moves by the owners of its cells; give their layout");
}

static mtn_geometry geometry(const mtn_layout *layout) {
    const mtn_mesh *mesh = layout->container;
    const mtn_elements *cells = &mesh->elements[mesh->dimension];
    return (mtn_geometry){.form = MTN_AS_UNSTRUCTURED,
                          .positions = mesh->coordinates,
                          .unstructured = {cells->layout, cells->shapes, cells->offsets,
                                           cells->nodes, cells->node_room}};
}

/* An element is placed by its first node. */
static mtn_phrase place_in_mesh(const mtn_layout *layout, int64_t id) {
    const mtn_mesh *mesh = layout->container;
    const mtn_elements *elements = NULL;
    for (int dimension = 0; dimension <= mesh->dimension; dimension++)
        if (mesh->elements[dimension].layout == layout)
            elements = &mesh->elements[dimension];
    mtn_phrase place = {""};
    int owner = 0;
    for (int64_t slot = 0; slot < layout->owned; slot++) {
        if (layout->ids[slot] != id)
            continue;
        const int64_t node = elements ? elements->nodes[elements->offsets[slot]] : slot;
        const double *x = (const double *)mesh->coordinates->data + 3 * node;
        snprintf(place.text, sizeof place.text, "%s %lld, at (%g, %g, %g)",
                 elements ? "element" : "node",
                 (long long)(elements ? elements->tags[slot] : mtn_mesh_node_tag(mesh, slot)), x[0],
                 x[1], x[2]);
        owner = mesh->ctx->rank;
    }
    mtn_broadcast_small(mesh->ctx, &place, sizeof place, (int)mtn_all_max(mesh->ctx, owner));
    return place;
}

const mtn_container_type mtn_mesh_type = {
    .move = move,
    .geometry = geometry,
    .place = place_in_mesh,
};
