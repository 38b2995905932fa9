/* Turns the blocks of a mesh's description into pieces. */
#include "input.h"

#include <string.h>

/* Gives the node tags of this rank's elements small numbers. Where tags are dense, the number is
 * the distance from the least; otherwise tags are numbered as they turn up. */
typedef struct {
    mtn_context *ctx;
    int64_t least, range; /* no range means sparse tags */
    int32_t *in_use;      /* over the range; in the end, positions in `tags` */
    mtn_id_map numbers;
    int64_t count, room;
    int64_t *tags;
} tag_list;

static bool grow(tag_list *list) {
    mtn_context *ctx = list->ctx;
    mtn_fits_a_rank(ctx, list->room = mtn_max(2 * list->room, 1024));
    mtn_free(ctx, list->numbers.table);
    list->numbers = mtn_id_map_create(ctx, list->room);
    list->tags = mtn_resize(ctx, list->tags, list->room, sizeof *list->tags);
    if (!mtn_ok(ctx))
        return false;
    for (int64_t i = 0; i < list->count; i++)
        mtn_id_map_add(&list->numbers, list->tags[i], i);
    return true;
}

static bool list_sparse_tags(tag_list *list, int64_t count, const int64_t *tags) {
    if (!list->numbers.table && !grow(list))
        return false;
    for (int64_t i = 0; i < count; i++) {
        if (list->count == list->room && !grow(list))
            return false;
        if (mtn_id_map_add(&list->numbers, tags[i], list->count) == list->count)
            list->tags[list->count++] = tags[i];
    }
    return true;
}

static void list_dense_tags(tag_list *list) {
    list->tags = mtn_alloc(list->ctx, list->range, sizeof *list->tags);
    for (int64_t at = 0; list->tags && at < list->range; at++)
        if (list->in_use[at]) {
            list->in_use[at] = (int32_t)list->count;
            list->tags[list->count++] = list->least + at;
        }
}

static inline int32_t number_of(const tag_list *list, int64_t tag) {
    if (!list->range)
        return (int32_t)mtn_id_map_find(&list->numbers, tag);
    mtn_mark(&list->in_use[tag - list->least]);
    return (int32_t)(tag - list->least);
}

static void copy_block(const mtn_element_block *block, tag_list *list, mtn_piece *piece,
                       int64_t first) {
    const int nodes = mtn_shapes[block->shape].nodes;
    if (!list->range && !list_sparse_tags(list, block->count * nodes, block->nodes))
        return;
#pragma omp parallel for num_threads(list->ctx->threads) if (block->count > MTN_THREADED_COUNT)
    for (int64_t e = 0; e < block->count; e++) {
        mtn_record *record = mtn_record_at(piece, first + e);
        record->tag = block->tags[e];
        record->shape = (int32_t)block->shape;
        for (int k = 0; k < nodes; k++)
            record->nodes[k] = number_of(list, block->nodes[e * nodes + k]);
        for (int k = 0; k < block->group_count; k++)
            mtn_record_groups(piece, record)[k] = block->groups[k] + 1;
    }
}

/* Drops the elements on nodes that no cell uses, and refuses those on nodes that do not exist. */
static void drop_strays(mtn_context *ctx, const char *name, mtn_piece *piece) {
    bool any = false;
    for (int64_t n = 0; n < piece->node_count; n++)
        any |= piece->nodes[n].id < 0;
    int64_t element = INT64_MAX, missing = INT64_MAX, kept = any ? 0 : piece->count;
    int64_t grouped = 0;
    for (int64_t e = kept; e < piece->count; e++) {
        mtn_record *record = mtn_record_at(piece, e);
        bool stray = false;
        for (int k = 0; k < mtn_shapes[record->shape].nodes; k++) {
            const mtn_node *node = &piece->nodes[record->nodes[k]];
            stray |= node->id < 0;
            if (node->id == MTN_MISSING_NODE && node->tag <= missing) {
                element = node->tag < missing ? record->tag : mtn_min(element, record->tag);
                missing = node->tag;
            }
        }
        grouped += stray && piece->group_room > 0 && mtn_record_groups(piece, record)[0] != 0;
        if (!stray)
            memmove(mtn_record_at(piece, kept++), record, piece->record_size);
    }
    piece->count = kept;
    if (!mtn_all_max(ctx, element != INT64_MAX || missing != INT64_MAX)) {
        grouped = mtn_all_sum(ctx, grouped);
        if (grouped > 0 && mtn_ok(ctx))
            mtn_warn(
                ctx,
                "%s: leaving out %lld of the groups' elements, which have nodes that no cell uses",
                name, (long long)grouped);
        return;
    }
    const int64_t my_missing = missing;
    missing = mtn_all_min(ctx, missing);
    element = mtn_all_min(ctx, missing == my_missing ? element : INT64_MAX);
    mtn_fail(ctx, MTN_BAD_INPUT, "%s: element %lld uses node %lld, which is not among the nodes",
             name, (long long)element, (long long)missing);
}

/* Puts the piece's nodes in curve order, and turns the list's numbers into positions among them. */
static void order_nodes(mtn_context *ctx, tag_list *list, mtn_piece *piece) {
    for (int64_t n = 0; n < piece->node_count; n++)
        if (piece->nodes[n].id < 0) /* keeps strays apart */
            piece->nodes[n].key = (uint64_t)piece->nodes[n].tag;
    MTN_SCRATCH int32_t *positions = mtn_nodes_unite(ctx, &piece->nodes, &piece->node_count);
    if (!positions)
        return;
    for (int64_t at = 0; at < list->range; at++)
        list->in_use[at] = positions[list->in_use[at]];
    mtn_piece_renumber(ctx, piece, 0, piece->count, list->range ? list->in_use : positions);
}

mtn_piece mtn_input_piece(mtn_mesh *mesh, const mtn_mesh_desc *desc, mtn_directory *directory,
                          int dimension, const mtn_survey *survey) {
    mtn_context *ctx = mesh->ctx;
    const int64_t spread = survey->greatest_node - survey->least_node;
    const bool dense = survey->count > 0 && spread < mtn_min(survey->node_entries, INT32_MAX);
    tag_list list = {.ctx = ctx, .least = survey->least_node, .range = dense ? spread + 1 : 0};
    list.in_use = mtn_alloc(ctx, list.range, sizeof *list.in_use);
    mtn_piece piece = mtn_piece_create(ctx, survey->count, survey->node_room, survey->group_room);
    for (int64_t b = 0, first = 0; b < desc->block_count && mtn_ok(ctx); b++)
        if (mtn_shapes[desc->blocks[b].shape].dimension == dimension) {
            copy_block(&desc->blocks[b], &list, &piece, first);
            first += desc->blocks[b].count;
        }
    if (dense)
        list_dense_tags(&list);
    if (dimension == mesh->dimension)
        mesh->node_total = mtn_directory_number(directory, list.count, list.tags);
    piece.nodes = mtn_directory_nodes(directory, list.count, list.tags);
    piece.node_count = mtn_ok(ctx) ? list.count : 0;
    order_nodes(ctx, &list, &piece);
    if (mtn_ok(ctx))
        drop_strays(ctx, desc->name, &piece);
    mtn_free(ctx, list.tags);
    mtn_free(ctx, list.numbers.table);
    mtn_free(ctx, list.in_use);
    if (!mtn_ok(ctx))
        mtn_piece_free(ctx, &piece);
    return piece;
}
