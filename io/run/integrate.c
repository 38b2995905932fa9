/* Has an integrator take a run's steps. */
#include "run.h"

#include "time/integrator.h"

static double fit(void *run, double dt) {
    return mtn_run_fit_step(run, dt);
}

double mtn_run_integrate(mtn_run *run, mtn_integrator *integrator, double dt) {
    if (!run)
        return 0;
    MTN_COLLECTIVE(run->ctx);
    if (!integrator)
        mtn_fail(run->ctx, MTN_FAILED, "%s needs an integrator, with at least one field", __func__);
    if (!(dt > 0))
        mtn_run_fit_step(run, dt); /* which refuses it */
    if (!mtn_integrator_takes(integrator, dt, __func__))
        return 0;
    const double start = mtn_run_time(run);
    const double length = mtn_integrator_step(integrator, start, dt, fit, run);
    mtn_integrator_set_time(integrator, start); /* which may be the run's own variable */
    mtn_run_advance(run, length);
    mtn_integrator_set_time(integrator, mtn_run_time(run));
    return mtn_ok(run->ctx) ? length : 0;
}
