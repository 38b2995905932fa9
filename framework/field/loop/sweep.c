/* Shares a loop's batches among the threads. Each has the same part in every sweep, so that its
 * memory stays near it, and takes from the others' parts only once it has nothing left to do. */
#include "loop.h"

#include <stdatomic.h>

void mtn_worker_aim(const mtn_loop *loop, const mtn_worker *worker, int step) {
    const double **in = worker->in;
    double **out = worker->out;
    for (const mtn_use *use = loop->uses; use < loop->uses + loop->use_count; use++) {
        if (use->read)
            *in++ = mtn_use_array(use, step);
        if (use->written)
            *out++ = mtn_use_array(use, step + 1);
    }
}

void mtn_worker_place_terms(const mtn_loop *loop, const mtn_worker *worker, int64_t slot) {
    for (int k = 0; k < loop->reduction_count; k++)
        worker->terms[k] = worker->room + (ptrdiff_t)k * MTN_TERMS_AT_ONCE - slot;
}

void mtn_worker_count_terms(const mtn_loop *loop, const mtn_worker *worker, int64_t slot,
                            int64_t count) {
    mtn_tally *tallies = loop->reducing ? mtn_tallies_of(loop->tallies, worker->thread) : NULL;
    for (int k = 0; tallies && k < loop->reduction_count; k++)
        mtn_tally_add(&tallies[k], count, worker->terms[k] + slot);
}

bool mtn_loop_take_chosen(const mtn_loop *loop, mtn_batch *left, mtn_batch *part) {
    const uint8_t *chosen = loop->chosen;
    *part = *left;
    while (chosen && part->first < left->end && !chosen[part->first])
        part->first++;
    part->end = chosen ? part->first : left->end;
    while (chosen && part->end < left->end && chosen[part->end])
        part->end++;
    left->first = part->end;
    return part->first < part->end;
}

void mtn_loop_run_batch(const mtn_loop *loop, const mtn_worker *worker, mtn_batch slots) {
    for (mtn_batch part; mtn_loop_take_chosen(loop, &slots, &part);) {
        mtn_worker_place_terms(loop, worker, part.first);
        loop->kind->run(loop, worker, part);
        mtn_worker_count_terms(loop, worker, part.first, part.end - part.first);
    }
}

/* MPI moves a large message only when it is asked. */
bool mtn_loop_poll(const mtn_loop *loop) {
    bool arrived = true;
    for (int k = 0; k < loop->exchange_count; k++)
        arrived &= mtn_exchange_test(loop->exchanges[k]);
    return arrived;
}

void mtn_loop_end_exchanges(mtn_loop *loop) {
    for (int k = 0; k < loop->exchange_count; k++)
        mtn_exchange_end(loop->exchanges[k]);
    loop->exchange_count = 0;
}

static void work(const mtn_loop *loop, mtn_batch_runner *run, int thread, int threads) {
    const mtn_worker *worker = &loop->workers[thread];
    bool polls = thread == 0 && loop->exchange_count > 0;
    mtn_worker_aim(loop, worker, 0);
    for (int turn = 0; turn < threads; turn++) {
        mtn_worker *owner = &loop->workers[(thread + turn) % threads];
        while (mtn_ok(loop->ctx) &&
               atomic_load_explicit(&owner->next, memory_order_relaxed) < owner->end) {
            const int64_t next = atomic_fetch_add_explicit(&owner->next, 1, memory_order_relaxed);
            if (next < owner->end)
                run(loop, worker, loop->batches.items[next]);
            polls = polls && !mtn_loop_poll(loop);
        }
    }
}

static void share_out(mtn_loop *loop, mtn_batch_runner *run, int64_t first, int64_t end) {
    const int threads = end - first > 1 ? loop->ctx->threads : 1;
    for (int thread = 0; thread < threads; thread++) {
        loop->workers[thread].end = first + mtn_block_start(end - first, threads, thread + 1);
        atomic_store_explicit(&loop->workers[thread].next,
                              first + mtn_block_start(end - first, threads, thread),
                              memory_order_relaxed);
    }
    if (threads == 1) {
        work(loop, run, 0, 1);
        return;
    }
#pragma omp parallel num_threads(threads)
    work(loop, run, mtn_thread_index(), threads);
}

void mtn_loop_sweep_batches(mtn_loop *loop, mtn_batch_runner *run) {
    const int64_t early = loop->exchange_count > 0 ? loop->batches.interior : 0;
    if (early > 0)
        share_out(loop, run, 0, early);
    mtn_loop_end_exchanges(loop);
    share_out(loop, run, early, loop->batches.count);
}

/* Counts the batches of the interior or of the rim, and stores them unless `items` is NULL. */
static int64_t list_batches(const mtn_layout *layout, const uint8_t *rim, bool in_rim,
                            int64_t longest, mtn_batch *items) {
    int64_t count = 0;
    for (int64_t k = 0, spans = rim || !in_rim ? mtn_layout_span_count(layout) : 0; k < spans;
         k++) {
        const mtn_span span = mtn_layout_span(layout, k);
        for (int64_t first = span.slot, end; first < span.slot + span.count; first = end) {
            const int64_t limit = mtn_min(first + longest, span.slot + span.count);
            for (end = rim ? first : limit; end < limit && !rim[end] == !rim[first];)
                end++;
            if ((rim && rim[first]) != in_rim)
                continue;
            if (items)
                items[count] = (mtn_batch){first, end};
            count++;
        }
    }
    return count;
}

mtn_batches mtn_batches_create(const mtn_layout *layout, const uint8_t *rim, int64_t longest) {
    mtn_batches made = {.interior = list_batches(layout, rim, false, longest, NULL)};
    made.count = made.interior + list_batches(layout, rim, true, longest, NULL);
    if (!(made.items = mtn_alloc(layout->ctx, made.count, sizeof *made.items)))
        return (mtn_batches){0};
    list_batches(layout, rim, false, longest, made.items);
    list_batches(layout, rim, true, longest, made.items + made.interior);
    return made;
}
