/* The run loop: hands out steps in batches, and between batches writes what is due and decides,
 * on all ranks alike, whether to go on. */
#include "run.h"

#include "files/atomic_write.h"
#include "floating_point.h"
#include "report/verify_digests.h"
#include <math.h>
#include <unistd.h>

/* A batch is short enough to answer a signal soon. It has enough steps for temporal blocking where
 * that takes no longer than the second figure. */
static const double BATCH_SECONDS = 0.3, LONGEST_BATCH_SECONDS = 2;
enum { BLOCKING_STEPS = 32, BATCH_GROWTH = 8 };

/* The share of the time that may go on looking for non-finite values when nothing is written. */
static const double INSPECTION_SHARE = 0.005;

/* Bytes a second, assumed until a checkpoint has been timed. */
static const double SLOW_DISK = 50e6;

static void hide_progress(void *run) {
    mtn_progress_hide(run);
}

static void before_loss(mtn_context *ctx, const mtn_layout *layout, const mtn_field *field);

mtn_run *mtn_run_open(mtn_context *ctx, int64_t steps) {
    MTN_COLLECTIVE(ctx);
    mtn_run_controls controls = mtn_run_read_controls(ctx);
    if (!mtn_options_close(ctx))
        return NULL;
    mtn_check_same(ctx, "%lld steps", (long long)steps);
    if (steps < 0)
        mtn_fail(ctx, MTN_BAD_INPUT, "a run cannot have %lld steps", (long long)steps);
    if (ctx->run_round > 0 &&
        (controls.checkpoint || controls.restart || controls.every || controls.every_time > 0))
        mtn_fail(ctx, MTN_BAD_INPUT,
                 "this program makes several runs, which cannot share --checkpoint, --restart or "
                 "--every");
    mtn_run_take_default_checkpoint(ctx, &controls);
    mtn_run_choose_restart(ctx, &controls);
    mtn_run *run = mtn_alloc_resource(ctx, sizeof *run, hide_progress);
    if (!run)
        return NULL;
    *run = (mtn_run){.ctx = ctx, .older = ctx->runs, .controls = controls, .steps = steps};
    run->kept = mtn_alloc(ctx, 0, sizeof *run->kept); /* C has no arithmetic on a null pointer */
    run->found = mtn_alloc(ctx, 0, sizeof *run->found);
    ctx->runs = run;
    ctx->before_loss = before_loss;
    mtn_run_claim_paths(run);
    return run;
}

static bool clock_has_ended(const mtn_run *run) {
    return run->clock && !(*run->clock < run->clock_end);
}

bool mtn_run_at_the_end(const mtn_run *run) {
    return run->ended || run->step >= run->steps || clock_has_ended(run) ||
           mtn_digest_log_is_over(run->ctx, run->step);
}

static bool is_due(const mtn_run *run, int64_t period) {
    return period > 0 && run->step % period == 0;
}

static bool snapshot_time_has_come(const mtn_run *run) {
    return mtn_clock_period(run) > run->snapshot_period;
}

static bool snapshot_is_due(const mtn_run *run) {
    return is_due(run, run->controls.every) || snapshot_time_has_come(run);
}

static int64_t steps_until_due(const mtn_run *run, int64_t period) {
    return period > 0 ? period - run->step % period : INT64_MAX;
}

int64_t mtn_run_steps_until_due(const mtn_run *run) {
    const int64_t until_write = mtn_min(steps_until_due(run, run->controls.every),
                                        steps_until_due(run, run->controls.checkpoint_every));
    const int64_t end = mtn_min(run->steps, mtn_digest_log_next_step(run->ctx, run->step + 1));
    return mtn_min(mtn_min(until_write, mtn_clock_steps_until_snapshot(run)), end - run->step);
}

static void tell_loops_the_step(mtn_run *run) {
    run->ctx->step = run->step;
    run->ctx->time = run->step_time = run->clock ? *run->clock : (double)run->step;
    run->ctx->has_time = run->clock;
    run->ctx->run_round++;
}

