/* Containers whose items lie in a line, so that a test knows each one's neighbours. */
#include "containers.h"

mtn_mesh *line_of_cells(mtn_context *ctx, int64_t count) {
    int64_t *tags = mtn_alloc(ctx, count + 1, sizeof *tags);
    int64_t(*nodes)[2] = mtn_alloc(ctx, count, sizeof *nodes);
    double(*points)[3] = mtn_alloc(ctx, count + 1, sizeof *points);
    for (int64_t k = 0; k <= count; k++)
        points[k][0] = (double)(tags[k] = k + 1);
    for (int64_t k = 0; k < count; k++) {
        nodes[k][0] = k + 1;
        nodes[k][1] = k + 2;
    }
    const bool first = mtn_rank(ctx) == 0;
    const mtn_element_block block = {MTN_LINE2, count, tags, *nodes, 0, NULL};
    mtn_mesh *mesh = mtn_mesh_create(
        ctx, &(mtn_mesh_desc)MTN_MESH("line", first ? count + 1 : 0, tags, *points, first, &block));
    mtn_mesh_add_faces(mesh, 1);
    mtn_free(ctx, tags);
    mtn_free(ctx, nodes);
    mtn_free(ctx, points);
    assert_ok(ctx);
    return mesh;
}

mtn_particles *line_of_particles(mtn_context *ctx, int64_t count, double cutoff) {
    mtn_particles *particles = mtn_particles_create(
        ctx, &(mtn_particles_desc)MTN_PARTICLES(.count = count, .cutoff = cutoff));
    const mtn_layout *layout = mtn_particles_layout(particles);
    double *x = mtn_field_edit(mtn_particles_positions(particles));
    for (int64_t slot = 0; slot < mtn_layout_owned(layout); slot++)
        x[3 * slot] = (double)mtn_layout_id(layout, slot);
    mtn_particles_update(particles);
    assert_ok(ctx);
    return particles;
}

mtn_field *numbered_field(mtn_layout *layout, const char *name) {
    mtn_field *field = mtn_field_create(layout, name, MTN_DOUBLE, 1);
    double *values = mtn_field_edit(field);
    MTN_FOR_OWNED(layout, slot)
        values[slot] = 1 + (double)mtn_layout_id(layout, slot);
    return field;
}
