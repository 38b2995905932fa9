/* A mesh with its reference elements; loops and sums over it. */
#ifndef FEM_DOMAIN_H
#define FEM_DOMAIN_H

#include "element.h"

typedef struct {
    mtn_context *ctx;
    const char *path;
    mtn_mesh *mesh;
    int dimension;
    const fem_reference *references;
} fem_domain;

/* The context owns what this makes. Collective. */
fem_domain fem_domain_read(mtn_context *ctx, const char *path, int64_t refine);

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

/* Replaces each value by its least over the ranks. Collective. */
void fem_least(mtn_context *ctx, int count, double *values);

#endif
