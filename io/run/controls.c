/* The options that steer a run. */
#include "run.h"

#include "files/atomic_write.h"
#include "options/parse.h"
#include "process.h"
#include <stdlib.h>
#include <string.h>

static int64_t declare_count(mtn_context *ctx, const char *name, int64_t fallback,
                             const char *help) {
    const int64_t count = mtn_option_int(ctx, name, fallback, help);
    mtn_option_mark_control(ctx, name);
    if (count < 0)
        mtn_option_refuse(ctx, name, "must not be negative");
    return count;
}

static const char *declare_path(mtn_context *ctx, const char *name, const char *help) {
    const char *path = mtn_option_file(ctx, name, NULL, help);
    mtn_option_mark_control(ctx, name);
    return path;
}

static bool declare_flag(mtn_context *ctx, const char *name, const char *help) {
    const bool set = mtn_option_flag(ctx, name, help);
    mtn_option_mark_control(ctx, name);
    return set;
}

/* Returns 0 for what is not SECONDS, HH:MM:SS or D-HH[:MM[:SS]]. Two parts without days are
 * refused, because schedulers differ on whether they are HH:MM or MM:SS. */
static double parse_duration(const char *text) {
    static const struct {
        double seconds, limit; /* the limit holds unless the part comes first */
        char separator;
    } parts[] = {{86400, 0, '-'}, {3600, 24, ':'}, {60, 60, ':'}, {1, 60, '\0'}};
    double seconds = 0;
    if (mtn_parse_real(text, &seconds))
        return seconds;
    seconds = 0;
    const bool days = strchr(text, '-');
    for (int first = !days, k = first; k < 4; k++) {
        const size_t digits = strspn(text, "0123456789");
        const double count = strtod(text, NULL);
        if (digits == 0 || digits > 9 || (k > first && count >= parts[k].limit))
            return 0;
        seconds += count * parts[k].seconds;
        if (!text[digits])
            return days || k == 3 ? seconds : 0;
        if (text[digits] != parts[k].separator)
            return 0;
        text += digits + 1;
    }
    return 0;
}

static double declare_time(mtn_context *ctx, const char *name, double fallback, const char *help) {
    const double time = mtn_option_real(ctx, name, fallback, help);
    mtn_option_mark_control(ctx, name);
    if (time < 0)
        mtn_option_refuse(ctx, name, "must not be negative");
    return time;
}

static double declare_wall_time(mtn_context *ctx) {
    const char *text =
        mtn_option_text(ctx, "wall-time", NULL,
                        "stop with a checkpoint within SECONDS, HH:MM:SS or D-HH[:MM[:SS]]");
    mtn_option_mark_control(ctx, "wall-time");
    const double seconds = text ? parse_duration(text) : 0;
    if (text && seconds <= 0)
        mtn_option_refuse(ctx, "wall-time",
                          "give a positive time as SECONDS, HH:MM:SS, D-HH, D-HH:MM or D-HH:MM:SS");
    return seconds;
}

/* Rank 0's variable counts, since a launcher may not hand it to every node. */
static const char *default_checkpoint(void) {
    const char *path = getenv("MUNTIN_CHECKPOINT");
    return path ? path : "";
}

static void require_checkpoint(mtn_context *ctx, const mtn_run_controls *controls) {
    const char *needy = controls->wall_time > 0          ? "wall-time"
                        : controls->checkpoint_every > 0 ? "checkpoint-every"
                        : controls->resume               ? "resume"
                        : controls->overwrite            ? "overwrite"
                                                         : NULL;
    if (needy && !controls->checkpoint)
        mtn_option_refuse(ctx, needy, "needs --checkpoint FILE to say where the state goes");
}

static void refuse_conflicts(mtn_context *ctx, const mtn_run_controls *controls) {
    if (mtn_rank(ctx) == 0 && !*default_checkpoint())
        require_checkpoint(ctx, controls);
    if (controls->resume && controls->overwrite)
        mtn_option_refuse(ctx, "overwrite", "starts afresh, and --resume continues; give only one");
    if (controls->every > 0 && controls->every_time > 0)
        mtn_option_refuse(ctx, "every-time", "give this or --every, not both");
}

