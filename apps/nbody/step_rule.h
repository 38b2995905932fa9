/* The rule for the steps. */
#ifndef NBODY_STEP_RULE_H
#define NBODY_STEP_RULE_H

#include <stdbool.h>

/* In the order of the choices of --integrator, after "auto". */
typedef enum { LEAPFROG = 1, HERMITE, RADAU } step_method;

typedef struct {
    step_method method;
    bool blocks;  /* each body has a step of its own */
    bool guarded; /* steps allow for tight orbits and encounters; not in a run that 1.0 began */
    double dt;    /* 0 for adaptive steps */
    double eta;   /* their accuracy */
    double end;   /* the time at which to stop, or infinity */
} step_rule;

#endif
