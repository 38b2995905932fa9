/* Reads MUNTIN_AUDIT, chooses the steps at which a run takes digests, and reports them. */
#include "process.h"

#include "options/parse.h"
#include "verify_digests.h"
#include <inttypes.h>
#include <stdlib.h>

/* Digests are taken this often each time the count of steps doubles. */
enum { DIGESTS_PER_DOUBLING = 16 };

static mtn_digest_log parse(mtn_context *ctx, const char *text) {
    mtn_digest_log audit = {.on = true};
    if (mtn_same_word(text, "all"))
        return audit;
    int64_t *const numbers[] = {&audit.run, &audit.first, &audit.stride, &audit.last};
    char *rest = (char *)text;
    for (size_t k = 0; k < sizeof numbers / sizeof *numbers; k++)
        *numbers[k] = strtoll(rest, &rest, 10);
    if (*rest || audit.run < 1 || audit.first < 0 || audit.stride < 1 || audit.last < audit.first)
        mtn_fail(ctx, MTN_BAD_INPUT, "MUNTIN_AUDIT=%.200s: use all, or \"RUN FIRST STRIDE LAST\"",
                 text);
    return audit;
}

/* An audit may cut a run short, so only a trial, which leaves no files, has one. */
void mtn_digest_log_start(mtn_context *ctx) {
    const char *text = getenv("MUNTIN_AUDIT");
    if (text && *text && ctx->rank == 0)
        ctx->job->digest_log = parse(ctx, text);
    if (ctx->ranks > 1)
        mtn_broadcast_small(ctx, &ctx->job->digest_log, sizeof ctx->job->digest_log, 0);
}

mtn_digest_log *mtn_digest_log_of(const mtn_context *ctx) {
    return &ctx->job->digest_log;
}

int64_t mtn_digest_log_next_step(const mtn_context *ctx, int64_t step) {
    const mtn_digest_log *audit = mtn_digest_log_of(ctx);
    if (!audit->on || (audit->run && (audit->run != audit->runs_begun || step > audit->last)))
        return INT64_MAX;
    if (audit->run) {
        const int64_t from = mtn_max(step, audit->first);
        const int64_t short_by = (audit->stride - (from - audit->first) % audit->stride);
        return from + mtn_min(short_by % audit->stride, audit->last - from);
    }
    int64_t gap = 1;
    while (step / gap / 2 >= DIGESTS_PER_DOUBLING)
        gap *= 2;
    return step + (gap - step % gap) % gap;
}

bool mtn_digest_log_is_over(const mtn_context *ctx, int64_t step) {
    const mtn_digest_log *audit = mtn_digest_log_of(ctx);
    return audit->run && audit->run == audit->runs_begun && step >= audit->last;
}

void mtn_digest_log_note(mtn_context *ctx, int64_t step, const char *name, uint64_t digest) {
    if (!mtn_ok(ctx) || !ctx->job->digest_log.on)
        return;
    mtn_job *job = ctx->job;
    if (!json_object_get(job->summary, "audit"))
        mtn_summary_put(job, "audit", json_array());
    json_t *entry =
        json_pack("{sI sI ss so}", "run", (json_int_t)job->digest_log.runs_begun, "step",
                  (json_int_t)step, "name", name, "digest", json_sprintf("%016" PRIx64, digest));
    if (json_array_append_new(json_object_get(job->summary, "audit"), entry))
        mtn_fail(ctx, MTN_FAILED, "cannot report the digest of \"%s\": name it in UTF-8", name);
}
