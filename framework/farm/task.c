/* Runs tasks on one thread, and keeps what they make. */
#include "workers.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* A message is counted in an int. */
enum { LARGEST_RESULT = 1000000000 };
static const double SERVE_EVERY = 50e-6;

void *mtn_heap_add(mtn_context *ctx, mtn_heap *heap, int64_t size) {
    if (heap->size + size > heap->room) {
        const int64_t room = mtn_max(heap->size + size, mtn_max(2 * heap->room, 256));
        char *larger = mtn_resize(ctx, heap->bytes, room, 1);
        if (!larger)
            return NULL;
        *heap = (mtn_heap){larger, heap->size, room};
    }
    heap->size += size;
    return memset(heap->bytes + heap->size - size, 0, (size_t)size);
}

static mtn_result_header *current_record(const mtn_farm_worker *hand) {
    return (mtn_result_header *)(hand->results.bytes + hand->result_at);
}

void *mtn_task_result(mtn_task *task, int64_t bytes) {
    mtn_farm_worker *hand = (mtn_farm_worker *)task;
    mtn_context *ctx = hand->farm->ctx;
    if (bytes < 0 || bytes >= LARGEST_RESULT || hand->result_at >= LARGEST_RESULT) {
        mtn_fail(ctx, MTN_FAILED, "task %lld cannot have a result of %lld bytes; the limit is 1 GB",
                 (long long)task->number, (long long)bytes);
        return NULL;
    }
    hand->results.size = hand->result_at;
    mtn_result_header *record = mtn_heap_add(ctx, &hand->results, mtn_result_size(bytes));
    if (!record)
        return NULL;
    record->bytes = bytes;
    return record + 1;
}

void *mtn_task_entry(mtn_task *task, const mtn_field *field) {
    const mtn_farm_worker *hand = (mtn_farm_worker *)task;
    const mtn_farm *farm = hand->farm;
    if (field && field->layout == farm->layout && field->details)
        return hand->rows.bytes + hand->rows.size - farm->row_size + *(int64_t *)field->details;
    mtn_fail(farm->ctx, MTN_FAILED, "mtn_task_entry needs a field from this farm's mtn_farm_field");
    return NULL;
}

void mtn_task_fail(mtn_task *task, const char *format, ...) {
    mtn_farm_worker *hand = (mtn_farm_worker *)task;
    hand->failed = true;
    if (task->number >= hand->first_failure)
        return;
    hand->first_failure = task->number;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(hand->reason, sizeof hand->reason, format, arguments);
    va_end(arguments);
}

void mtn_task_serve(mtn_task *task) {
    mtn_farm_worker *hand = (mtn_farm_worker *)task;
    if (task->thread > 0 || !mtn_ok(hand->farm->ctx))
        return;
    const double began = mtn_clock();
    if (began < hand->shift->served + SERVE_EVERY)
        return;
    mtn_pool_serve(hand->shift);
    hand->busy -= mtn_clock() - began;
}

static void drop(mtn_farm_worker *hand) {
    int64_t *number = mtn_heap_add(hand->farm->ctx, &hand->failures, sizeof *number);
    if (number)
        *number = hand->task.number;
    hand->rows.size -= hand->farm->row_size;
    hand->results.size = hand->result_at;
}

static void keep(mtn_farm_worker *hand) {
    for (int k = 0; k < hand->farm->desc.sums; k++)
        mtn_tally_add(&hand->tallies[k], 1, &hand->task.terms[k]);
    const void *result = hand->results.size > hand->result_at ? current_record(hand) + 1 : NULL;
    if (result)
        hand->digest +=
            XXH64(result, (size_t)current_record(hand)->bytes, (uint64_t)hand->task.number);
}

/* Every task has a record, so that the master can tell that it is over. */
static void post(mtn_farm_worker *hand, int64_t position) {
    if (hand->results.size == hand->result_at && !mtn_task_result(&hand->task, 0))
        return;
    current_record(hand)->position = position;
    if (hand->failed)
        current_record(hand)->bytes = -1;
}

static void run_task(mtn_farm_worker *hand, int64_t position) {
    const mtn_farm *farm = hand->farm;
    hand->task.number = mtn_pool_number(hand->shift, position);
    if (farm->row_size) {
        int64_t *row = mtn_heap_add(farm->ctx, &hand->rows, farm->row_size);
        if (!row)
            return;
        *row = hand->task.number;
    }
    for (int k = 0; k < farm->desc.sums; k++)
        hand->task.terms[k] = 0;
    hand->failed = false;
    hand->result_at = hand->results.size;
    farm->desc.kernel(&hand->task, farm->desc.user);
    if (hand->failed)
        drop(hand);
    else
        keep(hand);
    if (farm->desc.collect)
        post(hand, position);
    else
        hand->results.size = 0;
}

void mtn_farm_worker_run(mtn_farm_worker *hand, mtn_task_chunk lot) {
    mtn_context *ctx = hand->farm->ctx;
    mtn_note_to_master *note =
        hand->farm->desc.collect ? mtn_heap_add(ctx, &hand->results, sizeof *note) : NULL;
    if (note)
        *note = (mtn_note_to_master){.says = MTN_SAYS_RESULTS, .count = lot.count - lot.taken};
    int64_t run_start = lot.first + lot.taken / lot.run * lot.stride, within = lot.taken % lot.run;
    for (int64_t k = lot.taken; k < lot.count && mtn_ok(ctx); k++) {
        run_task(hand, run_start + within);
        if (++within == lot.run) {
            run_start += lot.stride;
            within = 0;
        }
    }
}
