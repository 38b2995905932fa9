/* The inside of a mesh. */
#ifndef MTN_MESH_H
#define MTN_MESH_H

#include "layout.h"
#include "rebalance_policy.h"
#include "shapes.h"
#include <muntin/reference.h>

/* Loops shorter than this are not worth waking threads for. */
enum { MTN_THREADED_COUNT = 2048 };

/* For each block of owned nodes, the elements of one dimension that touch its rows. One thread
 * assembles a block. */
typedef struct {
    int64_t count;
    int shift;         /* row r is in block r >> shift */
    int64_t *offsets;  /* block b has elements[offsets[b]] to elements[offsets[b + 1] - 1] */
    int32_t *elements; /* slots, in ascending id */
} mtn_row_blocks;

/* The elements of one dimension that this rank holds, by slot. */
typedef struct {
    mtn_layout *layout;
    uint8_t *shapes;  /* mtn_shape */
    int64_t *offsets; /* element e has nodes[offsets[e]] to nodes[offsets[e + 1] - 1] */
    int32_t *nodes;   /* slots */
    int64_t *tags;
    int32_t *groups; /* `group_room` for each element: positions of groups plus one, then zeros */
    int node_room, group_room; /* the most that an element has on any rank */
    mtn_row_blocks blocks;     /* made on first use */
    int32_t *_Atomic cells;    /* likewise, for mtn_mesh_side_cell */
} mtn_elements;

/* What travels with a node's id. Its place on the curve is fixed when the mesh is created. */
typedef struct {
    uint64_t key;
    int64_t id, tag;
    int owner;
} mtn_node;

typedef struct mtn_face_table mtn_face_table;

/* A quadrature rule, which any thread may make on first use. The count is set last. */
typedef struct {
    _Atomic int count;
    mtn_sample *samples;
} mtn_kept_rule;

/* Owned nodes, and owned cells, have slots in the order of a space-filling curve, so that
 * neighbours in space are near in memory. */
struct mtn_mesh {
    mtn_context *ctx;
    char *name; /* for messages */
    int dimension;
    mtn_layout *nodes;
    mtn_field *coordinates;
    mtn_elements elements[4];
    mtn_node *node_facts; /* by slot */
    int64_t node_total;
    int group_count;
    mtn_group *groups;
    int outer_boundary; /* the position of the group "*", or -1 */
    int layers;         /* of ghost cells; 0 until the mesh has faces */
    mtn_face_table *faces;
    mtn_balance balance; /* started by the first mtn_mesh_rebalance */
    mtn_kept_rule rules[MTN_SHAPE_COUNT][MTN_MOST_DEGREE + 1];
};

extern const mtn_container_type mtn_mesh_type;

/* As mtn_mesh_create, and calls `release` as soon as the nodes and blocks have been read, so that
 * they need not lie in memory beside the mesh. After an error it may not be called. */
mtn_mesh *mtn_mesh_create_and_release(mtn_context *ctx, const mtn_mesh_desc *desc,
                                      void (*release)(void *user), void *user);

/* Makes matrices stale as a move does, so that a program fails alike whether or not slots change.
 */
static inline void mtn_mesh_count_move(const mtn_mesh *mesh) {
    mesh->nodes->generation++;
    for (int d = 0; d < 4; d++)
        mesh->elements[d].layout->generation++;
}

/* The blocks have the same rows for every dimension. Check mtn_ok. */
mtn_row_blocks mtn_mesh_row_blocks(mtn_mesh *mesh, int dimension);

/* Frees the arrays, and keeps the layout. */
void mtn_elements_free(mtn_context *ctx, mtn_elements *elements);

/* Appends a copy of the group, and returns its position. */
int mtn_mesh_add_group(mtn_mesh *mesh, mtn_group group);

#endif
