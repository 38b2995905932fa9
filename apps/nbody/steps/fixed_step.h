/* The checks that a fixed step can follow the orbits of unsoftened bodies. */
#ifndef NBODY_STEPS_FIXED_STEP_H
#define NBODY_STEPS_FIXED_STEP_H

#include "gravity/gravity.h"
#include "step_rule.h"

/* Refuses `dt` for a run that lasts `duration`, naming a body and a step that would do. The forces
 * must be up to date. Collective. */
void fixed_step_check(const gravity_field *gravity, double dt, double duration);

/* Watches for the encounters that the start does not foretell. */
typedef struct {
    const body_set *bodies;
    mtn_run *run;
    double dt;
    mtn_field *before; /* the accelerations at the step's start; NULL if nothing is watched */
    bool lost;
    long long body; /* the ParticleID of the one that was lost */
} fixed_step_guard;

/* Put each step between begin and end, which ends the run if the step did not follow some body.
 * Closing then fails the program. Collective. */
fixed_step_guard fixed_step_open(const gravity_field *gravity, step_rule rule, mtn_run *run);
void fixed_step_begin(fixed_step_guard *guard);
void fixed_step_end(fixed_step_guard *guard);
void fixed_step_close(const fixed_step_guard *guard);

#endif
