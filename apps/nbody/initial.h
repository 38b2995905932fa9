/* Where the bodies come from: a file or a generator. */
#ifndef NBODY_INITIAL_H
#define NBODY_INITIAL_H

#include "bodies.h"

typedef struct {
    const char *input, *columns;
    int64_t plummer, collapse; /* numbers of bodies */
    uint64_t seed;
} initial_settings;

/* Declares --input, --columns, --plummer, --collapse and --seed. */
initial_settings initial_options(mtn_context *ctx);

/* Bodies with their positions, velocities, masses and labels, still in equal blocks by id. It
 * closes the options. Collective. */
body_set initial_bodies(mtn_context *ctx, const initial_settings *settings,
                        mtn_decomposition decomposition);

#endif
