/* Lists sides by their corners, and brings together those that are the same. */
#include "sides.h"

#include "array.h"

static const mtn_side whole[] = {{1, {0}}, {2, {0, 1}}, {3, {0, 1, 2}}, {4, {0, 1, 2, 3}}};

static mtn_listed_side with_corners(mtn_listed_side made, const int32_t *nodes,
                                    const mtn_side *side) {
    for (int k = 0; k < MTN_MOST_SIDE_CORNERS; k++) {
        const int32_t corner = k < side->corners ? nodes[side->nodes[k]] : INT32_MAX;
        int at = k;
        for (; at > 0 && made.corners[at - 1] > corner; at--)
            made.corners[at] = made.corners[at - 1];
        made.corners[at] = corner;
    }
    return made;
}

static void append(mtn_context *ctx, mtn_side_list *list, mtn_listed_side next) {
    list->sides = mtn_grow(ctx, list->sides, list->count + 1, sizeof *list->sides);
    if (list->sides)
        list->sides[list->count++] = next;
    else
        *list = (mtn_side_list){0};
}

mtn_listed_side mtn_side_of_cell(const mtn_mesh *mesh, int32_t cell, int side) {
    const mtn_elements *cells = &mesh->elements[mesh->dimension];
    const mtn_shape_facts *shape = &mtn_shapes[cells->shapes[cell]];
    return with_corners(
        (mtn_listed_side){cell, side, shape->side_shapes[shape->sides[side].corners], {0}},
        cells->nodes + cells->offsets[cell], &shape->sides[side]);
}

static void list_side(const mtn_mesh *mesh, mtn_side_list *list, int32_t cell, int side) {
    append(mesh->ctx, list, mtn_side_of_cell(mesh, cell, side));
}

mtn_side_list mtn_list_marked_sides(const mtn_mesh *mesh, const uint8_t *marks) {
    const int64_t cells = mesh->elements[mesh->dimension].layout->slots;
    int64_t count = 0;
    for (int32_t cell = 0; cell < cells; cell++)
        count += marks[cell] ? __builtin_popcount(marks[cell]) : 0;
    mtn_side_list list = {.sides = mtn_alloc(mesh->ctx, count, sizeof *list.sides)};
    for (int32_t cell = 0; cell < cells; cell++)
        for (unsigned sides = marks[cell]; sides; sides &= sides - 1)
            list_side(mesh, &list, cell, __builtin_ctz(sides));
    return list;
}

void mtn_list_side_elements(const mtn_mesh *mesh, mtn_side_list *list, int64_t count) {
    const mtn_elements *elements = &mesh->elements[mesh->dimension - 1];
    for (int32_t e = 0; e < count; e++)
        append(mesh->ctx, list,
               with_corners((mtn_listed_side){e, MTN_AN_ELEMENT, elements->shapes[e], {0}},
                            elements->nodes + elements->offsets[e],
                            &whole[mtn_shapes[elements->shapes[e]].corners - 1]));
}

static uint64_t corner_pair(const mtn_listed_side *of, int first) {
    return (uint64_t)of->corners[first] << 32 | (uint64_t)of->corners[first + 1];
}

mtn_keyed *mtn_sort_sides(mtn_context *ctx, const mtn_side_list *list) {
    mtn_keyed *sorted = mtn_alloc(ctx, list->count, sizeof *sorted);
    if (!sorted)
        return NULL;
#pragma omp parallel for num_threads(ctx->threads) if (list->count > MTN_THREADED_COUNT)
    for (int64_t i = 0; i < list->count; i++)
        sorted[i] = (mtn_keyed){corner_pair(&list->sides[i], 2), i};
    mtn_sort_keyed(ctx, list->count, sorted);
#pragma omp parallel for num_threads(ctx->threads) if (list->count > MTN_THREADED_COUNT)
    for (int64_t i = 0; i < list->count; i++)
        sorted[i].key = corner_pair(&list->sides[sorted[i].value], 0);
    mtn_sort_keyed(ctx, list->count, sorted);
    return sorted;
}

int64_t mtn_same_sides_end(const mtn_side_list *list, const mtn_keyed *sorted, int64_t first) {
    const uint64_t last_corners = corner_pair(&list->sides[sorted[first].value], 2);
    int64_t end = first + 1;
    while (end < list->count && sorted[end].key == sorted[first].key &&
           corner_pair(&list->sides[sorted[end].value], 2) == last_corners)
        end++;
    return end;
}
