/* Recovers a smooth field at the nodes from one that jumps between cells, such as a stress. Each
 * region is recovered from its own cells, so a node has a value for every region that meets there.
 */
#ifndef FEM_RESULTS_RECOVERY_H
#define FEM_RESULTS_RECOVERY_H

#include "cell_field.h"

typedef struct fem_recovery fem_recovery;

/* The context owns the result, which is NULL after an error. Collective. */
const fem_recovery *fem_recover(const fem_cell_field *field);

/* What a loop that uses the next two calls must read. The second is NULL for a single region. */
mtn_field *fem_recovered_means(const fem_recovery *recovery);
mtn_field *fem_recovered_regions(const fem_recovery *recovery);

/* Gives the values at each node of a cell in turn, as the cell's region has them. */
void fem_recovered_in(const fem_recovery *recovery, const mtn_element *cell, double *values);

/* Gives an owned node the values of the region in which `size` of them is greatest. */
void fem_recovered_greatest(const fem_recovery *recovery, double size(const double *), int64_t node,
                            double *values);

#endif
