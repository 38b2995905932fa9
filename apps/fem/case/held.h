/* Which boundary holds each unknown of a model. */
#ifndef FEM_CASE_HELD_H
#define FEM_CASE_HELD_H

#include "model.h"

/* Makes the holders, the slants and the projectors, from the setters. Collective. */
void fem_find_holders(fem_model *model);

#endif
