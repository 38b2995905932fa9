/* How to simulate, from the options. */
#ifndef NBODY_SETTINGS_H
#define NBODY_SETTINGS_H

#include "conserved.h"
#include "initial.h"
#include "integrator.h"

typedef struct {
    struct {
        int force, precision, decomposition, integrator, time_steps;
    } asked; /* 0 where the choice is left to the app */
    bool tree, check_forces;
    mtn_decomposition decomposition;
    force_law law;
    double softenings[MTN_PARTICLE_TYPES]; /* NaN for a type that was given none */
    step_rule stepping;
    int64_t steps;
    log_rule log;
} settings;

/* Declares the options, and refuses bad values. */
settings settings_read(mtn_context *ctx);

/* Chooses what the user left open to suit the bodies, refuses choices that do not go together, and
 * puts all in the summary. It gives the bodies their softenings. Collective. */
void settings_complete(settings *chosen, body_set *bodies, const origin *from, mtn_run *run);

#endif
