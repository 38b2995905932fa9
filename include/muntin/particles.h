/* Particles: points with ids and fields, in open or periodic space.
 *
 * Which rank owns a particle, and in which slot, depends on the layout; nothing else does. A call
 * that "moves" particles changes their slots, and ends the life of pointers to their fields. */
#ifndef MUNTIN_PARTICLES_H
#define MUNTIN_PARTICLES_H

#include <muntin/field.h>

typedef enum {
    MTN_BY_PLACE, /* each rank has a stretch of Hilbert's curve, with an equal share of the work */
    MTN_BY_ID     /* each rank has an equal block of ids */
} mtn_decomposition;

typedef struct {
    size_t struct_size;
    int64_t count; /* with ids from 0, at the origin, and at first in equal blocks by id */
    mtn_decomposition decomposition;
    double lower[3], upper[3]; /* an axis with upper > lower is periodic, and any other open */
    double cutoff;             /* the reach of ghosts and pairs; 0 for none. Needs MTN_BY_PLACE */
    double skin;      /* further reach, so that lists last; cutoff / 8 by default. Changes no bit */
    double move_cost; /* of rebalancing, for each particle, in units of work; 40 by default */
} mtn_particles_desc;
#define MTN_PARTICLES(...)                                                                         \
    { .struct_size = sizeof(mtn_particles_desc), __VA_ARGS__ }

/* Declares --rebalance auto|never|always, unless the options are closed. Collective. */
MTN_API mtn_particles *mtn_particles_create(mtn_context *ctx, const mtn_particles_desc *desc);

/* Declares that option, for a program that reads a file before it makes its particles. */
MTN_API void mtn_option_rebalance(mtn_context *ctx);

/* Destroys the particles with their fields. Collective. */
MTN_API void mtn_particles_destroy(mtn_particles *particles);

/* The layout, on which mtn_field_create makes fields that follow the particles. Its ghosts are the
 * other ranks' particles within reach, each held once whatever its periodic images. */
MTN_API mtn_layout *mtn_particles_layout(mtn_particles *particles);

/* The field "Coordinates", of three doubles. */
MTN_API mtn_field *mtn_particles_positions(mtn_particles *particles);

/* A field of one int64, at first 1: what each particle costs a step, in units of about one pair
 * interaction. Pair loops and trees set it, and a program may. It steers rebalancing only. */
MTN_API mtn_field *mtn_particles_work(mtn_particles *particles);

/* Call it after changing positions. It refuses one that is not finite, wraps them into the periodic
 * box, hands particles to their owners, rebalances if that pays, and brings the ghosts' positions
 * up to date. It moves particles. Collective. */
MTN_API void mtn_particles_update(mtn_particles *particles);

/* The greatest work of a rank over the mean, as the work and the owners are now. Collective. */
MTN_API double mtn_particles_imbalance(mtn_particles *particles);

/* How often the work has been shared out anew, not counting the first time. */
MTN_API int64_t mtn_particles_rebalances(const mtn_particles *particles);

/* Gives every rank all of a field's entries in ascending id. `all` has room for mtn_layout_total of
 * them, and is from mtn_alloc. Collective. */
MTN_API void mtn_particles_gather(mtn_particles *particles, const mtn_field *field, void *all);

#endif
