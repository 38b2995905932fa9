/* Makes the top of the tree from all ranks' points. */
#include "particles.h"
#include "tree.h"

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

static level split_level(const mtn_tree *tree, int first, int end) {
    mtn_context *ctx = tree->ctx;
    const int64_t most =
        mtn_max(MTN_GROUP_BODIES, tree->layout->total / ctx->ranks / BRANCHES_IN_SHARE);
    level row = {tree, .cells = mtn_alloc(ctx, end - first, sizeof(int))};
    for (int k = first; row.cells && k < end; k++)
        if (tree->top[k].subtree.count > most && mtn_subtree_divides(&tree->top[k].subtree))
            row.cells[row.count++] = k;
    row.octants = mtn_alloc(ctx, row.count, sizeof *row.octants);
    mtn_parallel_for(ctx, row.count, 1, split_small_cells, &row);
    for (int k = 0; k < row.count && mtn_ok(ctx); k++)
        if (is_large(tree, &tree->top[row.cells[k]].subtree))
            mtn_subtree_split_together(tree, &tree->top[row.cells[k]].subtree, row.octants[k]);
    return row;
}

static void add_children(mtn_tree *tree, const level *row) {
    mtn_context *ctx = tree->ctx;
    combine(ctx, row->count * MTN_OCTANTS, (mtn_subtree *)row->octants);
    tree->top =
        mtn_resize(ctx, tree->top, tree->top_count + row->count * MTN_OCTANTS, sizeof *tree->top);
    for (int k = 0; tree->top && k < row->count; k++) {
        mtn_top_cell *parent = &tree->top[row->cells[k]];
        parent->first_child = tree->top_count;
        for (int octant = 0; octant < MTN_OCTANTS; octant++)
            if (row->octants[k][octant].count) {
                tree->top[tree->top_count++].subtree = row->octants[k][octant];
                parent->octants |= 1U << octant;
                parent->children++;
            }
    }
}

/* Notes which of this rank's points lie in children that are already there. */
static void refill_children(mtn_tree *tree, const level *row) {
    for (int k = 0; k < row->count && mtn_ok(tree->ctx); k++) {
        const mtn_top_cell *parent = &tree->top[row->cells[k]];
        mtn_top_cell *child = &tree->top[parent->first_child];
        for (int octant = 0; octant < MTN_OCTANTS; octant++)
            if (parent->octants >> octant & 1) {
                child->subtree.start = row->octants[k][octant].start;
                child++->subtree.held = row->octants[k][octant].held;
            }
    }
}

static void descend(mtn_tree *tree, void (*settle)(mtn_tree *tree, const level *row)) {
    for (int first = 0, end = 1; first < end && mtn_ok(tree->ctx);) {
        const level row = split_level(tree, first, end);
        settle(tree, &row);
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
    descend(tree, refill_children);
}

void mtn_tree_make_top(mtn_tree *tree) {
    mtn_context *ctx = tree->ctx;
    MTN_PHASE(ctx, "tree top");
    const mtn_bounds box = load_points(tree, 0);
    tree->top = mtn_alloc(ctx, tree->top_count = 1, sizeof *tree->top);
    if (!mtn_ok(ctx))
        return;
    tree->top->subtree = (mtn_subtree){box, .held = tree->layout->owned};
    combine(ctx, 1, &tree->top->subtree);
    descend(tree, add_children);
    if (ctx->ranks > 1)
        mtn_tree_distribute(tree);
}
