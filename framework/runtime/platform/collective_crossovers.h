/* The message sizes at which a platform profile changes a collective's algorithm. */
#ifndef MTN_PLATFORM_COLLECTIVE_CROSSOVERS_H
#define MTN_PLATFORM_COLLECTIVE_CROSSOVERS_H

#include "runtime.h"
#include <muntin/yaml.h>

/* An all-to-all has no crossovers, since no rank knows how much the others send. */
#define MTN_PATTERNS_WITH_CROSSOVERS "broadcast|reduce|allreduce|allgather|scatter|gather"
#define MTN_PATTERN_NAMES MTN_PATTERNS_WITH_CROSSOVERS "|alltoall"
typedef enum {
    MTN_BROADCAST,
    MTN_REDUCE,
    MTN_ALLREDUCE,
    MTN_ALLGATHER,
    MTN_SCATTER,
    MTN_GATHER,
    MTN_ALLTOALL,
    MTN_PATTERN_COUNT
} mtn_pattern;

#define MTN_ALGORITHM_NAMES "auto|native|pipelined|two-level"
typedef enum {
    MTN_AUTOMATIC,
    MTN_NATIVE,
    MTN_PIPELINED,
    MTN_TWO_LEVEL,
    MTN_ALGORITHM_COUNT
} mtn_algorithm;

enum { MTN_MOST_CROSSOVERS = 16 };

/* Each algorithm applies from its size up to the next, and the sizes ascend. */
typedef struct {
    int count;
    int64_t bytes[MTN_MOST_CROSSOVERS];
    mtn_algorithm algorithms[MTN_MOST_CROSSOVERS];
} mtn_crossovers;

/* Checks a profile's whole `collectives` key, and fills `found` from the measured team that is most
 * like this one, if one is within a factor of two. `file` may be NULL. */
void mtn_crossovers_read(mtn_context *ctx, const mtn_yaml *file, int nodes, int ranks,
                         mtn_crossovers found[MTN_PATTERN_COUNT]);

#endif
