/* Creates and destroys meshes. */
#include "construct/input.h"
#include "volumes/faces.h"

#include <string.h>

static void fetch_coordinates(mtn_mesh *mesh, mtn_directory *directory) {
    mtn_context *ctx = mesh->ctx;
    mesh->coordinates = mtn_field_create(mesh->nodes, "coordinates", MTN_DOUBLE, 3);
    mtn_field_note(mesh->coordinates, MTN_LENT);
    if (!mtn_ok(ctx))
        return;
    const int64_t slots = mesh->nodes->slots;
    MTN_SCRATCH int64_t *tags = mtn_alloc(ctx, slots, sizeof *tags);
    for (int64_t slot = 0; tags && slot < slots; slot++)
        tags[slot] = mesh->node_facts[slot].tag;
    MTN_SCRATCH double *points = mtn_directory_points(directory, slots, tags);
    if (mtn_ok(ctx))
        memcpy(mesh->coordinates->data, points, mesh->coordinates->entry_size * (size_t)slots);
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
    mesh->name = mtn_format(ctx, "%s", input.name);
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
    for (int shape = 0; shape < MTN_SHAPE_COUNT; shape++)
        for (int degree = 0; degree <= MTN_MOST_DEGREE; degree++)
            mtn_free(ctx, mesh->rules[shape][degree].samples);
    mtn_free(ctx, mesh->name);
    mtn_free(ctx, mesh->groups);
    mtn_free(ctx, mesh->node_facts);
    mtn_free(ctx, mesh);
}
