/* Has SCOTCH partition a graph, the same way on every run. */
#include "scotch_cut.h"

#include "floating_point.h"
#include "scotch_context.h"

#include <math.h>

enum { FINEST_MEAN_LOAD = 1024 };
static const double IMBALANCE = 0.01;

/* Multilevel bisection and refinement, to within 2%. It is four times as fast as SCOTCH's own
 * strategy, and moves less. */
static const char REMAP[] =
    "m{vert=2000,asc=f{bal=0.02,move=120},low=r{bal=0.02,"
    "sep=m{vert=120,asc=f{bal=0.02,move=120},low=h{pass=10}f{bal=0.02,move=120}}}"
    "f{bal=0.02,move=120}}";

/* The last two are NULL for a fresh cut. */
typedef struct {
    SCOTCH_Num parts, *shares, *present, *move_loads;
} target;

mtn_whole_graph mtn_whole_graph_create(mtn_context *ctx, int64_t vertices, int64_t edge_room,
                                       bool placed) {
    if (vertices > MTN_MOST_VERTICES || edge_room > MTN_MOST_EDGES)
        mtn_fail(ctx, MTN_FAILED,
                 "the contracted graph has %lld vertices and %lld edges, but at most %d of each "
                 "can be partitioned; use fewer parts",
                 (long long)vertices, (long long)edge_room, MTN_MOST_VERTICES);
    return (mtn_whole_graph){.vertex_count = vertices,
                             .weights = mtn_alloc(ctx, vertices, sizeof(double)),
                             .edges = mtn_alloc(ctx, edge_room, sizeof(mtn_edge)),
                             .edge_weights = mtn_alloc(ctx, edge_room, sizeof(double)),
                             .present = placed ? mtn_alloc(ctx, vertices, sizeof(int)) : NULL,
                             .sizes = placed ? mtn_alloc(ctx, vertices, sizeof(double)) : NULL};
}

void mtn_whole_graph_free(mtn_context *ctx, mtn_whole_graph *graph) {
    MTN_FREE_ALL(ctx, graph->weights, graph->edges, graph->edge_weights, graph->present,
                 graph->sizes);
}

/* Whole numbers, at least 1, in proportion to the weights. They add up to at most 2^29. */
static SCOTCH_Num *to_loads(mtn_context *ctx, int64_t count, const double *weights, double scale) {
    SCOTCH_Num *loads = mtn_alloc(ctx, count, sizeof *loads);
    if (!loads)
        return NULL;
    double largest = 0, total = 0;
    for (int64_t i = 0; i < count; i++)
        largest = fmax(largest, weights[i]);
    for (int64_t i = 0; i < count && largest > 0; i++)
        total += weights[i] / largest;
    const double budget = fmin(0x1p28, scale * (double)count * FINEST_MEAN_LOAD);
    for (int64_t i = 0; i < count; i++)
        loads[i] =
            largest > 0 ? (SCOTCH_Num)fmax(1, round(weights[i] / largest / total * budget)) : 1;
    return loads;
}

static mtn_adjacency list_neighbors(mtn_context *ctx, const mtn_whole_graph *graph) {
    const mtn_adjacency lists = {
        .count = (SCOTCH_Num)graph->vertex_count,
        .offsets = mtn_alloc(ctx, graph->vertex_count + 2, sizeof(SCOTCH_Num)),
        .neighbors = mtn_alloc(ctx, 2 * graph->edge_count, sizeof(SCOTCH_Num)),
        .loads = to_loads(ctx, graph->vertex_count, graph->weights, 1),
        .edge_loads = mtn_alloc(ctx, 2 * graph->edge_count, sizeof(SCOTCH_Num))};
    MTN_SCRATCH SCOTCH_Num *loads = to_loads(ctx, graph->edge_count, graph->edge_weights, 1);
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
    return lists;
}

static SCOTCH_Num *to_numbers(mtn_context *ctx, int64_t count, const int *values) {
    SCOTCH_Num *numbers = values ? mtn_alloc(ctx, count, sizeof *numbers) : NULL;
    for (int64_t i = 0; numbers && i < count; i++)
        numbers[i] = values[i];
    return numbers;
}

