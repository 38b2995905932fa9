/* Makes a farm from its descriptor and options, and reports on its work. */
#include "farm.h"

#include "report/verify_digests.h"
#include <math.h>
#include <stdio.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* Leaves room to add two rounds to a position. */
static const int64_t MOST_TASKS = INT64_C(1) << 60;
enum { FAILURES_NAMED = 10 };

static void check(mtn_context *ctx, const mtn_farm_desc *desc) {
    if (desc->tasks < 0 || desc->tasks > MOST_TASKS)
        mtn_fail(ctx, MTN_BAD_INPUT, "a farm has 0 to 2^60 tasks, not %lld",
                 (long long)desc->tasks);
    if (!desc->kernel)
        mtn_fail(ctx, MTN_FAILED, "a farm needs a kernel");
    if (desc->chunk < 0 || desc->window < 0 || desc->sums < 0)
        mtn_fail(ctx, MTN_FAILED, "a farm's chunk, window and sums cannot be negative");
    if ((unsigned)desc->schedule > MTN_SCHEDULE_GUIDED)
        mtn_fail(ctx, MTN_FAILED, "a farm's schedule must be one of the MTN_SCHEDULE_ values");
}

static void read_options(mtn_context *ctx, mtn_farm_desc *desc) {
    if (desc->schedule == MTN_SCHEDULE_AUTO)
        desc->schedule = MTN_SCHEDULE_DYNAMIC;
    if (!mtn_ok(ctx) || !mtn_option_available(ctx, "dedicated-master"))
        return;
    desc->schedule =
        MTN_SCHEDULE_STATIC + mtn_option_choice(ctx, "schedule", "static|cyclic|dynamic|guided",
                                                (int)desc->schedule - MTN_SCHEDULE_STATIC,
                                                "how ranks share the tasks");
    desc->chunk = mtn_option_int(ctx, "chunk", desc->chunk,
                                 "tasks that a rank gets at once; 0 lets Muntin choose");
    const bool dedicated =
        mtn_option_flag(ctx, "dedicated-master", "rank 0 deals and collects, and does no tasks");
    if (mtn_option_given(ctx, "dedicated-master"))
        desc->dedicated_master = dedicated;
    if (desc->chunk < 0)
        mtn_option_refuse(ctx, "chunk", "cannot be negative");
    mtn_option_mark_control(ctx, "schedule");
    mtn_option_mark_control(ctx, "chunk");
    mtn_option_mark_control(ctx, "dedicated-master");
}

/* Ranks that disagreed would skip or repeat tasks. */
static void check_agreement(mtn_context *ctx, const mtn_farm_desc *desc) {
    mtn_check_same(
        ctx,
        "%lld tasks, chunk %lld, window %lld, sums %d, schedule %d, cost %d, collect %d, "
        "dedicated master %d",
        (long long)desc->tasks, (long long)desc->chunk, (long long)desc->window, desc->sums,
        desc->schedule, !!desc->cost, !!desc->collect, desc->dedicated_master);
}

mtn_farm *mtn_farm_create(mtn_context *ctx, const mtn_farm_desc *given) {
    MTN_COLLECTIVE(ctx);
    mtn_farm_desc desc;
    mtn_desc_copy(ctx, &desc, sizeof desc, given);
    read_options(ctx, &desc);
    mtn_options_close(ctx);
    if (given && mtn_ok(ctx))
        check(ctx, &desc);
    else
        mtn_fail(ctx, MTN_FAILED, "a farm needs a descriptor");
    check_agreement(ctx, &desc);
    mtn_farm *farm = mtn_alloc(ctx, 1, sizeof *farm);
    mtn_farm_worker *workers = mtn_alloc(ctx, mtn_threads(ctx), sizeof *workers);
    if (!workers)
        return NULL;
    *farm = (mtn_farm){.ctx = ctx,
                       .desc = desc,
                       .worker_ranks = ctx->ranks - (desc.dedicated_master && ctx->ranks > 1),
                       .threads = (int)mtn_all_max(ctx, ctx->threads),
                       .workers = workers,
                       .sums = mtn_tallies_create(ctx, desc.sums, MTN_SUM)};
    for (int k = 0; k < ctx->threads; k++)
        workers[k] = (mtn_farm_worker){
            .task = {.thread = k, .terms = mtn_alloc(ctx, desc.sums, sizeof(double))},
            .farm = farm};
    return mtn_ok(ctx) ? farm : NULL;
}

static void forget_state(mtn_farm *farm) {
    mtn_layout_destroy(mtn_field_layout(farm->failed_bits));
    mtn_layout_destroy(mtn_field_layout(farm->sum_states));
    farm->failed_bits = farm->sum_states = NULL;
    farm->digest = 0;
}

void mtn_farm_destroy(mtn_farm *farm) {
    if (!farm)
        return;
    mtn_context *ctx = farm->ctx;
    forget_state(farm);
    mtn_layout_destroy(farm->layout);
    for (mtn_farm_worker *worker = farm->workers; worker < farm->workers + ctx->threads; worker++) {
        mtn_free(ctx, worker->task.terms);
        mtn_free(ctx, worker->results.bytes);
        mtn_free(ctx, worker->failures.bytes);
    }
    mtn_tallies_destroy(farm->sums);
    mtn_free(ctx, farm->workers);
    mtn_free(ctx, farm);
}

