/* Partitions a distributed graph: contracts it until it is small, has rank 0 put that in id order
 * and cut it, and hands the parts back down. PT-Scotch, if it is there, needs no contraction. */
#include "coarsen.h"
#include "scotch/spread_cut.h"
#include "two_levels.h"

#include <inttypes.h>
#include <math.h>
#include <muntin/partition.h>

/* A graph with more arcs than this is contracted further, if its vertices allow. */
enum { FEW_ARCS = 1 << 22, FEWEST_VERTICES_A_PART = 64 };

/* The whole number that the largest weight becomes. Sums of 2^38 of these fit 64 bits. */
static const double FULL_WEIGHT = 0x1p24;

typedef struct {
    mtn_context *ctx;
    int parts;
    const mtn_network *nodes; /* of the ranks, if those are the parts */
    mtn_delivery arcs;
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
        mtn_fail(ctx, MTN_BAD_INPUT, "mtn_graph_partition: %s", fault);
    return !fault;
}

/* Refuses what is no weight, and finds the largest of all vertices and of all edges. */
static void survey_weights(mtn_context *ctx, const mtn_graph_desc *graph, double largest[2]) {
    for (int64_t v = 0; v < graph->vertex_count; v++) {
        const int64_t id = graph->ids[v];
        const double weight = graph->weights ? graph->weights[v] : 1;
        if (id < 0)
            mtn_fail(ctx, MTN_BAD_INPUT, "the graph has a vertex with the negative id %" PRId64,
                     id);
        if (!is_weight(weight))
            mtn_fail(ctx, MTN_BAD_INPUT,
                     "vertex %" PRId64 " has weight %g; weights must be finite and not negative",
                     id, weight);
        largest[0] = fmax(largest[0], weight);
        for (int64_t e = graph->offsets[v]; e < graph->offsets[v + 1]; e++) {
            const double cost = graph->edge_weights ? graph->edge_weights[e] : 1;
            if (!is_weight(cost))
                mtn_fail(ctx, MTN_BAD_INPUT,
                         "the edge from %" PRId64 " to %" PRId64 " has weight %g; weights must be "
                         "finite and not negative",
                         id, graph->neighbors[e], cost);
            largest[1] = graph->neighbors[e] == id ? largest[1] : fmax(largest[1], cost);
        }
    }
    mtn_all_reduce(ctx, largest, 2, MPI_DOUBLE, MPI_MAX);
}

static int64_t whole_weight(const double *weights, int64_t at, double largest) {
    const double fraction = weights && largest > 0 ? fmin(weights[at] / largest, 1) : 1;
    return mtn_max(1, llround(fraction * FULL_WEIGHT));
}

/* The arcs lead back from the neighbours that were listed, and are at the homes of these. */
static void check_neighbors(mtn_context *ctx, const mtn_spread_graph *graph) {
    const mtn_graph_arc *arcs = graph->arcs;
    for (int64_t i = 0, count = mtn_ok(ctx) ? graph->arc_count : 0; i < count; i++) {
        if (i + MTN_ID_MAP_LEAD < count)
            MTN_ID_MAP_EXPECT(&graph->positions, arcs[i + MTN_ID_MAP_LEAD].from);
        if (arcs[i].from < 0 || mtn_id_map_find(&graph->positions, arcs[i].from) < 0)
            mtn_fail(ctx, MTN_BAD_INPUT,
                     "vertex %" PRId64 " has the neighbour %" PRId64 ", which no rank lists",
                     arcs[i].to, arcs[i].from);
    }
}

/* Only the opposite arcs travel. */
static void add_opposite_arcs(mtn_context *ctx, mtn_spread_graph *graph) {
    const int64_t count = graph->arc_count;
    int64_t arrived = count;
    mtn_graph_arc *turned = mtn_alloc(ctx, count, sizeof *turned);
    for (int64_t i = 0; turned && i < count; i++)
        turned[i] = (mtn_graph_arc){graph->arcs[i].to, graph->arcs[i].from, graph->arcs[i].weight};
    MTN_SCRATCH mtn_graph_arc *opposite = mtn_send_home(ctx, &arrived, sizeof *turned, turned);
    graph->arcs = mtn_resize(ctx, graph->arcs, count + arrived, sizeof *opposite);
    for (int64_t i = 0; graph->arcs && i < arrived; i++)
        graph->arcs[count + i] = opposite[i];
    graph->arc_count = graph->arcs ? count + arrived : 0;
    mtn_order_arcs(ctx, graph, MTN_MAX);
}

