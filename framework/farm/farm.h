/* The inside of a farm, for its own files and for the run loop. */
#ifndef MTN_FARM_H
#define MTN_FARM_H

#include "array.h"
#include "vector_loop.h"
#include <muntin/farm.h>

enum { MTN_REASON_SIZE = 256 };

/* One thread's part of a farm. */
typedef struct {
    _Alignas(64) mtn_task task; /* first, so that a kernel's task leads back here */
    mtn_farm *farm;
    struct mtn_pool *pool;
    int64_t done, grain; /* tasks in all, and to take at once */
    double busy;
    uint64_t digest;
    mtn_array results;  /* a message under construction */
    int64_t result_at;  /* where in it the current task's record starts */
    mtn_array rows;     /* each a task's number and entries, not yet with their owners */
    mtn_array failures; /* task numbers */
    int64_t failures_noted, first_failure;
    bool failed;
    char reason[MTN_REASON_SIZE]; /* for `first_failure`, the least that failed here */
} mtn_farm_worker;

struct mtn_farm {
    mtn_context *ctx;
    mtn_farm_desc desc; /* with the options applied */
    int worker_ranks;   /* the last so many ranks do tasks */
    int threads;        /* the most that a rank has */
    mtn_farm_worker *workers;
    mtn_tallies *sums;
    mtn_layout *layout; /* of the tasks; made with the first field */
    int64_t row_size;
    double task_seconds; /* this rank's recent mean, or 0 */
    double longest;      /* seconds in one batch of tasks, on any rank */

    /* What a checkpoint holds besides the fields; see mtn_farm_make_state. */
    int64_t digest;
    mtn_field *failed_bits, *sum_states;
};

/* Called on each rank's main thread every few milliseconds. On rank 0 it gets the tasks done since
 * mtn_farm_work began, and the seconds that it would take to stop. True asks for an early end. */
typedef bool mtn_farm_watcher(int64_t done, double stopping_seconds, void *user);

/* Tasks `first` to `end` - 1, or those at such positions in `numbers`. */
typedef struct {
    int64_t first, end;
    const int64_t *numbers;
    bool may_end_early; /* heeded only where ranks ask for their tasks */
    mtn_farm_watcher *watch;
    void *user;
} mtn_farm_order;

static inline bool mtn_farm_deals_on_demand(const mtn_farm *farm) {
    return farm->desc.schedule >= MTN_SCHEDULE_DYNAMIC;
}

/* These are collective. */

/* Forgets an earlier run. */
void mtn_farm_begin(mtn_farm *farm);

/* Returns the position before which every task is done, and from which none is. */
int64_t mtn_farm_work(mtn_farm *farm, mtn_farm_order order);

/* Brings the threads' entries, and their part of the state, to where they belong. */
void mtn_farm_settle(mtn_farm *farm);

/* Makes `failed_bits` and, if there are sums, `sum_states`, which mtn_farm_settle then updates. */
void mtn_farm_make_state(mtn_farm *farm);

/* Clears `failed_bits`, and gives every rank the numbers of the tasks that it named. */
int64_t *mtn_farm_take_failures(mtn_farm *farm, int64_t *count);

/* Runs those tasks again. */
void mtn_farm_retry(mtn_farm *farm);

/* Reports, or fails with the numbers of the failed tasks. */
void mtn_farm_conclude(mtn_farm *farm);

#endif
