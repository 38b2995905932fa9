/* Superconvergent patch recovery (Zienkiewicz and Zhu, 1992): round a corner inside quadratic cells
 * of one material, a quadratic in space is fitted to the stresses at their Gauss points. */
#ifndef FEM_PATCHES_H
#define FEM_PATCHES_H

#include "model.h"

enum { FEM_PATCH_TERMS = 10 };

typedef struct {
    double size; /* the unit of distance; 0 where a node has no patch */
    double coefficients[FEM_PATCH_TERMS][FEM_STRESSES];
} fem_patch;

/* A field with a fem_patch at each node, ghosts too; NULL if no cell is quadratic. Collective. */
mtn_field *fem_fit_patches(const fem_model *model, const double *solution);

/* Adds `weight` times the stress that the patch round `centre` has at `point`. */
void fem_patch_add(const fem_patch *patch, const double centre[3], const double point[3],
                   double weight, double stress[FEM_STRESSES]);

#endif
