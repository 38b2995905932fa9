/* The step with which every collective call over a whole context begins: a reduction by recursive
 * doubling, whose messages say which call they belong to.
 *
 * Steps match each other whatever their calls are, so ranks that have parted ways find out at once,
 * before any has a result. Small reductions travel in the step and cost no further message. */
#include "process.h"

#include "hang_probe.h"
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { ROUNDS_PER_STEP = 64 };

typedef struct mtn_envelope {
    uint64_t call, details; /* hashes; a call of 0 matches any */
    _Alignas(16) char values[MTN_STEP_ROOM];
} mtn_envelope;

typedef struct {
    mtn_context *ctx;
    mtn_envelope *mine, *theirs;
    int size, count; /* of a message in bytes, and of its values */
    MPI_Datatype type;
    MPI_Op op;
    int64_t start; /* the context's progress before the first round */
    int peer;
    MPI_Request receive, send;
} step;

uint64_t mtn_hash(const void *data, size_t size, uint64_t seed) {
    return XXH64(data, size, seed);
}

void mtn_step_mark(mtn_context *ctx, uint64_t value) {
    if (ctx)
        ctx->marks = XXH64(&value, sizeof value, ctx->marks);
}

uint64_t mtn_step_id(mtn_context *ctx) {
    return XXH64(&ctx->progress.count, sizeof ctx->progress.count, ctx->progress.id);
}

/* Abandoned requests may still use the old envelopes. */
void mtn_steps_restart(mtn_context *ctx) {
    ctx->progress.count = -1;
    ctx->progress = (mtn_progress_counter){.id = mtn_step_id(ctx)};
    ctx->marks = 0;
    ctx->envelopes = NULL;
}

static uint64_t take_details(const step *now) {
    mtn_context *ctx = now->ctx;
    const int64_t facts[] = {now->size, now->op == MPI_SUM, now->op == MPI_MIN};
    const uint64_t marks = XXH64(facts, sizeof facts, ctx->marks);
    ctx->marks = 0;
    return marks;
}

static bool differ(const mtn_envelope *a, const mtn_envelope *b) {
    return a->details != b->details || (a->call && b->call && a->call != b->call);
}

/* A rank that has seen a mismatch stays where it is, for the report. */
static bool round_is_over(void *subject) {
    step *now = subject;
    int done = 1;
    if (now->receive != MPI_REQUEST_NULL)
        MPI_Test(&now->receive, &done, MPI_STATUS_IGNORE);
    if (done && differ(now->mine, now->theirs)) {
        if (!now->ctx->job->watch.open)
            mtn_fail(now->ctx, MTN_FAILED, "the ranks start up differently; give all one command");
        mtn_hang_probe_raise(now->ctx->job, MTN_MISMATCH);
        return false;
    }
    if (done)
        MPI_Test(&now->send, &done, MPI_STATUS_IGNORE);
    return done;
}

static int peer_of(void *subject) {
    return ((const step *)subject)->peer;
}

static bool meet(step *now, int round, int peer, bool sends, bool receives) {
    mtn_context *ctx = now->ctx;
    if (!mtn_ok(ctx))
        return false;
    now->peer = peer;
    now->theirs->call = 0;
    now->theirs->details = now->mine->details;
    if (sends)
        MPI_Isend(now->mine, now->size, MPI_BYTE, peer, MTN_TAG_STEP, ctx->comm, &now->send);
    if (receives)
        MPI_Irecv(now->theirs, sizeof *now->theirs, MPI_BYTE, peer, MTN_TAG_STEP, ctx->comm,
                  &now->receive);
    ctx->progress.count = now->start + round + 1;
    const mtn_need need = {ctx, ctx->progress.id, receives ? ctx->progress.count : 0, peer_of, now};
    if (mtn_wait_for(&need, round_is_over))
        return true;
    if (now->receive != MPI_REQUEST_NULL) {
        MPI_Cancel(&now->receive);
        MPI_Request_free(&now->receive);
    }
    if (now->send != MPI_REQUEST_NULL)
        MPI_Request_free(&now->send);
    return false;
}

static void adopt_theirs(step *now) {
    mtn_envelope *const old = now->mine;
    now->mine = now->theirs;
    now->theirs = old;
}

/* The lower rank's values come first on both sides, so that both get the same bits. */
static void combine(step *now) {
    if (now->peer > now->ctx->rank)
        adopt_theirs(now);
    now->mine->call |= now->theirs->call;
    if (now->count > 0)
        MPI_Reduce_local(now->theirs->values, now->mine->values, now->count, now->type, now->op);
}

/* Ranks past the largest power of two hand their values to a partner, and get the result back. */
static void double_recursively(step *now) {
    const int rank = now->ctx->rank, ranks = now->ctx->ranks, last = ROUNDS_PER_STEP - 2;
    const int core = 1 << (31 - __builtin_clz((unsigned)ranks)), partner = rank ^ core;
    if (rank >= core) {
        if (meet(now, 0, partner, true, false) && meet(now, last, partner, false, true))
            adopt_theirs(now);
        return;
    }
    if (partner < ranks && meet(now, 0, partner, false, true))
        combine(now);
    for (int round = 1, bit = 1; bit < core; round++, bit *= 2)
        if (meet(now, round, rank ^ bit, true, true))
            combine(now);
    if (partner < ranks)
        meet(now, last, partner, true, false);
}

static bool take_step(step now, const char *call, void *values, size_t size) {
    mtn_context *ctx = now.ctx;
    if (!mtn_ok(ctx) || ctx->ranks == 1)
        return mtn_ok(ctx);
    if (!ctx->envelopes && !(ctx->envelopes = mtn_alloc(ctx, 2, sizeof(mtn_envelope))))
        return false;
    now.mine = ctx->envelopes;
    now.theirs = ctx->envelopes + 1;
    now.size = (int)(offsetof(mtn_envelope, values) + size);
    now.start = ctx->progress.count;
    now.receive = now.send = MPI_REQUEST_NULL;
    now.mine->call = call ? XXH64(call, strlen(call), 0) : 0;
    now.mine->details = take_details(&now);
    if (size > 0)
        memcpy(now.mine->values, values, size);
    double_recursively(&now);
    ctx->progress.count = now.start + ROUNDS_PER_STEP;
    if (!mtn_ok(ctx))
        return false;
    if (size > 0)
        memcpy(values, now.mine->values, size);
    return true;
}

bool mtn_step_reduce(mtn_context *ctx, void *values, size_t size, int count, MPI_Datatype type,
                     MPI_Op op) {
    if (!mtn_ok(ctx))
        return false;
    mtn_step_mark(ctx, (uint64_t)ctx->step);
    /* A callback from a call on one context may meet ranks of another that are not in that call. */
    const char *call = ctx->job->watch.called_on == ctx ? ctx->job->call : NULL;
    return take_step((step){ctx, .count = count, .type = type, .op = op}, call, values, size);
}

bool mtn_step(mtn_context *ctx) {
    return mtn_step_reduce(ctx, NULL, 0, 0, MPI_BYTE, MPI_OP_NULL);
}

bool mtn_step_as(mtn_context *ctx, const char *call) {
    return take_step((step){ctx, .op = MPI_OP_NULL}, call, NULL, 0);
}
