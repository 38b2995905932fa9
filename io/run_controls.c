/* The options that steer a run. */
#include "run.h"

#include "words.h"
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

/* Returns 0 for what is neither SECONDS nor HH:MM:SS. Two parts are refused, because schedulers
 * differ on whether they are hours and minutes or minutes and seconds. */
static double parse_duration(const char *text) {
    double seconds = 0;
    if (mtn_parse_real(text, &seconds))
        return seconds;
    seconds = 0;
    for (int part = 0; part < 3; part++) {
        const size_t digits = strspn(text, "0123456789");
        const double count = strtod(text, NULL);
        if (digits == 0 || digits > 9 || text[digits] != (part < 2 ? ':' : '\0') ||
            (part > 0 && count >= 60))
            return 0;
        seconds = 60 * seconds + count;
        text += digits + 1;
    }
    return seconds;
}

static double declare_wall_time(mtn_context *ctx) {
    const char *text = mtn_option_text(ctx, "wall-time", NULL,
                                       "stop with a checkpoint within SECONDS or HH:MM:SS");
    mtn_option_mark_control(ctx, "wall-time");
    const double seconds = text ? parse_duration(text) : 0;
    if (text && seconds <= 0)
        mtn_option_refuse(ctx, "wall-time", "give a positive time as SECONDS or HH:MM:SS");
    return seconds;
}

mtn_run_controls mtn_run_read_controls(mtn_context *ctx) {
    mtn_run_controls controls = {0};
    if (!mtn_option_available(ctx, "checkpoint-every"))
        return controls;
    controls.every = declare_count(ctx, "every", 0, "steps between snapshots; 0 for none");
    controls.checkpoint =
        declare_path(ctx, "checkpoint", "where to save the state, at the end or on a signal");
    controls.checkpoint_every =
        declare_count(ctx, "checkpoint-every", 0, "steps between checkpoints; 0 for none");
    controls.restart = declare_path(ctx, "restart", "a checkpoint to continue from");
    controls.wall_time = declare_wall_time(ctx);
    if (!controls.checkpoint && (controls.checkpoint_every > 0 || controls.wall_time > 0))
        mtn_option_refuse(ctx, controls.wall_time > 0 ? "wall-time" : "checkpoint-every",
                          "needs --checkpoint FILE to say where the state goes");
    return controls;
}

void mtn_option_run_controls(mtn_context *ctx) {
    if (ctx && !mtn_option_available(ctx, "checkpoint-every"))
        mtn_fail(ctx, MTN_FAILED, "declare the run's options before making the first container");
    mtn_run_read_controls(ctx);
}

int64_t mtn_option_steps(mtn_context *ctx, int64_t fallback) {
    const int64_t steps =
        declare_count(ctx, "steps", fallback, "steps in all, counting those before a restart");
    mtn_option_run_controls(ctx);
    return steps;
}
