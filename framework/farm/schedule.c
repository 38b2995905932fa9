/* Decides which rank gets which tasks. */
#include "workers.h"

#include <math.h>

enum { WINDOW_PER_THREAD = 128 };

/* Seconds of work. A chunk outlasts a round trip, and a request from every other rank. */
static const double LEAST_CHUNK = 400e-6, CHUNK_PER_RANK = 10e-6;
static const double LONGEST_STOPPABLE_CHUNK = 0.1;

static double cost_at(const mtn_pool *pool, int64_t position) {
    const mtn_farm_desc *desc = &pool->farm->desc;
    const int64_t number = mtn_pool_number(pool, position);
    const double cost = desc->cost ? desc->cost(number, desc->user) : 0;
    if (cost >= 0 && isfinite(cost))
        return cost;
    mtn_fail(pool->farm->ctx, MTN_FAILED,
             "the cost of task %lld is %g; give a finite one that is not negative",
             (long long)number, cost);
    return 0;
}

static double cost_between(const mtn_pool *pool, int64_t first, int64_t end) {
    double sum = 0;
    for (int64_t position = first; position < end; position++)
        sum += cost_at(pool, position);
    return sum;
}

/* Where a worker's block of a round starts, given the costs of the round's even slices. */
static int64_t block_start(const mtn_pool *pool, mtn_grant round, int slices, const double *costs,
                           int place) {
    const int workers = pool->farm->worker_ranks;
    const int64_t count = round.end - round.first;
    double total = 0, before = 0;
    for (int slice = 0; slice < slices; slice++)
        total += costs[slice];
    if (place == 0 || place == workers || total == 0 || !isfinite(total))
        return round.first + mtn_block_start(count, workers, place);
    const double target = total / workers * place;
    int slice = 0;
    while (slice + 1 < slices && before + costs[slice] <= target)
        before += costs[slice++];
    int64_t position = round.first + mtn_block_start(count, slices, slice);
    for (const int64_t end = position + mtn_block_size(count, slices, slice); position < end;
         position++) {
        const double cost = cost_at(pool, position);
        if (before + cost / 2 > target)
            break;
        before += cost;
    }
    return position;
}

static void hold(mtn_pool *pool, int64_t first, int64_t count, int64_t run, int64_t stride) {
    if (count <= 0)
        return;
    pool->chunks[pool->chunk_count++] = (mtn_task_chunk){first, count, run, stride, 0};
    pool->held += count;
}

static void hold_range(mtn_pool *pool, int64_t first, int64_t end) {
    hold(pool, first, end - first, end - first, 0);
}

static void hold_block(mtn_pool *pool, mtn_grant round, int slices, const double *costs) {
    hold_range(pool, block_start(pool, round, slices, costs, pool->place),
               block_start(pool, round, slices, costs, pool->place + 1));
}

static void hold_turns(mtn_pool *pool, mtn_grant round) {
    const int64_t chunk = pool->chunk, stride = chunk * pool->farm->worker_ranks;
    const int64_t first = round.first + chunk * pool->place, span = round.end - first;
    if (span > 0)
        hold(pool, first, span / stride * chunk + mtn_min(span % stride, chunk), chunk, stride);
}

void mtn_pool_accept(mtn_pool *pool, mtn_grant grant) {
    const mtn_farm_desc *desc = &pool->farm->desc;
    if (mtn_farm_deals_on_demand(pool->farm)) {
        hold_range(pool, grant.first, grant.end);
        pool->no_more = grant.left == 0;
        return;
    }
    if (desc->schedule == MTN_SCHEDULE_CYCLIC)
        hold_turns(pool, grant);
    else
        hold_block(pool, grant, 1,
                   &(double){desc->cost ? cost_between(pool, grant.first, grant.end) : 0});
    pool->next_round = grant.end;
    pool->no_more = grant.end == pool->order.end;
}

/* The ranks share the adding up, so that none asks the cost of every task. */
static void weigh_blocks_together(mtn_pool *pool) {
    mtn_context *ctx = pool->farm->ctx;
    const mtn_grant all = {.first = pool->order.first, .end = pool->order.end};
    const int64_t count = all.end - all.first;
    const double mine =
        cost_between(pool, all.first + mtn_block_start(count, ctx->ranks, ctx->rank),
                     all.first + mtn_block_start(count, ctx->ranks, ctx->rank + 1));
    MTN_SCRATCH double *costs = mtn_alloc(ctx, ctx->ranks, sizeof *costs);
    if (mtn_all_gather(ctx, &mine, sizeof mine, costs) && pool->place >= 0)
        hold_block(pool, all, ctx->ranks, costs);
    pool->no_more = true;
}

