/* Cutting a graph of clusters where it lies. */
#ifndef MTN_SPREAD_CLUSTERS_H
#define MTN_SPREAD_CLUSTERS_H

#include "contraction.h"

/* The most work on a rank over the mean, which is infinite if a rank has none, and the ties cut. */
typedef struct {
    double imbalance, cut;
} mtn_merit;

/* How often a tie between two ranks counts in the cut: twice between nodes. */
static inline int mtn_cut_count(const int *node_of, int a, int b) {
    return (a != b) + (node_of[a] != node_of[b]);
}

/* Returns the rank for each cluster here, and sets how that and the present partition fare. The
 * result is NULL on all ranks after an error, or if PT-Scotch cannot serve. Collective. */
int *mtn_cut_spread_clusters(mtn_context *ctx, const mtn_contraction *graph, mtn_merit *present,
                             mtn_merit *found);

#endif
