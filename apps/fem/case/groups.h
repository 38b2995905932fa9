/* Finding the groups that a case names, and their elements. */
#ifndef FEM_CASE_GROUPS_H
#define FEM_CASE_GROUPS_H

#include "domain.h"

typedef struct fem_alias fem_alias;

/* An index of the groups of cells, or of those of lower dimension. */
typedef struct {
    const fem_domain *domain;
    bool of_cells;
    int64_t alias_count;
    fem_alias *aliases;
    int64_t *starts; /* group g has the slots members[starts[g]] to members[starts[g + 1] - 1] */
    int32_t *members;
    int *found; /* room for every group */
} fem_groups;

fem_groups fem_groups_create(const fem_domain *domain, bool of_cells);
void fem_groups_destroy(const fem_groups *groups);

/* Puts in groups->found those that a node's key names, and returns how many. Refuses a key that
 * names none, or is ambiguous. */
int fem_find_groups(const fem_groups *groups, const mtn_yaml *node);

#endif
