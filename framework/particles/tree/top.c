/* Makes the top of the tree from all ranks' points. */
#include "particles.h"
#include "tree.h"

#include <string.h>

/* No branch but a group has more than this part of a rank's share of the bodies. */
enum { BRANCHES_IN_SHARE = 64, POINTS_IN_RANGE = 1 << 14 };

typedef struct {
    const mtn_tree *tree;
    int64_t first_slot;
} loading;

static void copy_points(int64_t first, int64_t end, int thread, void *subject) {
    const mtn_tree *tree = ((const loading *)subject)->tree;
    const int64_t offset = ((const loading *)subject)->first_slot;
    const double(*x)[3] = (const double(*)[3])tree->particles->positions->data + offset;
    /* Adding 0 leaves no -0, whose place in a box would depend on the order of the points. */
    for (int64_t k = first; k < end; k++)
        tree->points[k] = (mtn_tree_point){{x[k][0] + 0., x[k][1] + 0., x[k][2] + 0.}, offset + k};
    const mtn_bounds box = mtn_points_box(tree->points + first, end - first);
    mtn_widen(&tree->workers[thread].box, box.lower, box.upper, 0);
}

/* Makes new points of the slots from one on, and returns the box round them. */
static mtn_bounds load_points(mtn_tree *tree, int64_t first_slot) {
    mtn_context *ctx = tree->ctx;
    const int64_t count = tree->layout->owned - first_slot;
    tree->points = mtn_alloc(ctx, mtn_room_for(count), sizeof *tree->points);
    tree->spare = mtn_alloc(ctx, mtn_room_for(count), sizeof *tree->spare);
    mtn_bounds box = mtn_points_box(NULL, 0);
    for (int thread = 0; thread < ctx->threads; thread++)
        tree->workers[thread].box = box;
    mtn_parallel_for(ctx, count, POINTS_IN_RANGE, copy_points, &(loading){tree, first_slot});
    for (int thread = 0; thread < ctx->threads; thread++)
        mtn_widen(&box, tree->workers[thread].box.lower, tree->workers[thread].box.upper, 0);
    return box;
}

/* Gives subtrees of this rank's points the boxes and counts of all ranks'. */
static void combine(mtn_context *ctx, int count, mtn_subtree *subtrees) {
    MTN_SCRATCH double(*least)[6] = mtn_alloc(ctx, count, sizeof *least);
    MTN_SCRATCH int64_t *counts = mtn_alloc(ctx, count, sizeof *counts);
    if (!mtn_ok(ctx))
        return;
    for (int k = 0; k < count; k++) {
        counts[k] = subtrees[k].held;
        for (int axis = 0; axis < 3; axis++) {
            least[k][axis] = subtrees[k].box.lower[axis];
            least[k][3 + axis] = -subtrees[k].box.upper[axis];
        }
    }
    mtn_all_reduce(ctx, least, 6 * count, MPI_DOUBLE, MPI_MIN);
    mtn_all_reduce(ctx, counts, count, MPI_INT64_T, MPI_SUM);
    for (int k = 0; k < count; k++) {
        const double *x = least[k];
        subtrees[k].box = (mtn_bounds){{x[0], x[1], x[2]}, {-x[3], -x[4], -x[5]}};
        subtrees[k].count = counts[k];
    }
}

/* The cells of one level that divide, and their octants. */
typedef struct {
    const mtn_tree *tree;
    bool in_trunk;
    int count, *cells;
    mtn_subtree (*octants)[MTN_OCTANTS];
} level;

/* Whether one thread alone would keep the others waiting. */
static bool is_large(const mtn_tree *tree, const mtn_subtree *subtree) {
    const int threads = tree->ctx->threads;
    return threads > 1 &&
           subtree->held > mtn_max(POINTS_IN_RANGE, tree->top->subtree.held / threads / 2);
}

static void split_small_cells(int64_t first, int64_t end, int thread, void *subject) {
    const level *row = subject;
    (void)thread;
    for (int64_t k = first; k < end; k++) {
        const mtn_subtree *subtree = &row->tree->top[row->cells[k]].subtree;
        if (!is_large(row->tree, subtree))
            mtn_subtree_split(row->tree, subtree, row->octants[k]);
    }
}

static int64_t most_in_branch(const mtn_tree *tree) {
    return mtn_max(MTN_GROUP_BODIES, tree->layout->total / tree->ctx->ranks / BRANCHES_IN_SHARE);
}

bool mtn_tree_is_branch(const mtn_tree *tree, const mtn_top_cell *cell) {
    return cell->subtree.count <= most_in_branch(tree) || !mtn_subtree_divides(&cell->subtree);
}

/* All ranks divide the large cells, and the others only those ranks that have had points there. */
static bool divides_here(const mtn_tree *tree, const mtn_top_cell *cell, bool in_trunk) {
    const bool large = cell->subtree.count > tree->layout->total / tree->trunk_parts;
    return !mtn_tree_is_branch(tree, cell) &&
           (in_trunk ? large : !large && (cell->subtree.held || cell->children));
}

static level split_level(const mtn_tree *tree, int first, int end, bool in_trunk) {
    mtn_context *ctx = tree->ctx;
    level row = {tree, in_trunk, .cells = mtn_alloc(ctx, end - first, sizeof(int))};
    for (int k = first; row.cells && k < end; k++)
        if (divides_here(tree, &tree->top[k], in_trunk))
            row.cells[row.count++] = k;
    row.octants = mtn_alloc(ctx, row.count, sizeof *row.octants);
    mtn_parallel_for(ctx, row.count, 1, split_small_cells, &row);
    for (int k = 0; k < row.count && mtn_ok(ctx); k++)
        if (is_large(tree, &tree->top[row.cells[k]].subtree))
            mtn_subtree_split_together(tree, &tree->top[row.cells[k]].subtree, row.octants[k]);
    return row;
}

