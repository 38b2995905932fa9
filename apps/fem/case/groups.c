/* Matches a name or a number to groups, and says what the mesh has when none matches. */
#include "groups.h"

#include "text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MOST_LISTED = 24 };

/* From worst to best. */
typedef enum { SAME_KIND_AND_NUMBER, OTHER_CASE, SAME_NUMBER, SAME_NAME } likeness;

static const char *const kinds[] = {"point", "curve", "surface", "volume"};

/* One way to write a group: its name, its number, or its kind and number, as in "curve 3". */
struct fem_alias {
    const char *text;
    int group;
    bool by_number;
};

static bool has_role(const fem_domain *domain, mtn_group group, bool of_cells) {
    return of_cells ? group.dimension == domain->dimension : group.dimension < domain->dimension;
}

static const char *kind_and_number(const fem_domain *domain, int position) {
    const mtn_group group = mtn_mesh_group(domain->mesh, position);
    return fem_format(domain->ctx, "%s %lld", kinds[group.dimension], (long long)group.tag);
}

static int by_text(const void *a, const void *b) {
    const fem_alias *left = a, *right = b;
    const int order = strcasecmp(left->text, right->text);
    return order ? order : left->group - right->group;
}

static void list_aliases(fem_groups *groups) {
    const fem_domain *domain = groups->domain;
    const int count = mtn_mesh_group_count(domain->mesh);
    fem_alias *aliases = groups->aliases =
        mtn_alloc(domain->ctx, 3 * (int64_t)count, sizeof *aliases);
    for (int g = 0; g < count; g++) {
        const char *name = mtn_mesh_group(domain->mesh, g).name, *both = kind_and_number(domain, g);
        if (!mtn_ok(domain->ctx))
            return;
        const char *number = strchr(both, ' ') + 1;
        aliases[groups->alias_count++] = (fem_alias){both, g, true};
        aliases[groups->alias_count++] = (fem_alias){number, g, true};
        if (strcmp(name, number) != 0)
            aliases[groups->alias_count++] = (fem_alias){name, g, false};
    }
    if (aliases)
        qsort(aliases, (size_t)groups->alias_count, sizeof *aliases, by_text);
}

/* Moves ends[g] past each member of group g, and stores the members if there is room. */
static void walk_members(const fem_groups *groups, int64_t *ends) {
    const fem_domain *domain = groups->domain;
    const int lowest = groups->of_cells ? domain->dimension : 0;
    for (int d = lowest; d < domain->dimension + groups->of_cells; d++)
        for (int64_t slot = 0, slots = fem_slots(domain, d); slot < slots; slot++)
            for (int k = 0, g; (g = mtn_mesh_element_group(domain->mesh, d, slot, k)) >= 0; k++) {
                if (groups->members)
                    groups->members[ends[g]] = (int32_t)slot;
                ends[g]++;
            }
}

fem_groups fem_groups_create(const fem_domain *domain, bool of_cells) {
    const int count = mtn_mesh_group_count(domain->mesh);
    fem_groups groups = {.domain = domain,
                         .of_cells = of_cells,
                         .starts = mtn_alloc(domain->ctx, count + 2, sizeof(int64_t)),
                         .found = mtn_alloc(domain->ctx, count + 1, sizeof(int))};
    list_aliases(&groups);
    if (!mtn_ok(domain->ctx))
        return groups;
    walk_members(&groups, groups.starts + 2);
    for (int g = 0; g < count; g++)
        groups.starts[g + 2] += groups.starts[g + 1];
    groups.members = mtn_alloc(domain->ctx, groups.starts[count + 1], sizeof(int32_t));
    walk_members(&groups, groups.starts + 1);
    return groups;
}

void fem_groups_destroy(const fem_groups *groups) {
    mtn_free(groups->domain->ctx, groups->aliases);
    mtn_free(groups->domain->ctx, groups->starts);
    mtn_free(groups->domain->ctx, groups->members);
    mtn_free(groups->domain->ctx, groups->found);
}

/* Puts the groups that match best in groups->found, and returns how many. */
static int best_matches(const fem_groups *groups, const char *key, bool of_cells, likeness *best) {
    const fem_alias *alias = groups->aliases, *end = alias + groups->alias_count;
    for (const fem_alias *after = end; alias < after;) {
        const fem_alias *middle = alias + (after - alias) / 2;
        if (strcasecmp(middle->text, key) < 0)
            alias = middle + 1;
        else
            after = middle;
    }
    int count = 0;
    *best = OTHER_CASE;
    for (; alias < end && strcasecmp(alias->text, key) == 0; alias++) {
        likeness match = strcmp(alias->text, key) == 0 ? SAME_NAME : OTHER_CASE;
        if (alias->by_number)
            match = isalpha((unsigned char)*key) ? SAME_KIND_AND_NUMBER : SAME_NUMBER;
        const mtn_group group = mtn_mesh_group(groups->domain->mesh, alias->group);
        if (!has_role(groups->domain, group, of_cells) || (count > 0 && match < *best))
            continue;
        if (match != *best)
            count = 0;
        *best = match;
        groups->found[count++] = alias->group;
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

static void refuse_unknown(const fem_groups *groups, const mtn_yaml *node) {
    const fem_domain *domain = groups->domain;
    const bool of_cells = groups->of_cells;
    const char *role = of_cells ? "group of cells" : "boundary";
    const char *list = list_groups(domain, of_cells);
    const char *hint =
        of_cells || domain->dimension == 3
            ? ""
            : fem_format(
                  domain->ctx,
                  ". If it should be %d-D, put its %ss in a physical group too, and run gmsh -%d",
                  domain->dimension + 1, kinds[domain->dimension + 1], domain->dimension + 1);
    likeness match;
    if (best_matches(groups, node->key, !of_cells, &match) > 0)
        mtn_yaml_refuse(
            domain->ctx, node,
            "\"%s\" is a group of %ss, which in this %d-D mesh is not a %s; it has %s%s", node->key,
            kinds[mtn_mesh_group(domain->mesh, groups->found[0]).dimension], domain->dimension,
            role, list, hint);
    else
        mtn_yaml_refuse(domain->ctx, node, "the mesh has no %s \"%s\"; it has %s", role, node->key,
                        list);
}

int fem_find_groups(const fem_groups *groups, const mtn_yaml *node) {
    const fem_domain *domain = groups->domain;
    const int *found = groups->found;
    likeness match;
    const int count = best_matches(groups, node->key, groups->of_cells, &match);
    if (count == 0)
        refuse_unknown(groups, node);
    /* Gmsh numbers each dimension's groups separately, so equal numbers mean nothing. */
    if (count > 1 && match == SAME_NUMBER)
        mtn_yaml_refuse(domain->ctx, node, "\"%s\" could be \"%s\" or \"%s\"; write one of those",
                        node->key, kind_and_number(domain, found[count - 1]),
                        kind_and_number(domain, found[count - 2]));
    for (int i = 1; i < count && mtn_ok(domain->ctx); i++) {
        const char *first = mtn_mesh_group(domain->mesh, found[0]).name;
        const char *other = mtn_mesh_group(domain->mesh, found[i]).name;
        if (strcmp(first, other) != 0)
            mtn_yaml_refuse(domain->ctx, node,
                            "\"%s\" could be \"%s\" or \"%s\"; write it as the mesh does",
                            node->key, first, other);
    }
    return count;
}