/* With equal shares these calls are SCOTCH_graphPart and SCOTCH_graphRepart. A ratio of costs other
 * than 1 would multiply the edges' loads, and overflow. */
static bool map_graph(SCOTCH_Graph *graph, const target *to, SCOTCH_Strat *strategy,
                      SCOTCH_Num *result) {
    SCOTCH_Arch machine;
    SCOTCH_archInit(&machine);
    const bool done = !(to->shares ? SCOTCH_archCmpltw(&machine, to->parts, to->shares)
                                   : SCOTCH_archCmplt(&machine, to->parts)) &&
                      !(to->present ? SCOTCH_graphRemap(graph, &machine, to->present, 1,
                                                        to->move_loads, strategy, result)
                                    : SCOTCH_graphMap(graph, &machine, strategy, result));
    SCOTCH_archExit(&machine);
    return done;
}

static bool run_scotch(const mtn_adjacency *lists, const target *to, SCOTCH_Num *result) {
    MTN_NO_EXCEPTIONS;
    mtn_scotch scotch;
    SCOTCH_Strat *strategy = &scotch.strategy;
    const bool done = mtn_scotch_open(&scotch, lists) &&
                      !(to->present ? SCOTCH_stratGraphMap(strategy, REMAP)
                                    : SCOTCH_stratGraphMapBuild(strategy, SCOTCH_STRATBALANCE,
                                                                to->parts, IMBALANCE)) &&
                      map_graph(&scotch.graph, to, strategy, result);
    mtn_scotch_close(&scotch);
    return done;
}

/* SCOTCH reports success with empty parts. Each takes vertices from parts with some to spare. */
static void fill_small_parts(mtn_context *ctx, int64_t vertices, mtn_cut_goal goal, int *owners) {
    MTN_SCRATCH int64_t *sizes = mtn_alloc(ctx, goal.parts, sizeof *sizes);
    if (!sizes)
        return;
    for (int64_t v = 0; v < vertices; v++)
        sizes[owners[v]]++;
    int part = 0;
    for (int64_t v = 0; v < vertices; v++) {
        while (part < goal.parts && sizes[part] >= mtn_share_of(goal, part))
            part++;
        if (part == goal.parts || sizes[owners[v]] <= mtn_share_of(goal, owners[v]))
            continue;
        sizes[owners[v]]--;
        sizes[owners[v] = part]++;
    }
}

static void cut(mtn_context *ctx, const mtn_whole_graph *graph, mtn_cut_goal goal, int *owners) {
    mtn_check_scotch(ctx);
    const int64_t count = graph->vertex_count;
    const mtn_adjacency lists = list_neighbors(ctx, graph);
    const target to = {goal.parts, to_numbers(ctx, goal.parts, goal.shares),
                       goal.migration > 0 ? to_numbers(ctx, count, graph->present) : NULL,
                       goal.migration > 0 ? to_loads(ctx, count, graph->sizes, goal.migration)
                                          : NULL};
    SCOTCH_Num *result = mtn_alloc(ctx, count, sizeof *result);
    if (result && !run_scotch(&lists, &to, result))
        mtn_fail(ctx, MTN_FAILED, "SCOTCH could not cut the graph into %d parts", goal.parts);
    for (int64_t v = 0; result && v < count; v++)
        owners[v] = (int)result[v];
    MTN_FREE_ALL(ctx, result, lists.offsets, lists.neighbors, lists.loads, lists.edge_loads,
                 to.shares, to.present, to.move_loads);
}

int *mtn_scotch_cut(mtn_context *ctx, const mtn_whole_graph *graph, mtn_cut_goal goal) {
    int *owners = mtn_alloc(ctx, graph->vertex_count, sizeof *owners);
    if (!owners || goal.parts == 1)
        return owners;
    if (graph->vertex_count > goal.parts)
        cut(ctx, graph, goal, owners);
    fill_small_parts(ctx, graph->vertex_count, goal, owners);
    return mtn_ok(ctx) ? owners : NULL;
}
