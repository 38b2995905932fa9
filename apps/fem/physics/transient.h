/* Stepping a model through time. */
#ifndef FEM_PHYSICS_TRANSIENT_H
#define FEM_PHYSICS_TRANSIENT_H

#include "results/history.h"

/* Runs the case's time, or `steps` if that comes first, through the run loop, which writes the
 * snapshots, the checkpoints and the result. Leaves the case at its last time, and returns that.
 * Collective. */
double fem_march(fem_model *model, int64_t steps, fem_history *history);

#endif
