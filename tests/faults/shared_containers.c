/* Small containers for tests that put one fault into each. */
#include "shared_containers.h"

mtn_mesh *line_of_cells(mtn_context *ctx, int64_t count) {
    enum { MOST = 64 };
    int64_t tags[MOST + 1], nodes[MOST][2];
    double points[MOST + 1][3] = {0};
    assert_in_range(count, 1, MOST);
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
    assert_ok(ctx);
    return mesh;
}

mtn_particles *line_of_particles(mtn_context *ctx, int64_t count, double cutoff) {
    mtn_particles *particles = mtn_particles_create(
        ctx, &(mtn_particles_desc)MTN_PARTICLES(.count = count, .cutoff = cutoff));
    const mtn_layout *layout = mtn_particles_layout(particles);
    double *x = mtn_field_data(mtn_particles_positions(particles));
    for (int64_t slot = 0; slot < mtn_layout_owned(layout); slot++)
        x[3 * slot] = (double)mtn_layout_id(layout, slot);
    mtn_particles_update(particles);
    assert_ok(ctx);
    return particles;
}

mtn_field *numbered_field(mtn_layout *layout, const char *name) {
    mtn_field *field = mtn_field_create(layout, name, MTN_DOUBLE, 1);
    double *values = mtn_field_data(field);
    for (int64_t slot = 0; slot < mtn_layout_owned(layout); slot++)
        values[slot] = 1 + (double)mtn_layout_id(layout, slot);
    return field;
}
