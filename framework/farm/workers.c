/* A rank's threads take tasks from what it holds, and never wait for each other between chunks. */
#include "workers.h"

#include <math.h>
#include <sched.h>
#include <string.h>
#include <unistd.h>

/* Short tasks are taken several at once, to spread the cost of the lock, the clock and a poll. */
static const double BATCH_SECONDS = 40e-6;

/* A batch's results are a message, so on many cores batches grow, and the master gets no more. */
static const double SECONDS_BETWEEN_RESULTS = 2e-6;

enum { YIELDS_BEFORE_SLEEP = 200 };

/* The weight of the latest batch in the mean time of a task. */
static const double NEWS = 0.125;

/* The master's threads deal to themselves, and so need not wait for its main thread. */
static void deal_to_self(mtn_pool *pool, int64_t grain) {
    mtn_grant grant;
    while (pool->held == 0 && !pool->no_more) {
        const mtn_note_to_master ask = {.count = grain,
                                        .next_round = pool->next_round,
                                        .task_seconds = pool->farm->task_seconds};
        if (!mtn_pool_deal(pool, &ask, &grant))
            return;
        mtn_pool_accept(pool, grant);
    }
}

static mtn_task_chunk take(mtn_pool *pool, int64_t grain) {
    const mtn_context *ctx = pool->farm->ctx;
    if (ctx->rank == 0)
        deal_to_self(pool, grain * ctx->threads);
    if (pool->held == 0)
        return (mtn_task_chunk){0};
    mtn_task_chunk *oldest = pool->chunks, part = *oldest;
    const int64_t count = mtn_min(mtn_min(grain, mtn_max(pool->held / ctx->threads, 1)),
                                  oldest->count - oldest->taken);
    part.count = oldest->taken += count;
    pool->held -= count;
    pool->threads_working++;
    if (oldest->taken == oldest->count)
        memmove(oldest, oldest + 1, (size_t)--pool->chunk_count * sizeof *oldest);
    return part;
}

static double batch_seconds(const mtn_farm *farm) {
    const mtn_context *ctx = farm->ctx;
    const double senders = farm->desc.collect && ctx->rank > 0 ? ctx->ranks * farm->threads : 0;
    return fmax(BATCH_SECONDS, senders * SECONDS_BETWEEN_RESULTS);
}

static void finish_batch(mtn_farm_worker *worker, int64_t count, double seconds) {
    mtn_pool *pool = worker->pool;
    mtn_farm *farm = worker->farm;
    const double each = fmax(seconds / (double)count, 1e-9);
    worker->done += count;
    worker->busy += seconds;
    worker->grain = (int64_t)fmax(1, fmin(2 * (double)worker->grain, batch_seconds(farm) / each));
    pthread_mutex_lock(&pool->lock);
    farm->task_seconds += (farm->task_seconds > 0 ? NEWS : 1) * (each - farm->task_seconds);
    farm->longest = fmax(farm->longest, seconds);
    pool->untold += count;
    pool->threads_working--;
    mtn_array *posted =
        farm->desc.collect ? mtn_array_add(farm->ctx, &pool->outbox, sizeof *posted) : NULL;
    if (posted) {
        *posted = worker->results;
        worker->results = (mtn_array){0};
    }
    pthread_mutex_unlock(&pool->lock);
}

typedef struct {
    mtn_farm_worker *worker;
    mtn_task_chunk chunk; /* empty when the thread has no more to do */
} search;

/* The main thread stays, and serves, until the others have finished. */
static bool find_work(void *subject) {
    search *found = subject;
    mtn_pool *pool = found->worker->pool;
    const bool is_main = found->worker->task.thread == 0;
    if (is_main)
        mtn_pool_serve(pool);
    pthread_mutex_lock(&pool->lock);
    found->chunk = take(pool, found->worker->grain);
    const bool over = pool->no_more && (!is_main || pool->threads_working == 0);
    pthread_mutex_unlock(&pool->lock);
    return found->chunk.count > 0 || over;
}

static bool wait_for_work(search *found) {
    mtn_context *ctx = found->worker->farm->ctx;
    if (found->worker->task.thread == 0)
        return mtn_wait_until(ctx, find_work, found) && found->chunk.count > 0;
    for (int64_t tries = 0; mtn_ok(ctx) && !find_work(found); tries++) {
        if (tries < YIELDS_BEFORE_SLEEP)
            sched_yield();
        else
            usleep(50);
    }
    return mtn_ok(ctx) && found->chunk.count > 0;
}

static void work(mtn_pool *pool) {
    search found = {.worker = &pool->farm->workers[mtn_thread_index()]};
    found.worker->pool = pool;
    found.worker->grain = 1;
    while (wait_for_work(&found)) {
        const double began = mtn_clock();
        mtn_farm_worker_run(found.worker, found.chunk);
        finish_batch(found.worker, found.chunk.count - found.chunk.taken, mtn_clock() - began);
    }
}

int64_t mtn_farm_work(mtn_farm *farm, mtn_farm_order order) {
    mtn_context *ctx = farm->ctx;
    if (!mtn_ok(ctx) || order.first >= order.end)
        return order.end;
    mtn_pool pool = {.farm = farm,
                     .order = order,
                     .place = ctx->rank - (ctx->ranks - farm->worker_ranks),
                     .lock = PTHREAD_MUTEX_INITIALIZER};
    mtn_pool_open(&pool);
    if (ctx->rank == 0 && farm->desc.collect) {
        pool.slots = mtn_alloc(ctx, pool.window, sizeof *pool.slots);
        pool.waiting = mtn_alloc(ctx, ctx->ranks, sizeof *pool.waiting);
    }
    pool.served = pool.watched = pool.told = mtn_clock();
#pragma omp parallel num_threads(ctx->threads)
    work(&pool);
    mtn_pool_close(&pool);
    pthread_mutex_destroy(&pool.lock);
    mtn_free(ctx, pool.slots);
    mtn_free(ctx, pool.waiting);
    mtn_all_reduce(ctx, &farm->longest, 1, MPI_DOUBLE, MPI_MAX);
    mtn_farm_settle(farm);
    return mtn_all_min(ctx, pool.end);
}

void mtn_farm_retry(mtn_farm *farm) {
    if (!mtn_ok(farm->ctx))
        return;
    int64_t count, *numbers = mtn_farm_take_failures(farm, &count);
    mtn_farm_work(farm, (mtn_farm_order){.end = count, .numbers = numbers});
    mtn_free(farm->ctx, numbers);
}
