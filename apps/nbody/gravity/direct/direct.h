/* What the direct sum offers beyond direct_method. `state` is that method's. */
#ifndef NBODY_GRAVITY_DIRECT_H
#define NBODY_GRAVITY_DIRECT_H

#include "gravity/force.h"

/* The jerk, and the sum of the sizes of the accelerations that a body's sources give it. */
typedef struct {
    double jerk[3], pull;
} force_rates;

/* As `evaluate`, and also fills a field of force_rates, unless that is NULL. Collective. */
int64_t direct_evaluate_rates(void *state, mtn_field *due, mtn_field *rates);

/* Sets three values for each of some owned slots to the body's acceleration. It changes no field
 * and moves no body. Collective. */
void direct_sample(void *state, int64_t count, const int64_t *slots, double *accelerations);

#endif