/* Its edges have only the arcs that lead back. */
static mtn_spread_graph spread_graph(mtn_context *ctx, const mtn_graph_desc *listed) {
    double largest[2] = {0};
    survey_weights(ctx, listed, largest);
    const int64_t count = listed->vertex_count;
    mtn_spread_graph graph = {.vertex_count = count,
                              .arc_count = count ? listed->offsets[count] - listed->offsets[0] : 0};
    mtn_vertex *vertices = mtn_alloc(ctx, count, sizeof *vertices);
    mtn_graph_arc *arcs = mtn_alloc(ctx, graph.arc_count, sizeof *arcs);
    for (int64_t v = 0, at = 0; arcs && v < count; v++) {
        vertices[v] = (mtn_vertex){listed->ids[v], whole_weight(listed->weights, v, largest[0])};
        for (int64_t e = listed->offsets[v]; e < listed->offsets[v + 1]; e++)
            arcs[at++] = (mtn_graph_arc){listed->neighbors[e], listed->ids[v],
                                         whole_weight(listed->edge_weights, e, largest[1])};
    }
    graph.vertices = mtn_send_home(ctx, &graph.vertex_count, sizeof *vertices, vertices);
    graph.arcs = mtn_send_home(ctx, &graph.arc_count, sizeof *arcs, arcs);
    mtn_order_vertices(ctx, &graph);
    check_neighbors(ctx, &graph);
    return graph;
}

static void free_graph(mtn_context *ctx, mtn_spread_graph *graph) {
    mtn_free(ctx, graph->vertices);
    mtn_free(ctx, graph->arcs);
    mtn_free(ctx, graph->positions.table);
}

static mtn_whole_graph number_graph(mtn_context *ctx, const mtn_spread_graph *graph) {
    mtn_whole_graph whole =
        mtn_whole_graph_create(ctx, graph->vertex_count, graph->arc_count / 2, false);
    if (!mtn_ok(ctx))
        return whole;
    for (int64_t v = 0; v < graph->vertex_count; v++)
        whole.weights[v] = (double)graph->vertices[v].weight;
    for (const mtn_graph_arc *arc = graph->arcs; arc < graph->arcs + graph->arc_count; arc++) {
        if (arc->from > arc->to)
            continue;
        whole.edges[whole.edge_count] =
            (mtn_edge){{(int32_t)mtn_id_map_find(&graph->positions, arc->from),
                        (int32_t)mtn_id_map_find(&graph->positions, arc->to)}};
        whole.edge_weights[whole.edge_count++] = (double)arc->weight;
    }
    return whole;
}

static void answer_with_cut(int64_t count, const void *questions, void *answers, void *user) {
    gathered *all = user;
    mtn_context *ctx = all->ctx;
    const mtn_vertex *vertices = questions;
    if (count == 0)
        return;
    mtn_spread_graph graph = {count,
                              all->arcs.count,
                              mtn_duplicate(ctx, vertices, count, sizeof *vertices),
                              all->arcs.records,
                              {0}};
    all->arcs.records = NULL;
    mtn_order_vertices(ctx, &graph);
    mtn_order_arcs(ctx, &graph, MTN_MAX);
    mtn_whole_graph whole = number_graph(ctx, &graph);
    MTN_SCRATCH int *parts = all->nodes
                                 ? mtn_cut_among_ranks(ctx, &whole, all->nodes, false)
                                 : mtn_scotch_cut(ctx, &whole, (mtn_cut_goal){.parts = all->parts});
    for (int64_t v = 0; parts && v < count; v++)
        ((int *)answers)[v] = parts[mtn_id_map_find(&graph.positions, vertices[v].id)];
    mtn_whole_graph_free(ctx, &whole);
    free_graph(ctx, &graph);
}

/* Returns the part of each vertex here. */
static int *cut_on_rank_0(gathered *all, const mtn_spread_graph *graph) {
    mtn_context *ctx = all->ctx;
    all->arcs =
        mtn_deliver(ctx, 1, &(mtn_parcel){0, graph->arc_count}, sizeof(mtn_graph_arc), graph->arcs);
    MTN_SCRATCH int *to_rank_0 = mtn_alloc(ctx, graph->vertex_count, sizeof *to_rank_0);
    int *parts = mtn_ask(ctx, graph->vertex_count, to_rank_0, sizeof(mtn_vertex), graph->vertices,
                         sizeof *parts, answer_with_cut, all);
    mtn_delivery_free(ctx, &all->arcs);
    return parts;
}

