/* Partitioning a graph that one rank holds. All calls are local. */
#ifndef MTN_SCOTCH_CUT_H
#define MTN_SCOTCH_CUT_H

#include "sort_and_map.h"

/* With these, the sums of SCOTCH's 32-bit weights cannot overflow. */
enum { MTN_MOST_VERTICES = 1 << 28, MTN_MOST_EDGES = 1 << 28 };

/* The vertices that a graph is contracted to. SCOTCH cuts 2^14 in about a tenth of a second, and
 * 256 a part are enough to balance within a percent. */
static inline int64_t mtn_coarse_size(int parts) {
    return mtn_max(1 << 14, INT64_C(256) * parts);
}

typedef struct {
    int32_t ends[2];
} mtn_edge;

/* Each edge is listed once, and joins two different vertices. */
typedef struct {
    int64_t vertex_count, edge_count;
    double *weights;
    mtn_edge *edges;
    double *edge_weights;
    int *present;  /* each vertex's part now; NULL if the graph is nowhere yet */
    double *sizes; /* with `present`: how much moves with each vertex */
} mtn_whole_graph;

/* A graph of zeros, with room for so many edges but none yet. Check mtn_ok. */
mtn_whole_graph mtn_whole_graph_create(mtn_context *ctx, int64_t vertices, int64_t edge_room,
                                       bool placed);
void mtn_whole_graph_free(mtn_context *ctx, mtn_whole_graph *graph);

typedef struct {
    int parts;
    const int *shares; /* of the weight, for each part; NULL for 1 each */
    double migration;  /* the cost of moving a mean vertex over that of cutting a mean edge; 0
                          ignores the present parts */
} mtn_cut_goal;

static inline int mtn_share_of(mtn_cut_goal goal, int part) {
    return goal.shares ? goal.shares[part] : 1;
}

/* Returns each vertex's part, or NULL. A part gets as many vertices as its share, unless they are
 * too few. */
int *mtn_scotch_cut(mtn_context *ctx, const mtn_whole_graph *graph, mtn_cut_goal goal);

#endif
