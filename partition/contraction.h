/* Cells contracted to a small graph. A cell is a mesh's, or a whole block of an adaptive grid. */
#ifndef MTN_CONTRACTION_H
#define MTN_CONTRACTION_H

#include "sort_and_map.h"
#include <muntin/field.h>

#define MTN_MOST_WEIGHT 1e290 /* so that no sum overflows */

/* Connected cells of one rank, from a short run along the space-filling curve. */
typedef struct {
    double work;
    int32_t cells, rank;
} mtn_cluster;

/* Clusters are numbered over all ranks, in the order of ranks and slots. */
typedef struct {
    int64_t count, cell_count;
    mtn_cluster *clusters;  /* this rank's */
    int32_t *cell_clusters; /* for each owned cell, a position in `clusters` */
    int64_t tie_count;
    mtn_keyed *ties; /* between any clusters: the key is lower number << 32 | higher number, and the
                      * value the strength */
} mtn_contraction;

/* Starts a set in `parents` for each cell from `first` to `end` - 1, and joins those that touch. */
typedef void mtn_run_joiner(int32_t first, int32_t end, int32_t *parents, void *user);

/* About `wanted` clusters on all ranks, without ties. `weights` may be NULL. Collective. */
mtn_contraction mtn_form_clusters(mtn_context *ctx, int64_t owned, const double *weights,
                                  int64_t wanted, mtn_run_joiner *join, void *user);

#endif
