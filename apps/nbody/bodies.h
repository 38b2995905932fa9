/* The bodies: particles with the fields that Gadget's files name. */
#ifndef NBODY_BODIES_H
#define NBODY_BODIES_H

#include <math.h>
#include <muntin.h>

/* A body's global id is its row in the input. */
typedef struct {
    mtn_context *ctx;
    mtn_particles *particles;
    mtn_layout *layout;
    int64_t count;           /* on all ranks */
    double time;             /* of the positions, since the first start */
    mtn_field *position;     /* Coordinates: 3 doubles */
    mtn_field *velocity;     /* Velocities: 3 doubles */
    mtn_field *mass;         /* Masses: a double, 0 or more */
    mtn_field *label;        /* ParticleIDs: an int64, the input's own id */
    mtn_field *acceleration; /* Acceleration: 3 doubles */
    mtn_field *potential;    /* Potential: a double, per unit mass, with G */
    mtn_field *softened;     /* the square of its softening; NULL if all have the same */
} body_set;

/* `count` bodies whose fields are all zeros. Collective. */
body_set bodies_create(mtn_context *ctx, int64_t count, mtn_decomposition decomposition);

/* Makes the six fields that Gadget names the run's result. */
void bodies_track(const body_set *bodies, mtn_run *run);

static inline double least_of_all(mtn_context *ctx, double mine) {
    double least = NAN;
    mtn_team_allreduce(ctx, &mine, &least, 1, MTN_DOUBLE, MTN_MIN);
    return least;
}

#endif
