/* Gathers cells into clusters, and gives each the owner that rank 0 finds for its cluster. */
#include "contraction.h"

#include "router.h"
#include "two_levels.h"
#include <math.h>
#include <muntin/tally.h>

enum { MOST_CLUSTERS_IN_RUN = 8 }; /* so that loose cells still contract */

/* The most work on a rank, over the mean, that is not worth a larger cut. */
static const double FAIR_SHARE = 1.02;

/* The longest cut, over the best found, that is not worth moving the cells. */
static const double FAIR_CUT = 1.1;

/* The curve may jump a gap among the cells, and a cluster that lay on both sides would glue them.
 * So a run gives one cluster for each connected part. Each cell's parent is replaced by its
 * cluster. */
static void split_run(int rank, const double *weights, int32_t first, int32_t end,
                      mtn_contraction *graph) {
    const int64_t limit = graph->count + MOST_CLUSTERS_IN_RUN;
    int32_t *labels = graph->cell_clusters;
    for (int32_t cell = first; cell < end; cell++) {
        const bool root = labels[cell] == cell;
        graph->count += root && graph->count < limit;
        labels[cell] = root ? (int32_t)graph->count - 1 : labels[labels[cell]];
        mtn_cluster *cluster = &graph->clusters[labels[cell]];
        *cluster =
            (mtn_cluster){cluster->work + (weights ? weights[cell] : 1), cluster->cells + 1, rank};
    }
}

mtn_contraction mtn_form_clusters(mtn_context *ctx, int64_t owned, const double *weights,
                                  int64_t wanted, mtn_run_joiner *join, void *user) {
    const int64_t most_cells = (mtn_all_sum(ctx, owned) + wanted - 1) / wanted;
    double total = 0;
    mtn_tally work = MTN_TALLY(MTN_SUM);
    mtn_tally_add(&work, weights ? owned : 0, weights);
    mtn_tally_reduce(ctx, 1, &work, &total);
    const double most_work = total > 0 ? 2 * total / (double)wanted : INFINITY;

    /* Two neighbouring runs together pass one of the limits, which bounds their number. */
    const int64_t most_clusters = mtn_min(owned, MOST_CLUSTERS_IN_RUN * (3 * wanted + 2));
    mtn_contraction graph = {.cell_count = owned,
                             .clusters = mtn_alloc(ctx, most_clusters, sizeof(mtn_cluster)),
                             .cell_clusters = mtn_alloc(ctx, owned, sizeof(int32_t))};
    for (int32_t first = 0, end = 0; mtn_ok(ctx) && first < owned; first = end) {
        const int64_t stop = mtn_min(first + most_cells, owned);
        for (double sum = 0; end < stop; end++) {
            sum += weights ? weights[end] : 0;
            if (end > first && sum > most_work)
                break;
        }
        join(first, end, graph.cell_clusters, user);
        split_run(ctx->rank, weights, first, end, &graph);
    }
    return graph;
}

typedef struct {
    mtn_context *ctx;
    mtn_delivery ties;
    const mtn_network *nodes;
    bool stay_close;
    int64_t moved; /* cells, in the answer */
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

/* An edge between nodes counts twice. */
static double cut_of(const mtn_whole_graph *graph, const int *nodes, const int *owners) {
    double cut = 0;
    for (int64_t e = 0; e < graph->edge_count; e++) {
        const int a = owners[graph->edges[e].ends[0]], b = owners[graph->edges[e].ends[1]];
        cut += ((a != b) + (nodes[a] != nodes[b])) * graph->edge_weights[e];
    }
    return cut;
}

/* On a box, the flat cuts of the curve can beat any that follow the clusters' ragged sides. */
static bool present_is_as_good(const gathered *all, const mtn_whole_graph *graph,
                               const int *parts) {
    const mtn_cut_goal ranks = {.parts = all->ctx->ranks};
    const double present = mtn_cut_imbalance(all->ctx, graph, ranks, graph->present);
    return isfinite(present) &&
           present <= fmax(FAIR_SHARE, mtn_cut_imbalance(all->ctx, graph, ranks, parts)) &&
           (all->stay_close || cut_of(graph, all->nodes->node_of, graph->present) <=
                                   FAIR_CUT * cut_of(graph, all->nodes->node_of, parts));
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
    if (parts && !present_is_as_good(all, &graph, parts))
        for (int64_t v = 0; v < count; v++) {
            owners[v] = parts[v];
            all->moved += parts[v] != clusters[v].rank ? clusters[v].cells : 0;
        }
    mtn_whole_graph_free(ctx, &graph);
}

int *mtn_cut_contraction(mtn_context *ctx, mtn_contraction graph, bool stay_close, int64_t *moved) {
    gathered all = {.ctx = ctx, .nodes = mtn_network_of(ctx), .stay_close = stay_close};
    all.ties =
        mtn_deliver(ctx, 1, &(mtn_parcel){0, graph.tie_count}, sizeof(mtn_keyed), graph.ties);
    MTN_SCRATCH int *to_rank_0 = mtn_alloc(ctx, graph.count, sizeof *to_rank_0);
    MTN_SCRATCH int *answers = mtn_ask(ctx, graph.count, to_rank_0, sizeof(mtn_cluster),
                                       graph.clusters, sizeof *answers, answer_with_owners, &all);
    *moved = mtn_all_max(ctx, all.moved);
    int *owners = *moved > 0 ? mtn_alloc(ctx, graph.cell_count, sizeof *owners) : NULL;
    for (int64_t cell = 0; owners && cell < graph.cell_count; cell++)
        owners[cell] = answers[graph.cell_clusters[cell]];
    MTN_FREE_ALL(ctx, graph.cell_clusters, graph.clusters, graph.ties);
    mtn_delivery_free(ctx, &all.ties);
    return owners;
}
