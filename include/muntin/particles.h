/* Particles: points with ids and fields, in open or periodic space.
 *
 * Which rank owns a particle, and in which slot, depends on the layout; nothing else does. A call
 * that "moves" particles changes their slots, and ends the life of pointers to their fields. */
#ifndef MUNTIN_PARTICLES_H
#define MUNTIN_PARTICLES_H

#include <muntin/context.h>
#include <muntin/field.h>
#include <muntin/loop.h>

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
    double move_cost; /* of rebalancing, for each particle, in units of work; else it is timed */
} mtn_particles_desc;
#define MTN_PARTICLES(...)                                                                         \
    { .struct_size = sizeof(mtn_particles_desc), __VA_ARGS__ }

/* Declares --rebalance and --move-cost, unless the options are closed. Collective. */
MTN_API mtn_particles *mtn_particles_create(mtn_context *ctx, const mtn_particles_desc *desc);

/* Declares those options, for a program that reads a file before it makes its particles. */
MTN_API void mtn_option_rebalance(mtn_context *ctx);

/* Destroys the particles with their fields. Collective. */
MTN_API void mtn_particles_destroy(mtn_particles *particles);

/* The layout, on which mtn_field_create makes fields that follow the particles. Its ghosts are the
 * other ranks' particles within reach, each held once whatever its periodic images. */
MTN_API mtn_layout *mtn_particles_layout(const mtn_particles *particles);

/* The field "Coordinates", of three doubles. */
MTN_API mtn_field *mtn_particles_positions(const mtn_particles *particles);

/* A field of one int64, at first 1: what each particle costs a step, in units of about one pair
 * interaction. Pair loops and trees set it, and a program may. It steers rebalancing only. */
MTN_API mtn_field *mtn_particles_work(const mtn_particles *particles);

/* Call it after changing positions. It refuses one that is not finite, wraps them into the periodic
 * box, hands particles to their owners, rebalances if that pays, and brings the ghosts' positions
 * up to date. It moves particles. Collective. */
MTN_API void mtn_particles_update(mtn_particles *particles);

/* The short form of mtn_layout_loop: runs once on the owned slots, in ranges, a kernel that gets
 * its arrays from mtn_field_data. */
MTN_API void mtn_particles_for_each(mtn_particles *particles, mtn_range_kernel *kernel, void *user);

/* The owned slots `first` to end - 1, each paired with every particle and periodic image that is
 * nearer than the cutoff, in ascending id. A particle meets its own images, but not itself. */
typedef struct {
    int64_t first, end;
    const int64_t *start;    /* slot i has the pairs start[i - first] to start[i - first + 1] - 1 */
    const int32_t *other;    /* by pair: the neighbour's slot, which may be a ghost's */
    const double *offset[3]; /* by pair: from the particle to the neighbour */
    const double *distance_squared;
    int thread; /* these five are as in mtn_range */
    const double *const *in;
    double *const *out;
    double *const *terms;
    int64_t step;
} mtn_pairs;
#define MTN_FOR_PAIRS(pairs, slot, pair)                                                           \
    for (int64_t pair = (pairs)->start[(slot) - (pairs)->first];                                   \
         (pair) < (pairs)->start[(slot) - (pairs)->first + 1]; (pair)++)

/* It runs on any thread, and writes only the range's slots. */
typedef void mtn_pair_kernel(const mtn_pairs *pairs, void *user);

/* A loop over the particles with their pairs. Each step does the work of mtn_particles_update
 * first, and sets the particles' work. It cannot write the positions. */
MTN_API mtn_loop *mtn_particles_pair_loop(mtn_particles *particles, mtn_pair_kernel *kernel,
                                          void *user);

/* The short form: runs once a kernel that gets its arrays from mtn_field_data, and may use any
 * field at its own slots. `reads` are the `count` fields that it reads at neighbours, and so may
 * not write. Their ghosts are fetched every time. Collective. */
MTN_API void mtn_particles_for_pairs(mtn_particles *particles, mtn_pair_kernel *kernel, void *user,
                                     int count, mtn_field *const *reads);

/* Gives the particle in owned slot i to rank owners[i], with all its fields, and drops the ghosts.
 * They stay there until mtn_particles_update, a pair loop or a tree hands them out by its own rule,
 * whose results this does not change. Positions are neither checked nor wrapped. Collective. */
MTN_API void mtn_particles_move(mtn_particles *particles, const int *owners);

/* These three move particles, and are collective. New particles get ids that were never used, and
 * take a rank's last owned slots, of which the result is the first. */

/* Adds `count` particles in all, with fields of zeros. Every rank gives the same count. */
MTN_API int64_t mtn_particles_add(mtn_particles *particles, int64_t count);

/* Adds copies[slot] copies of each owned particle, with ids in the order of their originals'. */
MTN_API int64_t mtn_particles_copy(mtn_particles *particles, const int64_t *copies);

/* Removes each owned particle for which gone[slot] is set. The others keep their ids. */
MTN_API void mtn_particles_remove(mtn_particles *particles, const bool *gone);

/* The greatest work of a rank over the mean, as the work and the owners are now. Collective. */
MTN_API double mtn_particles_imbalance(mtn_particles *particles);

/* How often the work has been shared out anew, not counting the first time. */
MTN_API int64_t mtn_particles_rebalances(const mtn_particles *particles);

/* Gives every rank all of a field's entries in ascending id. `all` has room for mtn_layout_total of
 * them, and is from mtn_alloc. Collective. */
MTN_API void mtn_particles_gather(mtn_particles *particles, const mtn_field *field, void *all);

#endif
