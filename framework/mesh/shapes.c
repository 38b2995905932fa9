/* The table of element shapes, with nodes and sides in Gmsh's order. */
#include "shapes.h"

static const mtn_side line[] = {{1, {0}}, {1, {1}}};
static const mtn_side triangle[] = {{2, {0, 1, 3}}, {2, {1, 2, 4}}, {2, {2, 0, 5}}};
static const mtn_side quadrangle[] = {
    {2, {0, 1, 4}}, {2, {1, 2, 5}}, {2, {2, 3, 6}}, {2, {3, 0, 7}}};
static const mtn_side tetrahedron[] = {
    {3, {0, 2, 1, 6, 5, 4}},
    {3, {0, 1, 3, 4, 9, 7}},
    {3, {0, 3, 2, 7, 8, 6}},
    {3, {3, 1, 2, 9, 5, 8}},
};
static const mtn_side hexahedron[] = {
    {4, {0, 3, 2, 1, 9, 13, 11, 8, 20}},   {4, {0, 1, 5, 4, 8, 12, 16, 10, 21}},
    {4, {0, 4, 7, 3, 10, 17, 15, 9, 22}},  {4, {1, 2, 6, 5, 11, 14, 18, 12, 23}},
    {4, {2, 3, 7, 6, 13, 15, 19, 14, 24}}, {4, {4, 5, 6, 7, 16, 18, 19, 17, 25}},
};
static const mtn_side prism[] = {
    {3, {0, 2, 1, 7, 9, 6}},
    {3, {3, 4, 5, 12, 14, 13}},
    {4, {0, 1, 4, 3, 6, 10, 12, 8, 15}},
    {4, {0, 3, 5, 2, 8, 13, 11, 7, 16}},
    {4, {1, 2, 5, 4, 9, 11, 14, 10, 17}},
};
static const mtn_side pyramid[] = {
    {3, {0, 1, 4, 5, 9, 7}},    {3, {3, 0, 4, 6, 7, 12}},           {3, {1, 2, 4, 8, 11, 9}},
    {3, {2, 3, 4, 10, 12, 11}}, {4, {0, 3, 2, 1, 6, 10, 8, 5, 13}},
};

const mtn_shape_facts mtn_shapes[MTN_SHAPE_COUNT] = {
    [MTN_POINT1] = {"point1", 0, 1, 1, 0, NULL, {0}},
    [MTN_LINE2] = {"line2", 1, 2, 2, 2, line, {[1] = MTN_POINT1}},
    [MTN_LINE3] = {"line3", 1, 3, 2, 2, line, {[1] = MTN_POINT1}},
    [MTN_TRI3] = {"tri3", 2, 3, 3, 3, triangle, {[2] = MTN_LINE2}},
    [MTN_TRI6] = {"tri6", 2, 6, 3, 3, triangle, {[2] = MTN_LINE3}},
    [MTN_QUAD4] = {"quad4", 2, 4, 4, 4, quadrangle, {[2] = MTN_LINE2}},
    [MTN_QUAD8] = {"quad8", 2, 8, 4, 4, quadrangle, {[2] = MTN_LINE3}},
    [MTN_QUAD9] = {"quad9", 2, 9, 4, 4, quadrangle, {[2] = MTN_LINE3}},
    [MTN_TET4] = {"tet4", 3, 4, 4, 4, tetrahedron, {[3] = MTN_TRI3}},
    [MTN_TET10] = {"tet10", 3, 10, 4, 4, tetrahedron, {[3] = MTN_TRI6}},
    [MTN_HEX8] = {"hex8", 3, 8, 8, 6, hexahedron, {[4] = MTN_QUAD4}},
    [MTN_HEX20] = {"hex20", 3, 20, 8, 6, hexahedron, {[4] = MTN_QUAD8}},
    [MTN_HEX27] = {"hex27", 3, 27, 8, 6, hexahedron, {[4] = MTN_QUAD9}},
    [MTN_PRISM6] = {"prism6", 3, 6, 6, 5, prism, {[3] = MTN_TRI3, MTN_QUAD4}},
    [MTN_PRISM15] = {"prism15", 3, 15, 6, 5, prism, {[3] = MTN_TRI6, MTN_QUAD8}},
    [MTN_PRISM18] = {"prism18", 3, 18, 6, 5, prism, {[3] = MTN_TRI6, MTN_QUAD9}},
    [MTN_PYRAMID5] = {"pyramid5", 3, 5, 5, 5, pyramid, {[3] = MTN_TRI3, MTN_QUAD4}},
    [MTN_PYRAMID13] = {"pyramid13", 3, 13, 5, 5, pyramid, {[3] = MTN_TRI6, MTN_QUAD8}},
    [MTN_PYRAMID14] = {"pyramid14", 3, 14, 5, 5, pyramid, {[3] = MTN_TRI6, MTN_QUAD9}},
};

int mtn_shape_nodes(mtn_shape shape) {
    return mtn_is_shape(shape) ? mtn_shapes[shape].nodes : 0;
}

int mtn_shape_dimension(mtn_shape shape) {
    return mtn_is_shape(shape) ? mtn_shapes[shape].dimension : 0;
}

const char *mtn_shape_name(mtn_shape shape) {
    return mtn_is_shape(shape) ? mtn_shapes[shape].name : "unknown";
}
