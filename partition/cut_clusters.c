/* Gives each cell the owner that is found for its cluster, unless the present ones are as good. */
#include "cut_clusters.h"

#include "router.h"
#include "spread_clusters.h"
#include "two_levels.h"
#include <math.h>

/* The most work on a rank, over the mean, that is not worth a larger cut. */
static const double FAIR_SHARE = 1.02;

/* The longest cut, over the best found, that is not worth moving the cells. */
static const double FAIR_CUT = 1.1;

typedef struct {
    mtn_context *ctx;
    mtn_delivery ties;
    const mtn_network *nodes;
    bool stay_close;
} gathered;

static mtn_whole_graph join_graph(mtn_context *ctx, int64_t count, const mtn_cluster *clusters,
                                  const mtn_delivery *listed) {
    mtn_keyed *ties = listed->records;
    mtn_sort_keyed(ctx, listed->count, ties);
    mtn_whole_graph graph = mtn_whole_graph_create(ctx, count, listed->count, true);
    if (!mtn_ok(ctx))
        return graph;
    for (int64_t v = 0; v < count; v++) {
        graph.weights[v] = clusters[v].work;
        graph.present[v] = clusters[v].rank;
        graph.sizes[v] = clusters[v].cells;
    }
    for (int64_t i = 0; i < listed->count; i++) {
        const mtn_edge edge = {{(int32_t)(ties[i].key >> 32), (int32_t)ties[i].key}};
        if (edge.ends[0] == edge.ends[1])
            continue;
        if (i == 0 || ties[i].key != ties[i - 1].key)
            graph.edges[graph.edge_count++] = edge;
        graph.edge_weights[graph.edge_count - 1] += (double)ties[i].value;
    }
    return graph;
}

static mtn_merit merit_of(const gathered *all, const mtn_whole_graph *graph, const int *owners) {
    const mtn_cut_goal ranks = {.parts = all->ctx->ranks};
    mtn_merit merit = {mtn_cut_imbalance(all->ctx, graph, ranks, owners), 0};
    for (int64_t e = 0; e < graph->edge_count; e++) {
        const int a = owners[graph->edges[e].ends[0]], b = owners[graph->edges[e].ends[1]];
        merit.cut += mtn_cut_count(all->nodes->node_of, a, b) * graph->edge_weights[e];
    }
    return merit;
}

/* On a box, the flat cuts of the curve can beat any that follow the clusters' ragged sides. */
static bool is_as_good(mtn_merit present, mtn_merit found, bool stay_close) {
    return isfinite(present.imbalance) && present.imbalance <= fmax(FAIR_SHARE, found.imbalance) &&
           (stay_close || present.cut <= FAIR_CUT * found.cut);
}

static void answer_with_owners(int64_t count, const void *questions, void *answers, void *user) {
    gathered *all = user;
    mtn_context *ctx = all->ctx;
    const mtn_cluster *clusters = questions;
    int *owners = answers;
    if (count == 0)
        return;
    mtn_whole_graph graph = join_graph(ctx, count, clusters, &all->ties);
    MTN_SCRATCH int *parts = mtn_cut_among_ranks(ctx, &graph, all->nodes, all->stay_close);
    const bool stay = !parts || is_as_good(merit_of(all, &graph, graph.present),
                                           merit_of(all, &graph, parts), all->stay_close);
    for (int64_t v = 0; v < count; v++)
        owners[v] = stay ? clusters[v].rank : parts[v];
    mtn_whole_graph_free(ctx, &graph);
}

/* This and the next return the rank for each cluster here. */
static int *cut_gathered(mtn_context *ctx, const mtn_contraction *graph, bool stay_close) {
    gathered all = {.ctx = ctx, .nodes = mtn_network_of(ctx), .stay_close = stay_close};
    all.ties =
        mtn_deliver(ctx, 1, &(mtn_parcel){0, graph->tie_count}, sizeof(mtn_keyed), graph->ties);
    MTN_SCRATCH int *to_rank_0 = mtn_alloc(ctx, graph->count, sizeof *to_rank_0);
    int *ranks = mtn_ask(ctx, graph->count, to_rank_0, sizeof(mtn_cluster), graph->clusters,
                         sizeof *ranks, answer_with_owners, &all);
    mtn_delivery_free(ctx, &all.ties);
    return ranks;
}

static int *cut_in_place(mtn_context *ctx, const mtn_contraction *graph, bool stay_close) {
    mtn_merit present = {0}, found = {0};
    int *ranks = mtn_cut_spread_clusters(ctx, graph, &present, &found);
    if (ranks && is_as_good(present, found, stay_close))
        for (int64_t v = 0; v < graph->count; v++)
            ranks[v] = ctx->rank;
    return ranks;
}

int *mtn_cut_contraction(mtn_context *ctx, mtn_contraction graph, int64_t most_gathered,
                         bool stay_close, int64_t *moved) {
    const bool large = mtn_all_sum(ctx, graph.count) > most_gathered;
    MTN_SCRATCH int *ranks = large ? cut_in_place(ctx, &graph, stay_close) : NULL;
    if (!ranks)
        ranks = cut_gathered(ctx, &graph, stay_close);
    int64_t leaving = 0;
    for (int64_t v = 0; v < graph.count && mtn_ok(ctx); v++)
        leaving += ranks[v] != ctx->rank ? graph.clusters[v].cells : 0;
    *moved = mtn_all_sum(ctx, leaving);
    int *owners = *moved > 0 ? mtn_alloc(ctx, graph.cell_count, sizeof *owners) : NULL;
    for (int64_t cell = 0; owners && cell < graph.cell_count; cell++)
        owners[cell] = ranks[graph.cell_clusters[cell]];
    MTN_FREE_ALL(ctx, graph.cell_clusters, graph.clusters, graph.ties);
    return owners;
}
