/* A farm shares independent tasks, numbered from 0, among ranks and their threads. */
#ifndef MUNTIN_FARM_H
#define MUNTIN_FARM_H

#include <muntin/run.h>

typedef struct mtn_farm mtn_farm;

/* Muntin makes these, and may add members at the end. */
typedef struct {
    int64_t number;
    int thread;    /* below mtn_threads, for kernels that keep scratch space */
    double *terms; /* what the task adds to each of the farm's sums; zero at first */
} mtn_task;

/* Does one task. It runs on several threads at once, and makes no collective call. It may consume
 * its own result, as by writing it to a file. The next four calls are for kernels. */
typedef void mtn_task_kernel(mtn_task *task, void *user);

/* Zeroed room, under 1 GB, for the task's result, which goes into the digest and to `collect`.
 * A second call replaces the first. It may be NULL after an error. */
MTN_API void *mtn_task_result(mtn_task *task, int64_t bytes);

/* The task's entry of a field from mtn_farm_field, zero at first. Any other field latches an error
 * and gives NULL. */
MTN_API void *mtn_task_entry(mtn_task *task, const mtn_field *field);

/* Drops the task's result, entries and terms. The others go on, and the farm then fails, naming
 * it. A restart tries it again, before the tasks that are left. */
MTN_API void mtn_task_fail(mtn_task *task, const char *format, ...) MTN_PRINTF(2);
MTN_API void mtn_task_fail_text(mtn_task *task, const char *text);

/* Lets the rank pass on work and results, which it otherwise does between tasks. It is cheap; call
 * it now and then in a task that may take far longer than those before it. */
MTN_API void mtn_task_serve(mtn_task *task);

typedef enum {
    MTN_SCHEDULE_AUTO,    /* dynamic */
    MTN_SCHEDULE_STATIC,  /* one block a rank */
    MTN_SCHEDULE_CYCLIC,  /* chunks go to the ranks in turn */
    MTN_SCHEDULE_DYNAMIC, /* ranks ask rank 0, the master, for chunks */
    MTN_SCHEDULE_GUIDED   /* the same, with chunks that start large and shrink */
} mtn_schedule;

/* Every rank gives the same one, but for `user`. */
typedef struct {
    size_t struct_size;
    int64_t tasks;
    mtn_task_kernel *kernel;
    void *user;
    /* A hint that weights static blocks: finite, not negative, and the same on every rank. */
    double (*cost)(int64_t task, void *user);
    /* Called on rank 0's main thread, in task order, for each task that did not fail. Kernels may
     * be running. It makes no collective call, and `result` lasts until it returns. */
    void (*collect)(int64_t task, const void *result, int64_t bytes, void *user);
    /* With `collect`, no task starts this far beyond the first uncollected one, and static blocks
     * divide each half window in turn. By default 128 for each working thread; at least two chunks
     * for each working rank. */
    int64_t window;
    int sums; /* the number of each task's terms */
    /* The defaults of --schedule, --chunk and --dedicated-master. A chunk of 0 is one task for
     * cyclic, and otherwise follows the tasks' times. */
    mtn_schedule schedule;
    int64_t chunk;
    bool dedicated_master;
} mtn_farm_desc;
#define MTN_FARM(...)                                                                              \
    { .struct_size = sizeof(mtn_farm_desc), __VA_ARGS__ }

/* Declares those three options if options are open, and closes them. Both are collective. */
MTN_API mtn_farm *mtn_farm_create(mtn_context *ctx, const mtn_farm_desc *desc);
MTN_API void mtn_farm_destroy(mtn_farm *farm);

/* A field whose ids are the task numbers, which ranks own in even blocks. Entries reach their
 * owners when the farm ends or saves. The farm owns it. Collective. */
MTN_API mtn_field *mtn_farm_field(mtn_farm *farm, const char *name, mtn_type type, int components);

/* Runs every task and shows progress. Reports each rank's tasks and busy seconds, `imbalance`
 * (the largest busy time of a working rank over the mean), and a digest of the results, terms and
 * entries. It may be called again. Collective. */
MTN_API void mtn_farm_run(mtn_farm *farm);

/* The same, as the whole of a run that was opened with one step for each task, and so with
 * checkpoints, restart and a result. The farm keeps its sums and those of its fields that the run
 * does not track. With --checkpoint, static blocks divide a few seconds' tasks at a time.
 * Collective. */
MTN_API void mtn_run_farm(mtn_run *run, mtn_farm *farm);

/* The sum over the tasks of terms[index], with the same bits on any layout. Collective. */
MTN_API double mtn_farm_sum(const mtn_farm *farm, int index);

#endif
