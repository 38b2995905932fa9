/* The part of a nearly incompressible cell's stress that resists only its mean change of volume. */
#ifndef FEM_PHYSICS_DILATATION_H
#define FEM_PHYSICS_DILATATION_H

#include "hooke.h"

/* Both do nothing for other cells, and are not for thin plates. */
fem_term fem_add_dilatation;

/* Adds it to stresses at the points of a rule. */
fem_flux_law fem_add_mean_stress;

#endif
