/* Gives a refined mesh the fields of the coarse one, and then the coarse one's handles. */
#include "refine.h"

#include "sort_and_map.h"
#include <math.h>
#include <muntin/cells.h>
#include <muntin/transfer.h>
#include <string.h>

#define SWAP(a, b)                                                                                 \
    do {                                                                                           \
        __typeof__(a) swapped = (a);                                                               \
        (a) = (b);                                                                                 \
        (b) = swapped;                                                                             \
    } while (0)

/* The two sum offsets, which keeps a value exact where all the nodes agree on it. */
static double blend_reals(const mtn_field *field, mtn_node_origin from, int component) {
    double first = 0, offset = 0, room;
    for (int k = 0; k < from.blend->count; k++) {
        const int64_t node = from.nodes[from.blend->nodes[k]];
        const double value =
            *mtn_field_as_doubles(field, node * field->entry.components + component, 1, &room);
        first = k == 0 ? value : first;
        offset += value == first ? 0 : from.blend->weights[k] * (value - first);
    }
    return isinf(first) ? first : first + offset;
}

static int64_t blend_wide_integers(const mtn_field *field, mtn_node_origin from, int component) {
    __extension__ __int128 first = 0;
    double offset = 0;
    for (int k = 0; k < from.blend->count; k++) {
        const int64_t node = from.nodes[from.blend->nodes[k]];
        const int64_t value = ((int64_t *)field->data)[node * field->entry.components + component];
        first = k == 0 ? value : first;
        offset += from.blend->weights[k] * (double)(value - first);
    }
    first += (__typeof__(first))floor(offset + 0.5);
    return first < INT64_MIN ? INT64_MIN : first > INT64_MAX ? INT64_MAX : (int64_t)first;
}

static void blend_entry(const mtn_field *field, mtn_node_origin from, mtn_field *to, int64_t slot) {
    const mtn_type type = field->entry.type;
    for (int64_t i = 0, at = slot * field->entry.components; i < field->entry.components; i++) {
        if (type == MTN_INT64) {
            ((int64_t *)to->data)[at + i] = blend_wide_integers(field, from, (int)i);
            continue;
        }
        double value = blend_reals(field, from, (int)i);
        if (type == MTN_INT32)
            value = fmax(INT32_MIN, fmin(floor(value + 0.5), INT32_MAX));
        else if (type == MTN_BYTE)
            value = fmax(0, fmin(floor(value + 0.5), UINT8_MAX));
        mtn_field_set(to, at + i, value);
    }
}

static mtn_field *field_like(mtn_layout *layout, const mtn_field *field) {
    return mtn_field_delist(
        mtn_field_create(layout, field->name, field->entry.type, field->entry.components));
}

/* Makes a field on `fine` whose owned slot i has the value of from's id source_ids[i]. */
static void fetch(mtn_layout *fine, mtn_field *from, const int64_t *source_ids) {
    mtn_field *to = field_like(fine, from);
    const mtn_transfer_desc pairs = MTN_TRANSFER(.source = from->layout, .target = fine,
                                                 .entries = &from->entry, .source_ids = source_ids);
    mtn_transfer *transfer = mtn_transfer_create(fine->ctx, &pairs);
    mtn_transfer_forward(transfer, &to, &from);
    mtn_transfer_destroy(transfer);
}

static void interpolate_at_nodes(mtn_mesh *coarse, const mtn_ancestry *ancestry, mtn_mesh *fine) {
    mtn_context *ctx = coarse->ctx;
    MTN_SCRATCH int64_t *tags = mtn_alloc(ctx, fine->nodes->owned, sizeof *tags);
    for (int64_t slot = 0; tags && slot < fine->nodes->owned; slot++)
        tags[slot] = fine->node_facts[slot].tag;
    const int64_t old = coarse->nodes->owned;
    for (mtn_field *field = coarse->coordinates->next; field && mtn_ok(ctx); field = field->next) {
        mtn_field_note(field, MTN_READ);
        mtn_field_update_ghosts(field);
        mtn_field *made = field_like(ancestry->nodes, field);
        if (!mtn_ok(ctx))
            return;
        memcpy(made->data, field->data, (size_t)old * field->entry_size);
#pragma omp parallel for num_threads(mtn_layout_threads(made->layout))
        for (int64_t slot = old; slot < made->layout->owned; slot++)
            blend_entry(field, ancestry->origins[slot - old], made, slot);
        fetch(fine->nodes, made, tags);
        mtn_field_destroy(made);
    }
}

typedef struct {
    int64_t count;
    const mtn_child *children;
    const mtn_keyed *sorted;
} registry;

/* Children of collapsed parents may be on the same nodes, and so become one. That one has the tag
 * of one of them; among equals, the parent of least id counts. */
