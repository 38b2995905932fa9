/* The search for a job's fastest settings. It only calculates: a callback runs the trials. */
#ifndef TOOL_TUNE_SEARCH_H
#define TOOL_TUNE_SEARCH_H

#include <stdbool.h>

enum { TUNE_MOST_OPTIONS = 16, TUNE_MOST_VALUES = 64, TUNE_MOST_REPEATS = 32 };
enum { TUNE_MOST_TRIALS = (TUNE_MOST_OPTIONS + 3) * TUNE_MOST_VALUES };

/* The first option is the transport, which a single rank does not use. */
enum { TUNE_TRANSPORT };

typedef struct {
    int ranks, threads;            /* in all, and for each rank */
    int grid[3];                   /* ranks along each axis; zeros leave it to the program */
    int choice[TUNE_MOST_OPTIONS]; /* the position of each option's value */
} tune_setting;

typedef struct {
    bool failed;
    double seconds; /* what is compared */
    double cost;    /* what the launch took from the budget */
    int axes;       /* of the program's process grid, or 0 if that cannot be chosen */
} tune_sample;

/* Runs a setting once, and gives up after `limit` seconds. Repeats come with the same `trial`. */
typedef tune_sample tune_measure(int trial, const tune_setting *setting, double limit, void *user);

typedef struct {
    int nodes, cores; /* the cores are one node's */
    int option_count, value_counts[TUNE_MOST_OPTIONS];
    double budget;
    tune_measure *measure;
    void *user;
} tune_space;

typedef struct {
    tune_setting setting;
    bool failed;
    int repeats;
    double seconds[TUNE_MOST_REPEATS]; /* ascending */
    double cost;                       /* of the last launch */
} tune_trial;

typedef struct {
    int best;     /* a trial, or -1 if none ran to its end */
    int untried;  /* settings that the budget left no time for */
    bool hurried; /* it left too few repeats to tell some settings apart */
    double spent;
    int count;
    tune_trial trials[TUNE_MOST_TRIALS];
} tune_result;

/* Varies one thing at a time, from the best so far: the layout, the transport, the process grid,
 * each option, and the layout again if an option has changed. `result` starts as zeros. */
void tune_search(const tune_space *space, tune_result *result);

double tune_median(const tune_trial *trial);

/* Whether a trial other than the best ran, and cannot be told from it. */
bool tune_ties(const tune_result *result, int trial);

#endif