/* One graph of the hierarchy. */
typedef struct level {
    mtn_spread_graph graph;
    const int64_t *finer_ids; /* for each vertex of the finer graph, the id here */
    int64_t finer_count;
    int *parts;
    struct level *finer;
} level;

static void answer_with_parts(int64_t count, const void *questions, void *answers, void *user) {
    const level *here = user;
    for (int64_t i = 0; here->parts && i < count; i++)
        ((int *)answers)[i] =
            here->parts[mtn_id_map_find(&here->graph.positions, ((const int64_t *)questions)[i])];
}

static bool is_small(mtn_context *ctx, const mtn_spread_graph *graph, int parts) {
    const int64_t vertices = mtn_all_sum(ctx, graph->vertex_count);
    const int64_t arcs = mtn_all_sum(ctx, graph->arc_count);
    return !mtn_ok(ctx) || vertices <= (arcs > FEW_ARCS ? (int64_t)FEWEST_VERTICES_A_PART * parts
                                                        : 2 * mtn_coarse_size(parts));
}

/* Returns the part of each listed vertex. */
static int *cut_by_levels(gathered *all, const mtn_graph_desc *listed) {
    mtn_context *ctx = all->ctx;
    level finest = {spread_graph(ctx, listed), listed->ids, listed->vertex_count, NULL, NULL};
    if (all->parts == 1) {
        free_graph(ctx, &finest.graph);
        return mtn_alloc(ctx, listed->vertex_count, sizeof(int));
    }
    add_opposite_arcs(ctx, &finest.graph);
    level *here = mtn_duplicate(ctx, &finest, 1, sizeof finest);
    /* PT-Scotch's cut depends on the number of ranks, so it serves only where the parts do too. */
    bool spread = all->nodes && ctx->ranks > 1;
    int *parts = NULL;
    for (int round = 0; here && !is_small(ctx, &here->graph, all->parts); round++) {
        if (spread && mtn_can_cut_spread(ctx, &here->graph)) {
            spread = false;
            if ((parts = mtn_cut_spread(ctx, &here->graph, all->nodes)))
                break;
        }
        int64_t *parents = NULL;
        const mtn_spread_graph coarse = mtn_coarsen(ctx, &here->graph, round, &parents);
        here = mtn_duplicate(ctx, &(level){coarse, parents, here->graph.vertex_count, NULL, here},
                             1, sizeof *here);
    }
    if (here && !parts)
        parts = cut_on_rank_0(all, &here->graph);
    for (level *finer; here; here = finer) {
        here->parts = parts;
        MTN_SCRATCH int *homes =
            mtn_homes_of(ctx, here->finer_count, sizeof(int64_t), here->finer_ids);
        parts = mtn_ask(ctx, here->finer_count, homes, sizeof(int64_t), here->finer_ids,
                        sizeof *parts, answer_with_parts, here);
        if ((finer = here->finer))
            mtn_free(ctx, (void *)here->finer_ids);
        free_graph(ctx, &here->graph);
        mtn_free(ctx, here->parts);
        mtn_free(ctx, here);
    }
    return parts;
}

void mtn_graph_partition(mtn_context *ctx, const mtn_graph_desc *desc, int *owners) {
    if (!ctx || !mtn_ok(ctx))
        return;
    MTN_COLLECTIVE(ctx);
    mtn_graph_desc graph;
    if (!mtn_desc_copy(ctx, &graph, sizeof graph, desc) || !check_shape(ctx, &graph, owners))
        return;
    gathered all = {.ctx = ctx, .parts = graph.parts ? graph.parts : ctx->ranks};
    const int64_t fewest = mtn_all_min(ctx, all.parts), most = mtn_all_max(ctx, all.parts);
    if (fewest != most)
        mtn_fail(ctx, MTN_BAD_INPUT,
                 "mtn_graph_partition: some ranks ask for %" PRId64 " parts and some for %" PRId64,
                 fewest, most);
    all.nodes = mtn_all_max(ctx, graph.parts) == 0 ? mtn_network_of(ctx) : NULL;
    MTN_SCRATCH int *parts = cut_by_levels(&all, &graph);
    if (mtn_agree(ctx) && parts)
        for (int64_t v = 0; v < graph.vertex_count; v++)
            owners[v] = parts[v];
}
