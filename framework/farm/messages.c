/* The main thread's messages: asks, results and progress go to the master, and grants come back. */
#include "workers.h"

#include "process.h"
#include <math.h>

/* Seconds. Notes of progress thin out with the ranks, so that the master gets few. */
static const double WATCH_EVERY = 2e-3, TELL_EVERY = 0.2, TELL_EVERY_PER_RANK = 1e-3;

/* A long silence is forgotten over this many times its length. */
static const double SILENCE_MEMORY = 16;

typedef struct {
    MPI_Request request;
    void *message;
    bool incoming;
} transfer;

/* Takes over `message`, which is from mtn_alloc. */
static void start_transfer(mtn_pool *pool, void *message, int64_t size, int rank, bool incoming) {
    mtn_context *ctx = pool->farm->ctx;
    if (size > INT32_MAX)
        mtn_fail(ctx, MTN_FAILED, "a farm cannot send %.1f GB of results at once; lower --chunk",
                 (double)size / 1e9);
    transfer *added =
        message && mtn_ok(ctx) ? mtn_array_add(ctx, &pool->transfers, sizeof *added) : NULL;
    if (!added)
        return;
    *added = (transfer){.message = message, .incoming = incoming};
    if (incoming) {
        MPI_Irecv(message, (int)size, MPI_BYTE, rank, MTN_TAG_FARM, ctx->comm, &added->request);
    } else {
        MPI_Isend(message, (int)size, MPI_BYTE, rank, MTN_TAG_FARM, ctx->comm, &added->request);
        mtn_count_bytes_sent(ctx, size);
    }
}

static int64_t take_untold(mtn_pool *pool) {
    pthread_mutex_lock(&pool->lock);
    const int64_t untold = pool->untold;
    pool->untold = 0;
    pthread_mutex_unlock(&pool->lock);
    return untold;
}

static void tell_master(mtn_pool *pool, mtn_note_to_master note) {
    mtn_context *ctx = pool->farm->ctx;
    note.rank = ctx->rank;
    note.stop = pool->stop;
    note.done = take_untold(pool);
    pool->told = pool->served;
    start_transfer(pool, mtn_duplicate(ctx, &note, 1, sizeof note), sizeof note, 0, false);
}

static bool answer(mtn_pool *pool, const mtn_note_to_master *ask) {
    mtn_grant grant;
    pthread_mutex_lock(&pool->lock);
    const bool dealt = mtn_pool_deal(pool, ask, &grant);
    pthread_mutex_unlock(&pool->lock);
    grant.silence = pool->silence;
    if (dealt)
        start_transfer(pool, mtn_duplicate(pool->farm->ctx, &grant, 1, sizeof grant), sizeof grant,
                       ask->rank, false);
    return dealt;
}

static void file_results(mtn_pool *pool, mtn_note_to_master *message) {
    const char *at = (const char *)(message + 1);
    for (int64_t k = 0; k < message->count; k++) {
        const mtn_result_header *record = (const mtn_result_header *)at;
        pool->slots[record->position % pool->window] = (mtn_window_slot){message, record};
        at += mtn_result_size(record->bytes);
    }
}

static void hear_worker(mtn_pool *pool, mtn_note_to_master *note) {
    mtn_context *ctx = pool->farm->ctx;
    if (note->says == MTN_SAYS_RESULTS) {
        file_results(pool, note);
        return;
    }
    pool->done += note->done;
    pool->stop |= note->stop;
    pool->finished_ranks += note->says == MTN_SAYS_FINISHED;
    if (note->says == MTN_SAYS_ASK && !answer(pool, note))
        pool->waiting[pool->waiting_end++ % ctx->ranks] = *note;
    mtn_free(ctx, note);
}

static void hear_master(mtn_pool *pool, mtn_grant *grant) {
    pthread_mutex_lock(&pool->lock);
    mtn_pool_accept(pool, pool->latest = *grant);
    pthread_mutex_unlock(&pool->lock);
    pool->asking = false;
    mtn_free(pool->farm->ctx, grant);
}

/* MPICH may spend a probe on moving a message to where the next probe finds it. */
static void receive(mtn_pool *pool) {
    mtn_context *ctx = pool->farm->ctx;
    for (int misses = 0; misses < 2 && mtn_ok(ctx);) {
        int arrived, size;
        MPI_Status status;
        MPI_Iprobe(MPI_ANY_SOURCE, MTN_TAG_FARM, ctx->comm, &arrived, &status);
        misses = arrived ? 0 : misses + 1;
        if (!arrived)
            continue;
        MPI_Get_count(&status, MPI_BYTE, &size);
        start_transfer(pool, mtn_alloc(ctx, size, 1), size, status.MPI_SOURCE, true);
    }
}

/* Hearing a message may add transfers, and so move the list. */
static void finish_transfers(mtn_pool *pool) {
    mtn_context *ctx = pool->farm->ctx;
    int64_t kept = 0;
    for (int64_t at = 0; at < pool->transfers.size && mtn_ok(ctx); at += sizeof(transfer)) {
        transfer one = *(transfer *)(pool->transfers.bytes + at);
        int done;
        MPI_Test(&one.request, &done, MPI_STATUS_IGNORE);
        if (!done) {
            *(transfer *)(pool->transfers.bytes + kept) = one;
            kept += sizeof one;
        } else if (!one.incoming) {
            mtn_free(ctx, one.message);
        } else if (ctx->rank == 0) {
            hear_worker(pool, one.message);
        } else {
            hear_master(pool, one.message);
        }
    }
    pool->transfers.size = kept;
}

