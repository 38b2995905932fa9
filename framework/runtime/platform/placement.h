/* How this rank came by its threads and cores. */
#ifndef MTN_PLATFORM_PLACEMENT_H
#define MTN_PLATFORM_PLACEMENT_H

#include "machine.h"
#include "profile.h"

typedef struct mtn_placement {
    mtn_machine machine;
    mtn_cpu_set mask; /* as the launcher gave it */
    mtn_cpu_share share;
    bool threads_bound;
    const char *threads_source, *binding_source, *transport_source; /* such as "--threads" */
    mtn_phrase warning;                                             /* of any rank */
    mtn_profile profile;
} mtn_placement;

/* NULL if the context failed to start. */
const mtn_placement *mtn_placement_of(const mtn_context *ctx);

/* The thread count that the environment asks for, or 0, and the variable that says so. */
int mtn_threads_from_environment(mtn_context *ctx, const char **source);

/* Whether Open MPI's launcher has bound this rank unasked. */
bool mtn_bound_by_default(void);

#endif
