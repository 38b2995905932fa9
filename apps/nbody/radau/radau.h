/* Gauss-Radau steps of order 15 with step control, for a few bodies with mass and any number
 * without. Both calls are collective. */
#ifndef NBODY_RADAU_H
#define NBODY_RADAU_H

#include "gravity/gravity.h"
#include "step_rule.h"

typedef struct radau_stepper radau_stepper;

/* Makes a stepper, which the context owns, and puts its state in the run's checkpoints. Nothing
 * else may change the bodies' positions, velocities or masses after its first step. */
radau_stepper *radau_open(gravity_field *gravity, step_rule rule, mtn_run *run);

/* Moves all bodies and the run's time on by one step, and leaves the forces stale. */
void radau_step(radau_stepper *stepper, mtn_run *run);

#endif
