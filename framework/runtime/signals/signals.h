/* Signals, from mtn_start to mtn_finish, in a job for which Muntin starts MPI. One that would kill
 * the process either asks the run for a checkpoint, or ends the job and leaves no temporary file.
 */
#ifndef MTN_SIGNALS_H
#define MTN_SIGNALS_H

#include "options/parse.h"
#include "runtime.h"
#include <signal.h>

typedef enum {
    MTN_SIGNALS_OFF,
    MTN_SIGNALS_WAIT,   /* at start-up, until it is known whether there is a --checkpoint */
    MTN_SIGNALS_END,    /* the job, at once */
    MTN_SIGNALS_STOP,   /* the run, at its next safe point */
    MTN_SIGNALS_GRACE,  /* the work is done, and the program has a moment to end by itself */
    MTN_SIGNALS_OBEYED, /* the run has stopped, and the program is on its way out */
} mtn_signal_mode;

/* Starts MPI, with the handlers in place before it and after it. */
void mtn_signals_start_with_mpi(void);

/* Chooses between ending and stopping, once the command line is known. Collective over the job. */
void mtn_signals_choose(mtn_context *ctx);

/* Has no effect while signals are off, or once one was obeyed. */
void mtn_signals_set_mode(mtn_signal_mode next);
void mtn_signals_finish(void);

/* Comes before a .part or .lock file is made, which is then removed even if the launcher dies. */
void mtn_signals_guard_files(void);

/* The signals that MPICH's launcher dies of, and that muntin run therefore blocks in it. */
#define MTN_SIGNALS_FATAL_TO_HYDRA SIGHUP, SIGUSR2, SIGXCPU

/* The signal that has asked a rank of this node to stop, or 0. */
int mtn_signal_caught(void);
mtn_phrase mtn_signal_name(int number);

/* mpi_handlers.c: what it takes to keep MPI's own handlers out of the way. */
bool mtn_is_ucx_handler(const struct sigaction *action);
void mtn_take_hangup_from_ucx(void);
void mtn_init_mpi_shielded(void (*put_handlers_back)(void));

/* monitor.c. Starts, once, a process that shares this one's memory and outlives it. From
 * when it is given a `tick`, it calls that every MTN_MONITOR_TICK_MS until this one ends. The
 * caller has all signals blocked. Starting and sleeping are safe in a signal handler. */
enum { MTN_MONITOR_TICK_MS = 2 };
void mtn_monitor_start(void (*tick)(void));
void mtn_monitor_stop(void);
void mtn_sleep_ms(int milliseconds);

#endif
