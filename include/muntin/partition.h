/* Balanced partitions with small cuts, by SCOTCH. The same input always gives the same owners. */
#ifndef MUNTIN_PARTITION_H
#define MUNTIN_PARTITION_H

#include <muntin/base.h>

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
    int parts;                  /* the number of ranks by default */
} mtn_graph_desc;
#define MTN_GRAPH(...)                                                                             \
    { .struct_size = sizeof(mtn_graph_desc), __VA_ARGS__ }

/* Puts each vertex's part in `owners`. They do not depend on which rank brought which vertex, and
 * no part is empty unless there are fewer vertices than parts. Rank 0 gathers the graph, which may
 * list up to 2^28 vertices and as many edges. Collective. */
MTN_API void mtn_partition_graph(mtn_context *ctx, const mtn_graph_desc *graph, int *owners);

/* Partitions the cells among the ranks and moves the mesh. `weights` holds the work of each owned
 * cell, or is NULL on every rank for equal work. A balanced partition stays unless a smaller cut is
 * found. Collective. */
MTN_API void mtn_partition_mesh(mtn_mesh *mesh, const double *weights);

#endif
