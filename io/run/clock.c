/* A run's physical time: how steps add up to it, and land on snapshots and on the end. */
#include "run.h"

#include <float.h>
#include <math.h>

/* Steps without a change in the time, after which a run counts as stuck. */
enum { STALLED_STEPS = 10000 };

/* A step grows by up to this part of itself rather than leave a sliver for the next. */
static const double STRETCH = 1e-6;

static bool take_clock(mtn_run *run, const char *call, const char *name, double *value,
                       double end) {
    if (!run || !mtn_run_still_open(run, call))
        return false;
    if (run->clock || isnan(end)) {
        mtn_fail(run->ctx, MTN_FAILED, "%s: give a run one time, with an end that is a number",
                 call);
        return false;
    }
    run->clock_name = mtn_format(run->ctx, "%s", name);
    run->clock = value;
    run->clock_start = *value;
    run->clock_end = end;
    run->clock_most = -INFINITY;
    return true;
}

void mtn_run_until(mtn_run *run, const char *name, double *value, double end) {
    const mtn_kept time = {.name = name, .type = MTN_DOUBLE, .scalar = value};
    if (mtn_run_keep_item(run, __func__, time) && take_clock(run, __func__, name, value, end) &&
        mtn_option_available(run->ctx, name))
        mtn_option_mark_control(run->ctx, name);
}

mtn_run *mtn_run_open_timed(mtn_context *ctx, double end) {
    mtn_run *run = mtn_run_open(ctx, mtn_run_read_step_limit(ctx));
    const mtn_kept time = {
        .name = "time", .type = MTN_DOUBLE, .scalar = run ? &run->own_time : NULL};
    if (mtn_run_keep_item(run, __func__, time) &&
        take_clock(run, __func__, "time", time.scalar, end))
        mtn_check_same(ctx, "an end at time %.17g", end);
    return run;
}

void mtn_run_equal_steps(mtn_run *run, double dt) {
    if (!run || !take_clock(run, __func__, "time", &run->own_time, INFINITY))
        return;
    if (!isfinite(dt))
        mtn_fail(run->ctx, MTN_BAD_INPUT, "a run cannot have steps of length %g", dt);
    run->equal_dt = fmax(dt, 0);
    run->clock = dt > 0 ? run->clock : NULL;
}

/* It is absent until mtn_run_advance is called, or a checkpoint has it. */
void mtn_clock_keep_error(mtn_run *run) {
    if (!run->clock || run->equal_dt > 0)
        return;
    const char *name = mtn_format(run->ctx, "%s_error", run->clock_name);
    while (name && mtn_run_has_name(run, name))
        name = mtn_format(run->ctx, "%s_", name);
    const mtn_kept error = {name,          NULL, MTN_DOUBLE, &run->clock_error, .optional = true,
                            .absent = true};
    if (mtn_run_keep_item(run, "mtn_run_until", error))
        run->clock_error_item = &run->kept[run->kept_count - 1];
}

void mtn_clock_follow_steps(mtn_run *run) {
    if (run->equal_dt > 0)
        run->own_time = (double)run->step * run->equal_dt;
}

/* A time that misses a multiple only by the rounding of its sum counts as having reached it. */
static double period_at(const mtn_run *run, double time) {
    const double periods = time / run->controls.every_time;
    return floor(periods + 1e-9 * fmax(1, fabs(periods)));
}

double mtn_clock_period(const mtn_run *run) {
    return run->clock && run->controls.every_time > 0 ? period_at(run, *run->clock) : 0;
}

static double next_snapshot_time(const mtn_run *run) {
    const double every = run->controls.every_time;
    return every > 0 ? (mtn_clock_period(run) + 1) * every : INFINITY;
}

int64_t mtn_clock_steps_until_snapshot(const mtn_run *run) {
    if (run->equal_dt == 0 || run->controls.every_time == 0)
        return INT64_MAX;
    double step = floor(fmin(next_snapshot_time(run) / run->equal_dt * (1 - 2e-9), 1e18));
    step += period_at(run, step * run->equal_dt) == mtn_clock_period(run);
    return mtn_max((int64_t)step - run->step, 1);
}

void mtn_clock_watch(mtn_run *run) {
    if (*run->clock > run->clock_most) {
        run->clock_most = *run->clock;
        run->clock_step = run->step;
    } else if (run->step - run->clock_step >= STALLED_STEPS) {
        mtn_run_inspect(run);
        mtn_fail(run->ctx, MTN_FAILED,
                 "\"%s\" has not got beyond %g since step %lld, so the run would never end; %s",
                 run->clock_name, run->clock_most, (long long)run->clock_step,
                 run->clock == &run->own_time && run->clock_error_item->absent
                     ? "call mtn_run_advance in every step"
                     : "the time step may have shrunk to nothing");
    }
}

typedef struct {
    double dt;
    double time; /* that it lands on exactly, or NaN */
} fitted_step;

static bool can_take(mtn_run *run, const char *call, double dt) {
    if (!run || !mtn_run_has_begun(run, call))
        return false;
    if (!run->clock_error_item) {
        mtn_fail(run->ctx, MTN_FAILED, "%s needs a run from mtn_run_open_timed, or mtn_run_until",
                 call);
    } else if (!(dt > 0) || (isinf(dt) && isinf(run->clock_end))) {
        mtn_run_inspect(run); /* a field that is not finite is the likelier cause */
        mtn_fail(run->ctx, MTN_FAILED, "step %lld, from time %g, cannot have the length %g",
                 (long long)run->step, *run->clock, dt);
    }
    return mtn_ok(run->ctx);
}

/* A step that misses its mark only by rounding is taken whole. So ten steps of 0.1 end on 1, and
 * neither an extended run nor snapshots at multiples of the step change a bit. */
static fitted_step fit(const mtn_run *run, double dt) {
    const double end = run->clock_end, snapshot = next_snapshot_time(run);
    const bool ends = snapshot + STRETCH * run->controls.every_time >= end;
    const double mark = ends ? end : snapshot;
    if (isinf(mark) || !(*run->clock < mark))
        return (fitted_step){dt, NAN};
    const double left = (mark - *run->clock) + run->clock_error;
    const double rounding = 2 * DBL_EPSILON * fabs(mark);
    if (fabs(dt - left) <= rounding)
        return (fitted_step){dt, ends ? end : NAN};
    return dt * (1 + STRETCH) >= left ? (fitted_step){left, mark} : (fitted_step){dt, NAN};
}

double mtn_run_fit_step(mtn_run *run, double dt) {
    return can_take(run, __func__, dt) ? fit(run, dt).dt : 0;
}

double mtn_run_advance(mtn_run *run, double dt) {
    if (!can_take(run, __func__, dt))
        return 0;
    const fitted_step step = fit(run, dt);
    const double before = *run->clock, addend = step.dt - run->clock_error; /* Kahan's sum */
    *run->clock = isnan(step.time) ? before + addend : step.time;
    run->clock_error = isnan(step.time) ? (*run->clock - before) - addend : 0;
    run->clock_error_item->absent = false;
    return step.dt;
}

double mtn_run_time(const mtn_run *run) {
    if (!run)
        return 0;
    return run->clock && !run->left ? *run->clock : run->step_time;
}