typedef struct {
    mtn_cell_name name;
    mtn_subtree octants[MTN_OCTANTS];
} division;

static void merge_divisions(void *into, const void *from) {
    for (int octant = 0; octant < MTN_OCTANTS; octant++) {
        mtn_subtree *sum = &((division *)into)->octants[octant];
        const mtn_subtree *part = &((const division *)from)->octants[octant];
        mtn_widen(&sum->box, part->box.lower, part->box.upper, 0);
        sum->count += part->count;
    }
}

/* As `combine`, among the ranks that have points in each cell. */
static void combine_among_holders(const mtn_tree *tree, const level *row) {
    MTN_SCRATCH division *all = mtn_alloc(tree->ctx, row->count, sizeof *all);
    for (int k = 0; k < row->count && mtn_ok(tree->ctx); k++) {
        all[k].name = mtn_name_of_cell(&tree->top[row->cells[k]]);
        memcpy(all[k].octants, row->octants[k], sizeof all[k].octants);
    }
    mtn_tree_pool(tree, row->count, sizeof *all, all, merge_divisions);
    for (int k = 0; k < row->count && mtn_ok(tree->ctx); k++)
        for (int octant = 0; octant < MTN_OCTANTS; octant++) {
            row->octants[k][octant].box = all[k].octants[octant].box;
            row->octants[k][octant].count = all[k].octants[octant].count;
        }
}

/* Says whether any rank had a cell to divide. */
static bool add_children(mtn_tree *tree, const level *row) {
    mtn_context *ctx = tree->ctx;
    if ((row->in_trunk ? row->count : mtn_all_max(ctx, row->count)) == 0)
        return false;
    if (row->in_trunk)
        combine(ctx, row->count * MTN_OCTANTS, (mtn_subtree *)row->octants);
    else
        combine_among_holders(tree, row);
    tree->depth += !row->in_trunk;
    tree->top =
        mtn_resize(ctx, tree->top, tree->top_count + row->count * MTN_OCTANTS, sizeof *tree->top);
    for (int k = 0; tree->top && k < row->count; k++) {
        mtn_top_cell *parent = &tree->top[row->cells[k]];
        parent->first_child = tree->top_count;
        int64_t before = parent->before;
        for (int octant = 0; octant < MTN_OCTANTS; octant++)
            if (row->octants[k][octant].count) {
                tree->top[tree->top_count++] =
                    (mtn_top_cell){row->octants[k][octant], before, .depth = tree->depth};
                before += row->octants[k][octant].count;
                parent->octants |= 1U << octant;
                parent->children++;
            }
    }
    return true;
}

/* Notes which of this rank's points lie in children that are already there. */
static bool refill_children(mtn_tree *tree, const level *row) {
    for (int k = 0; k < row->count && mtn_ok(tree->ctx); k++) {
        const mtn_top_cell *parent = &tree->top[row->cells[k]];
        mtn_top_cell *child = &tree->top[parent->first_child];
        for (int octant = 0; octant < MTN_OCTANTS; octant++)
            if (parent->octants >> octant & 1) {
                child->subtree.start = row->octants[k][octant].start;
                child++->subtree.held = row->octants[k][octant].held;
            }
    }
    return row->count > 0;
}

/* Goes down the trunk from its root, or down the rest of the top from the trunk. */
static void descend(mtn_tree *tree, bool in_trunk,
                    bool (*settle)(mtn_tree *tree, const level *row)) {
    bool more = true;
    for (int first = 0, end = in_trunk ? 1 : tree->trunk_count; more && mtn_ok(tree->ctx);) {
        const level row = split_level(tree, first, end, in_trunk);
        more = settle(tree, &row);
        first = end;
        for (int k = 0; k < row.count && mtn_ok(tree->ctx); k++)
            end += tree->top[row.cells[k]].children;
        mtn_free(tree->ctx, row.cells);
        mtn_free(tree->ctx, row.octants);
    }
}

void mtn_tree_refill(mtn_tree *tree, int64_t first_slot) {
    load_points(tree, first_slot);
    tree->top->subtree.held = tree->layout->owned - first_slot;
    descend(tree, true, refill_children);
    if (tree->depth > 0)
        descend(tree, false, refill_children);
}

void mtn_tree_make_top(mtn_tree *tree) {
    mtn_context *ctx = tree->ctx;
    tree->depth = 0;
    const mtn_bounds box = load_points(tree, 0);
    tree->top = mtn_alloc(ctx, tree->top_count = 1, sizeof *tree->top);
    if (!mtn_ok(ctx))
        return;
    tree->top->subtree = (mtn_subtree){box, .held = tree->layout->owned};
    combine(ctx, 1, &tree->top->subtree);
    descend(tree, true, add_children);
    tree->trunk_count = tree->top_count;
    if (tree->layout->total / tree->trunk_parts > most_in_branch(tree))
        descend(tree, false, add_children);
}

int mtn_tree_find(const mtn_tree *tree, mtn_cell_name name) {
    const mtn_top_cell *cell = tree->top;
    while (cell->before != name.before || cell->subtree.count != name.count) {
        if (!cell->children)
            return -1;
        cell = &tree->top[cell->first_child];
        while (cell->before + cell->subtree.count <= name.before)
            cell++;
    }
    return (int)(cell - tree->top);
}
