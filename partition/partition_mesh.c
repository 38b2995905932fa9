/* Partitions a mesh: rank 0 cuts the graph of its clusters, and the cells follow their clusters. */
#include "clusters.h"
#include "scotch_cut.h"

#include <inttypes.h>
#include <math.h>
#include <muntin/partition.h>

/* The most work on a rank, over the mean, that is not worth a larger cut. */
static const double FAIR_SHARE = 1.02;

typedef struct {
    mtn_context *ctx;
    mtn_delivery ties;
    bool stay; /* the answer is the present partition */
} gathered;

static mtn_whole_graph join_graph(mtn_context *ctx, int64_t count, const mtn_cluster *clusters,
                                  const mtn_delivery *listed) {
    mtn_keyed *ties = listed->records;
    mtn_sort_keyed(ctx, listed->count, ties);
    mtn_whole_graph graph = {.vertex_count = count,
                             .weights = mtn_alloc(ctx, count, sizeof(double)),
                             .edges = mtn_alloc(ctx, listed->count, sizeof(mtn_edge)),
                             .edge_weights = mtn_alloc(ctx, listed->count, sizeof(double))};
    if (!mtn_ok(ctx))
        return graph;
    for (int64_t v = 0; v < count; v++)
        graph.weights[v] = clusters[v].work;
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

static double cut_of(const mtn_whole_graph *graph, const int *owners) {
    double cut = 0;
    for (int64_t e = 0; e < graph->edge_count; e++)
        if (owners[graph->edges[e].ends[0]] != owners[graph->edges[e].ends[1]])
            cut += graph->edge_weights[e];
    return cut;
}

/* The most work on a rank over the mean; infinite if a rank has nothing, or there is no work. */
static double imbalance_of(mtn_context *ctx, const mtn_whole_graph *graph, const int *owners) {
    mtn_cluster *shares = mtn_alloc(ctx, ctx->ranks, sizeof *shares);
    double most = 0, total = 0;
    for (int64_t v = 0; shares && v < graph->vertex_count; v++) {
        shares[owners[v]].work += graph->weights[v];
        shares[owners[v]].cells = 1;
        total += graph->weights[v];
    }
    for (int rank = 0; shares && rank < ctx->ranks; rank++)
        most = fmax(most, shares[rank].cells ? shares[rank].work : INFINITY);
    mtn_free(ctx, shares);
    return total > 0 ? most / total * ctx->ranks : INFINITY;
}

/* Returns the pairs part << 32 | rank, as values, starting with those that share most cells. */
static mtn_keyed *rank_overlaps(mtn_context *ctx, int64_t count, const mtn_cluster *clusters,
                                const int *parts, int64_t *distinct) {
    mtn_keyed *pairs = mtn_alloc(ctx, count, sizeof *pairs);
    *distinct = 0;
    if (!pairs)
        return NULL;
    for (int64_t v = 0; v < count; v++)
        pairs[v] =
            (mtn_keyed){(uint64_t)parts[v] << 32 | (uint64_t)clusters[v].rank, clusters[v].cells};
    mtn_sort_keyed(ctx, count, pairs);
    for (int64_t v = 0; v < count;) {
        const uint64_t pair = pairs[v].key;
        int64_t cells = 0;
        for (; v < count && pairs[v].key == pair; v++)
            cells += pairs[v].value;
        pairs[(*distinct)++] = (mtn_keyed){(uint64_t)(INT32_MAX - cells), (int64_t)pair};
    }
    mtn_sort_keyed(ctx, *distinct, pairs);
    return pairs;
}

/* Gives each part, greedily, to the rank that holds most of it already. */
static void assign_parts(mtn_context *ctx, int64_t count, const mtn_cluster *clusters,
                         const int *parts, int *owners) {
    int64_t pair_count;
    mtn_keyed *pairs = rank_overlaps(ctx, count, clusters, parts, &pair_count);
    int *rank_of = mtn_alloc(ctx, ctx->ranks, sizeof *rank_of);
    bool *taken = mtn_alloc(ctx, ctx->ranks, sizeof *taken);
    if (!mtn_ok(ctx))
        return;
    for (int part = 0; part < ctx->ranks; part++)
        rank_of[part] = -1;
    for (int64_t i = 0; i < pair_count; i++) {
        const int part = (int)(pairs[i].value >> 32), rank = (int32_t)pairs[i].value;
        if (rank_of[part] < 0 && !taken[rank]) {
            rank_of[part] = rank;
            taken[rank] = true;
        }
    }
    for (int part = 0, rank = 0; part < ctx->ranks; part++) {
        while (rank_of[part] < 0 && taken[rank])
            rank++;
        if (rank_of[part] < 0)
            rank_of[part] = rank++;
    }
    for (int64_t v = 0; v < count; v++)
        owners[v] = rank_of[parts[v]];
    mtn_free(ctx, pairs);
    mtn_free(ctx, rank_of);
    mtn_free(ctx, taken);
}

static void answer_with_owners(int64_t count, const void *questions, void *answers, void *user) {
    gathered *all = user;
    mtn_context *ctx = all->ctx;
    const mtn_cluster *clusters = questions;
    int *owners = answers;
    if (count == 0)
        return;
    const mtn_whole_graph graph = join_graph(ctx, count, clusters, &all->ties);
    int *parts = mtn_scotch_cut(ctx, &graph, ctx->ranks);
    if (!parts)
        return;
    for (int64_t v = 0; v < count; v++)
        owners[v] = clusters[v].rank;
    /* On a box, the flat cuts of the curve can beat any that follow the clusters' ragged sides. */
    const double present = imbalance_of(ctx, &graph, owners);
    all->stay = isfinite(present) &&
                present <= fmax(FAIR_SHARE, imbalance_of(ctx, &graph, parts)) &&
                cut_of(&graph, owners) <= cut_of(&graph, parts);
    if (!all->stay)
        assign_parts(ctx, count, clusters, parts, owners);
    mtn_free(ctx, parts);
    mtn_free(ctx, graph.weights);
    mtn_free(ctx, graph.edges);
    mtn_free(ctx, graph.edge_weights);
}

/* Returns the new owner of each owned cell, or NULL if all should stay. */
static int *choose_owners(mtn_mesh *mesh, const double *weights) {
    mtn_context *ctx = mesh->ctx;
    const mtn_contraction mine = mtn_contract_mesh(mesh, weights);
    gathered all = {.ctx = ctx};
    all.ties = mtn_deliver(ctx, 1, &(mtn_parcel){0, mine.tie_count}, sizeof(mtn_keyed), mine.ties);
    int *to_rank_0 = mtn_alloc(ctx, mine.count, sizeof *to_rank_0);
    int *answers = mtn_ask(ctx, mine.count, to_rank_0, sizeof(mtn_cluster), mine.clusters,
                           sizeof *answers, answer_with_owners, &all);
    const int64_t owned = mesh->elements[mesh->dimension].layout->owned;
    int *owners = NULL;
    if (mtn_share(ctx, &all.stay, sizeof all.stay, 0) && !all.stay)
        owners = mtn_alloc(ctx, owned, sizeof *owners);
    for (int64_t cell = 0; owners && cell < owned; cell++)
        owners[cell] = answers[mine.cell_clusters[cell]];
    mtn_free(ctx, mine.cell_clusters);
    mtn_free(ctx, answers);
    mtn_free(ctx, to_rank_0);
    mtn_free(ctx, mine.clusters);
    mtn_free(ctx, mine.ties);
    mtn_delivery_free(ctx, &all.ties);
    return owners;
}

static void check_weights(const mtn_mesh *mesh, const double *weights) {
    for (int64_t c = 0; weights && c < mesh->elements[mesh->dimension].layout->owned; c++)
        if (!(weights[c] >= 0 && weights[c] <= 1e290)) { /* so that no sum overflows */
            mtn_fail(mesh->ctx, MTN_BAD_INPUT,
                     "cell %" PRId64 " has weight %g; weights must be from 0 to 1e290",
                     mtn_mesh_element_tag(mesh, mesh->dimension, c), weights[c]);
            return;
        }
}

void mtn_partition_mesh(mtn_mesh *mesh, const double *weights) {
    if (!mesh || !mtn_ok(mesh->ctx))
        return;
    mtn_context *ctx = mesh->ctx;
    MTN_COLLECTIVE(ctx);
    check_weights(mesh, weights);
    if (ctx->ranks == 1 || !mtn_agree(ctx))
        return;
    mtn_region_begin(ctx, "partition");
    int *owners = choose_owners(mesh, weights);
    mtn_region_end(ctx);
    if (owners)
        mtn_mesh_move(mesh, owners);
    mtn_free(ctx, owners);
}
