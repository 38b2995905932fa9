/* Solving a model's system as far as its results need. */
#ifndef FEM_PHYSICS_REFINEMENT_H
#define FEM_PHYSICS_REFINEMENT_H

#include "system.h"

/* Corrects the solution and the rate, starting from the residual in the system's load, and returns
 * the iterations. Not converging is an error. Collective. */
int64_t fem_system_solve(const fem_model *model, fem_system *system);

#endif
