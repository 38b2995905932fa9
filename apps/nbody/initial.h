/* Where the bodies come from: a file or a generator. */
#ifndef NBODY_INITIAL_H
#define NBODY_INITIAL_H

#include "bodies.h"

typedef struct {
    const char *input, *columns;
    bool open_space;           /* whatever the input says of its own */
    int64_t plummer, collapse; /* numbers of bodies */
    uint64_t seed;
} initial_settings;

/* Declares --input, --columns, --plummer, --collapse, --seed and --space. */
initial_settings initial_options(mtn_context *ctx);

/* Where the bodies came from. */
typedef struct {
    mtn_particle_info info;
    mtn_field *types; /* a byte for each body; NULL unless they are a snapshot's */
} origin;

/* Bodies with their positions, velocities, masses and labels, still in equal blocks by id. It
 * closes the options. Collective. */
body_set initial_bodies(mtn_context *ctx, const initial_settings *settings,
                        mtn_decomposition decomposition, origin *from);

/* Refuses bodies that were not meant for open space, unless the user has said so. Collective. */
void initial_check_space(const initial_settings *settings, const body_set *bodies,
                         const mtn_particle_info *info);

#endif
