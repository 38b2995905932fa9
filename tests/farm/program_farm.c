/* A farm of random numbers, whose tasks can be made to fail or to raise a signal. */
#include <muntin.h>
#include <signal.h>
#include <unistd.h>

typedef struct {
    int64_t fail_every, signal_at;
    mtn_field *uniform;
} orders;

static void draw(mtn_task *task, void *user) {
    const orders *given = user;
    usleep(100);
    if (task->number == given->signal_at)
        raise(SIGTERM);
    mtn_random_uniform(7, task->number, 3, 6, mtn_task_entry(task, given->uniform));
    mtn_random_normal(7, task->number, 0, 1, task->terms);
    if (given->fail_every && task->number % given->fail_every == 1)
        mtn_task_fail(task, "as ordered");
}

int main(int argc, char **argv) {
    mtn_context *ctx = mtn_start(&argc, &argv);
    orders given = {0};
    given.fail_every = mtn_option_int(ctx, "fail-every", 0, "tasks");
    given.signal_at = mtn_option_int(ctx, "signal-at", -1, "a task");
    mtn_option_mark_control(ctx, "fail-every");
    mtn_option_mark_control(ctx, "signal-at");
    const int64_t tasks = mtn_option_steps(ctx, 1000);
    const mtn_farm_desc desc = MTN_FARM(.tasks = tasks, .kernel = draw, .user = &given, .sums = 1);
    mtn_farm *farm = mtn_farm_create(ctx, &desc);
    given.uniform = mtn_farm_field(farm, "uniform", MTN_DOUBLE, 6);
    mtn_run *run = mtn_run_open(ctx, tasks);
    mtn_run_track(run, given.uniform);
    mtn_run_farm(run, farm);
    mtn_report(ctx, "sum", mtn_farm_sum(farm, 0));
    return mtn_finish(ctx);
}
