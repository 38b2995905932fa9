/* Partitioning a graph where it lies, by PT-Scotch. */
#ifndef MTN_SPREAD_CUT_H
#define MTN_SPREAD_CUT_H

#include "coarsen.h"
#include "collectives/flows.h"

/* Whether this build has PT-Scotch, and its integers can count the graph. Collective. */
bool mtn_can_cut_spread(mtn_context *ctx, const mtn_spread_graph *graph);

/* Cuts among the nodes, and then among each node's ranks. Returns the rank for each vertex here.
 * The result is NULL on all ranks after an error, or if a rank would get no vertex. Collective. */
int *mtn_cut_spread(mtn_context *ctx, const mtn_spread_graph *graph, const mtn_network *all);

#endif
