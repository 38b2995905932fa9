/* Cuts a trial run short, and times its steps past the warm-up. */
#include "run.h"

#include <math.h>

/* The first part of a trial touches pages, makes plans and lets batches grow, so it is not timed.
 */
enum { WARM_UP_PARTS = 4 };

int64_t mtn_trial_steps_allowed(const mtn_run *run, double step_seconds) {
    const mtn_trial asked = mtn_trial_of(run->ctx);
    const mtn_run_trial *trial = &run->trial;
    const int parts = trial->warm_steps ? 1 : WARM_UP_PARTS;
    if (asked.steps)
        return mtn_max(1, asked.steps / parts - trial->steps);
    const double steps = ceil((asked.seconds / parts - trial->seconds) / step_seconds);
    return asked.seconds > 0 ? (int64_t)fmax(1, fmin(steps, 1e12)) : INT64_MAX;
}

static bool has_done_part(const mtn_run *run, int parts) {
    const mtn_trial asked = mtn_trial_of(run->ctx);
    if (asked.steps)
        return run->trial.steps >= asked.steps / parts;
    return asked.seconds > 0 && run->trial.seconds >= asked.seconds / parts;
}

bool mtn_trial_is_over(mtn_run *run) {
    mtn_run_trial *trial = &run->trial;
    trial->steps += run->step - run->batch_first;
    trial->seconds += run->times.batch;
    if (trial->warm_steps && has_done_part(run, 1)) {
        mtn_report_int(run->ctx, "trial_steps", trial->steps);
        mtn_report(run->ctx, "step_seconds",
                   (trial->seconds - trial->warm_seconds) /
                       (double)(trial->steps - trial->warm_steps));
        return true;
    }
    if (!trial->warm_steps && has_done_part(run, WARM_UP_PARTS)) {
        trial->warm_steps = trial->steps;
        trial->warm_seconds = trial->seconds;
    }
    return false;
}
