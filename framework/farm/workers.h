/* A pool holds one unbroken stretch of a farm's tasks, which are known by their positions in it. */
#ifndef MTN_WORKERS_H
#define MTN_WORKERS_H

#include "farm.h"
#include <pthread.h>

/* `count` positions from `first`, in runs of `run` whose starts are `stride` apart. */
typedef struct {
    int64_t first, count, run, stride;
    int64_t taken;
} mtn_task_chunk;

/* What the master gives a rank: a chunk, or a round of which the rank takes its part. */
typedef struct {
    int64_t first, end; /* equal when there is no more */
    int64_t left;       /* tasks not yet dealt */
    double silence;     /* seconds for which the master has lately been deaf */
} mtn_grant;

/* Opens every message to the master. Records follow it in MTN_SAYS_RESULTS. */
typedef struct {
    _Alignas(16) enum { MTN_SAYS_ASK, MTN_SAYS_RESULTS, MTN_SAYS_PROGRESS, MTN_SAYS_FINISHED } says;
    int rank;
    bool stop;
    int64_t done;       /* tasks since the sender's last message */
    int64_t count;      /* of tasks wanted, or of records not yet collected */
    int64_t next_round; /* where it starts */
    double task_seconds;
} mtn_note_to_master;

/* Its bytes follow, padded to a multiple of its size. */
typedef struct {
    int64_t position, bytes; /* bytes are -1 for a failed task */
} mtn_result_header;

static inline int64_t mtn_result_size(int64_t bytes) {
    const int64_t unit = sizeof(mtn_result_header);
    return unit + (mtn_max(bytes, 0) + unit - 1) / unit * unit;
}

typedef struct {
    mtn_note_to_master *message;
    const mtn_result_header *record;
} mtn_window_slot;

enum { MTN_CHUNKS_HELD = 8 };

typedef struct mtn_pool {
    mtn_farm *farm;
    mtn_farm_order order;
    int place;                    /* this rank's place among the workers, or -1 */
    int64_t chunk, round, window; /* in tasks */

    pthread_mutex_t lock; /* guards the next two groups, and the farm's times */
    mtn_task_chunk chunks[MTN_CHUNKS_HELD];
    int chunk_count, threads_working;
    int64_t held, next_round, untold; /* tasks not yet taken; done but not yet reported */
    bool no_more;
    mtn_array outbox; /* of mtn_array, each a message of results */

    int64_t dealt, end, collected; /* the master's */

    /* The rest is the main thread's. */
    mtn_array transfers, spare_outbox;
    mtn_grant latest;
    bool asking, stop;
    double served, watched, told, silence;
    int64_t done; /* on all ranks, as far as the master knows */
    int finished_ranks;
    mtn_note_to_master *waiting; /* a ring of asks that the window holds up */
    int64_t waiting_first, waiting_end;
    mtn_window_slot *slots;
} mtn_pool;

static inline int64_t mtn_pool_number(const mtn_pool *pool, int64_t position) {
    return pool->order.numbers ? pool->order.numbers[position] : position;
}

/* schedule.c. The first is collective; the others need the lock. */
void mtn_pool_open(mtn_pool *pool);
bool mtn_pool_deal(mtn_pool *pool, const mtn_note_to_master *ask, mtn_grant *grant);
void mtn_pool_accept(mtn_pool *pool, mtn_grant grant);
mtn_note_to_master mtn_pool_ask(const mtn_pool *pool);

/* messages.c, for the main thread. The second waits for the pool's last messages. */
void mtn_pool_serve(mtn_pool *pool);
void mtn_pool_close(mtn_pool *pool);

/* task.c. Runs a chunk's tasks. */
void mtn_farm_worker_run(mtn_farm_worker *worker, mtn_task_chunk chunk);

#endif