void mtn_farm_begin(mtn_farm *farm) {
    forget_state(farm);
    for (mtn_farm_worker *worker = farm->workers; worker < farm->workers + farm->ctx->threads;
         worker++) {
        memset(mtn_tallies_of(farm->sums, worker->task.thread), 0,
               (size_t)farm->desc.sums * sizeof(mtn_tally));
        worker->done = 0;
        worker->busy = 0;
        worker->first_failure = INT64_MAX;
    }
}

static int64_t first_failure_after(const mtn_farm *farm, int64_t after) {
    int64_t least = INT64_MAX;
    for (const mtn_farm_worker *worker = farm->workers; worker < farm->workers + farm->ctx->threads;
         worker++)
        for (int64_t k = 0; k < worker->failures.size / (int64_t)sizeof least; k++) {
            const int64_t number = ((const int64_t *)worker->failures.bytes)[k];
            least = number > after ? mtn_min(least, number) : least;
        }
    return mtn_all_min(farm->ctx, least);
}

static void fail_for_tasks(const mtn_farm *farm, int64_t failures) {
    mtn_context *ctx = farm->ctx;
    const int64_t first = first_failure_after(farm, -1);
    char reason[MTN_REASON_SIZE] = "", list[24 * FAILURES_NAMED + 8] = "";
    for (int k = 0; k < ctx->threads; k++)
        if (farm->workers[k].first_failure == first)
            memcpy(reason, farm->workers[k].reason, sizeof reason);
    mtn_all_reduce(ctx, reason, sizeof reason, MPI_BYTE, MPI_BOR);
    for (int64_t k = 0, number = -1; k < mtn_min(failures, FAILURES_NAMED); k++) {
        number = first_failure_after(farm, number);
        const size_t used = strlen(list);
        snprintf(list + used, sizeof list - used, "%s%lld", k ? ", " : "", (long long)number);
    }
    if (!mtn_agree(ctx))
        return;
    const char *advice = farm->failed_bits ? "; a restart from the checkpoint redoes no other" : "";
    if (failures == 1)
        mtn_fail(ctx, MTN_FAILED, "task %s failed: %s%s", list, reason, advice);
    else
        mtn_fail(ctx, MTN_FAILED, "%lld tasks failed: %s%s; task %lld: %s%s", (long long)failures,
                 list, failures > FAILURES_NAMED ? ", ..." : "", (long long)first, reason, advice);
}

/* Each rank's value, as a list. */
static void report_by_rank(mtn_context *ctx, const char *key, int64_t mine, const char *suffix) {
    enum { WIDEST = 32 };
    MTN_SCRATCH int64_t *all = mtn_alloc(ctx, ctx->ranks, sizeof *all);
    MTN_SCRATCH char *json = mtn_alloc(ctx, ctx->rank == 0 ? ctx->ranks : 0, WIDEST);
    if (mtn_all_gather(ctx, &mine, sizeof mine, all) && ctx->rank == 0) {
        char *end = json;
        for (int rank = 0; rank < ctx->ranks; rank++)
            end += snprintf(end, WIDEST, "%c%lld%s%s", rank ? ',' : '[', (long long)all[rank],
                            suffix, rank + 1 < ctx->ranks ? "" : "]");
        mtn_report_json(ctx, key, json);
    }
}

static void report_work(const mtn_farm *farm) {
    mtn_context *ctx = farm->ctx;
    int64_t tasks = 0, nanoseconds = 0;
    for (int k = 0; k < ctx->threads; k++) {
        tasks += farm->workers[k].done;
        nanoseconds += llround(farm->workers[k].busy * 1e9 / ctx->threads);
    }
    double total = (double)nanoseconds;
    mtn_all_reduce(ctx, &total, 1, MPI_DOUBLE, MPI_SUM);
    const double most = (double)mtn_all_max(ctx, nanoseconds);
    mtn_report(ctx, "imbalance", total > 0 ? most * farm->worker_ranks / total : 1);
    report_by_rank(ctx, "rank_tasks", tasks, "");
    report_by_rank(ctx, "rank_busy", nanoseconds / 1000, "e-6");
}

static uint64_t digest_of(const mtn_farm *farm) {
    uint64_t digest = (uint64_t)farm->digest;
    for (int k = 0; k < farm->desc.sums; k++) {
        const double sum = mtn_farm_sum(farm, k);
        digest += XXH64(&sum, sizeof sum, ~(uint64_t)k);
    }
    for (mtn_field *field = farm->layout ? farm->layout->fields : NULL; field; field = field->next)
        digest += mtn_field_digest(1, &field);
    return digest;
}

void mtn_farm_conclude(mtn_farm *farm) {
    mtn_context *ctx = farm->ctx;
    int64_t failures = 0;
    for (int k = 0; k < ctx->threads; k++)
        failures += farm->workers[k].failures.size / (int64_t)sizeof(int64_t);
    failures = mtn_all_sum(ctx, failures);
    if (failures > 0)
        fail_for_tasks(farm, failures);
    report_work(farm);
    const uint64_t digest = digest_of(farm);
    mtn_report_digest(ctx, digest);
    mtn_digest_log_note(ctx, MTN_AUDIT_RESULT, "task results", digest);
}
