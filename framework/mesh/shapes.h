/* What each element shape is made of. */
#ifndef MTN_SHAPES_H
#define MTN_SHAPES_H

#include <muntin/mesh.h>

enum { MTN_SHAPE_COUNT = MTN_PYRAMID14 + 1, MTN_MOST_CORNERS = 8, MTN_MOST_SIDE_CORNERS = 4 };

/* A side, as positions among its element's nodes; a shape of lower order uses the first ones only.
 * Faces turn anticlockwise seen from outside, and edges have their element on the left. */
typedef struct {
    uint8_t corners;
    uint8_t nodes[9];
} mtn_side;

typedef struct {
    const char *name;
    int dimension, nodes, corners, side_count;
    const mtn_side *sides;
    mtn_shape side_shapes[MTN_MOST_SIDE_CORNERS + 1]; /* by a side's number of corners */
} mtn_shape_facts;

extern const mtn_shape_facts mtn_shapes[MTN_SHAPE_COUNT];

static inline bool mtn_is_shape(mtn_shape shape) {
    return (unsigned)shape < MTN_SHAPE_COUNT;
}

#endif
