/* Measures how a mesh's surface turns at each node, which shows where flat sides stand for a curve.
 * The surface is that of its outer sides, and of its cells if they are lines or surfaces. */
#include "locate.h"

#include "sides.h"
#include "volumes/faces.h"
#include <muntin/reference.h>

/* Sides that turn by more than 65 degrees meet at an edge of the body itself. */
static const double SHARP_COSINE = 0.42;

typedef struct {
    int64_t node; /* id */
    int64_t owner, of_cell;
    double direction[3]; /* a unit normal or tangent, either way round */
} facing;

static void add_facing(const mtn_mesh *mesh, mtn_array *list, int32_t node, facing side) {
    side.node = mesh->nodes->ids[node];
    side.owner = mesh->node_facts[node].owner;
    mtn_array_append(mesh->ctx, list, &side, sizeof side);
}

static void list_facings(const mtn_mesh *mesh, mtn_array *list) {
    const mtn_side_list outer = mtn_outer_sides(mesh, false);
    for (int64_t i = 0; mesh->dimension > 1 && i < outer.count; i++) {
        mtn_placed_cell cell = {0};
        mtn_place_cell(mesh, outer.sides[i].slot, &cell);
        const mtn_side *side = &mtn_shapes[cell.shape].sides[outer.sides[i].side];
        facing plane = {0};
        mtn_side_normal(&cell, side, plane.direction);
        for (int k = 0; k < side->corners; k++)
            add_facing(mesh, list, outer.sides[i].corners[k], plane);
    }
    mtn_free(mesh->ctx, outer.sides);
    const mtn_bounds all = mtn_bounds_of(mesh->ctx, mesh->nodes->owned, mesh->coordinates->data);
    int spanned = 0;
    for (int axis = 0; axis < 3; axis++)
        spanned += all.upper[axis] > all.lower[axis];
    const int64_t owned = mesh->elements[mesh->dimension].layout->owned;
    for (int64_t slot = 0; spanned > mesh->dimension && slot < owned; slot++) {
        mtn_element_room room;
        const mtn_element cell = mtn_mesh_element_at(mesh, mesh->dimension, slot, &room);
        const mtn_frame frame =
            mtn_element_frame(&cell, cell.reference->rules[MTN_CENTRE_RULE].samples);
        facing plane = {.of_cell = 1};
        for (int axis = 0; axis < 3; axis++)
            plane.direction[axis] = frame.orientation[axis] / frame.measure;
        for (int k = 0; k < cell.reference->corners; k++)
            add_facing(mesh, list, (int32_t)cell.nodes[k], plane);
    }
}

static double bend_among(const facing *facings, const mtn_keyed *first, const mtn_keyed *end) {
    double least = 1;
    for (; first < end; first++)
        for (const mtn_keyed *other = first + 1; other < end; other++) {
            const facing *a = &facings[first->value], *b = &facings[other->value];
            const double cosine = fabs(mtn_dot3(a->direction, b->direction));
            if (a->of_cell == b->of_cell && cosine > SHARP_COSINE)
                least = fmin(least, cosine);
        }
    return acos(least);
}

mtn_field *mtn_mesh_bends(mtn_mesh *mesh) {
    mtn_context *ctx = mesh->ctx;
    mtn_field *bends = mtn_field_delist(mtn_field_create(mesh->nodes, "bend", MTN_DOUBLE, 1));
    MTN_SCRATCH mtn_array list = {0};
    if (mtn_ok(ctx) && mesh->dimension > 0)
        list_facings(mesh, &list);
    int64_t count = list.size / (int64_t)sizeof(facing);
    MTN_SCRATCH int *owners = mtn_alloc(ctx, count, sizeof *owners);
    for (int64_t i = 0; owners && i < count; i++)
        owners[i] = (int)((const facing *)list.bytes)[i].owner;
    MTN_SCRATCH facing *mine = mtn_route(ctx, count, sizeof *mine, list.bytes, owners, &count);
    MTN_SCRATCH mtn_keyed *sorted = mtn_order_by(ctx, count, sizeof *mine, mine, 0);
    MTN_SCRATCH mtn_id_map slots = mtn_id_map_create(ctx, mesh->nodes->owned);
    if (!mtn_ok(ctx))
        return NULL;
    for (int64_t slot = 0; slot < mesh->nodes->owned; slot++)
        mtn_id_map_add(&slots, mesh->nodes->ids[slot], slot);
    for (int64_t first = 0, end = 0; first < count; first = end) {
        while (end < count && sorted[end].key == sorted[first].key)
            end++;
        ((double *)bends->data)[mtn_id_map_find(&slots, (int64_t)sorted[first].key)] =
            bend_among(mine, &sorted[first], &sorted[end]);
    }
    mtn_field_update_ghosts(bends);
    return bends;
}