static void choose_sizes(mtn_pool *pool) {
    const mtn_farm *farm = pool->farm;
    const mtn_farm_desc *desc = &farm->desc;
    const int64_t count = pool->order.end - pool->order.first;
    const int64_t usual = desc->schedule == MTN_SCHEDULE_CYCLIC ? 1 : farm->threads;
    const bool given = desc->chunk && desc->schedule != MTN_SCHEDULE_STATIC;
    pool->chunk = mtn_min(given ? desc->chunk : usual, (count - 1) / farm->worker_ranks + 1);
    const int64_t turn = pool->chunk * farm->worker_ranks;
    const int64_t wanted = desc->window
                               ? desc->window
                               : (int64_t)WINDOW_PER_THREAD * farm->worker_ranks * farm->threads;
    pool->window = desc->collect ? mtn_min(mtn_max(wanted, 2 * turn), count) : count;
    pool->round = pool->window == count ? count : pool->window / 2 / turn * turn;
}

/* Each worker starts with two chunks or rounds, which takes no message. */
void mtn_pool_open(mtn_pool *pool) {
    const mtn_farm *farm = pool->farm;
    const int64_t first = pool->order.first, end = pool->end = pool->order.end;
    choose_sizes(pool);
    const int64_t turn = pool->chunk * farm->worker_ranks;
    pool->collected = pool->next_round = first;
    pool->dealt = mtn_min(first + 2 * turn, end);
    pool->latest.left = end - pool->dealt;
    pool->no_more = pool->place < 0;
    if (farm->desc.schedule == MTN_SCHEDULE_STATIC && farm->desc.cost && pool->round == end - first)
        weigh_blocks_together(pool);
    for (int k = 0; k < 2 && !pool->no_more; k++) {
        const bool chunks = mtn_farm_deals_on_demand(farm);
        const int64_t from =
            chunks ? first + k * turn + pool->place * pool->chunk : pool->next_round;
        const int64_t to = mtn_min(from + (chunks ? pool->chunk : pool->round), end);
        mtn_pool_accept(pool, (mtn_grant){from, to, k == 0 ? 1 : pool->latest.left, 0});
    }
}

static int64_t tasks_lasting(double seconds, double task_seconds) {
    return task_seconds > 0 ? (int64_t)fmin(ceil(seconds / task_seconds), 1e9) : 1;
}

/* A rank wants enough tasks to outlast a task on the master's main thread and one on its own,
 * but near the end no more than its fair part. */
mtn_note_to_master mtn_pool_ask(const mtn_pool *pool) {
    const mtn_farm *farm = pool->farm;
    const mtn_context *ctx = farm->ctx;
    const double silence = pool->latest.silence + (ctx->threads > 1 ? pool->silence : 0);
    const double seconds = fmax(silence, LEAST_CHUNK + CHUNK_PER_RANK * ctx->ranks);
    const int64_t fair = mtn_max(pool->latest.left / farm->worker_ranks / 2, ctx->threads);
    const int64_t wanted = mtn_min(tasks_lasting(seconds, farm->task_seconds) * ctx->threads, fair);
    return (mtn_note_to_master){.says = MTN_SAYS_ASK,
                                .count = mtn_farm_deals_on_demand(farm) ? wanted : pool->round,
                                .next_round = pool->next_round,
                                .task_seconds = farm->task_seconds};
}

static int64_t chunk_for(const mtn_pool *pool, const mtn_note_to_master *ask) {
    const mtn_farm *farm = pool->farm;
    const int64_t left = pool->end - pool->dealt;
    int64_t size = ask->count;
    if (farm->desc.schedule == MTN_SCHEDULE_GUIDED) {
        /* A quarter, since a rank holds one chunk while it works on another. */
        size = left / farm->worker_ranks / 4;
        if (pool->order.may_end_early)
            size = mtn_min(size, farm->threads *
                                     tasks_lasting(LONGEST_STOPPABLE_CHUNK, ask->task_seconds));
        size = mtn_max(size, ask->count);
    }
    size = mtn_max(mtn_min(size, mtn_min(left, pool->window) / farm->worker_ranks / 4), 1);
    if (farm->desc.chunk)
        size = (size + pool->chunk - 1) / pool->chunk * pool->chunk;
    else if (left >= pool->chunk * farm->worker_ranks)
        size = mtn_max(size, mtn_min(pool->chunk, ask->count));
    return mtn_min(size, left);
}

/* False if the window has no room yet. */
bool mtn_pool_deal(mtn_pool *pool, const mtn_note_to_master *ask, mtn_grant *grant) {
    const bool chunks = mtn_farm_deals_on_demand(pool->farm);
    const int64_t first = chunks ? pool->dealt : ask->next_round;
    const int64_t end = mtn_min(first + (chunks ? chunk_for(pool, ask) : pool->round), pool->end);
    if (end > pool->collected + pool->window)
        return false;
    pool->dealt = mtn_max(pool->dealt, end);
    *grant = (mtn_grant){first, end, pool->end - end, 0};
    return true;
}
