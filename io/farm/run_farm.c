/* Runs a farm under the run loop, with a task for a step. The ranks meet only when something is
 * due, since a meeting empties their pipelines. */
#include "run/run.h"

#include "farm.h"
#include <math.h>

/* Where ranks do not ask for tasks, they can stop only at the end of a round. */
static const double ROUND_SECONDS = 2;
enum { ROUND_GROWTH = 8 };

static bool watch(int64_t done, double stopping_seconds, void *user) {
    mtn_run *run = user;
    run->times.now = mtn_seconds_running(run->ctx);
    run->step += done;
    mtn_progress_show(run);
    run->step -= done;
    return run->controls.checkpoint &&
           (mtn_run_signal(run) || mtn_run_seconds_left(run) < stopping_seconds);
}

void mtn_farm_run(mtn_farm *farm) {
    if (!farm || !mtn_ok(farm->ctx))
        return;
    MTN_COLLECTIVE(farm->ctx);
    mtn_run shown = {.ctx = farm->ctx, .steps = farm->desc.tasks, .tasks.owner = farm};
    mtn_farm_begin(farm);
    mtn_progress_start(&shown);
    mtn_farm_work(farm, (mtn_farm_order){.end = shown.steps, .watch = watch, .user = &shown});
    mtn_progress_hide(&shown);
    mtn_farm_conclude(farm);
}

static void keep_state(mtn_run *run, mtn_farm *farm) {
    for (mtn_field *field = farm->layout ? farm->layout->fields : NULL; field; field = field->next)
        if (!mtn_run_keeps(run, field))
            mtn_run_keep(run, field);
    mtn_run_keep_int(run, "task results", &farm->digest);
    if (!run->controls.checkpoint && !run->controls.restart)
        return;
    mtn_farm_make_state(farm);
    mtn_run_keep(run, farm->failed_bits);
    if (farm->sum_states)
        mtn_run_keep(run, farm->sum_states);
}

/* `last` is the size of the round before, or 0. */
static int64_t round_size(const mtn_run *run, const mtn_farm *farm, int64_t last) {
    const mtn_trial trial = mtn_trial_of(run->ctx);
    if (trial.steps)
        return mtn_trial_steps_allowed(run, INFINITY);
    if (trial.seconds == 0 && (!run->controls.checkpoint || mtn_farm_deals_on_demand(farm)))
        return INT64_MAX;
    const int64_t turn = (int64_t)farm->worker_ranks * farm->threads;
    if (last == 0)
        return turn;
    const double task_seconds = fmax(run->times.batch / (double)last, 1e-12);
    const double seconds = fmin(ROUND_SECONDS, run->seconds_left / 2);
    const double wanted = fmin(fmin(seconds / task_seconds, ROUND_GROWTH * (double)last),
                               (double)mtn_trial_steps_allowed(run, task_seconds));
    return turn * (int64_t)fmax(1, wanted / (double)turn);
}

static void retry(void *farm) {
    mtn_farm_retry(farm);
}

static void conclude(void *farm) {
    mtn_farm_conclude(farm);
}

void mtn_run_farm(mtn_run *run, mtn_farm *farm) {
    if (!run || !farm || !mtn_ok(run->ctx))
        return;
    MTN_COLLECTIVE(run->ctx);
    if (run->steps != farm->desc.tasks || run->clock || run->phase != MTN_RUN_OPEN) {
        mtn_fail(run->ctx, MTN_FAILED,
                 "mtn_run_farm needs a new run of %lld steps, one a task, without mtn_run_until",
                 (long long)farm->desc.tasks);
        return;
    }
    run->tasks = (mtn_run_tasks){farm, retry, conclude};
    mtn_farm_begin(farm);
    keep_state(run, farm);
    for (int64_t last = 0; mtn_run_next(run) > 0;) {
        const int64_t size = mtn_min(round_size(run, farm, last), mtn_run_steps_until_due(run));
        const mtn_farm_order order = {.first = run->step,
                                      .end = run->step + size,
                                      .may_end_early = run->controls.checkpoint != NULL,
                                      .watch = watch,
                                      .user = run};
        run->batch_end = mtn_farm_work(farm, order);
        run->least_stop_seconds = 3 * farm->longest;
        last = run->under_way = run->batch_end - run->step;
    }
}
