/* Interpolates a field onto the nodes of another mesh. */
#include "locate.h"

#include <string.h>

static mtn_mesh *mesh_of(const mtn_field *field) {
    return field && field->layout->type == &mtn_mesh_type ? field->layout->container : NULL;
}

static void refuse_uncovered(const mtn_probes *probes, const mtn_field *to, const mtn_field *from) {
    mtn_context *ctx = to->layout->ctx;
    const int64_t *ids = to->layout->ids;
    int64_t count = 0, first = -1;
    for (int64_t slot = 0; slot < probes->count; slot++)
        if (probes->cells[slot] < 0) {
            count++;
            first = first < 0 || ids[slot] < ids[first] ? slot : first;
        }
    if ((count = mtn_all_sum(ctx, count)) == 0 || !mtn_ok(ctx))
        return;
    const int64_t id = mtn_all_min(ctx, first < 0 ? INT64_MAX : ids[first]);
    double point[3] = {-INFINITY, -INFINITY, -INFINITY}, nearest[3];
    if (first >= 0 && ids[first] == id)
        memcpy(point, &probes->points[3 * first], sizeof point);
    mtn_all_reduce(ctx, point, 3, MPI_DOUBLE, MPI_MAX);
    mtn_mesh_nearest_node(probes->mesh, point, nearest);
    const mtn_phrase place = mtn_layout_place(to->layout, id);
    mtn_fail(
        ctx, MTN_BAD_INPUT,
        "\"%s\" does not cover %lld of the mesh's %lld nodes, such as %s; its own nearest node "
        "is at (%g, %g, %g). Give both meshes the same body, place and units",
        from->name, (long long)count, (long long)to->layout->total, place.text, nearest[0],
        nearest[1], nearest[2]);
}

void mtn_field_interpolate(mtn_field *to, mtn_field *from) {
    mtn_context *ctx = mtn_field_context(to ? to : from);
    if (!mtn_ok(ctx))
        return;
    MTN_COLLECTIVE(ctx);
    mtn_mesh *target = mesh_of(to), *source = mesh_of(from);
    if (!target || !source || source->ctx != ctx || to->layout != target->nodes ||
        to->entry.type != MTN_DOUBLE || to->entry.components != from->entry.components) {
        mtn_fail(ctx, MTN_FAILED,
                 "%s: \"%s\" must be on a mesh, and \"%s\" hold as many doubles on the nodes of a "
                 "mesh of the same context",
                 __func__, mtn_field_name(from), mtn_field_name(to));
        return;
    }
    mtn_probes *probes =
        mtn_locate_points(source, to->layout->owned, target->coordinates->data, true);
    if (probes)
        refuse_uncovered(probes, to, from);
    mtn_probes_evaluate(probes, from, to->data);
    mtn_probes_destroy(probes);
    mtn_field_note(to, MTN_OVERWRITTEN);
    mtn_field_changed(to);
    mtn_field_update_ghosts(to);
}
