/* The check that a fixed step can follow the orbits of unsoftened bodies. */
#ifndef NBODY_STEPS_FIXED_STEP_H
#define NBODY_STEPS_FIXED_STEP_H

#include "gravity/gravity.h"

/* Refuses `dt` for a run that lasts `duration`, naming a body and a step that would do. The forces
 * must be up to date. Collective. */
void fixed_step_check(const gravity_field *gravity, double dt, double duration);

#endif