static void empty_outbox(mtn_pool *pool) {
    pthread_mutex_lock(&pool->lock);
    const mtn_array full = pool->outbox;
    pool->outbox = pool->spare_outbox;
    pthread_mutex_unlock(&pool->lock);
    for (int64_t at = 0; at < full.size; at += sizeof(mtn_array)) {
        const mtn_array *message = (const mtn_array *)(full.bytes + at);
        if (pool->farm->ctx->rank == 0)
            file_results(pool, (mtn_note_to_master *)message->bytes);
        else
            start_transfer(pool, message->bytes, message->size, 0, false);
    }
    pool->spare_outbox = (mtn_array){.bytes = full.bytes, .room = full.room};
}

static void collect_in_order(mtn_pool *pool) {
    mtn_context *ctx = pool->farm->ctx;
    const mtn_farm_desc *desc = &pool->farm->desc;
    int64_t next = pool->collected;
    for (; mtn_ok(ctx) && pool->slots[next % pool->window].record; next++) {
        mtn_window_slot *slot = &pool->slots[next % pool->window];
        if (slot->record->bytes >= 0)
            desc->collect(mtn_pool_number(pool, next), slot->record + 1, slot->record->bytes,
                          desc->user);
        if (--slot->message->count == 0)
            mtn_free(ctx, slot->message);
        slot->record = NULL;
    }
    pthread_mutex_lock(&pool->lock);
    pool->collected = next;
    pthread_mutex_unlock(&pool->lock);
    while (pool->waiting_first < pool->waiting_end &&
           answer(pool, &pool->waiting[pool->waiting_first % ctx->ranks]))
        pool->waiting_first++;
}

static void ask_if_short(mtn_pool *pool) {
    if (pool->asking || pool->no_more)
        return;
    pthread_mutex_lock(&pool->lock);
    const mtn_note_to_master ask = mtn_pool_ask(pool);
    const int most_chunks = mtn_farm_deals_on_demand(pool->farm) ? MTN_CHUNKS_HELD : 2;
    pool->asking = pool->held <= ask.count && pool->chunk_count < most_chunks;
    pthread_mutex_unlock(&pool->lock);
    if (pool->asking)
        tell_master(pool, ask);
}

static void watch(mtn_pool *pool) {
    mtn_context *ctx = pool->farm->ctx;
    const mtn_farm_order *order = &pool->order;
    pool->watched = pool->served;
    mtn_errors_poll(ctx->job);
    if (ctx->rank == 0)
        pool->done += take_untold(pool);
    else if (pool->finished_ranks == 0 &&
             pool->served > pool->told + TELL_EVERY + TELL_EVERY_PER_RANK * ctx->ranks)
        tell_master(pool, (mtn_note_to_master){.says = MTN_SAYS_PROGRESS});
    pthread_mutex_lock(&pool->lock);
    const double stopping = 3 * pool->farm->longest;
    pthread_mutex_unlock(&pool->lock);
    pool->stop |= order->watch && order->watch(pool->done, stopping, order->user);
    if (ctx->rank > 0 || !pool->stop || !order->may_end_early ||
        !mtn_farm_deals_on_demand(pool->farm))
        return;
    pthread_mutex_lock(&pool->lock);
    pool->end = pool->dealt;
    pthread_mutex_unlock(&pool->lock);
}

void mtn_pool_serve(mtn_pool *pool) {
    const mtn_context *ctx = pool->farm->ctx;
    const double now = mtn_clock(), gap = now - pool->served;
    pool->silence = fmax(gap, pool->silence - gap / SILENCE_MEMORY);
    pool->served = now;
    if (now > pool->watched + WATCH_EVERY)
        watch(pool);
    if (pool->farm->desc.collect)
        empty_outbox(pool);
    if (ctx->ranks > 1 && (ctx->rank == 0 || pool->asking))
        receive(pool);
    finish_transfers(pool);
    if (ctx->rank > 0)
        ask_if_short(pool);
    else if (pool->farm->desc.collect)
        collect_in_order(pool);
}

/* A rank's messages are matched in order, so none is left behind its last. */
static bool all_is_said(void *subject) {
    mtn_pool *pool = subject;
    const mtn_context *ctx = pool->farm->ctx;
    mtn_pool_serve(pool);
    return pool->transfers.size == 0 && (ctx->rank > 0 || pool->finished_ranks == ctx->ranks - 1);
}

void mtn_pool_close(mtn_pool *pool) {
    mtn_context *ctx = pool->farm->ctx;
    if (ctx->rank > 0 && mtn_ok(ctx)) {
        empty_outbox(pool);
        tell_master(pool, (mtn_note_to_master){.says = MTN_SAYS_FINISHED});
        pool->finished_ranks = 1;
    }
    mtn_wait_until(ctx, all_is_said, pool);
    mtn_free(ctx, pool->transfers.bytes);
    mtn_free(ctx, pool->outbox.bytes);
    mtn_free(ctx, pool->spare_outbox.bytes);
}