/* The snapshot comes first, so that a restart never has one to make up. */
static void write_state(mtn_run *run, bool snapshot, bool checkpoint) {
    mtn_context *ctx = run->ctx;
    const double began = mtn_clock();
    tell_loops_the_step(run);
    if (run->hook && mtn_ok(ctx))
        run->hook(run->user);
    mtn_file_region_begin(ctx, "save");
    mtn_run_inspect(run);
    if (snapshot)
        mtn_outputs_write_snapshots(run);
    run->snapshot_period = mtn_clock_period(run);
    if (checkpoint && mtn_ok(ctx)) {
        mtn_checkpoint_save(run, run->controls.checkpoint);
        run->times.saving = fmax(run->times.saving, mtn_clock() - began);
    }
    mtn_region_end(ctx);
}

static void audit_if_due(const mtn_run *run) {
    if (mtn_digest_log_next_step(run->ctx, run->step) == run->step)
        mtn_run_audit(run);
}

static void conclude(mtn_run *run) {
    mtn_series_end(run);
    mtn_logs_end(run);
    if (run->tasks.owner)
        run->tasks.before_result(run->tasks.owner);
    if (run->clock == &run->own_time && run->equal_dt == 0)
        mtn_report(run->ctx, "time", run->step_time);
    mtn_outputs_write_results(run);
    if (run->controls.by_default && mtn_agree(run->ctx) && run->ctx->rank == 0)
        unlink(run->controls.checkpoint);
    if (run->controls.checkpoint && !mtn_trial_of(run->ctx).on)
        mtn_signals_set_mode(MTN_SIGNALS_GRACE);
    run->phase = MTN_RUN_OVER;
}

static void finish(mtn_run *run) {
    mtn_run_audit(run);
    mtn_progress_hide(run);
    write_state(run, snapshot_is_due(run), run->controls.checkpoint && !run->controls.by_default);
    conclude(run);
}

static void stop(mtn_run *run, int signal_number) {
    write_state(run, snapshot_is_due(run), true);
    mtn_series_write_indexes(run, true);
    mtn_signals_set_mode(MTN_SIGNALS_OBEYED);
    mtn_fail(run->ctx, MTN_STOPPED, "stopped by %s %s %lld; %s %s",
             signal_number ? mtn_signal_name(signal_number).text : "--wall-time",
             run->tasks.owner ? "before task" : "after step", (long long)run->step,
             run->controls.resume ? "the same command continues from" : "continue with --restart",
             run->controls.checkpoint);
}

/* The margin covers the launcher's start and MPI's end. */
double mtn_run_seconds_left(const mtn_run *run) {
    const double limit = run->controls.wall_time;
    if (limit == 0 || mtn_trial_of(run->ctx).on)
        return INFINITY;
    const double saving =
        run->times.saving > 0 ? 2 * run->times.saving : mtn_run_state_bytes(run) / SLOW_DISK;
    return limit - fmin(0.25 + 0.05 * limit, 60) - saving - run->times.now;
}

static void plan_batch(mtn_run *run, double step_seconds) {
    MTN_NO_EXCEPTIONS; /* a step not yet timed, and no limit on the time, are both infinite */
    const double wanted = fmax(BATCH_SECONDS / step_seconds,
                               fmin(BLOCKING_STEPS, LONGEST_BATCH_SECONDS / step_seconds));
    const double allowed =
        fmin(BATCH_GROWTH * (double)run->batch_size, mtn_run_seconds_left(run) / 2 / step_seconds);
    run->batch_size = (int64_t)fmax(1, fmin(fmin(wanted, allowed), 1e12));
    const int64_t most = mtn_min(run->batch_size, mtn_trial_steps_allowed(run, step_seconds));
    run->batch_first = run->step;
    run->batch_end = run->step + mtn_min(most, mtn_run_steps_until_due(run));
    run->batch_began = mtn_seconds_running(run->ctx);
}

static void restart(mtn_run *run) {
    mtn_context *ctx = run->ctx;
    const char *path = run->controls.restart;
    mtn_file_region_begin(ctx, "restart");
    mtn_checkpoint_restore(run, path);
    mtn_region_end(ctx);
    if (run->step > run->steps)
        mtn_fail(ctx, MTN_BAD_INPUT,
                 "%s is at step %lld, beyond the %lld asked for; --steps counts from the first "
                 "start, so give more",
                 path, (long long)run->step, (long long)run->steps);
    mtn_note(ctx, "%s %s %lld of %s",
             mtn_run_at_the_end(run) ? "the run had reached its end at" : "continuing from",
             mtn_run_unit(run), (long long)run->step, path);
    if (run->clock && *run->clock > run->clock_end)
        mtn_warn(ctx, "%s is at %s %g, already beyond the end at %g", path, run->clock_name,
                 *run->clock, run->clock_end);
}

