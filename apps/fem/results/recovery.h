/* Recovers a smooth field at the nodes from one that jumps between cells, such as a stress. Each
 * region is recovered from its own cells, so a node has a value for every region that meets there.
 */
#ifndef FEM_RESULTS_RECOVERY_H
#define FEM_RESULTS_RECOVERY_H

#include "case/domain.h"

enum { FEM_MOST_COMPONENTS = 6 };

/* Gives a cell's own values at each point of a rule in turn. It runs on several threads. */
typedef void fem_sampler(const fem_element *cell, const fem_rule *rule, double *values,
                         const void *user);

typedef struct {
    const fem_domain *domain;
    const int32_t *regions; /* positive; by cell slot, and then by node if the stride is above 1 */
    int stride;
    int components;
    fem_sampler *sample;
    const void *user;
} fem_cell_field;

static inline int32_t fem_region(const fem_cell_field *field, int64_t cell, int node) {
    return field->regions[field->stride > 1 ? cell * field->stride + node : cell];
}

typedef struct fem_recovery fem_recovery;

/* The context owns the result, which is NULL after an error. Collective. */
const fem_recovery *fem_recover(const fem_cell_field *field);

/* Gives the values at each node of a cell in turn, as the cell's region has them. */
void fem_recovered_in(const fem_recovery *recovery, const fem_element *cell, double *values);

/* Gives each owned node the values of the region in which `size` of them is greatest. */
void fem_recovered_greatest(const fem_recovery *recovery, double size(const double *),
                            double *values);

#endif