static int64_t parent_of(const registry *known, const mtn_child *asked) {
    int64_t first = mtn_keys_below(known->count, known->sorted, asked->key), parent = -1;
    for (; first < known->count && known->sorted[first].key == asked->key; first++) {
        const mtn_child *child = &known->children[known->sorted[first].value];
        if ((asked->tag < 0 || child->tag == asked->tag) && (parent < 0 || child->parent < parent))
            parent = child->parent;
    }
    return parent;
}

static void answer_parents(int64_t count, const void *questions, void *answers, void *user) {
    for (int64_t i = 0; i < count; i++)
        ((int64_t *)answers)[i] = parent_of(user, (const mtn_child *)questions + i);
}

static int *homes_of(mtn_context *ctx, int64_t count, const mtn_child *children) {
    int *homes = mtn_alloc(ctx, count, sizeof *homes);
    for (int64_t i = 0; homes && children && i < count; i++)
        homes[i] = (int)(children[i].key % (uint64_t)ctx->ranks);
    return homes;
}

/* Parents and children meet on the rank that the hash of a child's nodes names. */
static int64_t *find_parents(const mtn_array *born, const mtn_mesh *fine, int dimension) {
    mtn_context *ctx = fine->ctx;
    const mtn_elements *elements = &fine->elements[dimension];
    const int64_t owned = elements->layout->owned, count = born->size / (int64_t)sizeof(mtn_child);
    MTN_SCRATCH mtn_child *asked = mtn_alloc(ctx, owned, sizeof *asked);
    for (int64_t slot = 0; asked && slot < owned; slot++) {
        asked[slot].tag = elements->tags[slot];
        for (int64_t at = elements->offsets[slot]; at < elements->offsets[slot + 1]; at++)
            asked[slot].key += mtn_child_key_term(fine->node_facts[elements->nodes[at]].tag);
    }
    MTN_SCRATCH int *homes = homes_of(ctx, count, (const mtn_child *)born->bytes);
    registry known = {0};
    MTN_SCRATCH mtn_child *children =
        mtn_route(ctx, count, sizeof *children, born->bytes, homes, &known.count);
    MTN_SCRATCH mtn_keyed *sorted = mtn_order_by(ctx, known.count, sizeof *children, children, 0);
    MTN_SCRATCH int *asked_of = homes_of(ctx, owned, asked);
    known.children = children;
    known.sorted = sorted;
    return mtn_ask(ctx, owned, asked_of, sizeof *asked, asked, sizeof(int64_t), answer_parents,
                   &known);
}

/* The layout and its fields stay where they are, and trade contents with the fine ones. */
static void trade_contents(mtn_layout *kept, mtn_layout *fine) {
    mtn_layout_forget_plan(kept);
    mtn_layout_forget_plan(fine);
    SWAP(kept->owned, fine->owned);
    SWAP(kept->slots, fine->slots);
    SWAP(kept->total, fine->total);
    SWAP(kept->id_end, fine->id_end);
    SWAP(kept->ids, fine->ids);
    for (mtn_field *a = kept->fields, *b = fine->fields; a && b; a = a->next, b = b->next)
        SWAP(a->data, b->data);
}

static void take_place(mtn_mesh *kept, mtn_mesh *fine) {
    SWAP(*kept, *fine);
    SWAP(kept->coordinates, fine->coordinates);
    SWAP(kept->nodes, fine->nodes);
    trade_contents(kept->nodes, fine->nodes);
    for (int d = 0; d < 4; d++) {
        SWAP(kept->elements[d].layout, fine->elements[d].layout);
        trade_contents(kept->elements[d].layout, fine->elements[d].layout);
    }
    mtn_mesh_count_move(kept);
    mtn_mesh_destroy(fine);
}

static void update_ghosts(mtn_field *first) {
    for (mtn_field *field = first; field; field = field->next)
        mtn_field_update_ghosts(field);
}

void mtn_mesh_succeed(mtn_mesh *coarse, mtn_ancestry *ancestry, mtn_mesh *fine) {
    mtn_context *ctx = coarse->ctx;
    if (coarse->layers)
        mtn_mesh_add_faces(fine, coarse->layers);
    else if (coarse->outer_boundary >= 0 && coarse->elements[coarse->dimension - 1].layout->fields)
        mtn_mesh_outer_boundary(fine);
    if (mtn_ok(ctx) && ancestry->nodes)
        interpolate_at_nodes(coarse, ancestry, fine);
    mtn_layout_destroy(ancestry->nodes);
    mtn_free(ctx, ancestry->origins);
    for (int d = 0; d < 4 && mtn_ok(ctx); d++) {
        mtn_field *field = coarse->elements[d].layout->fields;
        MTN_SCRATCH int64_t *parents = field ? find_parents(&ancestry->children[d], fine, d) : NULL;
        mtn_free(ctx, ancestry->children[d].bytes);
        for (; field; field = field->next)
            fetch(fine->elements[d].layout, field, parents);
    }
    if (!mtn_ok(ctx))
        return;
    take_place(coarse, fine);
    update_ghosts(coarse->coordinates->next);
    for (int d = 0; d < 4; d++)
        update_ghosts(coarse->elements[d].layout->fields);
}
