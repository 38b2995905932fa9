/* What the files of muntin tune share. */
#ifndef TOOL_TUNE_H
#define TOOL_TUNE_H

#include "launch/launch.h"
#include "search.h"

typedef struct {
    const char *name;
    int count;
    const char *values[TUNE_MOST_VALUES];
} tune_option;

typedef struct {
    tool_job job;
    const char *program; /* as profiles name it */
    int option_count;
    tune_option options[TUNE_MOST_OPTIONS];
    double trial_seconds; /* that the first trial steps for */
    int64_t steps;        /* that it took, and so all others take; 0 if it ran whole */
    bool calibrated, threads_fixed;
    struct {
        const char *digest, *error;
        int status;
    } notes[TUNE_MOST_TRIALS];
    tune_result result;
} tune_study;

/* trial.c */
tune_sample tune_run_trial(int trial, const tune_setting *setting, double limit, void *user);

/* As --process-grid takes it. */
mtn_phrase tune_spell_grid(const tune_setting *setting);

/* A setting's ranks, threads, transport, process grid and options. */
json_t *tune_describe(const tune_study *study, const tune_setting *setting);

/* save.c */
void tune_profile_save(const tune_study *study, const char *path);

#endif
