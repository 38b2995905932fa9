/* What `muntin scale` and `muntin verify` share: whole runs of a job on a list of layouts. */
#ifndef TOOL_LAUNCH_STUDY_H
#define TOOL_LAUNCH_STUDY_H

#include "launch.h"

enum { STUDY_MOST_LAYOUTS = 64 };

typedef struct {
    int ranks, threads;
    const char *option, *value; /* one more for the program, or NULL; a flag has no value */
} study_layout;

typedef struct {
    int count;
    study_layout items[STUDY_MOST_LAYOUTS];
} study_layouts;

/* Declares --layouts. The count is 0 if it is not given. */
study_layouts study_option_layouts(mtn_context *ctx, const char *help);

/* Refuses those of the program's own options that would fix its layout. */
void study_require_free_layout(const tool_job *job);

/* "2 ranks × 1 thread". The context owns the text. */
const char *study_name(mtn_context *ctx, study_layout layout);

/* Runs the job as a trial, which writes no files, and returns its summary for the caller to
 * release. `audit` is a value of MUNTIN_AUDIT. If the run fails, study_run latches the cause;
 * both then return NULL. */
json_t *study_run(const tool_job *job, study_layout layout, const char *audit);
json_t *study_try(const tool_job *job, study_layout layout, const char *audit);

/* study_restart.c. Stops the job after about `steps`, and returns the audited summary of the rest.
 * If the program cannot write a checkpoint, it warns and returns NULL. */
json_t *study_restart(const tool_job *job, study_layout from, int64_t steps, study_layout to);

#endif
