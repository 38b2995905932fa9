/* Shares a rank's owned unknowns among its threads, in spans, and reduces their tallies. */
#include "sweep.h"
#include <math.h>

enum { LEAST_GRAIN = 8 * MTN_SPAN };

typedef struct {
    mtn_sweep_share *shares;
    mtn_span_kernel *kernel;
    const void *user;
} sweep;

static void sweep_range(int64_t first, int64_t end, int thread, void *user) {
    const sweep *job = user;
    for (int64_t at = first; at < end; at += MTN_SPAN)
        job->kernel(at, mtn_min(MTN_SPAN, end - at), job->shares[thread].tallies, job->user);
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
    sweep job = {shares, kernel, user};
    mtn_parallel_for(ctx, values, grain, sweep_range, &job);
    for (int k = 0; k < count; k++)
        for (int thread = 1; thread < ctx->threads; thread++)
            mtn_tally_merge(&shares[0].tallies[k], &shares[thread].tallies[k]);
    if (count > 0)
        mtn_tally_reduce(ctx, count, shares[0].tallies, results);
}
