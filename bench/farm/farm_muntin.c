/* Times a farm of uneven tasks. Each lasts a set time by the clock, so perfect balance is known. */
#include "bench.h"
#include <muntin.h>

typedef struct {
    int64_t tasks;
    double collected;
} workload;

/* 100 microseconds on average: a ramp from 0 to 2 times that, scattered by half either way. */
static double seconds_of(int64_t task, int64_t tasks) {
    const double scatter = 0.5 + (double)(task * 37 % 101) / 100;
    return 200e-6 * ((double)task + 0.5) / (double)tasks * scatter;
}

static void spin(mtn_task *task, void *user) {
    const double seconds = seconds_of(task->number, ((workload *)user)->tasks);
    for (const double end = MPI_Wtime() + seconds; MPI_Wtime() < end;)
        continue;
    double *result = mtn_task_result(task, sizeof *result);
    if (result)
        *result = task->terms[0] = seconds;
}

static void add_up(int64_t task, const void *result, int64_t bytes, void *user) {
    (void)task, (void)bytes;
    ((workload *)user)->collected += *(const double *)result;
}

static void time_row(mtn_context *ctx, const char *row, mtn_farm_desc desc, int64_t tasks) {
    workload load = {.tasks = tasks};
    desc.tasks = tasks;
    desc.kernel = spin;
    desc.user = &load;
    desc.sums = 1;
    mtn_farm *farm = mtn_farm_create(ctx, &desc);
    const double start = bench_now();
    mtn_farm_run(farm);
    const double seconds = bench_since(start), sum = mtn_farm_sum(farm, 0);
    bench_print(row, seconds, desc.collect ? load.collected : sum);
    mtn_farm_destroy(farm);
}

int main(int argc, char **argv) {
    mtn_context *ctx = mtn_start(&argc, &argv);
    const int64_t tasks = mtn_option_int(ctx, "tasks", 10000, "in each row");
    if (mtn_options_close(ctx)) {
        time_row(ctx, "dynamic", (mtn_farm_desc)MTN_FARM(.schedule = MTN_SCHEDULE_DYNAMIC), tasks);
        time_row(ctx, "guided", (mtn_farm_desc)MTN_FARM(.schedule = MTN_SCHEDULE_GUIDED), tasks);
        time_row(ctx, "collected", (mtn_farm_desc)MTN_FARM(.collect = add_up), tasks);
    }
    return mtn_finish(ctx);
}
