/* Hang diagnosis: what each rank notes about itself, and how waiting ranks question the others. */
#ifndef MTN_WAIT_HANG_PROBE_H
#define MTN_WAIT_HANG_PROBE_H

#include "process.h"
#include <stdio.h>

typedef enum { MTN_SILENT, MTN_WAITING, MTN_BUSY, MTN_IN_USER_CODE } mtn_activity;

/* Where a rank is. Ranks are the job's, and -1 is none. */
typedef struct {
    mtn_activity activity;
    int rank, awaited;
    int64_t step;             /* of the run loop, or -1 */
    double looked;            /* when a wait last looked round, by the node's clock */
    char call[48], about[48]; /* the call under way or last left, and its fields */
} mtn_last_call;

/* A wait that has gone on for a while. Times are seconds since its start. */
typedef struct mtn_long_wait {
    const mtn_need *need; /* or NULL */
    double waited, next_probe;
    int64_t serial;
    bool reported;
} mtn_long_wait;

/* last_call_board.c. Opening is collective, and an error does not end it. */
void mtn_board_open(mtn_job *job);
void mtn_board_close(mtn_job *job);
void mtn_board_note_wait(mtn_job *job, bool waiting, int awaited);

/* How many ranks this one speaks for in a roll call: the first of a node to ask speaks for all. */
int mtn_board_claim(mtn_job *job, int64_t roll);
mtn_last_call mtn_board_read(const mtn_job *job, int member);

/* hang_probe.c. Starting and stopping are collective. */
void mtn_hang_probe_start(mtn_job *job);
void mtn_hang_probe_read_options(mtn_context *ctx);
void mtn_hang_probe_stop(mtn_job *job);
void mtn_hang_probe_poll(mtn_job *job);
void mtn_hang_probe_look(mtn_job *job); /* from a long wait */
void mtn_hang_probe_raise(mtn_job *job, mtn_alarm alarm);

/* progress_counters.c. Whether this rank is known to be short of the goal; the job's rank, or -1.
 */
bool mtn_progress_counter_short_of(const mtn_job *job, uint64_t id, int64_t goal);
int mtn_awaited_rank(const mtn_need *need);

/* hang_report.c */
/* Prints "LEAD 5" or "LEADs 0-2, 5", and returns how many are chosen. */
int mtn_print_ranks(FILE *text, const char *lead, const bool *chosen, int ranks);
void mtn_print_last_calls(FILE *text, const mtn_last_call *all, int ranks);

/* exit_guard.c */
void mtn_exit_guard_start(mtn_job *job);
void mtn_exit_guard_stop(mtn_job *job);

#endif