mtn_run_controls mtn_run_read_controls(mtn_context *ctx) {
    mtn_run_controls controls = {0};
    if (!mtn_option_available(ctx, "checkpoint-every"))
        return controls;
    controls.every = declare_count(ctx, "every", 0, "steps between snapshots; 0 for none");
    controls.every_time =
        declare_time(ctx, "every-time", 0, "the run's time between snapshots; 0 for none");
    controls.checkpoint =
        declare_path(ctx, "checkpoint", "where to save the state, at the end or on a signal");
    if (controls.checkpoint)
        mtn_check_suffix(ctx, controls.checkpoint, "a checkpoint", MTN_HDF5_SUFFIXES);
    controls.checkpoint_every =
        declare_count(ctx, "checkpoint-every", 0, "steps between checkpoints; 0 for none");
    controls.restart = declare_path(ctx, "restart", "a checkpoint to continue from");
    controls.resume = declare_flag(ctx, "resume", "continue from the --checkpoint file, if any");
    controls.overwrite =
        declare_flag(ctx, "overwrite", "start afresh, and replace the --checkpoint file");
    controls.wall_time = declare_wall_time(ctx);
    refuse_conflicts(ctx, &controls);
    return controls;
}

/* One file serves one run, so neither a team nor a program's later runs take it. A job script knows
 * by its lock that a signal would be answered with a checkpoint, whichever file that goes to. */
void mtn_run_take_default_checkpoint(mtn_context *ctx, mtn_run_controls *controls) {
    char path[PATH_MAX] = "";
    snprintf(path, sizeof path, "%s", default_checkpoint());
    const bool offered = mtn_broadcast_small(ctx, path, sizeof path, 0) && *path &&
                         !mtn_is_team(ctx) && !mtn_trial_of(ctx).on &&
                         mtn_option_available(ctx, "checkpoint-every") &&
                         !mtn_is_claimed(ctx, path, "--checkpoint");
    if (offered && !controls->checkpoint) {
        controls->checkpoint = mtn_format(ctx, "%s", path);
        controls->resume = controls->by_default = true;
        controls->overwrite = false; /* which would hold at every requeue */
        mtn_signals_set_mode(MTN_SIGNALS_STOP);
    } else if (offered && mtn_all_min(ctx, !mtn_same_file(path, controls->checkpoint))) {
        mtn_hold_file(ctx, path);
    }
    require_checkpoint(ctx, controls);
}

uint64_t mtn_run_hash_own_controls(const mtn_run *run) {
    static const char frameworks[] =
        "steps|every|every-time|checkpoint|checkpoint-every|restart|resume|overwrite|wall-time|"
        "process-grid|time-block|rebalance|move-cost|schedule|chunk|dedicated-master";
    uint64_t hash = 0;
    for (const mtn_option *option = run->ctx->job->options.declared; option;
         option = option->next) {
        const char *value = option->meaning ? option->meaning : option->value;
        if (value && option->control && !option->standard &&
            mtn_find_word(option->name, frameworks) < 0 &&
            !(run->clock && strcmp(option->name, run->clock_name) == 0))
            hash = mtn_hash(value, strlen(value) + 1, hash);
    }
    return hash | 1;
}

void mtn_option_run_controls(mtn_context *ctx) {
    if (ctx && !mtn_option_available(ctx, "checkpoint-every"))
        mtn_fail(ctx, MTN_FAILED, "declare the run's options before making the first container");
    const mtn_run_controls controls = mtn_run_read_controls(ctx);
    if (mtn_ok(ctx) && !controls.resume && !mtn_options_closed(ctx))
        mtn_run_spare_checkpoint(ctx, &controls); /* before the set-up, which may be long */
}

int64_t mtn_run_read_step_limit(mtn_context *ctx) {
    if (!mtn_option_available(ctx, "steps"))
        return MTN_ENDLESS;
    const int64_t steps =
        declare_count(ctx, "steps", 0, "if given, end after this many steps in all at the latest");
    return mtn_option_given(ctx, "steps") ? steps : MTN_ENDLESS;
}

double mtn_option_time(mtn_context *ctx, double fallback) {
    const double end = declare_time(ctx, "time", fallback, "the time at which to end");
    mtn_run_read_step_limit(ctx);
    mtn_option_run_controls(ctx);
    return end;
}

int64_t mtn_option_steps(mtn_context *ctx, int64_t fallback) {
    const int64_t steps =
        declare_count(ctx, "steps", fallback, "steps in all, counting those before a restart");
    mtn_option_run_controls(ctx);
    return steps;
}
