/* Block steps: each body has a step of its own, by Hermite's method or by leapfrog. Both calls are
 * collective. */
#ifndef NBODY_STEPS_BLOCKS_H
#define NBODY_STEPS_BLOCKS_H

#include "aarseth.h"
#include "pace.h"

typedef struct {
    gravity_field *gravity;
    step_rule rule;
    aarseth_rule aarseth;
    pace_watch pace;
    mtn_field *tracks, *due;
    mtn_field *rates; /* NULL for leapfrog */
    double mass;      /* of all bodies */
    int64_t substeps; /* of the last step */
} block_stepper;

/* Fills in `stepper`, and puts it in the run's checkpoints. */
void blocks_open(block_stepper *stepper, gravity_field *gravity, step_rule rule, mtn_run *run);

/* Takes the bodies from one time at which all meet to the next. */
void blocks_step(block_stepper *stepper, mtn_run *run);

#endif
