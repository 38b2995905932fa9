/* The inside of a run, and the calls between its files. */
#ifndef MTN_RUN_H
#define MTN_RUN_H

#include "fields/write.h"
#include "signals/signals.h"
#include <muntin/run.h>
#include <string.h>

/* Zero or NULL stands for an option that was not given. */
typedef struct {
    int64_t every, checkpoint_every;
    const char *checkpoint, *restart;
    bool resume, overwrite;
    bool by_default; /* the checkpoint is MUNTIN_CHECKPOINT, and lasts only until the run is done */
    double every_time, wall_time;
} mtn_run_controls;

/* A field, or else a scalar of eight bytes. */
typedef struct {
    const char *name; /* which no other has */
    mtn_field *field;
    mtn_type type;
    void *scalar;
    bool optional, absent; /* the checkpoint of a restart may lack it; and does */
    bool derived;          /* no checkpoint has it, so it is always absent */
} mtn_kept;

/* What a checkpoint does with a field that is not kept. The last is for a constant, which a restart
 * takes only if the program has left it all zeros. */
typedef enum { MTN_AS_SET_UP, MTN_LEFT_OUT, MTN_SAVED, MTN_SAVED_FOR_BLANK } mtn_fate;

typedef struct {
    mtn_kept item; /* whose field is NULL once it is destroyed */
    uint64_t name_hash, set_up_digest;
    bool from_set_up;
    mtn_fate fate; /* in the checkpoint that is being saved or restored */
} mtn_found;

/* Seconds. Decisions rest on their largest values over the ranks, so that all decide alike. */
typedef struct {
    double now;        /* since the program started */
    double batch;      /* that the last batch took */
    double inspection; /* that the last search for non-finite values took */
    double saving;     /* that the slowest checkpoint took */
} mtn_run_times;

typedef struct {
    double began, shown; /* when the steps began, and when progress was last shown */
    double first_share;  /* of the run, done before a restart */
    bool terminal, bar_showing;
} mtn_progress;

/* What a trial has taken so far, and had taken when its warm-up ended. */
typedef struct {
    int64_t steps, warm_steps;
    double seconds, warm_seconds;
} mtn_run_trial;

/* How a checkpoint knows a series or a log again: by the newest file's step and a hash of that
 * file, or by the log's length and a hash of it so far. */
typedef struct {
    uint64_t place, hash;
    uint64_t modified; /* when that file was, in nanoseconds */
} mtn_bookmark;

enum { MTN_MOST_BOOKMARKS = 256 };

/* The tracked fields of one container, and where they go. */
typedef struct {
    int count;
    mtn_field **fields;
    const char *path;      /* of the result; NULL for none */
    mtn_series *snapshots; /* or NULL */
} mtn_run_output;

/* For a run whose steps are tasks that stand alone. All zero for any other. */
typedef struct {
    void *owner;
    void (*after_restart)(void *owner), (*before_result)(void *owner);
} mtn_run_tasks;

struct mtn_run {
    mtn_context *ctx;
    mtn_run *older; /* of the same context */
    mtn_run_controls controls;
    enum { MTN_RUN_OPEN, MTN_RUN_GOING, MTN_RUN_OVER } phase;
    bool has_begun; /* its step is known, and its files are ready */

    int kept_count, output_count;
    mtn_kept *kept;
    mtn_run_output *outputs; /* in the order of their first fields */
    int found_count;
    mtn_found *found;     /* only with a checkpoint or a restart */
    bool may_skip_set_up; /* the program has asked whether it restarts */
    int64_t step_round;   /* the context's, when steps were last handed out */
    bool left;            /* by the program, without mtn_run_end */
    mtn_run_hook *hook;
    void *user;
    const char *inputs; /* as they were at the start; NULL without checkpoints */

