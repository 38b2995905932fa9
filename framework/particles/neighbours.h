/* Ghosts and neighbour lists, between the files that make and use them. */
#ifndef MTN_NEIGHBOURS_H
#define MTN_NEIGHBOURS_H

#include "particles.h"

typedef struct {
    double x[3];
    int64_t id;
    int32_t rank, slot; /* of the owner */
} mtn_point;

/* The owned particles by slot, and then other ranks' that may be within reach of them. */
typedef struct {
    int64_t count;
    mtn_point *items;
} mtn_points;

static inline double mtn_reach(const mtn_particles *particles) {
    return particles->desc.cutoff + particles->desc.skin;
}

/* The least of the images of a difference between two coordinates in the box. */
static inline double mtn_nearest_image(double difference, double period) {
    const double above = difference > period / 2 ? period : 0;
    const double below = difference < -period / 2 ? period : 0;
    return difference - above + below;
}

/* ghosts.c. Both are collective. The second makes ghosts of the points that the lists hold, and
 * turns the lists' entries into slots. */
mtn_points mtn_points_in_reach(const mtn_particles *particles);
void mtn_ghosts_adopt(mtn_particles *particles, const mtn_points *points);

/* verlet_lists.c. New lists hold positions among the points. The second says whether the lists
 * still have every pair, as far as this rank's particles tell. */
void mtn_lists_build(mtn_particles *particles, const mtn_points *points);
bool mtn_lists_hold(const mtn_particles *particles);

#endif
