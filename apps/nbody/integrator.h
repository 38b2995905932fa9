/* Moves the bodies through time, by leapfrog or by Hermite's method. All calls are collective. */
#ifndef NBODY_INTEGRATOR_H
#define NBODY_INTEGRATOR_H

#include "gravity/gravity.h"

typedef struct {
    bool hermite;
    double dt;  /* 0 for Hermite's adaptive step */
    double eta; /* of Aarseth's rule */
    double end; /* the time at which to stop, or infinity */
} step_rule;

typedef struct {
    gravity_field *gravity;
    step_rule rule;
    double time_error; /* what rounding has added to the bodies' time */
    /* The rest is Hermite's. */
    double next_dt;           /* 0 before the first step */
    mtn_field *start, *rates; /* each body at the step's start, and its force_rates at the end */
    int64_t paced_steps;      /* taken since `paced_time` */
    double paced_time;
    bool warned;
} integrator;

/* Fills in `stepper`, and puts it and the time in the run's checkpoints. */
void integrator_open(integrator *stepper, gravity_field *gravity, step_rule rule, mtn_run *run);

/* Takes a step. The forces must have been evaluated, or restored, before the first. */
void integrator_step(integrator *stepper);

/* Advances the time by dt, or to the end if that is sooner, and returns the step to take. */
double integrator_advance_time(integrator *stepper, double dt);

void hermite_open(integrator *stepper, mtn_run *run);
void hermite_step(integrator *stepper);

#endif
