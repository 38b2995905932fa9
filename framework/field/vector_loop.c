/* Gives each thread a lasting share of a layout's owned slots, and sweeps those shares. */
#include "vector_loop.h"

#include <omp.h>
#include <stdatomic.h>

enum { SLOTS_IN_LINE = 64, VALUES_WORTH_THREADS = 1 << 13, PAGE = 4096, HUGE_PAGE = 2 << 20 };

/* Shares meet at the ends of cache lines, whatever the size of an entry. */
static int64_t share_start(int64_t first, int64_t end, int thread, int threads) {
    const int64_t even = first + mtn_block_start(end - first, threads, thread);
    return thread == threads ? end : mtn_max(first, even - even % SLOTS_IN_LINE);
}

mtn_thread_share mtn_layout_share(const mtn_layout *layout, int thread, int threads) {
    const int64_t spans = mtn_layout_span_count(layout);
    if (spans == 0)
        return (mtn_thread_share){0};
    const mtn_span last = mtn_layout_span(layout, spans - 1);
    const int64_t first = mtn_layout_span(layout, 0).slot, end = last.slot + last.count;
    if (threads == 1)
        return (mtn_thread_share){first, end, 0};
    mtn_thread_share share = {share_start(first, end, thread, threads),
                              share_start(first, end, thread + 1, threads), 0};
    for (int64_t beyond = spans; beyond - share.span > 1;) {
        const int64_t middle = (share.span + beyond) / 2;
        *(mtn_layout_span(layout, middle).slot <= share.first ? &share.span : &beyond) = middle;
    }
    return share;
}

void mtn_layout_touch(const mtn_layout *layout, void *array, size_t entry_size) {
    const int threads = layout->ctx->threads;
    if (!array || threads == 1 || (size_t)layout->owned * entry_size < HUGE_PAGE ||
        omp_in_parallel())
        return;
#pragma omp parallel for schedule(static, 1) num_threads(threads)
    for (int thread = 0; thread < threads; thread++) {
        const mtn_thread_share share = mtn_layout_share(layout, thread, threads);
        for (size_t at = share.first * entry_size; at < share.end * entry_size; at += PAGE)
            atomic_fetch_or((volatile atomic_uchar *)array + at, 0); /* a write, unlike a read */
    }
}

static void sweep_slots(const mtn_sweeper *sweeper, mtn_span_kernel *kernel, const void *user,
                        int64_t first_slot, int64_t end_slot, mtn_tally *tallies) {
    const int64_t end = end_slot * sweeper->components;
    for (int64_t at = first_slot * sweeper->components, count; at < end; at += count) {
        count = sweeper->long_spans ? end - at : mtn_min(MTN_SPAN, end - at);
        kernel(at, count, tallies, user);
    }
}

static void sweep_share(const mtn_sweeper *sweeper, mtn_span_kernel *kernel, const void *user,
                        mtn_thread_share share, mtn_tally *tallies) {
    if (sweeper->layout->ids) { /* the owned slots come first, without gaps */
        sweep_slots(sweeper, kernel, user, share.first, share.end, tallies);
        return;
    }
    while (share.first < share.end && mtn_ok(sweeper->layout->ctx)) {
        const mtn_span span = mtn_layout_span(sweeper->layout, share.span++);
        const int64_t first = mtn_max(span.slot, share.first);
        share.first = mtn_min(span.slot + span.count, share.end);
        sweep_slots(sweeper, kernel, user, first, share.first, tallies);
    }
}

void mtn_sweep_locally(const mtn_sweeper *sweeper, mtn_span_kernel *kernel, const void *user,
                       int count, mtn_tally *tallies) {
    const mtn_layout *layout = sweeper->layout;
    const int threads = layout->ctx->threads;
    if (!mtn_ok(layout->ctx))
        return;
    if (threads == 1 || layout->owned * sweeper->components <= VALUES_WORTH_THREADS) {
        sweep_share(sweeper, kernel, user, mtn_layout_share(layout, 0, 1), tallies);
        return;
    }
    mtn_tallies *set = count > 0 ? mtn_tallies_create(layout->ctx, count, MTN_SUM) : NULL;
    if (!mtn_ok(layout->ctx))
        return;
#pragma omp parallel for schedule(static, 1) num_threads(threads)
    for (int thread = 0; thread < threads; thread++) {
        mtn_tally *mine = mtn_tallies_of(set, thread);
        for (int k = 0; mine && k < count; k++)
            mine[k].op = tallies[k].op;
        sweep_share(sweeper, kernel, user, mtn_layout_share(layout, thread, threads), mine);
    }
    mtn_tallies_merge(set, tallies);
    mtn_tallies_destroy(set);
}

void mtn_sweep(const mtn_sweeper *sweeper, mtn_span_kernel *kernel, const void *user, mtn_op op,
               int count, double *results) {
    mtn_tally tallies[count + 1];
    for (int k = 0; k <= count; k++)
        tallies[k] = (mtn_tally)MTN_TALLY(op);
    mtn_sweep_locally(sweeper, kernel, user, count, tallies);
    if (count > 0)
        mtn_tally_reduce(sweeper->layout->ctx, count, tallies, results);
}
