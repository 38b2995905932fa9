/* Creates and destroys meshes, and answers questions about them. */
#include "build/input.h"
#include "volumes/faces.h"

#include <string.h>

int mtn_mesh_add_group(mtn_mesh *mesh, mtn_group group) {
    group.name = mtn_format(mesh->ctx, "%s", group.name);
    if (!group.name)
        return 0;
    mesh->groups[mesh->group_count] = group;
    return mesh->group_count++;
}

static void fetch_coordinates(mtn_mesh *mesh, mtn_directory *directory) {
    mtn_context *ctx = mesh->ctx;
    mesh->coordinates = mtn_field_create(mesh->nodes, "coordinates", MTN_DOUBLE, 3);
    if (!mtn_ok(ctx))
        return;
    const int64_t slots = mesh->nodes->slots;
    int64_t *tags = mtn_alloc(ctx, slots, sizeof *tags);
    for (int64_t slot = 0; tags && slot < slots; slot++)
        tags[slot] = mesh->node_facts[slot].tag;
    double *points = mtn_directory_points(directory, slots, tags);
    if (mtn_ok(ctx))
        memcpy(mesh->coordinates->data, points, mesh->coordinates->entry_size * (size_t)slots);
    mtn_free(ctx, points);
    mtn_free(ctx, tags);
}

static void build(mtn_mesh *mesh, const mtn_mesh_desc *desc, const mtn_survey surveys[4],
                  void (*release)(void *user), void *user) {
    mtn_context *ctx = mesh->ctx;
    mtn_directory directory = mtn_directory_create(ctx, desc);
    mtn_piece pieces[4] = {0};
    for (int d = mesh->dimension; d >= 0; d--)
        if (surveys[d].node_room)
            pieces[d] = mtn_input_piece(mesh, desc, &directory, d, &surveys[d]);
    if (release)
        release(user);
    for (int d = mesh->dimension; d >= 0; d--)
        if (surveys[d].node_room)
            mtn_piece_number(ctx, &pieces[d]);
    mtn_piece_balance(ctx, &pieces[mesh->dimension]);
    mtn_mesh_settle(mesh, pieces);
    fetch_coordinates(mesh, &directory);
    mtn_directory_free(&directory);
}

mtn_mesh *mtn_mesh_create_and_release(mtn_context *ctx, const mtn_mesh_desc *desc,
                                      void (*release)(void *user), void *user) {
    mtn_options_close(ctx);
    mtn_mesh_desc input;
    if (!mtn_desc_copy(ctx, &input, sizeof input, desc) || !mtn_ok(ctx))
        return NULL;
    MTN_PHASE(ctx, "build mesh");
    input.name = input.name ? input.name : "mesh";
    mtn_survey surveys[4];
    const int dimension = mtn_input_survey(ctx, &input, surveys);
    mtn_group *groups =
        mtn_alloc(ctx, (int64_t)input.group_count + 1, sizeof *groups); /* with "*" */
    mtn_mesh *mesh = mtn_alloc(ctx, 1, sizeof *mesh);
    if (!mtn_ok(ctx))
        return NULL;
    *mesh = (mtn_mesh){.ctx = ctx, .dimension = dimension, .groups = groups, .outer_boundary = -1};
    for (int g = 0; g < input.group_count; g++)
        mtn_mesh_add_group(mesh, input.groups[g]);
    build(mesh, &input, surveys, release, user);
    return mtn_ok(ctx) ? mesh : NULL;
}

mtn_mesh *mtn_mesh_create(mtn_context *ctx, const mtn_mesh_desc *desc) {
    if (!mtn_ok(ctx))
        return NULL;
    MTN_COLLECTIVE(ctx);
    return mtn_mesh_create_and_release(ctx, desc, NULL, NULL);
}

void mtn_elements_free(mtn_context *ctx, mtn_elements *elements) {
    mtn_free(ctx, elements->shapes);
    mtn_free(ctx, elements->offsets);
    mtn_free(ctx, elements->nodes);
    mtn_free(ctx, elements->tags);
    mtn_free(ctx, elements->groups);
    mtn_free(ctx, elements->blocks.offsets);
    mtn_free(ctx, elements->blocks.elements);
    *elements = (mtn_elements){.layout = elements->layout};
}

void mtn_mesh_destroy(mtn_mesh *mesh) {
    if (!mesh)
        return;
    mtn_context *ctx = mesh->ctx;
    MTN_COLLECTIVE(ctx);
    for (int d = 0; d < 4; d++) {
        mtn_layout_destroy(mesh->elements[d].layout);
        mtn_elements_free(ctx, &mesh->elements[d]);
    }
    mtn_layout_destroy(mesh->nodes);
    mtn_mesh_free_faces(mesh);
    for (int g = 0; g < mesh->group_count; g++)
        mtn_free(ctx, (char *)mesh->groups[g].name);
    mtn_free(ctx, mesh->groups);
    mtn_free(ctx, mesh->node_facts);
    mtn_free(ctx, mesh);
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
