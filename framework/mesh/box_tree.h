/* Finding which of many boxes meet another, on one rank or among the ranks. */
#ifndef MTN_BOX_TREE_H
#define MTN_BOX_TREE_H

#include "hilbert.h"
#include <math.h>

#define MTN_NOWHERE                                                                                \
    ((mtn_bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

/* A box with a NaN meets none. */
static inline bool mtn_boxes_meet(const mtn_bounds *a, const mtn_bounds *b) {
    for (int axis = 0; axis < 3; axis++)
        if (!(a->lower[axis] <= b->upper[axis] && b->lower[axis] <= a->upper[axis]))
            return false;
    return true;
}

/* The leaves `first` to end - 1. Branches are numbered in preorder, and n leaves have 2 n - 1. */
typedef struct {
    int64_t number, first, end;
} mtn_box_branch;

/* Half 0 or half 1 of a branch with several leaves. */
static inline mtn_box_branch mtn_box_half(mtn_box_branch top, int which) {
    const int64_t half = (top.end - top.first) / 2;
    return which ? (mtn_box_branch){top.number + 2 * half, top.first + half, top.end}
                 : (mtn_box_branch){top.number + 1, top.first, top.first + half};
}

typedef struct {
    mtn_box_branch root;
    mtn_keyed *leaves; /* the values are items, along a space-filling curve */
    mtn_bounds *boxes; /* by branch */
} mtn_box_tree;

typedef mtn_bounds mtn_box_of(int64_t item, const void *user);

/* After an error the tree is empty. Both are local. */
mtn_box_tree mtn_box_tree_create(mtn_context *ctx, int64_t count, mtn_box_of *box_of,
                                 const void *user);
void mtn_box_tree_free(mtn_context *ctx, mtn_box_tree *tree);

/* Visits the items that meet a box, until one visit returns true, and says whether one did. A NULL
 * `visit` always does. Any thread may call it. */
bool mtn_box_tree_search(const mtn_box_tree *tree, const mtn_bounds *box,
                         bool visit(int64_t item, void *user), void *user);

/* Copy i, of item items[i], is for rank ranks[i]. */
typedef struct {
    int64_t count, *items;
    int *ranks;
} mtn_box_copies;

/* Lists, item after item, the ranks whose box `mine` each item meets. The caller frees both arrays.
 * Collective. */
mtn_box_copies mtn_ranks_meeting(mtn_context *ctx, mtn_bounds mine, int64_t count,
                                 mtn_box_of *box_of, const void *user);

#endif
