/* Chooses the method, and takes the steps of the kick-drift-kick leapfrog. */
#include "integrator.h"

void integrator_open(integrator *stepper, gravity_field *gravity, step_rule rule, mtn_run *run) {
    *stepper = (integrator){gravity, rule, .clock = {&gravity->bodies->time, .end = rule.end}};
    mtn_run_until(run, "time", &gravity->bodies->time, rule.end);
    mtn_run_keep_real(run, "time_error", &stepper->clock.error);
    if (rule.hermite)
        hermite_open(&stepper->hermite, gravity, rule, run);
}

static void leapfrog_step(integrator *stepper) {
    const body_set *bodies = stepper->gravity->bodies;
    const double dt = step_clock_advance(&stepper->clock, stepper->rule.dt);
    mtn_field_axpby(bodies->velocity, dt / 2, bodies->acceleration, 1);
    mtn_field_axpby(bodies->position, dt, bodies->velocity, 1);
    gravity_evaluate(stepper->gravity, NULL);
    mtn_field_axpby(bodies->velocity, dt / 2, bodies->acceleration, 1);
}

void integrator_step(integrator *stepper) {
    if (stepper->rule.hermite)
        hermite_step(&stepper->hermite, &stepper->clock);
    else
        leapfrog_step(stepper);
}
