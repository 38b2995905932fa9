/* Shares an adaptive grid's blocks among the ranks, by the work that its loops have done on them.
 */
#include "adaptive.h"

#include "hilbert.h"
#include <math.h>
#include <muntin/report.h>

/* A move takes about as long as this many loops. */
static const double LOOPS_A_MOVE = 1;

/* Before any loop has run, all blocks count alike. */
static int64_t work_of(const mtn_leaf *leaf) {
    return leaf->work + 1;
}

static int64_t own_work(const mtn_adaptive *grid) {
    int64_t work = 0;
    for (int64_t k = 0; k < grid->forest.owned; k++)
        work += work_of(&grid->forest.leaves[k]);
    return work;
}

static void send_leaves(mtn_adaptive *grid, int64_t count, const mtn_leaf *leaves,
                        const int *owners, const uint64_t *cuts) {
    int64_t received = 0;
    MTN_SCRATCH mtn_leaf *own =
        mtn_route(grid->layout.ctx, count, sizeof *leaves, leaves, owners, &received);
    mtn_adaptive_reshape(grid, received, own, cuts);
}

/* A block goes to the rank whose stretch has the middle of its work. */
static void share_along_curve(mtn_adaptive *grid, int64_t count, const mtn_leaf *leaves, bool own) {
    mtn_context *ctx = grid->layout.ctx;
    MTN_SCRATCH mtn_keyed *items = mtn_alloc(ctx, 2 * count, sizeof *items);
    for (int64_t k = 0; items && k < 2 * count; k++)
        items[k] = (mtn_keyed){leaves[k / 2].key + (uint64_t)k % 2, work_of(&leaves[k / 2])};
    MTN_SCRATCH uint64_t *cuts = mtn_cut_keys(ctx, 2 * count, items);
    MTN_SCRATCH int *owners = mtn_alloc(ctx, count, sizeof *owners);
    bool moves = !own;
    for (int64_t k = 0; owners && k < count; k++)
        moves |= (owners[k] = mtn_cut_owner(ctx, cuts, leaves[k].key)) != ctx->rank;
    if (mtn_all_max(ctx, moves))
        send_leaves(grid, count, leaves, owners, cuts);
}

void mtn_adaptive_spread(mtn_adaptive *grid, int64_t count, const mtn_leaf *leaves) {
    share_along_curve(grid, count, leaves, false);
    mtn_balance_done(grid->layout.ctx, &grid->balance, own_work(grid));
    grid->busiest = grid->all = 0;
    grid->sweeps = grid->cell_steps = 0;
    grid->counted_step = grid->layout.ctx->step;
}

void mtn_adaptive_move(mtn_adaptive *grid, const int *owners) {
    mtn_context *ctx = mtn_adaptive_context(grid);
    if (!mtn_ok(ctx))
        return;
    MTN_COLLECTIVE(ctx);
    bool moves = false;
    for (int64_t k = 0; k < grid->forest.owned && mtn_ok(ctx); k++)
        if (!owners || owners[k] < 0 || owners[k] >= ctx->ranks)
            mtn_fail(ctx, MTN_FAILED, "%s needs an owner from 0 to %d for each block", __func__,
                     ctx->ranks - 1);
        else
            moves |= owners[k] != ctx->rank;
    if (!mtn_all_max(ctx, moves) || !mtn_ok(ctx))
        return;
    mtn_adaptive_count_work(grid); /* while the ranks that did it have the blocks */
    send_leaves(grid, grid->forest.owned, grid->forest.leaves, owners, NULL);
}

static void share_by_balancer(mtn_adaptive *grid) {
    mtn_context *ctx = grid->layout.ctx;
    MTN_SCRATCH double *work = mtn_alloc(ctx, grid->forest.owned, sizeof *work);
    MTN_SCRATCH int *owners = mtn_alloc(ctx, grid->forest.owned, sizeof *owners);
    for (int64_t k = 0; owners && k < grid->forest.owned; k++) {
        work[k] = (double)work_of(&grid->forest.leaves[k]);
        owners[k] = ctx->rank;
    }
    if (mtn_agree(ctx))
        grid->desc.balancer(grid, work, owners);
    mtn_adaptive_move(grid, owners);
}

void mtn_adaptive_count_work(mtn_adaptive *grid) {
    int64_t cells = 0;
    for (int64_t k = 0; k < grid->forest.owned; k++) {
        cells += grid->forest.leaves[k].cells;
        grid->forest.leaves[k].cells = 0;
    }
    grid->busiest += (double)mtn_all_max(grid->layout.ctx, cells);
    grid->all += (double)cells;
    grid->cell_steps +=
        grid->layout.total * mtn_max(grid->layout.ctx->step - grid->counted_step, 0);
    grid->counted_step = grid->layout.ctx->step;
}

static bool is_due(mtn_adaptive *grid, bool regardless) {
    mtn_context *ctx = grid->layout.ctx;
    if (ctx->ranks == 1 || grid->balance.rule == MTN_REBALANCE_NEVER)
        return false;
    const double work = (double)mtn_all_sum(ctx, own_work(grid)) / ctx->ranks;
    const double cost = grid->balance.move_cost > 0 && !grid->desc.timed
                            ? grid->balance.move_cost * (double)grid->layout.total / ctx->ranks
                            : LOOPS_A_MOVE * work / (double)mtn_max(grid->sweeps, 1);
    return regardless || mtn_balance_due(ctx, &grid->balance, own_work(grid), cost);
}

void mtn_adaptive_rebalance(mtn_adaptive *grid, bool regardless) {
    mtn_context *ctx = grid->layout.ctx;
    if (mtn_ok(ctx) && is_due(grid, regardless)) {
        MTN_PHASE(ctx, "rebalance");
        if (grid->desc.balancer)
            share_by_balancer(grid);
        else
            share_along_curve(grid, grid->forest.owned, grid->forest.leaves, true);
        mtn_balance_done(ctx, &grid->balance, own_work(grid));
    }
    for (int64_t k = 0; k < grid->forest.owned; k++)
        grid->forest.leaves[k].work = 0;
    grid->sweeps = 0;
}

double mtn_adaptive_imbalance(mtn_adaptive *grid) {
    mtn_context *ctx = mtn_adaptive_context(grid);
    if (!mtn_ok(ctx))
        return NAN;
    MTN_COLLECTIVE(ctx);
    mtn_adaptive_count_work(grid);
    const double all = (double)mtn_all_sum(ctx, (int64_t)grid->all);
    return all > 0 ? grid->busiest * ctx->ranks / all : 1;
}

void mtn_adaptive_report(mtn_adaptive *grid) {
    mtn_context *ctx = mtn_adaptive_context(grid);
    const double imbalance = mtn_adaptive_imbalance(grid);
    if (!mtn_ok(ctx))
        return;
    mtn_report_int(ctx, "cells", grid->layout.total);
    mtn_report_int(ctx, "cell_steps", grid->cell_steps);
    mtn_report(ctx, "imbalance", imbalance);
}
