/* Partitioning a graph that one rank holds. */
#ifndef MTN_SCOTCH_CUT_H
#define MTN_SCOTCH_CUT_H

#include "runtime.h"

/* With these, the sums of SCOTCH's 32-bit weights cannot overflow. */
enum { MTN_MOST_VERTICES = 1 << 28, MTN_MOST_EDGES = 1 << 28 };

typedef struct {
    int32_t ends[2];
} mtn_edge;

/* Each edge is listed once, and joins two different vertices. */
typedef struct {
    int64_t vertex_count, edge_count;
    double *weights;
    mtn_edge *edges;
    double *edge_weights;
} mtn_whole_graph;

/* Returns each vertex's part, or NULL. No part is empty unless vertices are too few. Local. */
int *mtn_scotch_cut(mtn_context *ctx, const mtn_whole_graph *graph, int parts);

#endif
