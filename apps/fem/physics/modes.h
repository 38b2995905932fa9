/* Natural frequencies and mode shapes. */
#ifndef FEM_PHYSICS_MODES_H
#define FEM_PHYSICS_MODES_H

#include "case/model.h"

/* Puts the case's lowest frequencies in the summary, with their shapes' values at its probes, and
 * makes the shapes the program's result. Collective. */
void fem_solve_modes(const fem_model *model, mtn_probes *probes);

#endif
