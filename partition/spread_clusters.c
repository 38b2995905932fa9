/* Has PT-Scotch cut a graph of clusters, of which each rank holds only a share. */
#include "spread_clusters.h"

#include "rename_parts.h"
#include "router.h"
#include "scotch/spread_cut.h"
#include <math.h>

/* Whole weights, whose sums do not depend on the order of their terms. The largest is 2^24. */
static int64_t *weigh(mtn_context *ctx, const mtn_contraction *graph) {
    double largest = 0;
    for (int64_t v = 0; v < graph->count; v++)
        largest = fmax(largest, graph->clusters[v].work);
    mtn_all_reduce(ctx, &largest, 1, MPI_DOUBLE, MPI_MAX);
    int64_t *weights = mtn_alloc(ctx, graph->count, sizeof *weights);
    for (int64_t v = 0; weights && v < graph->count; v++) {
        const double fraction = largest > 0 ? graph->clusters[v].work / largest : 1;
        weights[v] = mtn_max(1, llround(fraction * 0x1p24));
    }
    return weights;
}

static int64_t end_of(const mtn_keyed *tie, int64_t side) {
    return (uint32_t)(tie->key >> 32 * side);
}

static mtn_spread_graph spread(mtn_context *ctx, const mtn_contraction *graph, int64_t first,
                               const int64_t *weights) {
    mtn_spread_graph all = {.vertex_count = graph->count, .arc_count = 2 * graph->tie_count};
    mtn_vertex *vertices = mtn_alloc(ctx, all.vertex_count, sizeof *vertices);
    mtn_graph_arc *arcs = mtn_alloc(ctx, all.arc_count, sizeof *arcs);
    for (int64_t v = 0; v < all.vertex_count && mtn_ok(ctx); v++)
        vertices[v] = (mtn_vertex){first + v, weights[v]};
    for (int64_t i = 0; i < all.arc_count && mtn_ok(ctx); i++) {
        const mtn_keyed *tie = &graph->ties[i / 2];
        arcs[i] = (mtn_graph_arc){end_of(tie, i % 2), end_of(tie, 1 - i % 2), tie->value};
    }
    all.vertices = mtn_send_home(ctx, &all.vertex_count, sizeof *vertices, vertices);
    all.arcs = mtn_send_home(ctx, &all.arc_count, sizeof *arcs, arcs);
    mtn_order_vertices(ctx, &all);
    mtn_order_arcs(ctx, &all, MTN_SUM);
    return all;
}

/* A rank for each vertex of a spread graph. */
typedef struct {
    const mtn_spread_graph *graph;
    int *ranks;
} placing;

static void answer_with_ranks(int64_t count, const void *questions, void *answers, void *user) {
    const placing *here = user;
    for (int64_t i = 0; i < count; i++)
        ((int *)answers)[i] =
            here->ranks[mtn_id_map_find(&here->graph->positions, ((const int64_t *)questions)[i])];
}

static int *look_up(mtn_context *ctx, placing *here, int64_t count, const int64_t *ids) {
    MTN_SCRATCH int *homes = mtn_homes_of(ctx, count, sizeof *ids, ids);
    return mtn_ask(ctx, count, homes, sizeof *ids, ids, sizeof(int), answer_with_ranks, here);
}

static mtn_merit merit_of(mtn_context *ctx, placing *here) {
    const mtn_spread_graph *graph = here->graph;
    const mtn_network *nodes = mtn_network_of(ctx);
    MTN_SCRATCH int64_t *loads = mtn_alloc(ctx, ctx->ranks, sizeof *loads);
    MTN_SCRATCH int64_t *ends = mtn_alloc(ctx, graph->arc_count, sizeof *ends);
    for (int64_t i = 0; i < graph->arc_count && mtn_ok(ctx); i++)
        ends[i] = graph->arcs[i].to;
    MTN_SCRATCH int *far = look_up(ctx, here, graph->arc_count, ends);
    int64_t cut = 0, total = 0, most = 0, least = INT64_MAX;
    for (int64_t i = 0; i < graph->arc_count && mtn_ok(ctx); i++) {
        const int near = here->ranks[mtn_id_map_find(&graph->positions, graph->arcs[i].from)];
        cut += mtn_cut_count(nodes->node_of, near, far[i]) * graph->arcs[i].weight;
    }
    for (int64_t v = 0; v < graph->vertex_count && mtn_ok(ctx); v++)
        loads[here->ranks[v]] += graph->vertices[v].weight;
    mtn_all_reduce(ctx, loads, ctx->ranks, MPI_INT64_T, MPI_SUM);
    for (int rank = 0; rank < ctx->ranks && mtn_ok(ctx); rank++) {
        total += loads[rank];
        most = mtn_max(most, loads[rank]);
        least = mtn_min(least, loads[rank]);
    }
    return (mtn_merit){most > 0 && least > 0 ? (double)most * ctx->ranks / (double)total : INFINITY,
                       (double)mtn_all_sum(ctx, cut) / 2};
}

/* The rank that has each vertex's cluster. */
static int *find_present(mtn_context *ctx, const mtn_spread_graph *graph, int64_t first) {
    MTN_SCRATCH int64_t *firsts = mtn_alloc(ctx, ctx->ranks, sizeof *firsts);
    int *ranks = mtn_alloc(ctx, graph->vertex_count, sizeof *ranks);
    mtn_all_gather(ctx, &first, sizeof first, firsts);
    for (int64_t v = 0, rank = 0; v < graph->vertex_count && mtn_ok(ctx); v++) {
        while (rank + 1 < ctx->ranks && firsts[rank + 1] <= graph->vertices[v].id)
            rank++;
        ranks[v] = (int)rank;
    }
    return ranks;
}

int *mtn_cut_spread_clusters(mtn_context *ctx, const mtn_contraction *graph, mtn_merit *present,
                             mtn_merit *found) {
    const mtn_spread_graph size = {.vertex_count = graph->count, .arc_count = 2 * graph->tie_count};
    if (ctx->ranks == 1 || !mtn_can_cut_spread(ctx, &size))
        return NULL;
    const int64_t first = mtn_sum_before(ctx, graph->count);
    MTN_SCRATCH int64_t *weights = weigh(ctx, graph);
    const mtn_spread_graph all = spread(ctx, graph, first, weights);
    placing before = {&all, find_present(ctx, &all, first)};
    placing after = {&all, mtn_ok(ctx) ? mtn_cut_spread(ctx, &all, mtn_network_of(ctx)) : NULL};
    int *owners = NULL;
    if (after.ranks) {
        *present = merit_of(ctx, &before);
        *found = merit_of(ctx, &after);
        MTN_SCRATCH int64_t *ids = mtn_alloc(ctx, graph->count, sizeof *ids);
        for (int64_t v = 0; ids && v < graph->count; v++)
            ids[v] = first + v;
        owners = look_up(ctx, &after, graph->count, ids);
        mtn_rename_parts(ctx, graph, owners);
    }
    MTN_FREE_ALL(ctx, all.vertices, all.arcs, all.positions.table, before.ranks, after.ranks);
    return mtn_ok(ctx) ? owners : NULL;
}
