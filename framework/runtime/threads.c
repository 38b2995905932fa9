/* Shares work among a rank's threads. */
#include "runtime.h"

#include <omp.h>

int mtn_threads(const mtn_context *ctx) {
    return ctx ? ctx->threads : 1;
}

int mtn_thread_index(void) {
    return omp_get_thread_num();
}

int mtn_thread_count(void) {
    return omp_get_num_threads();
}

void mtn_parallel_for(mtn_context *ctx, int64_t count, int64_t grain, mtn_range_kernel *kernel,
                      void *user) {
    if (!mtn_ok(ctx) || count <= 0)
        return;
    grain = mtn_min(mtn_max(grain, 1), count);
    if (grain == count || ctx->threads == 1) { /* even a region of one thread costs much */
        for (int64_t first = 0; first < count && mtn_ok(ctx); first += grain)
            kernel(first, first + mtn_min(grain, count - first), 0, user);
        return;
    }
    const int64_t ranges = (count - 1) / grain + 1;
#pragma omp parallel for schedule(dynamic) num_threads(ctx->threads)
    for (int64_t range = 0; range < ranges; range++)
        if (mtn_ok(ctx))
            kernel(range * grain, mtn_min((range + 1) * grain, count), mtn_thread_index(), user);
}
