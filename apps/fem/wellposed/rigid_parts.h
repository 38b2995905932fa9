/* The rigid parts of a mesh: cells that are joined through whole sides. Parts may still share nodes
 * or edges, about which they can turn. */
#ifndef FEM_WELLPOSED_RIGID_PARTS_H
#define FEM_WELLPOSED_RIGID_PARTS_H

#include "case/domain.h"

typedef struct {
    int32_t *roots;    /* by cell slot: the least slot that this rank's cells join it to */
    mtn_field *labels; /* by cell: the least cell id of its part, as MTN_INT64 */
} fem_parts;

/* Collective. */
fem_parts fem_parts_find(const fem_domain *domain);
void fem_parts_destroy(const fem_domain *domain, const fem_parts *parts);

#endif
