/* Moves the bodies through time, by leapfrog or by Hermite's method. All calls are collective. */
#ifndef NBODY_INTEGRATOR_H
#define NBODY_INTEGRATOR_H

#include "hermite.h"
#include "radau/radau.h"
#include "steps/blocks.h"

typedef struct {
    gravity_field *gravity;
    step_rule rule;
    mtn_run *run;
    hermite_stepper hermite;
    radau_stepper *radau;
    block_stepper blocks;
} integrator;

/* Fills in `stepper`, and puts it and the time in the run's checkpoints. */
void integrator_open(integrator *stepper, gravity_field *gravity, step_rule rule, mtn_run *run);

/* Takes a step. The forces must have been evaluated, or restored, before the first. */
void integrator_step(integrator *stepper);

#endif
