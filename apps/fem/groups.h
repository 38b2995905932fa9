/* Finding the groups of a mesh that a case file names. */
#ifndef FEM_GROUPS_H
#define FEM_GROUPS_H

#include "domain.h"

/* Puts in `found`, which has room for all the mesh's groups, those that a node's key names, and
 * returns how many. They are groups of cells, or else of lower dimensions. Naming none is refused.
 */
int fem_find_groups(const fem_domain *domain, const mtn_yaml *node, bool of_cells, int *found);

#endif
