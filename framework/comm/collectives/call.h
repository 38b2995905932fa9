/* What a caller asks of a collective. */
#ifndef MTN_COLLECTIVES_CALL_H
#define MTN_COLLECTIVES_CALL_H

#include "platform/collective_crossovers.h"

/* The arguments of a call in <muntin/collectives.h>. A broadcast's data are `out`. */
typedef struct {
    mtn_pattern pattern;
    mtn_algorithm algorithm; /* the same on all ranks */
    const void *in;
    void *out;
    int64_t count;
    const int64_t *counts, *out_counts; /* an all-to-all's are of `in` and of `out` */
    mtn_type type;
    mtn_op op;
    int root;
} mtn_collective_call;

typedef struct mtn_collective mtn_collective;

#endif
