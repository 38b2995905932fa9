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
static void start_transfer(mtn_pool *shift, void *message, int64_t size, int rank, bool incoming) {
    mtn_context *ctx = shift->farm->ctx;
    if (size > INT32_MAX)
        mtn_fail(ctx, MTN_FAILED, "a farm cannot send %.1f GB of results at once; lower --chunk",
                 (double)size / 1e9);
    transfer *added =
        message && mtn_ok(ctx) ? mtn_heap_add(ctx, &shift->transfers, sizeof *added) : NULL;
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

static int64_t take_untold(mtn_pool *shift) {
    pthread_mutex_lock(&shift->lock);
    const int64_t untold = shift->untold;
    shift->untold = 0;
    pthread_mutex_unlock(&shift->lock);
    return untold;
}

static void tell_master(mtn_pool *shift, mtn_note_to_master note) {
    mtn_context *ctx = shift->farm->ctx;
    note.rank = ctx->rank;
    note.stop = shift->stop;
    note.done = take_untold(shift);
    shift->told = shift->served;
    start_transfer(shift, mtn_duplicate(ctx, &note, 1, sizeof note), sizeof note, 0, false);
}

static bool answer(mtn_pool *shift, const mtn_note_to_master *ask) {
    mtn_grant grant;
    pthread_mutex_lock(&shift->lock);
    const bool dealt = mtn_pool_deal(shift, ask, &grant);
    pthread_mutex_unlock(&shift->lock);
    grant.silence = shift->silence;
    if (dealt)
        start_transfer(shift, mtn_duplicate(shift->farm->ctx, &grant, 1, sizeof grant),
                       sizeof grant, ask->rank, false);
    return dealt;
}

static void file_results(mtn_pool *shift, mtn_note_to_master *message) {
    const char *at = (const char *)(message + 1);
    for (int64_t k = 0; k < message->count; k++) {
        const mtn_result_header *record = (const mtn_result_header *)at;
        shift->slots[record->position % shift->window] = (mtn_window_slot){message, record};
        at += mtn_result_size(record->bytes);
    }
}

static void hear_worker(mtn_pool *shift, mtn_note_to_master *note) {
    mtn_context *ctx = shift->farm->ctx;
    if (note->says == MTN_SAYS_RESULTS) {
        file_results(shift, note);
        return;
    }
    shift->done += note->done;
    shift->stop |= note->stop;
    shift->goodbyes += note->says == MTN_SAYS_GOODBYE;
    if (note->says == MTN_SAYS_ASK && !answer(shift, note))
        shift->waiting[shift->waiting_end++ % ctx->ranks] = *note;
    mtn_free(ctx, note);
}

static void hear_master(mtn_pool *shift, mtn_grant *grant) {
    pthread_mutex_lock(&shift->lock);
    mtn_pool_accept(shift, shift->latest = *grant);
    pthread_mutex_unlock(&shift->lock);
    shift->asking = false;
    mtn_free(shift->farm->ctx, grant);
}

/* MPICH may spend a probe on moving a message to where the next probe finds it. */
static void receive(mtn_pool *shift) {
    mtn_context *ctx = shift->farm->ctx;
    for (int misses = 0; misses < 2 && mtn_ok(ctx);) {
        int arrived, size;
        MPI_Status status;
        MPI_Iprobe(MPI_ANY_SOURCE, MTN_TAG_FARM, ctx->comm, &arrived, &status);
        misses = arrived ? 0 : misses + 1;
        if (!arrived)
            continue;
        MPI_Get_count(&status, MPI_BYTE, &size);
        start_transfer(shift, mtn_alloc(ctx, size, 1), size, status.MPI_SOURCE, true);
    }
}

/* Hearing a message may add transfers, and so move the list. */
static void finish_transfers(mtn_pool *shift) {
    mtn_context *ctx = shift->farm->ctx;
    int64_t kept = 0;
    for (int64_t at = 0; at < shift->transfers.size && mtn_ok(ctx); at += sizeof(transfer)) {
        transfer one = *(transfer *)(shift->transfers.bytes + at);
        int done;
        MPI_Test(&one.request, &done, MPI_STATUS_IGNORE);
        if (!done) {
            *(transfer *)(shift->transfers.bytes + kept) = one;
            kept += sizeof one;
        } else if (!one.incoming) {
            mtn_free(ctx, one.message);
        } else if (ctx->rank == 0) {
            hear_worker(shift, one.message);
        } else {
            hear_master(shift, one.message);
        }
    }
    shift->transfers.size = kept;
}

static void empty_outbox(mtn_pool *shift) {
    pthread_mutex_lock(&shift->lock);
    const mtn_heap full = shift->outbox;
    shift->outbox = shift->spare_outbox;
    pthread_mutex_unlock(&shift->lock);
    for (int64_t at = 0; at < full.size; at += sizeof(mtn_heap)) {
        const mtn_heap *message = (const mtn_heap *)(full.bytes + at);
        if (shift->farm->ctx->rank == 0)
            file_results(shift, (mtn_note_to_master *)message->bytes);
        else
            start_transfer(shift, message->bytes, message->size, 0, false);
    }
    shift->spare_outbox = (mtn_heap){.bytes = full.bytes, .room = full.room};
}

static void collect_in_order(mtn_pool *shift) {
    mtn_context *ctx = shift->farm->ctx;
    const mtn_farm_desc *desc = &shift->farm->desc;
    int64_t next = shift->collected;
    for (; mtn_ok(ctx) && shift->slots[next % shift->window].record; next++) {
        mtn_window_slot *slot = &shift->slots[next % shift->window];
        if (slot->record->bytes >= 0)
            desc->collect(mtn_pool_number(shift, next), slot->record + 1, slot->record->bytes,
                          desc->user);
        if (--slot->message->count == 0)
            mtn_free(ctx, slot->message);
        slot->record = NULL;
    }
    pthread_mutex_lock(&shift->lock);
    shift->collected = next;
    pthread_mutex_unlock(&shift->lock);
    while (shift->waiting_first < shift->waiting_end &&
           answer(shift, &shift->waiting[shift->waiting_first % ctx->ranks]))
        shift->waiting_first++;
}

static void ask_if_short(mtn_pool *shift) {
    if (shift->asking || shift->no_more)
        return;
    pthread_mutex_lock(&shift->lock);
    const mtn_note_to_master ask = mtn_pool_ask(shift);
    const int most_lots = mtn_farm_deals_on_demand(shift->farm) ? MTN_CHUNKS_HELD : 2;
    shift->asking = shift->held <= ask.count && shift->lot_count < most_lots;
    pthread_mutex_unlock(&shift->lock);
    if (shift->asking)
        tell_master(shift, ask);
}

static void watch(mtn_pool *shift) {
    mtn_context *ctx = shift->farm->ctx;
    const mtn_farm_order *order = &shift->order;
    shift->watched = shift->served;
    mtn_errors_poll(ctx->job);
    if (ctx->rank == 0)
        shift->done += take_untold(shift);
    else if (shift->goodbyes == 0 &&
             shift->served > shift->told + TELL_EVERY + TELL_EVERY_PER_RANK * ctx->ranks)
        tell_master(shift, (mtn_note_to_master){.says = MTN_SAYS_PROGRESS});
    pthread_mutex_lock(&shift->lock);
    const double stopping = 3 * shift->farm->longest;
    pthread_mutex_unlock(&shift->lock);
    shift->stop |= order->watch && order->watch(shift->done, stopping, order->user);
    if (ctx->rank > 0 || !shift->stop || !order->may_end_early ||
        !mtn_farm_deals_on_demand(shift->farm))
        return;
    pthread_mutex_lock(&shift->lock);
    shift->end = shift->dealt;
    pthread_mutex_unlock(&shift->lock);
}

void mtn_pool_serve(mtn_pool *shift) {
    const mtn_context *ctx = shift->farm->ctx;
    const double now = mtn_clock(), gap = now - shift->served;
    shift->silence = fmax(gap, shift->silence - gap / SILENCE_MEMORY);
    shift->served = now;
    if (now > shift->watched + WATCH_EVERY)
        watch(shift);
    if (shift->farm->desc.collect)
        empty_outbox(shift);
    if (ctx->ranks > 1 && (ctx->rank == 0 || shift->asking))
        receive(shift);
    finish_transfers(shift);
    if (ctx->rank > 0)
        ask_if_short(shift);
    else if (shift->farm->desc.collect)
        collect_in_order(shift);
}

/* A rank's messages are matched in order, so none is left behind its goodbye. */
static bool all_is_said(void *subject) {
    mtn_pool *shift = subject;
    const mtn_context *ctx = shift->farm->ctx;
    mtn_pool_serve(shift);
    return shift->transfers.size == 0 && (ctx->rank > 0 || shift->goodbyes == ctx->ranks - 1);
}

void mtn_pool_close(mtn_pool *shift) {
    mtn_context *ctx = shift->farm->ctx;
    if (ctx->rank > 0 && mtn_ok(ctx)) {
        empty_outbox(shift);
        tell_master(shift, (mtn_note_to_master){.says = MTN_SAYS_GOODBYE});
        shift->goodbyes = 1;
    }
    mtn_wait_until(ctx, all_is_said, shift);
    mtn_free(ctx, shift->transfers.bytes);
    mtn_free(ctx, shift->outbox.bytes);
    mtn_free(ctx, shift->spare_outbox.bytes);
}
