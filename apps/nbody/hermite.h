/* Hermite's method of the fourth order, with one step for all bodies. Both calls are collective. */
#ifndef NBODY_HERMITE_H
#define NBODY_HERMITE_H

#include "steps/aarseth.h"
#include "steps/pace.h"

typedef struct {
    gravity_field *gravity;
    step_rule rule;
    double next_dt;           /* 0 before the first step */
    mtn_field *start, *rates; /* each body at the step's start, and its force_rates at the end */
    aarseth_rule aarseth;
    pace_watch pace;
} hermite_stepper;

/* Fills in `stepper`, and puts it in the run's checkpoints. */
void hermite_open(hermite_stepper *stepper, gravity_field *gravity, step_rule rule, mtn_run *run);
void hermite_step(hermite_stepper *stepper, mtn_run *run);

#endif
