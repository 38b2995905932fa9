/* Has SCOTCH partition a graph, the same way on every run. */
#include "scotch_cut.h"

#include <math.h>
#include <stdio.h>

#include <scotch.h>

enum { SEED = 1, FINEST_MEAN_LOAD = 1024 };
static const double IMBALANCE = 0.01;

typedef struct {
    SCOTCH_Num *offsets, *neighbors, *loads, *edge_loads;
} adjacency;

/* Whole numbers, at least 1, in proportion to the weights. They add up to at most 2^29. */
static SCOTCH_Num *to_loads(mtn_context *ctx, int64_t count, const double *weights) {
    SCOTCH_Num *loads = mtn_alloc(ctx, count, sizeof *loads);
    if (!loads)
        return NULL;
    double largest = 0, total = 0;
    for (int64_t i = 0; i < count; i++)
        largest = fmax(largest, weights[i]);
    for (int64_t i = 0; i < count && largest > 0; i++)
        total += weights[i] / largest;
    const double budget = fmin(0x1p28, (double)count * FINEST_MEAN_LOAD);
    for (int64_t i = 0; i < count; i++)
        loads[i] =
            largest > 0 ? (SCOTCH_Num)fmax(1, round(weights[i] / largest / total * budget)) : 1;
    return loads;
}

static adjacency list_neighbors(mtn_context *ctx, const mtn_whole_graph *graph) {
    const adjacency lists = {.offsets = mtn_alloc(ctx, graph->vertex_count + 2, sizeof(SCOTCH_Num)),
                             .neighbors = mtn_alloc(ctx, 2 * graph->edge_count, sizeof(SCOTCH_Num)),
                             .loads = to_loads(ctx, graph->vertex_count, graph->weights),
                             .edge_loads =
                                 mtn_alloc(ctx, 2 * graph->edge_count, sizeof(SCOTCH_Num))};
    SCOTCH_Num *loads = to_loads(ctx, graph->edge_count, graph->edge_weights);
    if (!mtn_ok(ctx))
        return lists;
    /* Counted two places up, an offset is one place up while it is filled, and ends in place. */
    for (int64_t e = 0; e < graph->edge_count; e++)
        for (int end = 0; end < 2; end++)
            lists.offsets[graph->edges[e].ends[end] + 2]++;
    for (int64_t v = 0; v < graph->vertex_count; v++)
        lists.offsets[v + 2] += lists.offsets[v + 1];
    for (int64_t e = 0; e < graph->edge_count; e++)
        for (int end = 0; end < 2; end++) {
            const SCOTCH_Num at = lists.offsets[graph->edges[e].ends[end] + 1]++;
            lists.neighbors[at] = graph->edges[e].ends[1 - end];
            lists.edge_loads[at] = loads[e];
        }
    mtn_free(ctx, loads);
    return lists;
}

/* Results vary between runs unless the graph is bound to a context with all of these settings. */
static bool make_repeatable(SCOTCH_Context *context) {
    if (SCOTCH_contextOptionSetNum(context, SCOTCH_OPTIONNUMDETERMINISTIC, 1) ||
        SCOTCH_contextOptionSetNum(context, SCOTCH_OPTIONNUMRANDOMFIXEDSEED, 1) ||
        SCOTCH_contextRandomClone(context) || SCOTCH_contextThreadSpawn(context, 1, NULL))
        return false;
    SCOTCH_contextRandomSeed(context, SEED);
    SCOTCH_contextRandomReset(context);
    return true;
}

static bool run_scotch(const adjacency *lists, SCOTCH_Num vertices, int parts, SCOTCH_Num *result) {
    SCOTCH_Context context;
    SCOTCH_Graph graph, bound;
    SCOTCH_Strat strategy;
    if (SCOTCH_contextInit(&context))
        return false;
    SCOTCH_graphInit(&graph);
    SCOTCH_graphInit(&bound);
    SCOTCH_stratInit(&strategy);
    const bool done =
        make_repeatable(&context) &&
        !SCOTCH_graphBuild(&graph, 0, vertices, lists->offsets, NULL, lists->loads, NULL,
                           lists->offsets[vertices], lists->neighbors, lists->edge_loads) &&
        !SCOTCH_contextBindGraph(&context, &graph, &bound) &&
        !SCOTCH_stratGraphMapBuild(&strategy, SCOTCH_STRATBALANCE, parts, IMBALANCE) &&
        !SCOTCH_graphPart(&bound, parts, &strategy, result);
    SCOTCH_stratExit(&strategy);
    SCOTCH_graphExit(&bound);
    SCOTCH_graphExit(&graph);
    SCOTCH_contextExit(&context);
    return done;
}

/* SCOTCH reports success with empty parts. Each takes a vertex from a part that has several. */
static void fill_empty_parts(mtn_context *ctx, int64_t vertices, int parts, int *owners) {
    int64_t *sizes = mtn_alloc(ctx, parts, sizeof *sizes);
    if (!sizes)
        return;
    for (int64_t v = 0; v < vertices; v++)
        sizes[owners[v]]++;
    int64_t spare = 0;
    for (int part = 0; part < parts; part++) {
        if (sizes[part] > 0)
            continue;
        while (sizes[owners[spare]] < 2)
            spare++;
        sizes[owners[spare]]--;
        owners[spare++] = part;
    }
    mtn_free(ctx, sizes);
}

static void cut(mtn_context *ctx, const mtn_whole_graph *graph, int parts, int *owners) {
    if (SCOTCH_numSizeof() != (int)sizeof(SCOTCH_Num))
        mtn_fail(ctx, MTN_FAILED,
                 "the SCOTCH library has %d-byte integers, but Muntin was built for %zu; rebuild "
                 "it with the scotch.h of that library",
                 SCOTCH_numSizeof(), sizeof(SCOTCH_Num));
    const adjacency lists = list_neighbors(ctx, graph);
    SCOTCH_Num *result = mtn_alloc(ctx, graph->vertex_count, sizeof *result);
    if (result && !run_scotch(&lists, (SCOTCH_Num)graph->vertex_count, parts, result))
        mtn_fail(ctx, MTN_FAILED, "SCOTCH could not cut the graph into %d parts", parts);
    for (int64_t v = 0; result && v < graph->vertex_count; v++)
        owners[v] = (int)result[v];
    fill_empty_parts(ctx, graph->vertex_count, parts, owners);
    mtn_free(ctx, result);
    mtn_free(ctx, lists.offsets);
    mtn_free(ctx, lists.neighbors);
    mtn_free(ctx, lists.loads);
    mtn_free(ctx, lists.edge_loads);
}

int *mtn_scotch_cut(mtn_context *ctx, const mtn_whole_graph *graph, int parts) {
    int *owners = mtn_alloc(ctx, graph->vertex_count, sizeof *owners);
    if (!owners || parts == 1)
        return owners;
    if (graph->vertex_count > parts)
        cut(ctx, graph, parts, owners);
    else
        for (int v = 0; v < graph->vertex_count; v++)
            owners[v] = v;
    return mtn_ok(ctx) ? owners : NULL;
}
