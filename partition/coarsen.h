/* A graph that is spread over the ranks by its ids, and its contraction. Weights are whole numbers,
 * so that no sum depends on the order of its terms. All calls are collective. */
#ifndef MTN_COARSEN_H
#define MTN_COARSEN_H

#include "construct/piece.h"
#include "scotch/scotch_cut.h"

typedef struct {
    int64_t id, weight;
} mtn_vertex;

typedef struct {
    int64_t from, to, weight;
} mtn_graph_arc;

/* A vertex is at its id's home, with the arcs from it. Each edge is two arcs. */
typedef struct {
    int64_t vertex_count, arc_count;
    mtn_vertex *vertices; /* by id */
    mtn_graph_arc *arcs;  /* by `from` and then `to` */
    mtn_id_map positions; /* of the vertices */
} mtn_spread_graph;

/* The rank for each record that starts with an id. */
int *mtn_homes_of(mtn_context *ctx, int64_t count, size_t size, const void *records);

/* Replaces such records by those whose home is here. */
void *mtn_send_home(mtn_context *ctx, int64_t *count, size_t size, void *records);

/* These two put the graph's vertices, or its arcs, in order. Of equal arcs one is left, with the
 * sum or the greatest of their weights; loops go. Both are local. */
void mtn_order_vertices(mtn_context *ctx, mtn_spread_graph *graph);
void mtn_order_arcs(mtn_context *ctx, mtn_spread_graph *graph, mtn_op op);

/* Returns a graph of about half the vertices, and for each vertex here the id of the one that it
 * went into. The graph loses its arcs. `round` seeds the choices. */
mtn_spread_graph mtn_coarsen(mtn_context *ctx, mtn_spread_graph *graph, int round,
                             int64_t **parents);

#endif
