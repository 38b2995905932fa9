/* Partitions a distributed graph: rank 0 puts it in id order, so that its distribution leaves no
 * trace, and cuts it. */
#include "keys.h"
#include "router.h"
#include "scotch_cut.h"

#include <inttypes.h>
#include <math.h>
#include <muntin/partition.h>

typedef struct {
    int64_t id;
    double weight;
} listed_vertex;

typedef struct {
    int64_t from, to;
    double weight;
} listed_edge;

typedef struct {
    mtn_context *ctx;
    int parts;
    mtn_delivery edges;
} gathered;

static bool is_weight(double weight) {
    return isfinite(weight) && weight >= 0;
}

static bool check_shape(mtn_context *ctx, const mtn_graph_desc *graph, const int *owners) {
    const int64_t count = graph->vertex_count;
    const char *fault = NULL;
    if (count < 0 || graph->parts < 0)
        fault = "vertex_count and parts must not be negative";
    else if (count > 0 && (!graph->ids || !graph->offsets || !owners))
        fault = "ids, offsets and owners must not be NULL";
    for (int64_t v = 0; v < count && !fault; v++)
        if (graph->offsets[v] < 0 || graph->offsets[v] > graph->offsets[v + 1])
            fault = "offsets must not be negative or decrease";
        else if (graph->offsets[v] < graph->offsets[v + 1] && !graph->neighbors)
            fault = "there are edges, but neighbors is NULL";
    if (fault)
        mtn_fail(ctx, MTN_BAD_INPUT, "mtn_partition_graph: %s", fault);
    return !fault;
}

static listed_vertex *list_vertices(mtn_context *ctx, const mtn_graph_desc *graph) {
    listed_vertex *vertices = mtn_alloc(ctx, graph->vertex_count, sizeof *vertices);
    for (int64_t v = 0; vertices && v < graph->vertex_count; v++) {
        vertices[v] = (listed_vertex){graph->ids[v], graph->weights ? graph->weights[v] : 1};
        if (vertices[v].id < 0)
            mtn_fail(ctx, MTN_BAD_INPUT, "the graph has a vertex with the negative id %" PRId64,
                     vertices[v].id);
        if (!is_weight(vertices[v].weight))
            mtn_fail(ctx, MTN_BAD_INPUT,
                     "vertex %" PRId64 " has weight %g; weights must be finite and not negative",
                     vertices[v].id, vertices[v].weight);
    }
    return vertices;
}

static mtn_delivery gather_edges(mtn_context *ctx, const mtn_graph_desc *graph, int64_t count) {
    listed_edge *edges = mtn_alloc(ctx, count, sizeof *edges), *edge = edges;
    for (int64_t v = 0; edges && v < graph->vertex_count; v++)
        for (int64_t e = graph->offsets[v]; e < graph->offsets[v + 1]; e++, edge++) {
            *edge = (listed_edge){graph->ids[v], graph->neighbors[e],
                                  graph->edge_weights ? graph->edge_weights[e] : 1};
            if (!is_weight(edge->weight))
                mtn_fail(ctx, MTN_BAD_INPUT,
                         "the edge from %" PRId64 " to %" PRId64 " has weight %g; weights must be "
                         "finite and not negative",
                         edge->from, edge->to, edge->weight);
        }
    const mtn_delivery all = mtn_deliver(ctx, 1, &(mtn_parcel){0, count}, sizeof *edges, edges);
    mtn_free(ctx, edges);
    return all;
}

/* Numbers the vertices by ascending id, and returns the numbers by id. */
static mtn_id_map number_vertices(mtn_context *ctx, const listed_vertex *vertices,
                                  mtn_whole_graph *whole) {
    const int64_t count = whole->vertex_count;
    mtn_id_map numbers = mtn_id_map_create(ctx, count);
    mtn_keyed *order = mtn_alloc(ctx, count, sizeof *order);
    whole->weights = mtn_alloc(ctx, count, sizeof(double));
    for (int64_t v = 0; order && v < count; v++)
        order[v] = (mtn_keyed){(uint64_t)vertices[v].id, v};
    mtn_sort_keyed(ctx, count, order);
    for (int64_t v = 0; order && v < count && mtn_ok(ctx); v++) {
        const listed_vertex vertex = vertices[order[v].value];
        whole->weights[v] = vertex.weight;
        if (mtn_id_map_add(&numbers, vertex.id, v) != v)
            mtn_fail(ctx, MTN_BAD_INPUT, "the graph lists vertex %" PRId64 " twice", vertex.id);
    }
    mtn_free(ctx, order);
    return numbers;
}

