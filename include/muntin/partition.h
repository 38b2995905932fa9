/* Balanced partitions with small cuts, by SCOTCH. The same input always gives the same owners. */
#ifndef MUNTIN_PARTITION_H
#define MUNTIN_PARTITION_H

#include <muntin/adaptive.h>

/* This rank's vertices of an undirected graph. An edge may be listed at one end or at both, and
 * counts once, with its largest weight. Loops are ignored. */
typedef struct {
    size_t struct_size;
    int64_t vertex_count;
    const int64_t *ids;         /* global, distinct, not negative */
    const int64_t *offsets;     /* vertex v has edges offsets[v] to offsets[v + 1] - 1 */
    const int64_t *neighbors;   /* the id at each edge's other end */
    const double *weights;      /* each vertex's work, not negative; equal by default */
    const double *edge_weights; /* each edge's cost if it is cut; equal by default */
    int parts;                  /* by default the ranks, which are cut node by node */
} mtn_graph_desc;
#define MTN_GRAPH(...)                                                                             \
    { .struct_size = sizeof(mtn_graph_desc), __VA_ARGS__ }

/* Puts each vertex's part in `owners`. They do not depend on which rank brought which vertex, and
 * no part is empty unless there are fewer vertices than parts. A large graph is contracted first,
 * or cut where it lies by PT-Scotch, so no rank holds the whole. Collective. */
MTN_API void mtn_graph_partition(mtn_context *ctx, const mtn_graph_desc *graph, int *owners);

/* A balancer for an adaptive grid. It regains the balance while moving few blocks and cutting few
 * faces. SCOTCH cuts a graph of about 256 clusters of blocks for each rank. `work` may be NULL on
 * every rank, for equal work. Collective. */
MTN_API void mtn_graph_balancer(mtn_adaptive *grid, const double *work, int *owners);

/* Declares --balancer curve|graph and --work counted|timed, which set `balancer` and `timed` if
 * they are given. A restart may change both. */
MTN_API void mtn_option_balancer(mtn_context *ctx, mtn_adaptive_desc *desc);

/* The calls below are collective. `weights` holds the work of each owned cell, or is NULL on every
 * rank for equal work. Cuts go among the machine's nodes first, and then among each node's ranks.
 */

/* Partitions the cells among the ranks and moves the mesh. A balanced partition stays unless a
 * cut is found that is a tenth smaller, but even then matrices must be made again. */
MTN_API void mtn_mesh_partition(mtn_mesh *mesh, const double *weights);

/* Regains the balance while moving few cells, and returns how many changed their rank. Unless that
 * is 0, the mesh has moved. */
MTN_API int64_t mtn_mesh_repartition(mtn_mesh *mesh, const double *weights);

/* Call it once a step. It partitions the first time, and later repartitions when that pays, or as
 * --rebalance says if mtn_option_rebalance declared it. `work` is a field of one double on the
 * cells: what each costs a step, from 1 to 1e9, in units of about one face's flux. The result is as
 * for mtn_mesh_repartition. */
MTN_API int64_t mtn_mesh_rebalance(mtn_mesh *mesh, const mtn_field *work);

/* The greatest work of a rank over the mean. */
MTN_API double mtn_mesh_imbalance(mtn_mesh *mesh, const double *weights);

/* A mesh node whose cells are on r ranks of m machine nodes adds m - 1 to the cut between nodes,
 * and r - m to the cut within them. */
MTN_API void mtn_mesh_cut(mtn_mesh *mesh, int64_t *between_nodes, int64_t *within_nodes);

/* Puts these in the summary, as `imbalance`, `cut_between_nodes` and `cut_within_nodes`. */
MTN_API void mtn_mesh_report_partition(mtn_mesh *mesh, const double *weights);

#endif
