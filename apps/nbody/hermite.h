/* Hermite's method of the fourth order. Both calls are collective. */
#ifndef NBODY_HERMITE_H
#define NBODY_HERMITE_H

#include "gravity/gravity.h"
#include "step_rule.h"

typedef struct {
    gravity_field *gravity;
    step_rule rule;
    double next_dt;           /* 0 before the first step */
    mtn_field *start, *rates; /* each body at the step's start, and its force_rates at the end */
    int64_t paced_steps;      /* taken since `paced_time` */
    double paced_time;
    bool warned;
} hermite_stepper;

/* Fills in `stepper`, and puts it in the run's checkpoints. */
void hermite_open(hermite_stepper *stepper, gravity_field *gravity, step_rule rule, mtn_run *run);
void hermite_step(hermite_stepper *stepper, mtn_run *run);

#endif
