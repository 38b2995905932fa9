/* How long a step of Hermite's method a body may take. */
#ifndef NBODY_STEPS_AARSETH_H
#define NBODY_STEPS_AARSETH_H

#include "gravity/direct/direct.h"
#include "gravity/gravity.h"
#include "motion.h"
#include "step_rule.h"

typedef struct {
    double eta, noise;
    double tight; /* a shorter step belongs to an orbit that is gone round very often */
} aarseth_rule;

/* Fills in `aarseth`, and puts it in the run's checkpoints. */
void aarseth_open(aarseth_rule *aarseth, const gravity_field *gravity, step_rule rule,
                  mtn_run *run);

/* Evaluates the forces and `rates` before a run's first step, and suits the rule to them.
 * Collective. */
void aarseth_start(aarseth_rule *aarseth, gravity_field *gravity, mtn_field *rates);

/* Not finite for a body that feels nothing. */
double aarseth_first_step(const aarseth_rule *aarseth, double potential, const force_rates *rates);

/* The step after one of length `dt` that ends with these forces; NaN for a body that feels nothing.
 * It is at least `unseen` if that step was too short to show how the forces change. */
double aarseth_next_step(const aarseth_rule *aarseth, const motion *from, const double a[3],
                         double potential, const force_rates *rates, double dt, double unseen);

#endif
