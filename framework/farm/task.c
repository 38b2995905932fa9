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

static mtn_result_header *current_record(const mtn_farm_worker *worker) {
    return (mtn_result_header *)(worker->results.bytes + worker->result_at);
}

void *mtn_task_result(mtn_task *task, int64_t bytes) {
    mtn_farm_worker *worker = (mtn_farm_worker *)task;
    mtn_context *ctx = worker->farm->ctx;
    if (bytes < 0 || bytes >= LARGEST_RESULT || worker->result_at >= LARGEST_RESULT) {
        mtn_fail(ctx, MTN_FAILED, "task %lld cannot have a result of %lld bytes; the limit is 1 GB",
                 (long long)task->number, (long long)bytes);
        return NULL;
    }
    worker->results.size = worker->result_at;
    mtn_result_header *record = mtn_array_add(ctx, &worker->results, mtn_result_size(bytes));
    if (!record)
        return NULL;
    record->bytes = bytes;
    return record + 1;
}

void *mtn_task_entry(mtn_task *task, const mtn_field *field) {
    const mtn_farm_worker *worker = (mtn_farm_worker *)task;
    const mtn_farm *farm = worker->farm;
    if (field && field->layout == farm->layout && field->details)
        return worker->rows.bytes + worker->rows.size - farm->row_size + *(int64_t *)field->details;
    mtn_fail(farm->ctx, MTN_FAILED, "mtn_task_entry needs a field from this farm's mtn_farm_field");
    return NULL;
}

void mtn_task_fail(mtn_task *task, const char *format, ...) {
    mtn_farm_worker *worker = (mtn_farm_worker *)task;
    worker->failed = true;
    if (task->number >= worker->first_failure)
        return;
    worker->first_failure = task->number;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(worker->reason, sizeof worker->reason, format, arguments);
    va_end(arguments);
}

void mtn_task_fail_text(mtn_task *task, const char *text) {
    mtn_task_fail(task, "%s", text ? text : "");
}

void mtn_task_serve(mtn_task *task) {
    mtn_farm_worker *worker = (mtn_farm_worker *)task;
    if (task->thread > 0 || !mtn_ok(worker->farm->ctx))
        return;
    const double began = mtn_clock();
    if (began < worker->pool->served + SERVE_EVERY)
        return;
    mtn_pool_serve(worker->pool);
    worker->busy -= mtn_clock() - began;
}

static void drop(mtn_farm_worker *worker) {
    int64_t *number = mtn_array_add(worker->farm->ctx, &worker->failures, sizeof *number);
    if (number)
        *number = worker->task.number;
    worker->rows.size -= worker->farm->row_size;
    worker->results.size = worker->result_at;
}

static void keep(mtn_farm_worker *worker) {
    for (int k = 0; k < worker->farm->desc.sums; k++)
        mtn_tally_add(mtn_tallies_of(worker->farm->sums, worker->task.thread) + k, 1,
                      &worker->task.terms[k]);
    const void *result =
        worker->results.size > worker->result_at ? current_record(worker) + 1 : NULL;
    if (result)
        worker->digest +=
            XXH64(result, (size_t)current_record(worker)->bytes, (uint64_t)worker->task.number);
}

/* Every task has a record, so that the master can tell that it is over. */
static void post(mtn_farm_worker *worker, int64_t position) {
    if (worker->results.size == worker->result_at && !mtn_task_result(&worker->task, 0))
        return;
    current_record(worker)->position = position;
    if (worker->failed)
        current_record(worker)->bytes = -1;
}

static void run_task(mtn_farm_worker *worker, int64_t position) {
    const mtn_farm *farm = worker->farm;
    worker->task.number = mtn_pool_number(worker->pool, position);
    if (farm->row_size) {
        int64_t *row = mtn_array_add(farm->ctx, &worker->rows, farm->row_size);
        if (!row)
            return;
        *row = worker->task.number;
    }
    for (int k = 0; k < farm->desc.sums; k++)
        worker->task.terms[k] = 0;
    worker->failed = false;
    worker->result_at = worker->results.size;
    farm->desc.kernel(&worker->task, farm->desc.user);
    if (worker->failed)
        drop(worker);
    else
        keep(worker);
    if (farm->desc.collect)
        post(worker, position);
    else
        worker->results.size = 0;
}

void mtn_farm_worker_run(mtn_farm_worker *worker, mtn_task_chunk chunk) {
    mtn_context *ctx = worker->farm->ctx;
    mtn_note_to_master *note =
        worker->farm->desc.collect ? mtn_array_add(ctx, &worker->results, sizeof *note) : NULL;
    if (note)
        *note = (mtn_note_to_master){.says = MTN_SAYS_RESULTS, .count = chunk.count - chunk.taken};
    int64_t run_start = chunk.first + chunk.taken / chunk.run * chunk.stride,
            within = chunk.taken % chunk.run;
    for (int64_t k = chunk.taken; k < chunk.count && mtn_ok(ctx); k++) {
        run_task(worker, run_start + within);
        if (++within == chunk.run) {
            run_start += chunk.stride;
            within = 0;
        }
    }
}
