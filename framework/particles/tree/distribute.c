/* Gives each branch of the top to one rank, and brings its particles there. */
#include "particles.h"
#include "tree.h"

#include <string.h>

/* What a body that is no target costs in building the tree, in interactions. */
enum { SOURCE_WORK = 64 };

/* Deals the branches under a cell out in depth-first order, given the work before it. */
static void deal(mtn_tree *tree, int under, const int64_t *work, int64_t before) {
    mtn_top_cell *cell = &tree->top[under];
    if (!cell->children)
        cell->owner = mtn_block_of(work[0], tree->ctx->ranks, before + work[under] / 2);
    for (int child = cell->first_child; child < cell->first_child + cell->children; child++) {
        deal(tree, child, work, before);
        before += work[child];
    }
}

/* Sets the work of this rank's points in each cell, as last counted. */
static void weigh_cells(const mtn_tree *tree, int64_t *work) {
    const int64_t *of_slot = tree->particles->work->data;
#pragma omp parallel for schedule(dynamic) num_threads(mtn_layout_threads(tree->layout))
    for (int k = 0; k < tree->top_count; k++) {
        const mtn_subtree *subtree = &tree->top[k].subtree;
        for (int64_t at = 0; at < subtree->held && !tree->top[k].children; at++) {
            const int64_t slot = tree->points[subtree->start + at].slot;
            work[k] += mtn_tree_is_target(tree, slot) ? mtn_max(of_slot[slot], 1) : SOURCE_WORK;
        }
    }
    for (int k = tree->top_count - 1; k >= 0; k--)
        for (int child = 0; child < tree->top[k].children; child++)
            work[k] += work[tree->top[k].first_child + child];
}

typedef struct {
    mtn_cell_name name;
    int64_t work, bid;
} claim;

static void merge_claims(void *into, const void *from) {
    claim *sum = into;
    sum->work += ((const claim *)from)->work;
    sum->bid = mtn_max(sum->bid, ((const claim *)from)->bid);
}

/* Gives each cell to the rank that holds most of it, and returns each cell's work on all ranks. */
static int64_t *auction(mtn_tree *tree) {
    mtn_context *ctx = tree->ctx;
    const int trunk = tree->trunk_count;
    MTN_SCRATCH int64_t *bids = mtn_alloc(ctx, tree->top_count, sizeof *bids);
    MTN_SCRATCH claim *claims = mtn_alloc(ctx, tree->top_count - trunk, sizeof *claims);
    int64_t *work = mtn_alloc(ctx, tree->top_count, sizeof *work);
    if (!mtn_ok(ctx))
        return NULL;
    weigh_cells(tree, work);
    for (int k = 0; k < tree->top_count; k++)
        bids[k] = tree->top[k].subtree.held * ctx->ranks + ctx->rank;
    mtn_all_reduce(ctx, work, trunk, MPI_INT64_T, MPI_SUM);
    mtn_all_reduce(ctx, bids, trunk, MPI_INT64_T, MPI_MAX);
    for (int k = trunk; k < tree->top_count; k++)
        claims[k - trunk] = (claim){mtn_name_of_cell(&tree->top[k]), work[k], bids[k]};
    if (tree->depth > 0)
        mtn_tree_pool(tree, tree->top_count - trunk, sizeof *claims, claims, merge_claims);
    for (int k = trunk; k < tree->top_count; k++) {
        work[k] = claims[k - trunk].work;
        bids[k] = claims[k - trunk].bid;
    }
    for (int k = 0; k < tree->top_count; k++)
        tree->top[k].owner = (int)(bids[k] % ctx->ranks);
    return work;
}

static int64_t own_work(const mtn_tree *tree, const int64_t *work) {
    int64_t mine = 0;
    for (int k = 0; work && k < tree->top_count; k++)
        mine += !tree->top[k].children && tree->top[k].owner == tree->ctx->rank ? work[k] : 0;
    return mine;
}

/* A branch goes to the rank that holds most of it, which moves the fewest particles, unless that
 * leaves the work too uneven. Says whether the branches were dealt out anew, and sets the work of
 * those that this rank has and gets. */
static bool choose_owners(mtn_tree *tree, int64_t *mine) {
    MTN_SCRATCH int64_t *work = auction(tree);
    const bool rebalance = work &&
                           mtn_particles_rebalance_due_at(tree->particles, own_work(tree, work)) &&
                           mtn_ok(tree->ctx);
    if (rebalance)
        deal(tree, 0, work, 0);
    *mine = own_work(tree, work);
    return rebalance;
}

