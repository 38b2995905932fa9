/* Makes the top of the tree from all ranks' points, and gives each branch to one rank. */
#include "particles.h"
#include "tree.h"

/* No branch but a group has more than this part of a rank's share of the bodies. */
enum { BRANCHES_IN_SHARE = 64, POINTS_IN_RANGE = 1 << 14 };

static void copy_points(int64_t first, int64_t end, int thread, void *subject) {
    const mtn_tree *tree = subject;
    const double(*x)[3] = (const double(*)[3])tree->particles->positions->data;
    /* Adding 0 leaves no -0, whose place in a box would depend on the order of the points. */
    for (int64_t slot = first; slot < end; slot++)
        tree->points[slot] = (mtn_point){{x[slot][0] + 0., x[slot][1] + 0., x[slot][2] + 0.}, slot};
    const mtn_bounds box = mtn_points_box(tree->points + first, end - first);
    mtn_box_include(&tree->workers[thread].box, &box);
}

/* Returns the box round them. */
static mtn_bounds load_points(mtn_tree *tree) {
    mtn_context *ctx = tree->ctx;
    mtn_free(ctx, tree->points);
    tree->points = mtn_alloc(ctx, tree->layout->owned, sizeof *tree->points);
    tree->spare = mtn_alloc(ctx, tree->layout->owned, sizeof *tree->spare);
    mtn_bounds box = mtn_points_box(NULL, 0);
    for (int thread = 0; thread < ctx->threads; thread++)
        tree->workers[thread].box = box;
    mtn_parallel_for(ctx, tree->layout->owned, POINTS_IN_RANGE, copy_points, tree);
    for (int thread = 0; thread < ctx->threads; thread++)
        mtn_box_include(&box, &tree->workers[thread].box);
    return box;
}

/* Gives clumps of this rank's points the boxes and counts of all ranks'. */
static void combine(mtn_context *ctx, int count, mtn_clump *clumps) {
    double(*least)[6] = mtn_alloc(ctx, count, sizeof *least);
    int64_t *counts = mtn_alloc(ctx, count, sizeof *counts);
    if (!mtn_ok(ctx))
        return;
    for (int k = 0; k < count; k++) {
        counts[k] = clumps[k].held;
        for (int axis = 0; axis < 3; axis++) {
            least[k][axis] = clumps[k].box.lower[axis];
            least[k][3 + axis] = -clumps[k].box.upper[axis];
        }
    }
    mtn_all_reduce(ctx, least, 6 * count, MPI_DOUBLE, MPI_MIN);
    mtn_all_reduce(ctx, counts, count, MPI_INT64_T, MPI_SUM);
    for (int k = 0; k < count; k++) {
        const double *x = least[k];
        clumps[k].box = (mtn_bounds){{x[0], x[1], x[2]}, {-x[3], -x[4], -x[5]}};
        clumps[k].count = counts[k];
    }
    mtn_free(ctx, least);
    mtn_free(ctx, counts);
}

/* The cells of one level that divide, and their octants. */
typedef struct {
    const mtn_tree *tree;
    int count, *cells;
    mtn_clump (*octants)[MTN_OCTANTS];
} level;

/* Whether one thread alone would keep the others waiting. */
static bool is_large(const mtn_tree *tree, const mtn_clump *clump) {
    const int threads = tree->ctx->threads;
    return threads > 1 && clump->held > mtn_max(POINTS_IN_RANGE, tree->layout->owned / threads / 2);
}

static void split_small_cells(int64_t first, int64_t end, int thread, void *subject) {
    const level *row = subject;
    (void)thread;
    for (int64_t k = first; k < end; k++) {
        const mtn_clump *clump = &row->tree->top[row->cells[k]].clump;
        if (!is_large(row->tree, clump))
            mtn_clump_split(row->tree, clump, row->octants[k]);
    }
}

static level split_level(const mtn_tree *tree, int first, int end) {
    mtn_context *ctx = tree->ctx;
    const int64_t most =
        mtn_max(MTN_GROUP_BODIES, tree->layout->total / ctx->ranks / BRANCHES_IN_SHARE);
    level row = {tree, .cells = mtn_alloc(ctx, end - first, sizeof(int))};
    for (int k = first; row.cells && k < end; k++)
        if (tree->top[k].clump.count > most && mtn_clump_divides(&tree->top[k].clump))
            row.cells[row.count++] = k;
    row.octants = mtn_alloc(ctx, row.count, sizeof *row.octants);
    mtn_parallel_for(ctx, row.count, 1, split_small_cells, &row);
    for (int k = 0; k < row.count && mtn_ok(ctx); k++)
        if (is_large(tree, &tree->top[row.cells[k]].clump))
            mtn_clump_split_together(tree, &tree->top[row.cells[k]].clump, row.octants[k]);
    return row;
}

