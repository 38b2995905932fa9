/* Lets a matrix lie on a layout that does not list its ids, such as a grid's. Its rows and columns
 * are then the slots of a listed twin of that layout, to and from which vectors are copied. */
#include "matrix.h"
#include "vector_loop.h"
#include <string.h>

/* A point may be in several slots, across a periodic side. Each gets the one node of its id. */
static void list_nodes(mtn_matrix *matrix, int64_t *ids, mtn_id_map *map) {
    const mtn_layout *layout = matrix->layout;
    int64_t count = 0;
    MTN_FOR_OWNED(layout, slot)
        mtn_id_map_add(map, mtn_layout_id(layout, slot), count++);
    for (int64_t slot = 0; slot < layout->slots; slot++) {
        int64_t id = mtn_layout_id(layout, slot);
        if (id < 0 && layout->type->ghost_id)
            id = layout->type->ghost_id(layout, slot);
        const int64_t node = id < 0 ? -1 : mtn_id_map_add(map, id, count);
        count += node == count;
        matrix->node_of[slot] = (int32_t)node;
        if (node >= 0)
            ids[node] = id;
    }
    matrix->nodes = mtn_layout_of_distinct(matrix->ctx, layout->owned, ids, count - layout->owned,
                                           ids + layout->owned);
}

bool mtn_matrix_list_nodes(mtn_matrix *matrix) {
    mtn_context *ctx = matrix->ctx;
    const int64_t slots = matrix->layout->slots;
    MTN_SCRATCH int64_t *ids = mtn_alloc(ctx, slots, sizeof *ids);
    MTN_SCRATCH mtn_id_map map = mtn_id_map_create(ctx, slots);
    if ((matrix->node_of = mtn_alloc(ctx, slots, sizeof *matrix->node_of)))
        list_nodes(matrix, ids, &map);
    return mtn_ok(ctx);
}

typedef struct {
    const mtn_matrix *matrix;
    size_t size;
    char *by_slot, *by_node;
    bool gathering;
} copying;

static void copy_span(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    (void)tallies;
    const copying *job = user;
    char *slots = job->by_slot + first * job->size;
    char *nodes = job->by_node + mtn_matrix_node(job->matrix, first) * job->size;
    memcpy(job->gathering ? nodes : slots, job->gathering ? slots : nodes, count * job->size);
}

static void copy(copying job) {
    mtn_sweep(&(mtn_sweeper){job.matrix->layout, 1, true}, copy_span, &job, MTN_SUM, 0, NULL);
}

void mtn_matrix_gather(const mtn_matrix *matrix, size_t size, const void *by_slot, void *by_node) {
    copy((copying){matrix, size, (char *)by_slot, by_node, true});
}

mtn_field *mtn_matrix_twin(mtn_matrix *matrix, mtn_twin_role role, mtn_field *field, bool read) {
    if (read)
        mtn_field_note(field, MTN_READ);
    if (!matrix->node_of)
        return field;
    mtn_field **twin = &matrix->twins[role];
    if (!*twin)
        *twin = mtn_field_delist(
            mtn_field_create(matrix->nodes, "copy", field->entry.type, field->entry.components));
    if (!*twin)
        return field; /* on which nothing works after the error */
    if (read)
        mtn_matrix_gather(matrix, field->entry_size, field->data, (*twin)->data);
    mtn_field_changed(*twin);
    return *twin;
}

void mtn_matrix_put_back(const mtn_matrix *matrix, const mtn_field *twin, mtn_field *field) {
    if (twin != field)
        copy((copying){matrix, field->entry_size, field->data, twin->data, false});
    mtn_field_changed(field);
}
