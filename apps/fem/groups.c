/* Matches a name or a number to groups, and says what the mesh has when none matches. */
#include "groups.h"

#include "text.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { MOST_LISTED = 24 };

/* From worst to best. */
typedef enum { NO_MATCH, OTHER_CASE, SAME_NUMBER, SAME_NAME } likeness;

static const char *const kinds[] = {"points", "curves", "surfaces", "volumes"};

static bool is_number_of(mtn_group group, const char *key) {
    char number[24];
    snprintf(number, sizeof number, "%lld", (long long)group.tag);
    return strcmp(number, key) == 0;
}

static likeness compare(mtn_group group, const char *key) {
    if (strcmp(group.name, key) == 0 && !is_number_of(group, key))
        return SAME_NAME;
    if (is_number_of(group, key))
        return SAME_NUMBER;
    return strcasecmp(group.name, key) == 0 ? OTHER_CASE : NO_MATCH;
}

static bool has_role(const fem_domain *domain, mtn_group group, bool of_cells) {
    return of_cells ? group.dimension == domain->dimension : group.dimension < domain->dimension;
}

static int best_matches(const fem_domain *domain, const char *key, bool of_cells, int *found) {
    likeness best = OTHER_CASE;
    int count = 0;
    for (int g = 0; g < mtn_mesh_group_count(domain->mesh); g++) {
        const mtn_group group = mtn_mesh_group(domain->mesh, g);
        const likeness match = compare(group, key);
        if (!has_role(domain, group, of_cells) || match < best)
            continue;
        if (match > best)
            count = 0;
        best = match;
        found[count++] = g;
    }
    return count;
}

static const char *list_groups(const fem_domain *domain, bool of_cells) {
    const char *list = "";
    int count = 0;
    for (int g = 0; g < mtn_mesh_group_count(domain->mesh); g++) {
        const mtn_group group = mtn_mesh_group(domain->mesh, g);
        if (has_role(domain, group, of_cells) && strcmp(group.name, "*") != 0 &&
            count++ < MOST_LISTED)
            list = fem_format(domain->ctx, "%s%s\"%s\"", list, *list ? ", " : "", group.name);
    }
    if (count == 0)
        return of_cells ? "none, so give one material: for all cells"
                        : "none, but \"*\" is the whole outer boundary";
    return count > MOST_LISTED
               ? fem_format(domain->ctx, "%s and %d more", list, count - MOST_LISTED)
               : list;
}

static void refuse_unknown(const fem_domain *domain, const mtn_yaml *node, bool of_cells,
                           int *scratch) {
    const char *role = of_cells ? "group of cells" : "boundary";
    const char *list = list_groups(domain, of_cells);
    const char *hint =
        of_cells || domain->dimension == 3
            ? ""
            : fem_format(
                  domain->ctx,
                  ". If it should be %d-D, put its %s in a physical group too, and run gmsh -%d",
                  domain->dimension + 1, kinds[domain->dimension + 1], domain->dimension + 1);
    if (best_matches(domain, node->key, !of_cells, scratch) > 0)
        mtn_yaml_refuse(domain->ctx, node,
                        "\"%s\" is a group of %s, which in this %d-D mesh is not a %s; it has %s%s",
                        node->key, kinds[mtn_mesh_group(domain->mesh, scratch[0]).dimension],
                        domain->dimension, role, list, hint);
    else
        mtn_yaml_refuse(domain->ctx, node, "the mesh has no %s \"%s\"; it has %s", role, node->key,
                        list);
}

/* Gmsh numbers each dimension's groups separately, so equal numbers mean nothing. */
static int keep_highest(const fem_domain *domain, const mtn_yaml *node, int count, int *found) {
    for (int i = 1; i < count; i++)
        if (mtn_mesh_group(domain->mesh, found[i]).dimension >
            mtn_mesh_group(domain->mesh, found[0]).dimension)
            found[0] = found[i];
    mtn_warn(domain->ctx,
             "%s:%d: %d groups have the number %s; using the %s. Name them in Gmsh to use another",
             node->file, node->line, count, node->key,
             kinds[mtn_mesh_group(domain->mesh, found[0]).dimension]);
    return 1;
}

int fem_find_groups(const fem_domain *domain, const mtn_yaml *node, bool of_cells, int *found) {
    const int count = best_matches(domain, node->key, of_cells, found);
    if (count == 0) {
        refuse_unknown(domain, node, of_cells, found);
        return 0;
    }
    const mtn_group first = mtn_mesh_group(domain->mesh, found[0]);
    if (count > 1 && mtn_ok(domain->ctx) && is_number_of(first, node->key))
        return keep_highest(domain, node, count, found);
    for (int i = 1; i < count; i++) {
        const mtn_group other = mtn_mesh_group(domain->mesh, found[i]);
        if (mtn_ok(domain->ctx) && strcmp(first.name, other.name) != 0)
            mtn_yaml_refuse(domain->ctx, node,
                            "\"%s\" could be \"%s\" or \"%s\"; write it as the mesh does",
                            node->key, first.name, other.name);
    }
    return count;
}
