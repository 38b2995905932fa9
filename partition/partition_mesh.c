/* Partitions a mesh: rank 0 cuts the graph of its clusters, and the cells follow their clusters. */
#include "clusters.h"
#include "two_levels.h"

#include <inttypes.h>
#include <math.h>
#include <muntin/partition.h>

/* The most work on a rank, over the mean, that is not worth a larger cut. */
static const double FAIR_SHARE = 1.02;

/* The longest cut, over the best found, that is not worth moving the mesh. */
static const double FAIR_CUT = 1.1;

/* What a repartition costs for each of a rank's cells, in units of work, until one is timed. */
static const double MOVE_COST = 400;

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

/* Returns the new owner of each owned cell, or NULL if all should stay. */
static int *choose_owners(mtn_mesh *mesh, const double *weights, bool stay_close, int64_t *moved) {
    mtn_context *ctx = mesh->ctx;
    const mtn_contraction mine = mtn_contract_mesh(mesh, weights);
    gathered all = {.ctx = ctx, .nodes = mtn_network_of(ctx), .stay_close = stay_close};
    all.ties = mtn_deliver(ctx, 1, &(mtn_parcel){0, mine.tie_count}, sizeof(mtn_keyed), mine.ties);
    MTN_SCRATCH int *to_rank_0 = mtn_alloc(ctx, mine.count, sizeof *to_rank_0);
    MTN_SCRATCH int *answers = mtn_ask(ctx, mine.count, to_rank_0, sizeof(mtn_cluster),
                                       mine.clusters, sizeof *answers, answer_with_owners, &all);
    const int64_t owned = mesh->elements[mesh->dimension].layout->owned;
    *moved = mtn_all_max(ctx, all.moved);
    int *owners = *moved > 0 ? mtn_alloc(ctx, owned, sizeof *owners) : NULL;
    for (int64_t cell = 0; owners && cell < owned; cell++)
        owners[cell] = answers[mine.cell_clusters[cell]];
    mtn_free(ctx, mine.cell_clusters);
    mtn_free(ctx, mine.clusters);
    mtn_free(ctx, mine.ties);
    mtn_delivery_free(ctx, &all.ties);
    return owners;
}

/* Returns the sum of this rank's weights. */
static double check_weights(const mtn_mesh *mesh, const double *weights, double least,
                            double most) {
    double sum = 0;
    for (int64_t c = 0; c < mesh->elements[mesh->dimension].layout->owned; c++) {
        const double weight = weights ? weights[c] : 1;
        if (!(weight >= least && weight <= most)) {
            mtn_fail(mesh->ctx, MTN_BAD_INPUT,
                     "cell %" PRId64 " has weight %g; weights must be from %g to %g",
                     mtn_mesh_element_tag(mesh, mesh->dimension, c), weight, least, most);
            return 0;
        }
        sum += weight;
    }
    return sum;
}

static int64_t partition(mtn_mesh *mesh, const double *weights, bool stay_close) {
    mtn_context *ctx = mesh->ctx;
    check_weights(mesh, weights, 0, 1e290); /* so that no sum overflows */
    if (ctx->ranks == 1 || !mtn_agree(ctx))
        return 0;
    int64_t moved = 0;
    mtn_region_begin(ctx, "partition");
    MTN_SCRATCH int *owners = choose_owners(mesh, weights, stay_close, &moved);
    mtn_region_end(ctx);
    if (owners)
        mtn_mesh_move(mesh, owners);
    return mtn_ok(ctx) ? moved : 0;
}

void mtn_mesh_partition(mtn_mesh *mesh, const double *weights) {
    if (!mesh || !mtn_ok(mesh->ctx))
        return;
    MTN_COLLECTIVE(mesh->ctx);
    mtn_mesh_count_move(mesh); /* stale handles are refused whether or not anything moves */
    partition(mesh, weights, false);
}

int64_t mtn_mesh_repartition(mtn_mesh *mesh, const double *weights) {
    if (!mesh || !mtn_ok(mesh->ctx))
        return 0;
    MTN_COLLECTIVE(mesh->ctx);
    return partition(mesh, weights, true);
}

/* With these bounds, a rank's work is a whole number that 64 bits hold. */
static int64_t count_work(const mtn_mesh *mesh, const mtn_field *work) {
    return mtn_ok(mesh->ctx) ? llround(check_weights(mesh, work->data, 1, 1e9)) : 0;
}

int64_t mtn_mesh_rebalance(mtn_mesh *mesh, const mtn_field *work) {
    mtn_field_note(work, MTN_READ);
    if (!mesh || !mtn_ok(mesh->ctx))
        return 0;
    mtn_context *ctx = mesh->ctx;
    MTN_COLLECTIVE(ctx);
    const mtn_layout *cells = mesh->elements[mesh->dimension].layout;
    if (!work || work->layout != cells || work->entry.type != MTN_DOUBLE ||
        work->entry.components != 1) {
        mtn_fail(ctx, MTN_FAILED,
                 "mtn_mesh_rebalance: the work must be a field of one double on the mesh's cells");
        return 0;
    }
    mtn_balance *balance = &mesh->balance;
    const bool first = balance->shares == 0;
    if (first) {
        *balance = mtn_balance_start(ctx);
        balance->timed = balance->move_cost == 0;
    }
    const double cost =
        (balance->timed ? MOVE_COST : balance->move_cost) * (double)cells->total / ctx->ranks;
    if (!mtn_balance_due(ctx, balance, count_work(mesh, work), cost))
        return 0;
    const int64_t moved = partition(mesh, work->data, !first);
    mtn_balance_done(ctx, balance, count_work(mesh, work));
    return moved;
}
