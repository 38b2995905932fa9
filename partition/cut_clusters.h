/* Cutting a graph of clusters among the ranks. */
#ifndef MTN_CUT_CLUSTERS_H
#define MTN_CUT_CLUSTERS_H

#include "contraction.h"

/* The clusters of some 512 ranks. SCOTCH cuts them in seconds. */
enum { MTN_MOST_GATHERED = 1 << 17 };

/* Cuts the graph, and frees it. Rank 0 does so, unless the clusters are more than `most_gathered`
 * and PT-Scotch is there. Returns the new owner of each owned cell, or NULL if all should stay, and
 * counts the cells that move on all ranks. Collective. */
int *mtn_cut_contraction(mtn_context *ctx, mtn_contraction graph, int64_t most_gathered,
                         bool stay_close, int64_t *moved);

#endif
