/* The rule for the steps. */
#ifndef NBODY_STEP_RULE_H
#define NBODY_STEP_RULE_H

#include <stdbool.h>

typedef struct {
    bool hermite;
    double dt;  /* 0 for Hermite's adaptive step */
    double eta; /* of Aarseth's rule */
    double end; /* the time at which to stop, or infinity */
} step_rule;

#endif
