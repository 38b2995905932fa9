/* Hears from kernels that their input is out of range, while Newton's method evaluates them. */
#include "newton.h"

#include "process.h"
#include <string.h>

/* The innermost. Only the main thread sets it, and no kernel runs then. */
static mtn_range_guard *active;

void mtn_range_guard_begin(mtn_newton *newton, mtn_range_guard *guard) {
    *guard = (mtn_range_guard){newton, .outer = active};
    active = guard;
}

/* Of several texts the first in the alphabet counts, which is the same on any layout. */
static void offer(mtn_range_guard *guard, const char *text) {
    if (!guard->tripped || strncmp(text, guard->text, sizeof guard->text - 1) < 0)
        snprintf(guard->text, sizeof guard->text, "%s", text);
    guard->tripped = true;
}

/* A kernel that is being checked gets made-up values. Failing is harmless then, and has the check
 * leave the item to the sweep. */
void mtn_kernel_out_of_range(const char *text) {
    text = text && *text ? text : "a kernel's input is out of range";
    if (!active || active->newton->ctx->job->errors.muffled) {
        mtn_kernel_fail(text);
        return;
    }
#pragma omp critical(mtn_out_of_range)
    offer(active, text);
}

bool mtn_range_guard_end(mtn_range_guard *guard) {
    mtn_newton *newton = guard->newton;
    mtn_context *ctx = newton->ctx;
    active = guard->outer;
    if (!mtn_all_max(ctx, guard->tripped))
        return mtn_ok(ctx);
    MTN_SCRATCH char *texts = mtn_alloc(ctx, ctx->ranks, sizeof guard->text);
    if (!texts || !mtn_all_gather(ctx, guard->text, sizeof guard->text, texts))
        return false;
    for (int rank = 0; rank < ctx->ranks; rank++)
        if (texts[rank * sizeof guard->text])
            offer(guard, texts + rank * sizeof guard->text);
    newton->flaw = MTN_NEWTON_OUT_OF_RANGE;
    snprintf(newton->flaw_text.text, sizeof newton->flaw_text.text, "%s", guard->text);
    return false;
}
