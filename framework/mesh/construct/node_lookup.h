/* The nodes of a mesh's input, shared among the ranks in order of their tags. All calls are
 * collective. */
#ifndef MTN_BUILD_NODE_LOOKUP_H
#define MTN_BUILD_NODE_LOOKUP_H

#include "mesh.h"
#include "sort_and_map.h"

enum { MTN_UNUSED_NODE = -1, MTN_MISSING_NODE = -2 }; /* in place of an id */

typedef struct {
    mtn_context *ctx;
    uint64_t *cuts;
    int64_t count;
    mtn_node *nodes;
    double (*points)[3];
    mtn_id_map positions; /* by tag */
} mtn_directory;

/* Refuses a tag that is at two points. */
mtn_directory mtn_directory_create(mtn_context *ctx, const mtn_mesh_desc *desc);
void mtn_directory_free(mtn_directory *directory);

/* Gives ids and keys to the nodes that any rank lists, and returns their number. */
int64_t mtn_directory_number(mtn_directory *directory, int64_t count, const int64_t *tags);

mtn_node *mtn_directory_nodes(mtn_directory *directory, int64_t count, const int64_t *tags);
double *mtn_directory_points(mtn_directory *directory, int64_t count, const int64_t *tags);

/* Says whether any rank has a culprit, that is, one below INT64_MAX, and makes it the least. So a
 * message does not depend on who brought what. */
static inline bool mtn_find_culprit(mtn_context *ctx, int64_t *culprit) {
    *culprit = mtn_all_min(ctx, *culprit);
    return mtn_ok(ctx) && *culprit != INT64_MAX;
}

#endif
