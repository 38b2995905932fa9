/* A farm of tasks whose times vary from nothing to twice their mean. */
#include "experiment.h"

#include "farm.h"
#include <string.h>

typedef struct {
    mtn_context *ctx;
    double seconds;
    int64_t bytes, collected;
} work;

static void do_task(mtn_task *task, void *user) {
    const work *job = user;
    mtn_random_uniform(1, task->number, 0, 1, task->terms);
    sim_charge(2 * job->seconds * task->terms[0]);
    void *result = job->bytes ? mtn_task_result(task, job->bytes) : NULL;
    if (result)
        memcpy(result, &task->number, sizeof task->number);
}

static void collect(int64_t task, const void *result, int64_t bytes, void *user) {
    work *job = user;
    sim_charge((double)bytes * sim_model.byte_seconds);
    if (task != job->collected++ || bytes != job->bytes || *(const int64_t *)result != task)
        mtn_fail(job->ctx, MTN_FAILED, "the result of task %lld is wrong", (long long)task);
}

void simulate_farm(mtn_context *ctx) {
    work job = {ctx, mtn_option_real(ctx, "task-seconds", 1e-3, "the mean"),
                8 * mtn_option_int(ctx, "words", 0, "of each task's result, for rank 0"), 0};
    const mtn_farm_desc desc =
        MTN_FARM(.tasks = mtn_option_int(ctx, "tasks", 1000, "in all"), .kernel = do_task,
                 .user = &job, .sums = 1, .collect = job.bytes ? collect : NULL);
    mtn_farm *farm = mtn_farm_create(ctx, &desc);
    /* This is mtn_farm_run without the progress bar, which is in io/. */
    mtn_farm_begin(farm);
    stretch_begin(ctx);
    mtn_farm_work(farm, (mtn_farm_order){.end = desc.tasks});
    stretch_end(ctx, "farm", 1);
    mtn_farm_conclude(farm);
    if (desc.collect && mtn_rank(ctx) == 0 && job.collected != desc.tasks)
        mtn_fail(ctx, MTN_FAILED, "only %lld results came", (long long)job.collected);
    mtn_report(ctx, "work", 2 * job.seconds * mtn_farm_sum(farm, 0));
}
