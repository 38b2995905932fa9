/* A mesh, and loops over it. */
#ifndef FEM_CASE_DOMAIN_H
#define FEM_CASE_DOMAIN_H

#include "vectors.h"

typedef struct {
    mtn_context *ctx;
    const char *path;
    mtn_mesh *mesh;
    int dimension;
} fem_domain;

/* An `order` of 2 raises first-order cells. The context owns what this makes. Collective. */
fem_domain fem_domain_read(mtn_context *ctx, const char *path, int64_t refine, int order);

/* How many elements of a dimension this rank holds, with its ghosts. */
static inline int64_t fem_slots(const fem_domain *domain, int dimension) {
    return mtn_layout_slots(mtn_mesh_elements(domain->mesh, dimension));
}

/* Assembly takes elements in no order in memory, so a kernel asks early for their nodes' values. */
static inline void fem_prefetch(const mtn_element_batch *batch, const double *field,
                                int components) {
    for (int64_t at = batch->count * mtn_shape_nodes(batch->shape); at-- > 0;)
        __builtin_prefetch(&field[batch->nodes[at] * components]);
}

/* The first group that a cell is in, or -1; and its name, or NULL. */
int fem_first_group(const fem_domain *domain, int64_t cell);
const char *fem_group_of(const fem_domain *domain, int64_t cell);

/* What a loop declares. The kernel's `in` has the reads and then the updates, and its `out` the
 * updates; a NULL field is left out. */
enum { FEM_MOST_USES = 7 };
typedef struct {
    mtn_field *reads[FEM_MOST_USES], *updates[FEM_MOST_USES];
    mtn_matrix *matrix; /* that elements add to, as to the vector; either may be NULL */
    mtn_field *vector;
    int reductions;
    mtn_op op;
    double *results;
} fem_uses;

/* Each runs a loop once. That over slots reads no ghosts. Collective. */
void fem_for_elements(const fem_domain *domain, int dimension, mtn_element_kernel *kernel,
                      void *user, fem_uses uses);
void fem_for_slots(mtn_layout *layout, mtn_slot_kernel *kernel, void *user, fem_uses uses);

static inline void fem_for_nodes(const fem_domain *domain, mtn_slot_kernel *kernel, void *user,
                                 fem_uses uses) {
    fem_for_slots(mtn_mesh_nodes(domain->mesh), kernel, user, uses);
}

typedef struct {
    double lower[3], upper[3], size; /* the last is the longest side */
} fem_box;

/* A distance that is less than this part of the box's size is rounding error. */
#define FEM_FLAT 1e-9

/* The box round all the nodes. Collective. */
fem_box fem_bounds(const fem_domain *domain);

/* Replaces each value by its least over the ranks. Collective. */
void fem_least(mtn_context *ctx, int count, double *values);

#endif
