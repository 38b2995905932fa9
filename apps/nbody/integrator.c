/* Chooses the method, and takes the steps of the kick-drift-kick leapfrog. */
#include "integrator.h"

/* Leapfrog's shared adaptive step is a block of one level. */
static bool in_blocks(step_rule rule) {
    return rule.blocks || (rule.method == LEAPFROG && rule.dt == 0);
}

void integrator_open(integrator *stepper, gravity_field *gravity, step_rule rule, mtn_run *run) {
    *stepper = (integrator){gravity, rule, .run = run};
    mtn_run_until(run, "time", &gravity->bodies->time, rule.end);
    if (rule.method == RADAU)
        stepper->radau = radau_open(gravity, rule, run);
    else if (in_blocks(rule))
        blocks_open(&stepper->blocks, gravity, rule, run);
    else if (rule.method == HERMITE)
        hermite_open(&stepper->hermite, gravity, rule, run);
}

static void leapfrog_step(integrator *stepper) {
    const body_set *bodies = stepper->gravity->bodies;
    const double dt = mtn_run_advance(stepper->run, stepper->rule.dt);
    mtn_field_axpby(bodies->velocity, dt / 2, bodies->acceleration, 1);
    mtn_field_axpby(bodies->position, dt, bodies->velocity, 1);
    gravity_evaluate(stepper->gravity, NULL);
    mtn_field_axpby(bodies->velocity, dt / 2, bodies->acceleration, 1);
}

void integrator_step(integrator *stepper) {
    if (stepper->rule.method == RADAU)
        radau_step(stepper->radau, stepper->run);
    else if (in_blocks(stepper->rule))
        blocks_step(&stepper->blocks, stepper->run);
    else if (stepper->rule.method == HERMITE)
        hermite_step(&stepper->hermite, stepper->run);
    else
        leapfrog_step(stepper);
}
