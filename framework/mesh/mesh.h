/* The inside of a mesh. */
#ifndef MTN_MESH_H
#define MTN_MESH_H

#include "layout.h"
#include <muntin/mesh.h>

enum { MTN_MOST_ELEMENT_NODES = 27 };

/* The elements of one dimension that this rank holds, by slot. */
typedef struct {
    mtn_layout *layout;
    uint8_t *shapes;  /* mtn_shape */
    int64_t *offsets; /* element e has nodes[offsets[e]] to nodes[offsets[e + 1] - 1] */
    int32_t *nodes;   /* slots */
} mtn_elements;

/* Owned nodes, and owned cells, have slots in the order of a space-filling curve, so that
 * neighbours in space are near in memory. */
struct mtn_mesh {
    mtn_context *ctx;
    int dimension;
    mtn_layout *nodes;
    mtn_field *coordinates;
    mtn_elements elements[4];
};

#endif
