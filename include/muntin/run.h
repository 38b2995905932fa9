/* The run loop: snapshots, checkpoints, restart on any layout, a wall-time limit and progress, for
 * a program that takes steps. All ranks make the same calls, and hold the same scalars. */
#ifndef MUNTIN_RUN_H
#define MUNTIN_RUN_H

#include <muntin/base.h>

typedef struct mtn_run mtn_run;
typedef struct mtn_series mtn_series;
typedef struct mtn_log mtn_log;

/* Declares --every, --every-time, --checkpoint, --checkpoint-every, --restart, --resume,
 * --overwrite and --wall-time. */
MTN_API void mtn_option_run_controls(mtn_context *ctx);

/* Declares those and --steps, and returns the steps. */
MTN_API int64_t mtn_option_steps(mtn_context *ctx, int64_t fallback);

/* Declares those, --time and --steps, and returns the time at which to end; for
 * mtn_run_open_timed. */
MTN_API double mtn_option_time(mtn_context *ctx, double fallback);

/* The steps of a run that only mtn_run_until or mtn_run_end ends. */
#define MTN_ENDLESS INT64_MAX

/* A run of `steps` steps in all, counting those before a restart. The calls from here to
 * mtn_run_log come before its first step. Collective. */
MTN_API mtn_run *mtn_run_open(mtn_context *ctx, int64_t steps);

/* A run with a time, from 0 to `end`, which each step moves on by mtn_run_advance. It ends sooner
 * if --steps is given and reached. The summary gets the key "time". Collective. */
MTN_API mtn_run *mtn_run_open_timed(mtn_context *ctx, double end);

/* Chooses the value of a real option that the user left out, where the default depends on the
 * input. The result is `value`, or in a restart what the first run used. Collective. */
MTN_API double mtn_run_default_real(mtn_run *run, const char *option, double value);

/* The same for an option of mtn_option_choice, with its `choices`. A restart from a checkpoint that
 * is older than the option gets the first of them. Collective. */
MTN_API int mtn_run_default_choice(mtn_run *run, const char *option, const char *choices,
                                   int value);

/* Makes a field part of checkpoints, of snapshots and of the program's result, which the run writes
 * when it ends (see mtn_field_write_result). Each container has files of its own: the first that
 * is tracked has the name of --output, and the next have STEM.container2, STEM.container3, ... */
MTN_API void mtn_run_track(mtn_run *run, mtn_field *field);

/* The same for each of several fields. */
MTN_API void mtn_run_track_fields(mtn_run *run, int count, mtn_field *const *fields);

/* Makes a field part of snapshots and of the result, but not of checkpoints. It is for one that the
 * hook of mtn_run_before_write derives from the state. */
MTN_API void mtn_run_track_derived(mtn_run *run, mtn_field *field);

/* Make a field or a variable part of checkpoints only. A variable that a step hands on to the next
 * must be kept; such a field is found unasked. Both must last until the run ends. Only fields on
 * different containers may share a name, and a restart must then keep them in the same order. */
MTN_API void mtn_run_keep(mtn_run *run, mtn_field *field);
MTN_API void mtn_run_keep_real(mtn_run *run, const char *name, double *value);
MTN_API void mtn_run_keep_int(mtn_run *run, const char *name, int64_t *value);

/* Keeps a field that the program's older checkpoints lack. A restart from one of those leaves it as
 * the program has set it. */
MTN_API void mtn_run_keep_optional(mtn_run *run, mtn_field *field);

/* Makes a variable the run's time, keeps it, and ends the run once it has reached `end`. Steps move
 * it on by mtn_run_advance, or by themselves. Batches then have one step. An option of the same
 * name becomes a run control, which a restart may change. */
MTN_API void mtn_run_until(mtn_run *run, const char *name, double *value, double end);

/* Gives a run of counted steps the time step * dt, or none unless dt > 0. Its batches stay long and
 * no step is shortened, so --every-time takes the first step that reaches each multiple. */
MTN_API void mtn_run_equal_steps(mtn_run *run, double dt);

/* Has every rank call `hook` before each snapshot, checkpoint and result, to bring derived fields
 * up to date. It may make collective calls, and must change nothing that a later step reads. */
typedef void mtn_run_hook(void *user);
MTN_API void mtn_run_before_write(mtn_run *run, mtn_run_hook *hook, void *user);

/* Files that the program writes, numbered by step: STEM_NNNNNN and the suffix, such as ".png". When
 * the run begins it makes their folder, refuses a series that another job is writing, and moves an
 * earlier run's files into a folder STEM.old-N. A restart continues its own. NULL for a NULL stem.
 */
MTN_API mtn_series *mtn_run_series(mtn_run *run, const char *stem, const char *suffix);

/* A CSV file with the column "step", the run's time unless `columns` names it, and then `columns`,
 * such as "mass,energy"; one with a comma goes in quotes. An earlier run's log is moved aside like
 * a series. A restart continues its own, and refuses any other. NULL for a NULL path. */
MTN_API mtn_log *mtn_run_log(mtn_run *run, const char *path, const char *columns);

/* Returns how many steps to take now, or 0 when the run is over. The first call restores the state
 * of a restart; every call writes what is due. The sizes of batches follow the clock, so no
 * result may depend on them. A non-finite value latches MTN_FAILED, and an early stop MTN_STOPPED.
 * Collective. */
MTN_API int64_t mtn_run_next(mtn_run *run);

/* The same, for one step at a time and at no more cost: says whether to take one. Collective. */
MTN_API bool mtn_run_step(mtn_run *run);

/* Moves the time on by the step to take, and returns that: dt, shortened to land on the next
 * snapshot of --every-time or on the end, or up to a millionth longer to leave no sliver. It must
 * be above 0, and may be infinite if the run has an end. All ranks give the same dt. */
MTN_API double mtn_run_advance(mtn_run *run, double dt);

/* What mtn_run_advance would return, without moving the time. A method that may reject a step tries
 * this one, and advances by it if it is accepted. */
MTN_API double mtn_run_fit_step(mtn_run *run, double dt);

/* The run's time, or else its step. It is that of the step's start until mtn_run_advance. */
MTN_API double mtn_run_time(const mtn_run *run);

/* Ends the run with the step or batch just taken, as when it has converged. Leaving the loop
 * without this call writes only the result, at mtn_finish. A restart from the last checkpoint takes
 * no step, unless it changes a control that is the program's own. Collective. */
MTN_API void mtn_run_end(mtn_run *run);

/* Whether the state comes from --restart or --resume, so that the program can skip making its own.
 */
MTN_API bool mtn_run_restarted(const mtn_run *run);

/* The steps taken before the step or batch under way; in the hook and after the run, all so far. */
MTN_API int64_t mtn_run_current_step(const mtn_run *run);

/* The name of the series' file for mtn_run_current_step, which lasts until the next call; NULL
 * after an error. The file must be whole by the next checkpoint. All ranks call it, during or after
 * the run. */
MTN_API const char *mtn_series_path(mtn_series *series);

/* Adds a row for mtn_run_current_step with rank 0's values, one for each column. All ranks call it,
 * during or after the run. It does nothing for a NULL log, or in a trial run. */
MTN_API void mtn_log_row(mtn_log *log, int count, const double *values);

#endif
