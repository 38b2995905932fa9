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
static void help_oneself(mtn_pool *shift, int64_t grain) {
    mtn_grant grant;
    while (shift->held == 0 && !shift->no_more) {
        const mtn_note_to_master ask = {.count = grain,
                                        .next_round = shift->next_round,
                                        .task_seconds = shift->farm->task_seconds};
        if (!mtn_pool_deal(shift, &ask, &grant))
            return;
        mtn_pool_accept(shift, grant);
    }
}

static mtn_task_chunk take(mtn_pool *shift, int64_t grain) {
    const mtn_context *ctx = shift->farm->ctx;
    if (ctx->rank == 0)
        help_oneself(shift, grain * ctx->threads);
    if (shift->held == 0)
        return (mtn_task_chunk){0};
    mtn_task_chunk *oldest = shift->lots, part = *oldest;
    const int64_t count = mtn_min(mtn_min(grain, mtn_max(shift->held / ctx->threads, 1)),
                                  oldest->count - oldest->taken);
    part.count = oldest->taken += count;
    shift->held -= count;
    shift->threads_working++;
    if (oldest->taken == oldest->count)
        memmove(oldest, oldest + 1, (size_t)--shift->lot_count * sizeof *oldest);
    return part;
}

static double batch_seconds(const mtn_farm *farm) {
    const mtn_context *ctx = farm->ctx;
    const double senders = farm->desc.collect && ctx->rank > 0 ? ctx->ranks * farm->threads : 0;
    return fmax(BATCH_SECONDS, senders * SECONDS_BETWEEN_RESULTS);
}

static void hand_in(mtn_farm_worker *hand, int64_t count, double seconds) {
    mtn_pool *shift = hand->shift;
    mtn_farm *farm = hand->farm;
    const double each = fmax(seconds / (double)count, 1e-9);
    hand->done += count;
    hand->busy += seconds;
    hand->grain = (int64_t)fmax(1, fmin(2 * (double)hand->grain, batch_seconds(farm) / each));
    pthread_mutex_lock(&shift->lock);
    farm->task_seconds += (farm->task_seconds > 0 ? NEWS : 1) * (each - farm->task_seconds);
    farm->longest = fmax(farm->longest, seconds);
    shift->untold += count;
    shift->threads_working--;
    mtn_heap *posted =
        farm->desc.collect ? mtn_heap_add(farm->ctx, &shift->outbox, sizeof *posted) : NULL;
    if (posted) {
        *posted = hand->results;
        hand->results = (mtn_heap){0};
    }
    pthread_mutex_unlock(&shift->lock);
}

typedef struct {
    mtn_farm_worker *hand;
    mtn_task_chunk lot; /* empty when the thread's shift is over */
} search;

/* The main thread stays, and serves, until the others have finished. */
static bool find_work(void *subject) {
    search *found = subject;
    mtn_pool *shift = found->hand->shift;
    const bool is_main = found->hand->task.thread == 0;
    if (is_main)
        mtn_pool_serve(shift);
    pthread_mutex_lock(&shift->lock);
    found->lot = take(shift, found->hand->grain);
    const bool over = shift->no_more && (!is_main || shift->threads_working == 0);
    pthread_mutex_unlock(&shift->lock);
    return found->lot.count > 0 || over;
}

static bool wait_for_work(search *found) {
    mtn_context *ctx = found->hand->farm->ctx;
    if (found->hand->task.thread == 0)
        return mtn_wait_until(ctx, find_work, found) && found->lot.count > 0;
    for (int64_t tries = 0; mtn_ok(ctx) && !find_work(found); tries++) {
        if (tries < YIELDS_BEFORE_SLEEP)
            sched_yield();
        else
            usleep(50);
    }
    return mtn_ok(ctx) && found->lot.count > 0;
}

static void work(mtn_pool *shift) {
    search found = {.hand = &shift->farm->hands[mtn_thread_index()]};
    found.hand->shift = shift;
    found.hand->grain = 1;
    while (wait_for_work(&found)) {
        const double began = mtn_clock();
        mtn_farm_worker_run(found.hand, found.lot);
        hand_in(found.hand, found.lot.count - found.lot.taken, mtn_clock() - began);
    }
}

int64_t mtn_farm_work(mtn_farm *farm, mtn_farm_order order) {
    mtn_context *ctx = farm->ctx;
    if (!mtn_ok(ctx) || order.first >= order.end)
        return order.end;
    mtn_pool shift = {.farm = farm,
                      .order = order,
                      .worker = ctx->rank - (ctx->ranks - farm->workers),
                      .lock = PTHREAD_MUTEX_INITIALIZER};
    mtn_pool_open(&shift);
    if (ctx->rank == 0 && farm->desc.collect) {
        shift.slots = mtn_alloc(ctx, shift.window, sizeof *shift.slots);
        shift.waiting = mtn_alloc(ctx, ctx->ranks, sizeof *shift.waiting);
    }
    shift.served = shift.watched = shift.told = mtn_clock();
#pragma omp parallel num_threads(ctx->threads)
    work(&shift);
    mtn_pool_close(&shift);
    pthread_mutex_destroy(&shift.lock);
    mtn_free(ctx, shift.slots);
    mtn_free(ctx, shift.waiting);
    mtn_all_reduce(ctx, &farm->longest, 1, MPI_DOUBLE, MPI_MAX);
    mtn_farm_settle(farm);
    return mtn_all_min(ctx, shift.end);
}
