/* Interpolates a field onto the nodes of another mesh. */
#include "locate.h"

#include <muntin/reference.h>
#include <string.h>

/* The part of the way to its cell's centre at which a node looks to see which side it is on. */
static const double INSIDE = 1e-4;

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

/* For each owned node, the centre of its cell of least id. */
static double *own_centres(const mtn_mesh *mesh) {
    const mtn_layout *cells = mesh->elements[mesh->dimension].layout;
    const int64_t owned = mesh->nodes->owned;
    double *centres = mtn_duplicate(mesh->ctx, mesh->coordinates->data, owned, 3 * sizeof *centres);
    MTN_SCRATCH int64_t *least = mtn_alloc(mesh->ctx, owned, sizeof *least); /* id + 1, or 0 */
    for (int64_t slot = 0; centres && least && slot < cells->slots; slot++) {
        mtn_element_room room;
        const mtn_element cell = mtn_mesh_element_at(mesh, mesh->dimension, slot, &room);
        double centre[3];
        mtn_element_position(&cell, cell.reference->rules[MTN_CENTRE_RULE].samples, centre);
        for (int n = 0; n < cell.reference->nodes; n++) {
            const int64_t node = cell.nodes[n];
            if (node < owned && (least[node] == 0 || cells->ids[slot] < least[node])) {
                least[node] = cells->ids[slot] + 1;
                memcpy(&centres[3 * node], centre, sizeof centre);
            }
        }
    }
    return centres;
}

/* A node is of the source's part that its own cell lies in, even if a chord of another part cuts it
 * off. The place just inside that cell tells the sides of a crack within one part. */
static mtn_leaning *find_leanings(const mtn_mesh *target, mtn_mesh *source, const mtn_field *bends,
                                  mtn_field *parts) {
    mtn_context *ctx = target->ctx;
    const int64_t owned = target->nodes->owned;
    MTN_SCRATCH double *centres = own_centres(target);
    MTN_SCRATCH double *labels = mtn_alloc(ctx, owned, sizeof *labels);
    const bool several = mtn_mesh_parts(source, parts) > 1;
    if (several) {
        mtn_probes *probes =
            mtn_locate_points(source, owned, centres, (mtn_search_aids){.bends = bends});
        mtn_probes_evaluate(probes, parts, labels);
        mtn_probes_destroy(probes);
    }
    mtn_leaning *leanings = mtn_alloc(ctx, owned, sizeof *leanings);
    const double *x = target->coordinates->data;
    for (int64_t node = 0; node < owned && mtn_ok(ctx); node++) {
        leanings[node].part = several && !isnan(labels[node]) ? (int64_t)labels[node] : -1;
        for (int64_t i = 0, at = 3 * node; i < 3; i++, at++)
            leanings[node].inner[i] = x[at] + INSIDE * (centres[at] - x[at]);
    }
    return leanings;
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
    mtn_field *bends = mtn_mesh_bends(source);
    mtn_field *parts = mtn_field_delist(
        mtn_field_create(source->elements[source->dimension].layout, "part", MTN_INT64, 1));
    MTN_SCRATCH mtn_leaning *leanings = find_leanings(target, source, bends, parts);
    mtn_probes *probes = mtn_locate_points(source, to->layout->owned, target->coordinates->data,
                                           (mtn_search_aids){bends, parts, leanings});
    if (probes)
        refuse_uncovered(probes, to, from);
    mtn_probes_evaluate(probes, from, to->data);
    mtn_probes_destroy(probes);
    mtn_field_destroy(parts);
    mtn_field_destroy(bends);
    mtn_field_note(to, MTN_OVERWRITTEN);
    mtn_field_changed(to);
    mtn_field_update_ghosts(to);
}
