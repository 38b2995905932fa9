/* The points that may be neighbours of a cell's particles, and each particle's list from those.
 *
 * Distances are judged in floats, with a little to spare. A list may so hold a point too many,
 * which a loop drops with the rest of the skin. */
#ifndef MTN_CANDIDATES_H
#define MTN_CANDIDATES_H

#include "neighbours.h"

/* A point, in a list that is sorted by cell. */
typedef struct {
    double *x[3];
    int32_t *point; /* its position among the points */
    int32_t *rank;  /* and in the order of their ids */
    int64_t count;
} mtn_binned;

/* One thread's. It starts zeroed. */
typedef struct {
    int64_t count, room;
    double centre[3], scale[3]; /* offsets from the centre, times these, are in reaches */
    float *x[3], *unsorted[3];
    int32_t *point, *unsorted_point;
    uint64_t *keys[2];
    uint8_t *near;
    char apart[64]; /* keeps the next thread's off this cache line */
} mtn_candidates;

/* Finds, in ascending id, those of some stretches of points that lie within reach of a box. */
void mtn_candidates_gather(const mtn_particles *particles, const mtn_binned *points, int count,
                           const mtn_batch *stretches, mtn_bounds box, mtn_candidates *found);

/* Lists those that are within reach of a place in the box, and returns their number. `list` needs
 * room for MTN_LIST_SLACK more than there are candidates. */
enum { MTN_LIST_SLACK = 64 };
int32_t mtn_candidates_near(const mtn_candidates *found, const double place[3], int32_t *list);

void mtn_candidates_free(mtn_context *ctx, mtn_candidates *found);

#endif