    mtn_series *series; /* a list, with the snapshots */
    mtn_log *logs;      /* a list */
    int series_and_logs;
    struct mtn_old_folder *old_folders;
    mtn_bookmark bookmarks[MTN_MOST_BOOKMARKS]; /* of the checkpoint that was restored */
    bool recognised[MTN_MOST_BOOKMARKS];        /* by a series or a log of this start */
    int bookmark_count;
    bool has_history; /* that checkpoint is not of release 1.0 */

    int64_t steps, step, under_way; /* in all, taken, and handed out but not yet counted */
    const char *clock_name;
    double *clock; /* the time: the program's variable, `own_time`, or NULL for none */
    double own_time, clock_start, clock_end;
    double equal_dt;    /* from mtn_run_equal_steps, or 0 */
    double step_time;   /* the time at `step`, or else the step */
    double clock_error; /* what rounding has added to the time */
    mtn_kept *clock_error_item;
    double clock_most; /* the furthest it has got, which was at `clock_step` */
    int64_t clock_step;
    double snapshot_period; /* of --every-time, that the clock was in when the last was written */
    bool ended;             /* by mtn_run_end, here or before the restart */

    int64_t batch_first, batch_end; /* the ranks meet when a batch ends */
    int64_t batch_size;             /* before it was cut short for something due */
    int64_t finite_step;            /* the last at which every value was seen to be finite */
    double batch_began, inspected;
    mtn_run_times times;
    mtn_progress progress;
    mtn_run_trial trial;

    mtn_run_tasks tasks;
    double least_stop_seconds; /* that the next batch takes, however short */
    double seconds_left;       /* when the ranks last met */
};

static inline const char *mtn_run_unit(const mtn_run *run) {
    return run->tasks.owner ? "task" : "step";
}

static inline int mtn_run_signal(const mtn_run *run) {
    return run->controls.checkpoint && mtn_owns_mpi(run->ctx) ? mtn_signal_caught() : 0;
}

static inline bool mtn_run_has_snapshots(const mtn_run *run) {
    return run->controls.every > 0 || run->controls.every_time > 0;
}

static inline int mtn_line_length(const char *line) {
    return (int)strcspn(line, "\n");
}

static inline const char *mtn_next_line(const char *line) {
    const char *end = strchrnul(line, '\n');
    return *end ? end + 1 : end;
}

static inline bool mtn_same_line(const char *a, const char *b) {
    return mtn_line_length(a) == mtn_line_length(b) &&
           strncmp(a, b, (size_t)mtn_line_length(a)) == 0;
}

/* run.c */
bool mtn_run_at_the_end(const mtn_run *run);
double mtn_run_seconds_left(const mtn_run *run);     /* until the checkpoint must begin */
int64_t mtn_run_steps_until_due(const mtn_run *run); /* a write, an audit or the end */

/* controls.c. The hash, never 0, is of the controls that are the program's own. */
mtn_run_controls mtn_run_read_controls(mtn_context *ctx);
void mtn_run_take_default_checkpoint(mtn_context *ctx, mtn_run_controls *controls); /* collective */
int64_t mtn_run_read_step_limit(mtn_context *ctx); /* --steps if given, or MTN_ENDLESS */
uint64_t mtn_run_hash_own_controls(const mtn_run *run);

/* clock.c. The first is for the run's beginning, and the second for whenever its step changes. */
void mtn_clock_keep_error(mtn_run *run);
void mtn_clock_follow_steps(mtn_run *run);
double mtn_clock_period(const mtn_run *run);                /* whole multiples of --every-time */
int64_t mtn_clock_steps_until_snapshot(const mtn_run *run); /* where the steps are equal */
void mtn_clock_watch(mtn_run *run);                         /* fails if the time stands still */

/* resume.c. Choosing sets the restart that --resume stands for, and is collective. */
void mtn_run_choose_restart(mtn_context *ctx, mtn_run_controls *controls);
void mtn_run_spare_checkpoint(mtn_context *ctx, const mtn_run_controls *controls);

/* paths.c. The first two are collective, and fail now if a later write would: when the run is
 * opened, and when its state is known. The second then moves earlier runs' files aside. */
