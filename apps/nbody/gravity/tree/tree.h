/* What the tree's moments and its vector kernels share. */
#ifndef NBODY_GRAVITY_TREE_H
#define NBODY_GRAVITY_TREE_H

#include "gravity/force.h"

/* The tree's bodies are x, y, z and mass, and its results the acceleration and potential. With
 * softening by type, the square of its own follows each body. */
enum { BODY_WIDTH = 4, MASS = 3, SOFTENED = 4, RESULT_WIDTH = 4, POTENTIAL = 3 };
enum { XX, YY, ZZ, XY, XZ, YZ, MOMENTS };

typedef struct {
    double body[BODY_WIDTH]; /* the centre of mass, and the mass */
    double second[MOMENTS];  /* about that centre; their trace matters under softening */
    double
        softened[2]; /* only by type: the means by mass of the softening's square and its square */
} quadrupole;

typedef struct {
    force_law law;
    body_set *bodies;
    mtn_tree *tree;
    double total_mass, per_mass; /* the second is 0 until the masses are known */
    int width;                   /* of a body */
} tree_force;

mtn_tree_near_kernel tree_near_128, tree_near_256, tree_near_512;
mtn_tree_far_kernel tree_far_128, tree_far_256, tree_far_512;

#endif
