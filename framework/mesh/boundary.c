/* Finds the sides that belong to one cell only.
 *
 * A side is judged by the owner of its corner of least id. That rank holds every cell on the side,
 * and owns the side's element if there is one, so the search needs no messages. */
#include "store.h"

#include "keys.h"

enum { MOST_SIDES = 6, AN_ELEMENT = MOST_SIDES };

/* A cell's side, or (as side AN_ELEMENT) an element that might lie on one. */
typedef struct {
    int32_t slot, side;
    mtn_shape shape;
    int32_t corners[MTN_MOST_SIDE_CORNERS]; /* ascending */
} face;

typedef struct {
    int64_t count, room;
    face *faces;
} face_list;

static const mtn_side whole[] = {{1, {0}}, {2, {0, 1}}, {3, {0, 1, 2}}, {4, {0, 1, 2, 3}}};

static inline int32_t leading_corner(const int64_t *ids, const int32_t *nodes,
                                     const mtn_side *side) {
    int32_t leader = nodes[side->nodes[0]];
    for (int k = 1; k < side->corners; k++)
        leader = ids[nodes[side->nodes[k]]] < ids[leader] ? nodes[side->nodes[k]] : leader;
    return leader;
}

/* Returns, for each node, the exclusive or of the hashes of the sides that it leads. The two copies
 * of an inner side cancel, so only nodes on the boundary are left to look at closely. */
static uint64_t *unpaired_hashes(const mtn_mesh *mesh) {
    mtn_context *ctx = mesh->ctx;
    const mtn_elements *cells = &mesh->elements[mesh->dimension];
    uint64_t *unpaired = mtn_alloc(ctx, mesh->nodes->slots, sizeof *unpaired);
    if (!unpaired)
        return NULL;
#pragma omp parallel for num_threads(ctx->threads) if (cells->layout->slots > MTN_THREADED_COUNT)
    for (int64_t cell = 0; cell < cells->layout->slots; cell++) {
        const mtn_shape_facts *shape = &mtn_shapes[cells->shapes[cell]];
        const int32_t *nodes = cells->nodes + cells->offsets[cell];
        uint64_t hashes[MTN_MOST_CORNERS];
        for (int k = 0; k < shape->corners; k++)
            hashes[k] = mtn_scramble((uint64_t)nodes[k]);
        for (const mtn_side *side = shape->sides; side < shape->sides + shape->side_count; side++) {
            uint64_t hash = 0;
            for (int k = 0; k < side->corners; k++)
                hash += hashes[side->nodes[k]];
            uint64_t *sum = &unpaired[leading_corner(mesh->nodes->ids, nodes, side)];
            if (ctx->threads > 1)
                __atomic_fetch_xor(sum, mtn_scramble(hash), __ATOMIC_RELAXED);
            else
                *sum ^= mtn_scramble(hash);
        }
    }
    for (int64_t ghost = mesh->nodes->owned; ghost < mesh->nodes->slots; ghost++)
        unpaired[ghost] = 0;
    return unpaired;
}

static void append(mtn_context *ctx, face_list *list, face next, const int32_t *nodes,
                   const mtn_side *side) {
    if (list->count == list->room) {
        list->room = mtn_max(2 * list->room, 64);
        list->faces = mtn_resize(ctx, list->faces, list->room, sizeof *list->faces);
    }
    if (!list->faces) {
        *list = (face_list){0};
        return;
    }
    for (int k = 0; k < MTN_MOST_SIDE_CORNERS; k++) {
        const int32_t corner = k < side->corners ? nodes[side->nodes[k]] : INT32_MAX;
        int at = k;
        for (; at > 0 && next.corners[at - 1] > corner; at--)
            next.corners[at] = next.corners[at - 1];
        next.corners[at] = corner;
    }
    list->faces[list->count++] = next;
}

/* Lists the cells' sides that may be outer ones, and after them the owned elements. */
static face_list list_candidates(const mtn_mesh *mesh) {
    const mtn_elements *cells = &mesh->elements[mesh->dimension], *elements = cells - 1;
    face_list list = {0};
    uint64_t *unpaired = unpaired_hashes(mesh);
    for (int32_t cell = 0; unpaired && cell < cells->layout->slots; cell++) {
        const mtn_shape_facts *shape = &mtn_shapes[cells->shapes[cell]];
        const int32_t *nodes = cells->nodes + cells->offsets[cell];
        uint64_t any = 0;
        for (int k = 0; k < shape->corners; k++)
            any |= unpaired[nodes[k]];
        for (int s = 0; any && s < shape->side_count; s++) {
            const mtn_side *side = &shape->sides[s];
            if (unpaired[leading_corner(mesh->nodes->ids, nodes, side)])
                append(mesh->ctx, &list, (face){cell, s, shape->side_shapes[side->corners], {0}},
                       nodes, side);
        }
    }
    for (int32_t e = 0; e < elements->layout->owned; e++)
        append(mesh->ctx, &list, (face){e, AN_ELEMENT, elements->shapes[e], {0}},
               elements->nodes + elements->offsets[e],
               &whole[mtn_shapes[elements->shapes[e]].corners - 1]);
    mtn_free(mesh->ctx, unpaired);
    return list;
}

static uint64_t corner_pair(const face *of, int first) {
    return (uint64_t)of->corners[first] << 32 | (uint64_t)of->corners[first + 1];
}

