/* Random ways to share ids among ranks, on which all ranks agree. */
#ifndef TESTS_FIELD_SPLIT_H
#define TESTS_FIELD_SPLIT_H

#include "parallel.h"

typedef struct {
    int64_t owned, ghosts;
    int64_t *ids; /* the owned ones, shuffled, and then the ghosts */
} split;

/* The ids are the first `total` multiples of `spacing`. Often some ranks own none. Ghosts may be
 * any ids, repeated ones and the rank's own too. */
split random_split(mtn_context *ctx, uint64_t *seed, int64_t total, int64_t spacing);
mtn_layout *random_layout(mtn_context *ctx, uint64_t *seed, int64_t total, int64_t spacing);

/* A field whose owned entries are those of `by_id`, which has one for every id. */
mtn_field *field_from(mtn_layout *layout, const char *name, mtn_type type, int components,
                      const void *by_id);

#endif
