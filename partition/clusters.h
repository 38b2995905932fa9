/* A mesh contracted to a graph that is small enough for one rank. */
#ifndef MTN_CLUSTERS_H
#define MTN_CLUSTERS_H

#include "mesh.h"
#include "sort_and_map.h"

/* Connected cells of one rank, from a short run along the space-filling curve. */
typedef struct {
    double work;
    int32_t cells, rank;
} mtn_cluster;

/* Clusters are numbered over all ranks, in the order of ranks and slots. */
typedef struct {
    int64_t count;
    mtn_cluster *clusters;  /* this rank's */
    int32_t *cell_clusters; /* for each owned cell, a position in `clusters` */
    int64_t tie_count;
    mtn_keyed *ties; /* between any clusters, through the nodes that this rank owns: the key is
                      * lower number << 32 | higher number, and the value the strength */
} mtn_contraction;

/* `weights` is as for mtn_mesh_partition. Free the three arrays. Collective. */
mtn_contraction mtn_contract_mesh(mtn_mesh *mesh, const double *weights);

#endif
