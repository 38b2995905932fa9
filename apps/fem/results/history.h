/* What a transient run writes on its way: the probes' log, and the heat flux of its files. All
 * calls are collective. */
#ifndef FEM_RESULTS_HISTORY_H
#define FEM_RESULTS_HISTORY_H

#include "stress.h"

typedef struct {
    const fem_model *model;
    fem_results *results;
    mtn_probes *probes;
    const char *log_path; /* or NULL */
    mtn_run *run;         /* this and the rest are set by fem_history_open */
    mtn_log *log;
    double *row;
} fem_history;

/* It follows the tracking of the solution, and the run's time. */
void fem_history_open(fem_history *history, mtn_run *run);

/* Logs the probes: before each step, and after the last. */
void fem_history_note(const fem_history *history);

/* Brings the results up to date, before the run writes them. */
void fem_history_update(const fem_history *history);

#endif
