/* The clock, and the kick-drift-kick leapfrog. */
#include "integrator.h"
#include <float.h>
#include <math.h>

void integrator_open(integrator *stepper, gravity_field *gravity, step_rule rule, mtn_run *run) {
    *stepper = (integrator){.gravity = gravity, .rule = rule};
    mtn_run_until(run, "time", &gravity->bodies->time, rule.end);
    mtn_run_keep_real(run, "time_error", &stepper->time_error);
    if (rule.hermite)
        hermite_open(stepper, run);
}

/* A step that misses the end only by rounding is taken whole. So ten steps of 0.1 end on 1, and a
 * run that is extended from there has the steps of an unbroken one. */
double integrator_advance_time(integrator *stepper, double dt) {
    double *time = &stepper->gravity->bodies->time;
    const double end = stepper->rule.end, left = (end - *time) + stepper->time_error;
    const double rounding = 2 * DBL_EPSILON * end;
    if (isfinite(end) && dt >= left - rounding) {
        *time = end;
        stepper->time_error = 0;
        return dt <= left + rounding ? dt : left;
    }
    const double before = *time, addend = dt - stepper->time_error;
    *time += addend;
    stepper->time_error = (*time - before) - addend;
    return dt;
}

typedef struct {
    double *vector, dt;
    const double *rate;
} change;

MTN_KERNEL static void change_range(int64_t first, int64_t end, int thread, void *user) {
    (void)thread;
    const change by = *(const change *)user;
    for (int64_t i = first; i < end; i++)
        by.vector[i] += by.dt * by.rate[i];
}

static void advance(const body_set *bodies, mtn_field *vector, mtn_field *rate, double dt) {
    change by = {mtn_field_data(vector), dt, mtn_field_data(rate)};
    mtn_parallel_for(bodies->ctx, 3 * mtn_layout_owned(bodies->layout), 1 << 15, change_range, &by);
}

static void leapfrog_step(integrator *stepper) {
    const body_set *bodies = stepper->gravity->bodies;
    const double dt = integrator_advance_time(stepper, stepper->rule.dt);
    advance(bodies, bodies->velocity, bodies->acceleration, dt / 2);
    advance(bodies, bodies->position, bodies->velocity, dt);
    gravity_evaluate(stepper->gravity, NULL);
    advance(bodies, bodies->velocity, bodies->acceleration, dt / 2);
}

void integrator_step(integrator *stepper) {
    if (stepper->rule.hermite)
        hermite_step(stepper);
    else
        leapfrog_step(stepper);
}
