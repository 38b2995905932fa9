/* Choosing a rank for each vertex of a graph that one rank holds. */
#ifndef MTN_TWO_LEVELS_H
#define MTN_TWO_LEVELS_H

#include "scotch_cut.h"

/* Returns each rank's node, numbered from 0 in the order of their first ranks. Collective. */
int *mtn_nodes_of_ranks(mtn_context *ctx);

/* The ranks of each node, as a list `members` in which node n has `sizes[n]` from `starts[n]`. */
typedef struct {
    int count;
    const int *nodes;
    int *sizes, *starts, *members, *places; /* a rank's place among its node's members */
} mtn_node_map;

/* To free it, free `sizes`, which is NULL after an error. */
mtn_node_map mtn_map_nodes(mtn_context *ctx, const int *nodes);

/* Cuts among the nodes, and then among each node's ranks. The graph's present parts are ranks.
 * Returns each vertex's rank, or NULL. */
int *mtn_cut_among_ranks(mtn_context *ctx, const mtn_whole_graph *graph, const int *nodes,
                         bool stay_close);

/* The most weight in a part over its due; infinite if a part is empty, or nothing weighs. */
double mtn_cut_imbalance(mtn_context *ctx, const mtn_whole_graph *graph, mtn_cut_goal goal,
                         const int *parts);

#endif
