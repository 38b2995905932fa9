/* A field that jumps between cells, and the regions within which it is smooth. */
#ifndef FEM_RESULTS_CELL_FIELD_H
#define FEM_RESULTS_CELL_FIELD_H

#include "case/domain.h"

enum { FEM_MOST_COMPONENTS = 6 };

/* Gives a cell's own values at each point of a rule in turn. It runs on several threads. */
typedef void fem_sampler(const mtn_element *cell, const mtn_rule *rule, double *values,
                         const void *user);

typedef struct {
    const fem_domain *domain;
    const int32_t *regions; /* positive; by cell slot, and then by node if the stride is above 1 */
    int stride;
    int64_t region_count; /* no region is above it */
    int components;       /* 3 or 6 */
    fem_sampler *sample;
    const void *user;
    mtn_field *source; /* on the nodes: what the sampler reads */
} fem_cell_field;

static inline int32_t fem_region(const fem_cell_field *field, int64_t cell, int node) {
    return field->regions[field->stride > 1 ? cell * field->stride + node : cell];
}

#endif