/* Returns the edges' positions, sorted by their ends, without loops. */
static mtn_keyed *order_edges(mtn_context *ctx, const mtn_delivery *listed,
                              const mtn_id_map *numbers, int64_t *count) {
    const listed_edge *edges = listed->records;
    mtn_keyed *order = mtn_alloc(ctx, listed->count, sizeof *order);
    *count = 0;
    for (int64_t e = 0; order && e < listed->count; e++) {
        const int64_t from = mtn_id_map_find(numbers, edges[e].from);
        const int64_t to = edges[e].to < 0 ? -1 : mtn_id_map_find(numbers, edges[e].to);
        if (from < 0 || to < 0) {
            mtn_fail(ctx, MTN_BAD_INPUT,
                     "vertex %" PRId64 " has the neighbour %" PRId64 ", which no rank lists",
                     edges[e].from, edges[e].to);
            break;
        }
        if (from != to)
            order[(*count)++] =
                (mtn_keyed){(uint64_t)(mtn_min(from, to) << 32 | mtn_max(from, to)), e};
    }
    mtn_sort_keyed(ctx, *count, order);
    return order;
}

static void merge_edges(mtn_context *ctx, const mtn_delivery *listed, const mtn_id_map *numbers,
                        mtn_whole_graph *whole) {
    const listed_edge *edges = listed->records;
    int64_t count;
    mtn_keyed *order = order_edges(ctx, listed, numbers, &count);
    whole->edges = mtn_alloc(ctx, count, sizeof(mtn_edge));
    whole->edge_weights = mtn_alloc(ctx, count, sizeof(double));
    for (int64_t e = 0; whole->edge_weights && e < count; e++) {
        const uint64_t ends = order[e].key;
        if (e == 0 || ends != order[e - 1].key)
            whole->edges[whole->edge_count++] = (mtn_edge){{(int32_t)(ends >> 32), (int32_t)ends}};
        double *weight = &whole->edge_weights[whole->edge_count - 1];
        *weight = fmax(*weight, edges[order[e].value].weight);
    }
    mtn_free(ctx, order);
}

static void answer_with_owners(int64_t count, const void *questions, void *answers, void *user) {
    gathered *graph = user;
    mtn_context *ctx = graph->ctx;
    const listed_vertex *vertices = questions;
    if (count == 0)
        return;
    mtn_whole_graph whole = {.vertex_count = count};
    const mtn_id_map numbers = number_vertices(ctx, vertices, &whole);
    merge_edges(ctx, &graph->edges, &numbers, &whole);
    int *parts = mtn_scotch_cut(ctx, &whole, graph->parts), *owners = answers;
    for (int64_t v = 0; parts && v < count; v++)
        owners[v] = parts[mtn_id_map_find(&numbers, vertices[v].id)];
    mtn_free(ctx, parts);
    mtn_free(ctx, numbers.table);
    mtn_free(ctx, whole.weights);
    mtn_free(ctx, whole.edges);
    mtn_free(ctx, whole.edge_weights);
}

static bool check_totals(mtn_context *ctx, int64_t vertices, int64_t edges, int parts) {
    int64_t totals[] = {vertices, edges}, extremes[] = {parts, -parts};
    if (!mtn_all_reduce(ctx, totals, 2, MPI_INT64_T, MPI_SUM) ||
        !mtn_all_reduce(ctx, extremes, 2, MPI_INT64_T, MPI_MAX))
        return false;
    if (totals[0] > MTN_MOST_VERTICES || totals[1] > MTN_MOST_EDGES)
        mtn_fail(ctx, MTN_BAD_INPUT,
                 "the graph lists %" PRId64 " vertices and %" PRId64 " edges, but at most %d of "
                 "each can be partitioned; merge vertices first",
                 totals[0], totals[1], MTN_MOST_VERTICES);
    if (extremes[0] != -extremes[1])
        mtn_fail(ctx, MTN_BAD_INPUT,
                 "mtn_partition_graph: some ranks ask for %" PRId64 " parts and some for %" PRId64,
                 -extremes[1], extremes[0]);
    return mtn_ok(ctx);
}

void mtn_partition_graph(mtn_context *ctx, const mtn_graph_desc *desc, int *owners) {
    if (!ctx || !mtn_ok(ctx))
        return;
    MTN_COLLECTIVE(ctx);
    mtn_graph_desc graph;
    if (!mtn_desc_copy(ctx, &graph, sizeof graph, desc) || !check_shape(ctx, &graph, owners))
        return;
    const int64_t count = graph.vertex_count;
    const int64_t edge_count = count ? graph.offsets[count] - graph.offsets[0] : 0;
    gathered all = {.ctx = ctx, .parts = graph.parts ? graph.parts : ctx->ranks};
    if (!check_totals(ctx, count, edge_count, all.parts))
        return;

    listed_vertex *vertices = list_vertices(ctx, &graph);
    all.edges = gather_edges(ctx, &graph, edge_count);
    int *to_rank_0 = mtn_alloc(ctx, count, sizeof *to_rank_0);
    int *answers = mtn_ask(ctx, count, to_rank_0, sizeof *vertices, vertices, sizeof *answers,
                           answer_with_owners, &all);
    if (mtn_agree(ctx))
        for (int64_t v = 0; v < count; v++)
            owners[v] = answers[v];
    mtn_free(ctx, answers);
    mtn_free(ctx, to_rank_0);
    mtn_free(ctx, vertices);
    mtn_delivery_free(ctx, &all.edges);
}
