/* The rule for the steps, and the time that they add up to. */
#ifndef NBODY_STEP_CLOCK_H
#define NBODY_STEP_CLOCK_H

#include <stdbool.h>

typedef struct {
    bool hermite;
    double dt;  /* 0 for Hermite's adaptive step */
    double eta; /* of Aarseth's rule */
    double end; /* the time at which to stop, or infinity */
} step_rule;

typedef struct {
    double *time; /* the bodies' */
    double end;
    double error; /* what rounding has added to the time */
} step_clock;

/* Advances the time by dt, or to the end if that is sooner, and returns the step to take. */
double step_clock_advance(step_clock *clock, double dt);

#endif
