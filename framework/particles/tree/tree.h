/* The inside of a tree. Its top ends in branches. Each branch has one owner, who builds it and
 * sends other ranks the parts that they may open. All ranks hold the trunk of the top, which is all
 * of it on few ranks. Of the rest, a rank holds only the cells round its own bodies. */
#ifndef MTN_TREE_H
#define MTN_TREE_H

#include "array.h"
#include "hilbert.h"
#include "layout.h"
#include <muntin/tree.h>

enum { MTN_LEAF_BODIES = 16, MTN_GROUP_BODIES = 128, MTN_OCTANTS = 8 };

/* The trunk ends in cells that have at most this part of all bodies. */
enum { MTN_TRUNK_PARTS = 1024 };

typedef struct {
    double x[3];
    int64_t slot;
} mtn_tree_point;

/* What a walk reads of a cell. The user's moments follow it. */
typedef struct {
    double centre[3], reach_squared; /* negative for some cells of coincident bodies */
    char *first;                     /* of its consecutive children, or of a leaf's bodies */
    int32_t bodies;
    int16_t children;
    bool away; /* whether what `first` points to is on another rank */
} mtn_tree_node;

/* The bodies of a cell: how many there are on all ranks, and which points this rank holds. */
typedef struct {
    mtn_bounds box;
    int64_t count, start, held;
} mtn_subtree;

/* What all ranks know a top cell by: the bodies before it, in depth-first order, and in it. */
typedef struct {
    int64_t before, count;
} mtn_cell_name;

typedef struct {
    mtn_subtree subtree;
    int64_t before;
    int first_child, children; /* none in a branch, or in a cell that only other ranks look into */
    unsigned octants;          /* a bit for each that has a child */
    int owner;                 /* of a branch; of any other cell, a rank that has its children */
    int depth;                 /* under the trunk */
} mtn_top_cell;

/* What one thread makes and uses. */
typedef struct {
    _Alignas(64) mtn_array blocks; /* pointers to the memory of its nodes */
    char *free_nodes;
    int nodes_left;
    mtn_array groups; /* of mtn_subtree */
    mtn_array queue, far, leaves, near, results, chosen;
    mtn_bounds box; /* round the points that it loaded */
    int64_t interactions;
} mtn_tree_worker;

struct mtn_tree {
    mtn_context *ctx;
    mtn_particles *particles;
    mtn_layout *layout;
    mtn_tree_desc desc;
    mtn_field *mask;              /* of the targets, or NULL */
    int body_width, result_width; /* in doubles */
    int64_t node_size;
    int64_t interactions;
    mtn_tree_worker *workers;
    int64_t trunk_parts;

    /* These last for one evaluation. */
    mtn_tree_point *points, *spare; /* in the order of the tree */
    double *bodies;                 /* likewise */
    mtn_top_cell *top;              /* the trunk comes first, and children follow their parent */
    int top_count, trunk_count;
    int depth; /* of the deepest top cell on any rank */
    char *top_nodes;
    void *outgoing;
    mtn_transit incoming;
};

static inline mtn_tree_node *mtn_tree_node_at(const mtn_tree *tree, char *first, int64_t index) {
    return (mtn_tree_node *)(first + index * tree->node_size);
}

static inline mtn_cell_name mtn_name_of_cell(const mtn_top_cell *cell) {
    return (mtn_cell_name){cell->before, cell->subtree.count};
}

static inline int64_t mtn_bodies_size(const mtn_tree *tree, int64_t count) {
    return count * tree->body_width * (int64_t)sizeof(double);
}

static inline bool mtn_tree_is_target(const mtn_tree *tree, int64_t slot) {
    return !tree->mask || ((const unsigned char *)tree->mask->data)[slot];
}

/* Whether targets in the box open the node. If they do, so do those in any box round it. */
static inline bool mtn_box_opens(const mtn_bounds *box, const mtn_tree_node *node) {
    double squared = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double x = node->centre[axis];
        const double above = x > box->lower[axis] ? x : box->lower[axis];
        const double gap = x - (above < box->upper[axis] ? above : box->upper[axis]);
        squared += gap * gap;
    }
    return squared <= node->reach_squared;
}

/* split.c. The points' box is empty, from infinity to minus infinity, if there are none. */
mtn_bounds mtn_points_box(mtn_tree_point *points, int64_t count);
bool mtn_subtree_divides(const mtn_subtree *subtree);

/* Sorts this rank's points of a subtree into octants, which describe those points only. The second
 * does the same on all of the rank's threads. */
void mtn_subtree_split(const mtn_tree *tree, const mtn_subtree *subtree,
                       mtn_subtree octants[MTN_OCTANTS]);
void mtn_subtree_split_together(const mtn_tree *tree, const mtn_subtree *subtree,
                                mtn_subtree octants[MTN_OCTANTS]);

/* top.c. Makes the points, the trunk, and the top cells that hold this rank's points, with their
 * children. Collective. */
void mtn_tree_make_top(mtn_tree *tree);
bool mtn_tree_is_branch(const mtn_tree *tree, const mtn_top_cell *cell);

/* The place of a cell in this rank's top, or -1. */
int mtn_tree_find(const mtn_tree *tree, mtn_cell_name name);

/* Sorts new points, of the slots from one on, into the top's cells. The old arrays are not freed.
 */
void mtn_tree_refill(mtn_tree *tree, int64_t first_slot);

/* limbs.c, on the top under the trunk. All three are collective. Each record starts with a cell's
 * name, and is replaced by the merger of all ranks' records of that name. */
typedef void mtn_record_merger(void *into, const void *from);
void mtn_tree_pool(const mtn_tree *tree, int64_t count, size_t size, void *records,
                   mtn_record_merger *merge);

/* Gets from their owners the nodes of one depth that this rank cannot make. */
void mtn_tree_fetch_nodes(mtn_tree *tree, int depth);

/* Extends this rank's top to the branches that its own may open or be opened by. */
void mtn_tree_fetch_surroundings(mtn_tree *tree);

/* distribute.c. Moves each branch's particles to its owner. Afterwards only this rank's branches
 * know their points. Collective. */
void mtn_tree_distribute(mtn_tree *tree);

/* build.c. Makes all nodes, with their moments, and this rank's groups. Collective. */
void mtn_tree_build(mtn_tree *tree);

/* essential_tree.c. Start and end the sending of the nodes and bodies that others need. Collective.
 */
void mtn_tree_send_essential(mtn_tree *tree);
void mtn_tree_receive_essential(mtn_tree *tree);

/* walk.c. Sets the results, first of the groups that need no other rank. */
void mtn_tree_walk(mtn_tree *tree);

#endif