void mtn_run_claim_paths(const mtn_run *run);
void mtn_run_prepare_files(mtn_run *run);
bool mtn_run_admit_files(mtn_run *run, const char *call); /* counts one more series or log */
bool mtn_run_has_begun(const mtn_run *run, const char *call);

/* The place for a file in this run's STEM.old-N, which is made if need be. NULL on an error. */
char *mtn_run_old_path(mtn_run *run, const char *stem, const char *path);

/* series.c and log.c, each for all of a run's. Checking is collective, and changes no file.
 * The rest act on rank 0, but beginning and ending a series are collective. Bookmarking returns the
 * end of what it has added. */
void mtn_series_check(mtn_run *run);
void mtn_series_begin(mtn_run *run);
void mtn_series_end(mtn_run *run);
mtn_bookmark *mtn_series_bookmark(const mtn_run *run, mtn_bookmark *next);
void mtn_logs_check(mtn_run *run);
void mtn_logs_begin(mtn_run *run);
void mtn_logs_end(mtn_run *run);
mtn_bookmark *mtn_logs_bookmark(const mtn_run *run, mtn_bookmark *next);

/* Brings the indexes up to date; a long one may lag, unless this is the `last` time. Collective. */
void mtn_series_write_indexes(mtn_run *run, bool last);

/* The index of a series that has such a file, or the stem of this one; else NULL. */
mtn_xdmf_index *mtn_series_index_for(mtn_context *ctx, const char *path);

mtn_series *mtn_run_snapshots(mtn_run *run, const char *stem, int64_t bytes_each);
bool mtn_series_has_this_step(const mtn_series *series); /* from before the restart */

/* outputs.c, each for all of a run's. Collective. The first names the files, and tries the results.
 */
void mtn_outputs_prepare(mtn_run *run);
void mtn_outputs_write_snapshots(const mtn_run *run);
void mtn_outputs_write_results(const mtn_run *run);

/* input_hashes.c. Only rank 0's list has lines. The values of an option, there and here, match if
 * they name files with the same contents. */
char *mtn_inputs_list(mtn_context *ctx);
bool mtn_inputs_match(const char *stored, const char *there, const char *mine, const char *here);
void mtn_inputs_refuse_changes(mtn_context *ctx, const char *checkpoint, const char *stored,
                               const char *mine);

/* state.c */
bool mtn_run_still_open(const mtn_run *run, const char *call);
bool mtn_run_keep_item(mtn_run *run, const char *call, mtn_kept item);
void mtn_run_inspect(mtn_run *run);     /* fails if a kept value is not finite. Collective */
void mtn_run_audit(const mtn_run *run); /* notes the digests, under an audit. Collective */
double mtn_run_state_bytes(const mtn_run *run);
bool mtn_run_keeps(const mtn_run *run, const mtn_field *field);
bool mtn_run_has_name(const mtn_run *run, const char *name);

/* found.c. Beginning, judging and matching are collective, and the last two set the fates: from the
 * steps so far, or from the list of a checkpoint, which has lines of "name=fate, size". */
void mtn_found_begin(mtn_run *run);
void mtn_found_judge(mtn_run *run);
void mtn_found_match(mtn_run *run, const char *path, const char *list);
char *mtn_found_list(const mtn_run *run);
void mtn_found_forget(mtn_run *run, const mtn_field *field);

/* progress.c */
void mtn_progress_start(mtn_run *run);
void mtn_progress_show(mtn_run *run);
void mtn_progress_hide(mtn_run *run);

/* trial.c. The second counts the batch that has just ended. */
int64_t mtn_trial_steps_allowed(const mtn_run *run, double step_seconds);
bool mtn_trial_is_over(mtn_run *run);

/* identity.c */
mtn_phrase mtn_describe_field(const mtn_field *field);

/* checkpoint.c. Both are collective. */
void mtn_checkpoint_save(mtn_run *run, const char *path);
void mtn_checkpoint_restore(mtn_run *run, const char *path);

#endif
