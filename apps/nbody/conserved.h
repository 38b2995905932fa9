/* The quantities that the motion conserves, in the summary and in a log. Calls are collective. */
#ifndef NBODY_CONSERVED_H
#define NBODY_CONSERVED_H

#include "gravity/gravity.h"

typedef struct {
    const char *path;    /* or NULL */
    int64_t every;       /* steps */
    double most_error;   /* of the energy, before the run is stopped */
    int64_t check_every; /* steps */
    const char *remedy;  /* the options that would lower that error */
} log_rule;

typedef struct {
    gravity_field *gravity;
    mtn_run *run;
    mtn_log *log; /* or NULL */
    log_rule rule;
    mtn_loop *sums;
    double energy_start, energy_scale;
} ledger;

/* Fills in `book` and puts it in the run's checkpoints. Unless the run is restarted, the bodies are
 * at their start, with their forces. */
void ledger_open(ledger *book, gravity_field *gravity, log_rule log, mtn_run *run);

/* Comes before each step, and logs a row if that is due. */
void ledger_note(ledger *book);

/* Comes after each step, and ends the run, which saves it, if it has lost its energy. */
void ledger_guard(ledger *book);

/* Comes after the run: logs its last row, reports, and fails a run that has lost its energy. */
void ledger_close(ledger *book);

#endif
