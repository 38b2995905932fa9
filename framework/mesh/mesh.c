/* Answers questions about a mesh, and keeps its groups. */
#include "mesh.h"

int mtn_mesh_add_group(mtn_mesh *mesh, mtn_group group) {
    group.name = mtn_format(mesh->ctx, "%s", group.name);
    if (!group.name)
        return 0;
    mesh->groups[mesh->group_count] = group;
    return mesh->group_count++;
}

void mtn_elements_free(mtn_context *ctx, mtn_elements *elements) {
    mtn_free(ctx, elements->shapes);
    mtn_free(ctx, elements->offsets);
    mtn_free(ctx, elements->nodes);
    mtn_free(ctx, elements->tags);
    mtn_free(ctx, elements->groups);
    mtn_free(ctx, elements->blocks.offsets);
    mtn_free(ctx, elements->blocks.elements);
    mtn_free(ctx, elements->cells);
    *elements = (mtn_elements){.layout = elements->layout};
}

/* Latches an error unless 0 <= value < end. */
static bool in_range(const mtn_mesh *mesh, const char *call, const char *what, int64_t value,
                     int64_t end) {
    if (value >= 0 && value < end)
        return true;
    mtn_fail(mesh->ctx, MTN_FAILED,
             "%s: there is no %s %lld; they count from 0, and there are %lld", call, what,
             (long long)value, (long long)end);
    return false;
}

/* An error may have cut a move short, and left the arrays at odds with the layouts. */
static bool usable(const mtn_mesh *mesh) {
    return mesh && mtn_ok(mesh->ctx);
}

static bool holds_element(const mtn_mesh *mesh, const char *call, int dimension, int64_t slot) {
    return usable(mesh) && in_range(mesh, call, "dimension", dimension, 4) &&
           in_range(mesh, call, "element slot", slot, mesh->elements[dimension].layout->slots);
}

int mtn_mesh_dimension(const mtn_mesh *mesh) {
    return mesh ? mesh->dimension : 0;
}

mtn_layout *mtn_mesh_nodes(const mtn_mesh *mesh) {
    return mesh ? mesh->nodes : NULL;
}

mtn_layout *mtn_mesh_elements(const mtn_mesh *mesh, int dimension) {
    return mesh && in_range(mesh, __func__, "dimension", dimension, 4)
               ? mesh->elements[dimension].layout
               : NULL;
}

mtn_field *mtn_mesh_coordinates(const mtn_mesh *mesh) {
    return mesh ? mesh->coordinates : NULL;
}

mtn_shape mtn_mesh_element(const mtn_mesh *mesh, int dimension, int64_t slot, int64_t *nodes) {
    if (!holds_element(mesh, __func__, dimension, slot)) {
        if (nodes) /* a kernel that is under way goes on to read the point's node */
            nodes[0] = 0;
        return MTN_POINT1;
    }
    const mtn_elements *elements = &mesh->elements[dimension];
    const int64_t first = elements->offsets[slot], count = elements->offsets[slot + 1] - first;
    for (int64_t k = 0; nodes && k < count; k++)
        nodes[k] = elements->nodes[first + k];
    return (mtn_shape)elements->shapes[slot];
}

int64_t mtn_mesh_element_tag(const mtn_mesh *mesh, int dimension, int64_t slot) {
    return holds_element(mesh, __func__, dimension, slot) ? mesh->elements[dimension].tags[slot]
                                                          : 0;
}

int64_t mtn_mesh_node_tag(const mtn_mesh *mesh, int64_t slot) {
    const bool held =
        usable(mesh) && in_range(mesh, __func__, "node slot", slot, mesh->nodes->slots);
    return held ? mesh->node_facts[slot].tag : 0;
}

int mtn_mesh_group_count(const mtn_mesh *mesh) {
    return usable(mesh) ? mesh->group_count : 0;
}

mtn_group mtn_mesh_group(const mtn_mesh *mesh, int group) {
    const bool known = mesh && in_range(mesh, __func__, "group", group, mesh->group_count);
    return known ? mesh->groups[group] : (mtn_group){.name = ""};
}

bool mtn_mesh_in_group(const mtn_mesh *mesh, int group, int64_t slot) {
    if (!mesh || !in_range(mesh, __func__, "group", group, mesh->group_count) ||
        !holds_element(mesh, __func__, mesh->groups[group].dimension, slot))
        return false;
    const mtn_elements *elements = &mesh->elements[mesh->groups[group].dimension];
    for (int k = 0; k < elements->group_room; k++)
        if (elements->groups[slot * elements->group_room + k] == group + 1)
            return true;
    return false;
}

int mtn_mesh_element_group(const mtn_mesh *mesh, int dimension, int64_t slot, int which) {
    if (!holds_element(mesh, __func__, dimension, slot))
        return -1;
    const mtn_elements *elements = &mesh->elements[dimension];
    return which >= 0 && which < elements->group_room
               ? elements->groups[slot * elements->group_room + which] - 1
               : -1;
}