static void refuse_impossible_snapshots(const mtn_run *run) {
    const bool by_time = run->controls.every_time > 0;
    if (mtn_run_has_snapshots(run) && run->output_count == 0)
        mtn_option_refuse(run->ctx, by_time ? "every-time" : "every",
                          "this program tracks no field to show");
    if (by_time && !run->clock)
        mtn_option_refuse(run->ctx, "every-time",
                          "this program's run has steps but no time; use --every STEPS");
}

static void begin(mtn_run *run) {
    refuse_impossible_snapshots(run);
    mtn_clock_keep_error(run);
    if (run->controls.checkpoint)
        mtn_hold_file(run->ctx, run->controls.checkpoint);
    mtn_run_spare_checkpoint(run->ctx, &run->controls);
    if (run->controls.checkpoint || run->controls.restart) {
        run->inputs = mtn_inputs_list(run->ctx);
        mtn_found_begin(run);
    }
    if (run->controls.restart)
        restart(run);
    run->snapshot_period = mtn_clock_period(run) - (run->controls.every_time > 0 && run->step == 0);
    mtn_run_prepare_files(run);
    run->has_begun = true;
    if (run->controls.restart && run->tasks.owner)
        run->tasks.after_restart(run->tasks.owner);
    mtn_digest_log_of(run->ctx)->runs_begun++;
    if (!mtn_run_at_the_end(run))
        mtn_run_audit(run);
    const int signal_number = (int)mtn_all_max(run->ctx, mtn_run_signal(run));
    if (signal_number && !mtn_run_at_the_end(run)) {
        stop(run, signal_number);
        return;
    }
    if (snapshot_is_due(run) && !mtn_run_at_the_end(run))
        write_state(run, true, false);
    else
        mtn_run_inspect(run);
    run->phase = MTN_RUN_GOING;
    mtn_progress_start(run);
    if (mtn_run_at_the_end(run))
        finish(run);
    else
        plan_batch(run, INFINITY);
}

/* Returns the signal that any rank has caught, or 0. */
static int compare_notes(mtn_run *run) {
    const double now = mtn_seconds_running(run->ctx);
    double most[] = {now, now - run->batch_began, run->times.inspection, run->times.saving,
                     mtn_run_signal(run)};
    mtn_all_reduce(run->ctx, most, sizeof most / sizeof *most, MPI_DOUBLE, MPI_MAX);
    run->times = (mtn_run_times){most[0], most[1], most[2], most[3]};
    return (int)most[4];
}

static void end_batch(mtn_run *run) {
    if (mtn_run_at_the_end(run)) {
        finish(run);
        return;
    }
    const int signal_number = compare_notes(run);
    const mtn_run_times agreed = run->times;
    const double step_seconds = fmax(agreed.batch / (double)(run->step - run->batch_first), 1e-12);
    run->seconds_left = mtn_run_seconds_left(run);
    if (signal_number || run->seconds_left < fmax(2 * step_seconds, run->least_stop_seconds)) {
        stop(run, signal_number);
        return;
    }
    if (mtn_trial_is_over(run)) {
        finish(run);
        return;
    }
    audit_if_due(run);
    /* Before anything is written, since that leaves times in the run that differ between ranks. */
    plan_batch(run, step_seconds);
    const bool snapshot = snapshot_is_due(run);
    const bool checkpoint = is_due(run, run->controls.checkpoint_every);
    if (snapshot || checkpoint)
        write_state(run, snapshot, checkpoint);
    else if (agreed.inspection <= INSPECTION_SHARE * (agreed.now - run->inspected))
        mtn_run_inspect(run);
    mtn_progress_show(run);
    run->batch_began = mtn_seconds_running(run->ctx);
}

