/* Shares a rank's owned unknowns among its threads, in spans, and reduces their tallies. */
#include "vector_loop.h"
#include <math.h>

enum { LEAST_GRAIN = 8 * MTN_SPAN };

typedef struct {
    const mtn_sweeper *sweeper;
    mtn_span_kernel *kernel;
    const void *user;
} sweep;

static void sweep_range(int64_t first, int64_t end, int thread, void *user) {
    const sweep *job = user;
    mtn_tally *tallies = job->sweeper->shares[thread].tallies;
    for (int64_t at = first; at < end; at += MTN_SPAN)
        job->kernel(at, mtn_min(MTN_SPAN, end - at), tallies, job->user);
}

static void sweep_layout_spans(int64_t first, int64_t end, int thread, void *user) {
    const mtn_sweeper *sweeper = ((const sweep *)user)->sweeper;
    for (int64_t index = first; index < end; index++) {
        const mtn_span span = mtn_layout_span(sweeper->layout, index);
        sweep_range(span.slot * sweeper->components, (span.slot + span.count) * sweeper->components,
                    thread, user);
    }
}

void mtn_sweep(const mtn_sweeper *sweeper, mtn_span_kernel *kernel, const void *user, mtn_op op,
               int count, double *results) {
    mtn_context *ctx = sweeper->layout->ctx;
    mtn_sweep_share *shares = sweeper->shares;
    for (int k = 0; k < count; k++) {
        results[k] = NAN;
        for (int thread = 0; thread < ctx->threads; thread++)
            shares[thread].tallies[k] = (mtn_tally)MTN_TALLY(op);
    }
    const int64_t values = sweeper->layout->owned * sweeper->components;
    const int64_t grain = LEAST_GRAIN * (1 + values / LEAST_GRAIN / 16 / ctx->threads);
    const int64_t spans = mtn_layout_span_count(sweeper->layout);
    sweep job = {sweeper, kernel, user};
    if (sweeper->layout->ids) /* the owned slots come first, and can be cut anywhere */
        mtn_parallel_for(ctx, values, grain, sweep_range, &job);
    else if (spans > 0)
        mtn_parallel_for(ctx, spans, 1 + grain / (values / spans), sweep_layout_spans, &job);
    for (int k = 0; k < count; k++)
        for (int thread = 1; thread < ctx->threads; thread++)
            mtn_tally_merge(&shares[0].tallies[k], &shares[thread].tallies[k]);
    if (count > 0)
        mtn_tally_reduce(ctx, count, shares[0].tallies, results);
}