/* A rank that is dealt branches may lack their cells. Returns its work. */
static int64_t remake_top(mtn_tree *tree) {
    MTN_FREE_ALL(tree->ctx, tree->top, tree->points, tree->spare);
    mtn_tree_make_top(tree);
    MTN_SCRATCH int64_t *work = auction(tree);
    return own_work(tree, work);
}

/* Which of the points that stayed on this rank lie in a branch, and where they go. */
typedef struct {
    int64_t start, held, new_start;
} stretch;

typedef struct {
    mtn_tree *tree;
    const mtn_tree_point *old_points;
    mtn_tree_point *new_points;
    stretch *stayers; /* by top cell */
    int64_t staying;
    const int *new_slots;
} merger;

/* Lays this rank's branches under a cell out in depth-first order, and returns their end. */
static int64_t lay_out(const merger *job, int under, int64_t start) {
    const mtn_top_cell *cell = &job->tree->top[under];
    job->stayers[under].new_start = start;
    for (int child = 0; child < cell->children; child++)
        start = lay_out(job, cell->first_child + child, start);
    const bool is_mine = !cell->children && cell->owner == job->tree->ctx->rank;
    return start + (is_mine ? cell->subtree.count : 0);
}

static void merge_branches(int64_t first, int64_t end, int thread, void *subject) {
    const merger job = *(const merger *)subject;
    (void)thread;
    for (int64_t k = first; k < end; k++) {
        mtn_top_cell *cell = &job.tree->top[k];
        if (cell->children || cell->owner != job.tree->ctx->rank)
            continue;
        const stretch stayers = job.stayers[k];
        mtn_tree_point *next = job.new_points + stayers.new_start;
        for (int64_t at = 0; at < stayers.held; at++, next++) {
            *next = job.old_points[stayers.start + at];
            next->slot = next->slot < job.staying ? next->slot : job.new_slots[next->slot];
        }
        memcpy(next, job.tree->points + cell->subtree.start,
               (size_t)cell->subtree.held * sizeof *next);
        cell->subtree.start = stayers.new_start;
        cell->subtree.held = cell->subtree.count;
    }
}

/* An array of points for all slots, with any contents. */
static mtn_tree_point *reuse(const mtn_tree *tree, mtn_tree_point *points) {
    if (mtn_allocated_size(points) >= (size_t)tree->layout->owned * sizeof *points)
        return points;
    mtn_free(tree->ctx, points);
    return mtn_alloc(tree->ctx, tree->layout->owned, sizeof *points);
}

/* Few particles arrive in most steps, so only those go down the top, to join the ones that stay. */
static void admit_arrivals(mtn_tree *tree, int64_t staying, const int *new_slots) {
    mtn_context *ctx = tree->ctx;
    mtn_tree_point *old_points = tree->points;
    merger job = {tree, old_points, reuse(tree, tree->spare), .staying = staying,
                  .new_slots = new_slots};
    job.stayers = mtn_alloc(ctx, tree->top_count, sizeof *job.stayers);
    if (!job.stayers)
        return;
    for (int k = 0; k < tree->top_count; k++)
        job.stayers[k] = (stretch){tree->top[k].subtree.start, tree->top[k].subtree.held, 0};
    mtn_tree_refill(tree, staying);
    mtn_free(ctx, tree->spare);
    if (!mtn_ok(ctx))
        return;
    lay_out(&job, 0, 0);
    mtn_parallel_for(ctx, tree->top_count, 1, merge_branches, &job);
    mtn_free(ctx, job.stayers);
    mtn_free(ctx, tree->points);
    tree->points = job.new_points;
    tree->spare = reuse(tree, old_points);
}

void mtn_tree_distribute(mtn_tree *tree) {
    mtn_context *ctx = tree->ctx;
    int64_t work = 0;
    const bool rebalance = choose_owners(tree, &work);
    MTN_SCRATCH int *owners = mtn_alloc(ctx, tree->layout->owned, sizeof *owners);
    if (!mtn_ok(ctx))
        return;
#pragma omp parallel for schedule(dynamic) num_threads(mtn_layout_threads(tree->layout))
    for (const mtn_top_cell *cell = tree->top; cell < tree->top + tree->top_count; cell++)
        for (int64_t at = 0; at < cell->subtree.held && !cell->children; at++)
            owners[tree->points[cell->subtree.start + at].slot] = cell->owner;
    const int64_t staying = mtn_layout_send(tree->particles->layout, owners);
    const bool remake = rebalance && tree->depth > 0;
    if (remake)
        work = remake_top(tree);
    if (rebalance)
        mtn_balance_done(ctx, &tree->particles->balance, work);
    if (!remake)
        admit_arrivals(tree, staying, owners);
}
