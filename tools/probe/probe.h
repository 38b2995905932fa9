/* What the files of muntin probe share. */
#ifndef TOOL_PROBE_H
#define TOOL_PROBE_H

#include "platform/collective_crossovers.h"
#include <jansson.h>

/* Sizes grow fourfold from 8 bytes, so they leave room for one more crossover. */
enum { PROBE_LARGEST = 1 << 30, PROBE_MOST_SIZES = 14, PROBE_MOST_TEAMS = 32 };

/* One collective on one team. */
typedef struct {
    int count;
    int64_t bytes[PROBE_MOST_SIZES];
    double seconds[PROBE_MOST_SIZES][MTN_ALGORITHM_COUNT]; /* 0 where there is no such form */
} probe_curve;

/* measure.c. Both are collective, and rank 0's result counts. */

probe_curve probe_collective(mtn_context *team, mtn_pattern pattern, int64_t largest);

/* The latency and bandwidth between rank 0 and `peer`. */
json_t *probe_link(mtn_context *ctx, int peer, int64_t largest);

/* fit.c */

mtn_crossovers probe_crossovers(const probe_curve *curve);

/* "constant", "log p" or "p"; NULL for fewer than three rank counts. */
const char *probe_growth(int count, const int *ranks, const double *seconds);

/* print.c */
void probe_print(json_t *report);

#endif
