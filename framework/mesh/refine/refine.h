/* The parts of uniform refinement, in size or in order: what each shape becomes, and how new nodes
 * get their numbers. */
#ifndef MTN_REFINE_H
#define MTN_REFINE_H

#include "construct/piece.h"

/* A hex27 has the most: 5^3 points, and 8 children of 27 nodes. */
enum { MTN_MOST_POINTS = 125, MTN_MOST_CHILD_NODES = 8 * MTN_MOST_ELEMENT_NODES };
enum { MTN_CHILD_PATTERNS = 2, MTN_DIAGONALS = 3 };

/* A point of an element, as a weighted sum of some of its nodes. */
typedef struct {
    int count;
    uint8_t nodes[MTN_MOST_ELEMENT_NODES];
    int8_t shares[MTN_MOST_ELEMENT_NODES]; /* the weights in 64ths, which is exact on a side */
    double weights[MTN_MOST_ELEMENT_NODES];
} mtn_blend;

/* The children of one shape. Only a pyramid has a second pattern, of tetrahedra. */
typedef struct {
    mtn_shape shape;
    int count;
    /* Child after child, for each diagonal that a tetrahedron may be cut along. Diagonal d starts
     * on the edge from corner 0 to corner d + 1. */
    uint8_t points[MTN_DIAGONALS][MTN_MOST_CHILD_NODES];
} mtn_child_pattern;

/* The points are the parent's first `old_count` nodes, and then the new ones. If the parent has
 * further nodes, these are its new points, and it offers them to its neighbours. */
typedef struct {
    int old_count, new_count;
    mtn_blend new_points[MTN_MOST_POINTS];
    mtn_child_pattern children[MTN_CHILD_PATTERNS];
} mtn_refine_pattern;

/* These fill in a zeroed pattern: to halve a shape, or to replace it by one child with the same
 * corners. */
void mtn_pattern_derive(mtn_shape shape, mtn_refine_pattern *pattern);
void mtn_pattern_raise(mtn_shape shape, mtn_shape child, mtn_refine_pattern *pattern);

/* An element's call for a new node. The elements that share the node give it the same leader and
 * hash, and the one of least precedence makes it. */
typedef struct {
    int64_t leader; /* the least id in the blend */
    uint64_t hash;
    int64_t precedence; /* to offer a node that exists, -1 minus its tag */
} mtn_id_request;

typedef struct {
    int64_t number; /* from 0, without gaps, and the same on any layout; or as an offer's */
    bool makes;
} mtn_id_reply;

/* Answers each claim. Collective. */
mtn_id_reply *mtn_grant_claims(const mtn_mesh *mesh, int64_t count, const mtn_id_request *claims);

/* A new node is a blend of the nodes in these slots. */
typedef struct {
    const mtn_blend *blend;
    const int32_t *nodes;
} mtn_node_origin;

/* An element of the fine mesh is known by its tag, and by the sum of a term for each node. */
typedef struct {
    uint64_t key;
    int64_t tag, parent;
} mtn_child;

static inline uint64_t mtn_child_key_term(int64_t node_tag) {
    return mtn_hash_word(~(uint64_t)node_tag);
}

/* Where this rank's part of a fine mesh came from. Only what fields need is filled in. */
typedef struct {
    mtn_layout *nodes;        /* whose ids are tags: the owned old nodes, and then new ones */
    mtn_node_origin *origins; /* of the new ones */
    mtn_array children[4];    /* of mtn_child, by dimension */
} mtn_ancestry;

/* Makes `coarse` into `fine`, with its own fields, faces and handles. It frees the other two
 * arguments. Collective. */
void mtn_mesh_succeed(mtn_mesh *coarse, mtn_ancestry *ancestry, mtn_mesh *fine);

/* Replaces a mesh's elements by their children. `patterns` has one for each shape. Messages say
 * that we cannot do `action`. Collective. */
void mtn_mesh_refine_once(mtn_mesh *coarse, const mtn_refine_pattern *patterns, const char *action);

#endif