static void count_steps_taken(mtn_run *run) {
    run->step += run->under_way;
    run->under_way = 0;
    mtn_clock_follow_steps(run);
}

/* The program has left the loop, perhaps in the middle of a step, so there is no checkpoint. Its
 * variables, and whatever its hook uses, may be gone. */
static void finish_left(mtn_run *run) {
    mtn_context *ctx = run->ctx;
    MTN_COLLECTIVE(ctx);
    run->left = true;
    mtn_progress_hide(run);
    if (mtn_agree(ctx)) {
        count_steps_taken(run);
        ctx->step = run->step;
        if (!run->clock || run->equal_dt > 0)
            run->step_time = run->clock ? run->own_time : (double)run->step;
        ctx->time = run->step_time;
        ctx->has_time = run->clock;
        if (run->hook || (run->controls.checkpoint && !run->controls.by_default))
            mtn_warn(ctx, "the program left its run, which ends without %s; call mtn_run_end first",
                     run->hook ? "the hook of mtn_run_before_write" : "a last checkpoint");
        mtn_run_inspect(run);
        if (ctx->result_round >= run->step_round) /* a later run's, or the program's own */
            run->output_count = 0;
        conclude(run);
    }
    run->phase = MTN_RUN_OVER;
}

static bool keeps_part_of(const mtn_run *run, const mtn_layout *layout) {
    for (const mtn_kept *item = run->kept; item < run->kept + run->kept_count; item++) {
        const mtn_layout *own = item->field ? item->field->layout : NULL;
        if (own && (own == layout || (own->container && own->container == layout->container)))
            return true;
    }
    return false;
}

static void before_loss(mtn_context *ctx, const mtn_layout *layout, const mtn_field *field) {
    for (mtn_run *run = ctx->runs; run; run = run->older) {
        if (field)
            mtn_found_forget(run, field);
        if (run->phase == MTN_RUN_GOING && !run->left &&
            (field ? mtn_run_keeps(run, field) : !layout || keeps_part_of(run, layout)))
            finish_left(run);
    }
}

static int64_t hand_out(mtn_run *run, int64_t most) {
    if (run->left)
        mtn_fail(run->ctx, MTN_FAILED,
                 "a field that the run tracks or keeps was destroyed or refined; do that after the "
                 "last step");
    if (run->phase == MTN_RUN_OVER)
        return 0;
    count_steps_taken(run);
    if (run->phase == MTN_RUN_OPEN && mtn_ok(run->ctx))
        begin(run);
    else if ((run->step == run->batch_end || clock_has_ended(run) || snapshot_time_has_come(run)) &&
             mtn_ok(run->ctx))
        end_batch(run);
    if (run->clock && run->phase == MTN_RUN_GOING)
        mtn_clock_watch(run);
    if (!mtn_ok(run->ctx) || run->phase == MTN_RUN_OVER) {
        mtn_progress_hide(run);
        run->phase = MTN_RUN_OVER;
        return 0;
    }
    tell_loops_the_step(run);
    run->step_round = run->ctx->run_round;
    return run->under_way = mtn_min(run->clock_error_item ? 1 : most, run->batch_end - run->step);
}

int64_t mtn_run_next(mtn_run *run) {
    if (!run)
        return 0;
    MTN_COLLECTIVE(run->ctx);
    return hand_out(run, INT64_MAX);
}

bool mtn_run_step(mtn_run *run) {
    if (!run)
        return false;
    MTN_COLLECTIVE(run->ctx);
    return hand_out(run, 1) > 0;
}

void mtn_run_end(mtn_run *run) {
    if (!run)
        return;
    MTN_COLLECTIVE(run->ctx);
    if (run->phase == MTN_RUN_OPEN && mtn_ok(run->ctx))
        begin(run);
    count_steps_taken(run);
    run->ended = true;
    if (run->phase == MTN_RUN_GOING && mtn_ok(run->ctx))
        finish(run);
}

bool mtn_run_restarted(const mtn_run *run) {
    if (run && !run->has_begun)
        ((mtn_run *)run)->may_skip_set_up = true;
    return run && run->controls.restart;
}

int64_t mtn_run_current_step(const mtn_run *run) {
    return run ? run->step : 0;
}
