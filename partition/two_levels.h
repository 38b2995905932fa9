/* Choosing a rank for each vertex of a graph that one rank holds. */
#ifndef MTN_TWO_LEVELS_H
#define MTN_TWO_LEVELS_H

#include "collectives/flows.h"
#include "scotch/scotch_cut.h"

/* Cuts among the nodes, and then among each node's ranks. The graph's present parts are ranks.
 * Returns each vertex's rank, or NULL. */
int *mtn_cut_among_ranks(mtn_context *ctx, const mtn_whole_graph *graph, const mtn_network *all,
                         bool stay_close);

/* The most weight in a part over its due; infinite if a part is empty, or nothing weighs. */
double mtn_cut_imbalance(mtn_context *ctx, const mtn_whole_graph *graph, mtn_cut_goal goal,
                         const int *parts);

#endif