/* Sorts by corners, keeping the cells' sides before the elements. */
static mtn_keyed *sort_faces(mtn_context *ctx, const face_list *list) {
    mtn_keyed *sorted = mtn_alloc(ctx, list->count, sizeof *sorted);
    if (!sorted)
        return NULL;
    for (int64_t i = 0; i < list->count; i++)
        sorted[i] = (mtn_keyed){corner_pair(&list->faces[i], 2), i};
    mtn_sort_keyed(ctx, list->count, sorted);
    for (int64_t i = 0; i < list->count; i++)
        sorted[i].key = corner_pair(&list->faces[sorted[i].value], 0);
    mtn_sort_keyed(ctx, list->count, sorted);
    return sorted;
}

/* Returns the outer faces: the element on each outer side, or the side itself if it has none. */
static face_list find_outer_faces(const mtn_mesh *mesh) {
    mtn_context *ctx = mesh->ctx;
    const face_list list = list_candidates(mesh);
    mtn_keyed *sorted = sort_faces(ctx, &list);
    face_list outer = {.faces = mtn_alloc(ctx, list.count, sizeof(face))};
    for (int64_t first = 0, end = 0; outer.faces && first < list.count; first = end) {
        const face *side = &list.faces[sorted[first].value], *chosen = side;
        int cells = 0;
        for (; end < list.count && sorted[end].key == sorted[first].key; end++) {
            const face *other = &list.faces[sorted[end].value];
            if (corner_pair(other, 2) != corner_pair(side, 2))
                break;
            if (other->side != AN_ELEMENT)
                cells++;
            else if (other->shape == side->shape)
                chosen = other;
        }
        if (cells == 1)
            outer.faces[outer.count++] = *chosen;
    }
    mtn_free(ctx, sorted);
    mtn_free(ctx, list.faces);
    return outer;
}

/* Returns the ids that the added sides get after the input's, in order of cell id and side. */
static int64_t *number_added_sides(const mtn_mesh *mesh, const face_list *outer, int64_t *added) {
    const mtn_layout *cells = mesh->elements[mesh->dimension].layout;
    uint64_t *keys = mtn_alloc(mesh->ctx, outer->count, sizeof *keys);
    for (int64_t i = 0; keys && i < outer->count; i++)
        if (outer->faces[i].side != AN_ELEMENT)
            keys[(*added)++] =
                (uint64_t)(cells->ids[outer->faces[i].slot] * MOST_SIDES + outer->faces[i].side);
    int64_t *places = mtn_places_of_keys(mesh->ctx, *added, keys);
    mtn_free(mesh->ctx, keys);
    return places;
}

static void fill_side(const mtn_elements *cells, const face *side, int64_t id, mtn_record *record) {
    const uint8_t *positions = mtn_shapes[cells->shapes[side->slot]].sides[side->side].nodes;
    record->id = id;
    record->tag = -1;
    record->shape = (int32_t)side->shape;
    for (int k = 0; k < mtn_shapes[side->shape].nodes; k++)
        record->nodes[k] = cells->nodes[cells->offsets[side->slot] + positions[k]];
}

static void put_in_group(mtn_mesh *mesh, const face_list *outer, int group) {
    mtn_context *ctx = mesh->ctx;
    const mtn_elements *cells = &mesh->elements[mesh->dimension], *elements = cells - 1;
    const mtn_layout *layout = elements->layout;
    int64_t added = 0, node_room = mtn_max(elements->node_room, 1);
    int64_t *places = number_added_sides(mesh, outer, &added);
    if (mtn_all_max(ctx, added) > 0 && layout->fields)
        mtn_fail(ctx, MTN_FAILED,
                 "mtn_mesh_outer_boundary must add elements of dimension %d; call it before "
                 "creating the field \"%s\" on them",
                 mesh->dimension - 1, layout->fields->name);
    for (int64_t i = 0; i < outer->count; i++)
        node_room = mtn_max(node_room, mtn_shapes[outer->faces[i].shape].nodes);
    mtn_piece sides = mtn_piece_of_mesh(mesh, mesh->dimension - 1, added,
                                        (int)mtn_all_max(ctx, node_room), elements->group_room + 1);
    if (!mtn_ok(ctx))
        return;
    for (int64_t i = 0, next = 0; i < outer->count; i++) {
        const face *side = &outer->faces[i];
        mtn_record *record =
            mtn_record_at(&sides, side->side == AN_ELEMENT ? side->slot : layout->owned + next);
        if (side->side != AN_ELEMENT)
            fill_side(cells, side, layout->total + places[next++], record);
        int32_t *groups = mtn_record_groups(&sides, record);
        while (*groups)
            groups++;
        *groups = group + 1;
    }
    mtn_free(ctx, places);
    mtn_mesh_settle_sides(mesh, &sides);
}

int mtn_mesh_outer_boundary(mtn_mesh *mesh) {
    if (!mesh || !mtn_ok(mesh->ctx))
        return 0;
    if (mesh->outer_boundary >= 0)
        return mesh->outer_boundary;
    MTN_COLLECTIVE(mesh->ctx);
    const mtn_group star = {
        .name = "*", .dimension = (int)mtn_max(mesh->dimension - 1, 0), .tag = -1};
    mesh->outer_boundary = mtn_mesh_add_group(mesh, star);
    if (mesh->dimension > 0) { /* points have no sides */
        const face_list outer = find_outer_faces(mesh);
        put_in_group(mesh, &outer, mesh->outer_boundary);
        mtn_free(mesh->ctx, outer.faces);
    }
    return mesh->outer_boundary;
}
