/* A batch of bodies or cells that pull on a group, and the units in which it is summed. */
#ifndef NBODY_GRAVITY_TREE_BATCH_H
#define NBODY_GRAVITY_TREE_BATCH_H

#include "tree.h"

enum { BATCH = 384 };

/* A packed cell is a body, three times its second moments, their trace, and by type its squared
 * softening. */
enum { TRACE = BODY_WIDTH + MOMENTS, PACKED_SOFTENED, PACKED_WIDTH };

typedef struct {
    const mtn_tree_group *targets;
    const tree_force *force;
    int count;
    const void *const *cells; /* or, if that is NULL, bodies */
    const double *bodies;
    bool own;       /* whether the bodies are the targets themselves */
    int64_t offset; /* of the batch in its list */
} batch;

typedef struct {
    double origin[3], per_length, per_mass;
} units;

/* Single precision takes the sources within FARTHEST of a group's size, with at least LIGHTEST of
 * all mass, and gives up on targets that have one within about 1 / sqrt(CLOSEST) of that size. */
#define FARTHEST 1e5
#define LIGHTEST 1e-15
#define CLOSEST 0x1p24

#endif
