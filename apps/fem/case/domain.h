/* A mesh with its reference elements; loops and sums over it. */
#ifndef FEM_CASE_DOMAIN_H
#define FEM_CASE_DOMAIN_H

#include "elements/element_map.h"

typedef struct {
    mtn_context *ctx;
    const char *path;
    mtn_mesh *mesh;
    int dimension;
    const fem_reference *references;
} fem_domain;

/* An `order` of 2 raises first-order cells. The context owns what this makes. Collective. */
fem_domain fem_domain_read(mtn_context *ctx, const char *path, int64_t refine, int order);

/* How many elements of a dimension this rank holds, with its ghosts. */
static inline int64_t fem_slots(const fem_domain *domain, int dimension) {
    return mtn_layout_slots(mtn_mesh_elements(domain->mesh, dimension));
}

/* Where an element's nodes and coordinates are kept. */
typedef struct {
    int64_t nodes[FEM_MOST_NODES];
    double coordinates[3 * FEM_MOST_NODES];
} fem_room;

/* After an error, the element is a point at the origin. */
fem_element fem_element_at(const fem_domain *domain, int dimension, int64_t slot, fem_room *room);

static inline fem_element fem_element_of(const fem_domain *domain, const mtn_element_batch *batch,
                                         int64_t which) {
    const fem_reference *reference = &domain->references[batch->shape];
    const int64_t first = which * reference->nodes;
    return (fem_element){reference, batch->elements[which], &batch->nodes[first],
                         &batch->coordinates[3 * first], .thread = batch->thread};
}

/* The first group that a cell is in, or -1; and its name, or NULL. */
int fem_first_group(const fem_domain *domain, int64_t cell);
const char *fem_group_of(const fem_domain *domain, int64_t cell);

/* How many of this rank's cells each node is a corner of. What waits in a list at a node should
 * pick one with few, or the hub of a fan makes the search quadratic. Free it with mtn_free. */
int32_t *fem_valences(const fem_domain *domain);

typedef void fem_visitor(const fem_element *element, void *user);

/* Visits each owned element of a dimension, on several threads. */
void fem_visit(const fem_domain *domain, int dimension, fem_visitor *visitor, void *user);

/* Sums that any thread may add to, with the same bits on any layout. */
typedef struct {
    mtn_context *ctx;
    int count;
    mtn_tally *tallies;
} fem_sums;

fem_sums fem_sums_create(mtn_context *ctx, int count);
void fem_sums_add(const fem_sums *sums, int thread, int which, double term);

/* Gives every rank the totals, and frees the sums. Collective. */
void fem_sums_finish(fem_sums *sums, double *totals);

typedef struct {
    double lower[3], upper[3], size; /* the last is the longest side */
} fem_box;

/* The box round all the nodes. Collective. */
fem_box fem_bounds(const fem_domain *domain);

/* Replaces each value by its least over the ranks. Collective. */
void fem_least(mtn_context *ctx, int count, double *values);

#endif
