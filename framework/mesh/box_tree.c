/* A balanced tree of boxes, whose leaves lie along a space-filling curve. */
#include "box_tree.h"

#include "array.h"

static void grow(const mtn_box_tree *tree, mtn_box_branch top, mtn_box_of *box_of,
                 const void *user) {
    mtn_bounds *box = &tree->boxes[top.number];
    if (top.end - top.first == 1) {
        *box = box_of(tree->leaves[top.first].value, user);
        return;
    }
    *box = MTN_NOWHERE;
    for (int which = 0; which < 2; which++) {
        const mtn_box_branch half = mtn_box_half(top, which);
        grow(tree, half, box_of, user);
        mtn_widen(box, tree->boxes[half.number].lower, tree->boxes[half.number].upper, 0);
    }
}

mtn_box_tree mtn_box_tree_create(mtn_context *ctx, int64_t count, mtn_box_of *box_of,
                                 const void *user) {
    const mtn_box_tree tree = {{0, 0, count},
                               mtn_alloc(ctx, count, sizeof *tree.leaves),
                               mtn_alloc(ctx, 2 * count, sizeof *tree.boxes)};
    if (!mtn_ok(ctx))
        return (mtn_box_tree){0};
    mtn_bounds all = MTN_NOWHERE;
    for (int64_t i = 0; i < count; i++) { /* the centres wait in the lower corners */
        const mtn_bounds box = box_of(i, user);
        double *centre = tree.boxes[i].lower;
        for (int axis = 0; axis < 3; axis++) {
            centre[axis] = box.lower[axis] / 2 + box.upper[axis] / 2;
            centre[axis] = isfinite(centre[axis]) ? centre[axis] : 0;
        }
        mtn_widen(&all, centre, centre, 0);
    }
    for (int64_t i = 0; i < count; i++)
        tree.leaves[i] = (mtn_keyed){mtn_curve_key(&all, tree.boxes[i].lower), i};
    mtn_sort_keyed(ctx, count, tree.leaves);
    if (count > 0)
        grow(&tree, tree.root, box_of, user);
    return tree;
}

void mtn_box_tree_free(mtn_context *ctx, mtn_box_tree *tree) {
    mtn_free(ctx, tree->leaves);
    mtn_free(ctx, tree->boxes);
    *tree = (mtn_box_tree){0};
}

static bool descend(const mtn_box_tree *tree, mtn_box_branch top, const mtn_bounds *box,
                    bool visit(int64_t item, void *user), void *user) {
    if (!mtn_boxes_meet(&tree->boxes[top.number], box))
        return false;
    if (top.end - top.first == 1)
        return !visit || visit(tree->leaves[top.first].value, user);
    return descend(tree, mtn_box_half(top, 0), box, visit, user) ||
           descend(tree, mtn_box_half(top, 1), box, visit, user);
}

bool mtn_box_tree_search(const mtn_box_tree *tree, const mtn_bounds *box,
                         bool visit(int64_t item, void *user), void *user) {
    return tree->root.end > 0 && descend(tree, tree->root, box, visit, user);
}

typedef struct {
    mtn_context *ctx;
    mtn_box_copies copies;
    int64_t item;
} listing;

static mtn_bounds listed_box(int64_t item, const void *boxes) {
    return ((const mtn_bounds *)boxes)[item];
}

static bool add_copy(int64_t rank, void *user) {
    listing *list = user;
    mtn_box_copies *copies = &list->copies;
    copies->items = mtn_grow(list->ctx, copies->items, copies->count + 1, sizeof *copies->items);
    copies->ranks = mtn_grow(list->ctx, copies->ranks, copies->count + 1, sizeof *copies->ranks);
    if (!copies->items || !copies->ranks)
        return true;
    copies->items[copies->count] = list->item;
    copies->ranks[copies->count++] = (int)rank;
    return false;
}

mtn_box_copies mtn_ranks_meeting(mtn_context *ctx, mtn_bounds mine, int64_t count,
                                 mtn_box_of *box_of, const void *user) {
    MTN_SCRATCH mtn_bounds *boxes = mtn_alloc(ctx, ctx->ranks, sizeof *boxes);
    mtn_all_gather(ctx, &mine, sizeof mine, boxes);
    mtn_box_tree ranks = mtn_box_tree_create(ctx, ctx->ranks, listed_box, boxes);
    listing list = {ctx, {0, mtn_alloc(ctx, count, sizeof(int64_t)), NULL}, 0};
    list.copies.ranks = mtn_alloc(ctx, count, sizeof(int));
    for (; list.item < count && mtn_ok(ctx); list.item++) {
        const mtn_bounds box = box_of(list.item, user);
        mtn_box_tree_search(&ranks, &box, add_copy, &list);
    }
    mtn_box_tree_free(ctx, &ranks);
    return mtn_ok(ctx) ? list.copies : (mtn_box_copies){0};
}