static void add_children(mtn_tree *tree, const level *row) {
    mtn_context *ctx = tree->ctx;
    combine(ctx, row->count * MTN_OCTANTS, (mtn_clump *)row->octants);
    tree->top =
        mtn_resize(ctx, tree->top, tree->top_count + row->count * MTN_OCTANTS, sizeof *tree->top);
    for (int k = 0; tree->top && k < row->count; k++) {
        mtn_top_cell *parent = &tree->top[row->cells[k]];
        parent->first_child = tree->top_count;
        for (int octant = 0; octant < MTN_OCTANTS; octant++)
            if (row->octants[k][octant].count) {
                tree->top[tree->top_count++].clump = row->octants[k][octant];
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
                child->clump.start = row->octants[k][octant].start;
                child++->clump.held = row->octants[k][octant].held;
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

/* Deals the branches under a cell out in depth-first order, and returns the work up to their end.
 */
static int64_t deal(mtn_tree *tree, int under, const int64_t *work, int64_t before, int64_t total) {
    mtn_top_cell *cell = &tree->top[under];
    for (int child = 0; child < cell->children; child++)
        before = deal(tree, cell->first_child + child, work, before, total);
    if (!cell->children)
        cell->owner = mtn_block_of(total, tree->ctx->ranks, before + work[under] / 2);
    return before + work[under];
}

/* Sets each branch's work, as last counted, and returns that of all. */
static int64_t weigh_branches(const mtn_tree *tree, int64_t *work) {
    const int64_t *of_slot = tree->particles->work->data;
#pragma omp parallel for schedule(dynamic) num_threads(mtn_layout_threads(tree->layout))
    for (int k = 0; k < tree->top_count; k++) {
        const mtn_clump *clump = &tree->top[k].clump;
        for (int64_t at = 0; at < clump->held && !tree->top[k].children; at++)
            work[k] += mtn_max(of_slot[tree->points[clump->start + at].slot], 1);
    }
    mtn_all_reduce(tree->ctx, work, tree->top_count, MPI_INT64_T, MPI_SUM);
    int64_t total = 0;
    for (int k = 0; k < tree->top_count; k++)
        total += work[k];
    return total;
}

/* A branch goes to the rank that holds most of it, which moves the fewest particles, unless that
 * leaves the work too uneven. Says whether the branches were dealt out anew. */
static bool choose_owners(mtn_tree *tree) {
    mtn_context *ctx = tree->ctx;
    int64_t *bids = mtn_alloc(ctx, 2 * (int64_t)tree->top_count, sizeof *bids);
    if (!bids)
        return false;
    int64_t *work = bids + tree->top_count, mine = 0;
    const int64_t total = weigh_branches(tree, work);
    for (int k = 0; k < tree->top_count; k++)
        bids[k] = tree->top[k].clump.held * ctx->ranks + ctx->rank;
    mtn_all_reduce(ctx, bids, tree->top_count, MPI_INT64_T, MPI_MAX);
    for (int k = 0; k < tree->top_count; k++) {
        tree->top[k].owner = (int)(bids[k] % ctx->ranks);
        mine += tree->top[k].owner == ctx->rank ? work[k] : 0;
    }
    const bool rebalance = mtn_particles_rebalance_due_at(tree->particles, mine) && mtn_ok(ctx);
    if (rebalance)
        deal(tree, 0, work, 0, total);
    mtn_free(ctx, bids);
    return rebalance;
}

static void move_to_owners(mtn_tree *tree) {
    mtn_context *ctx = tree->ctx;
    mtn_free(ctx, tree->spare);
    const bool rebalance = choose_owners(tree);
    int *owners = mtn_alloc(ctx, tree->layout->owned, sizeof *owners);
    if (!owners)
        return;
#pragma omp parallel for schedule(dynamic) num_threads(mtn_layout_threads(tree->layout))
    for (const mtn_top_cell *cell = tree->top; cell < tree->top + tree->top_count; cell++)
        for (int64_t at = 0; at < cell->clump.held && !cell->children; at++)
            owners[tree->points[cell->clump.start + at].slot] = cell->owner;
    mtn_particles_move(tree->particles, owners);
    if (rebalance)
        mtn_particles_rebalanced(tree->particles);
    mtn_free(ctx, owners);
}

void mtn_tree_plant(mtn_tree *tree) {
    mtn_context *ctx = tree->ctx;
    MTN_PHASE(ctx, "tree top");
    const mtn_bounds box = load_points(tree);
    tree->top = mtn_alloc(ctx, tree->top_count = 1, sizeof *tree->top);
    if (!mtn_ok(ctx))
        return;
    tree->top->clump = (mtn_clump){box, .held = tree->layout->owned};
    combine(ctx, 1, &tree->top->clump);
    descend(tree, add_children);
    if (ctx->ranks == 1)
        return;
    move_to_owners(tree);
    load_points(tree);
    if (mtn_ok(ctx))
        tree->top->clump.held = tree->layout->owned;
    descend(tree, refill_children);
}
