/* Whether the forces, and the terms that they are made of, lie in the range of a double. */
#ifndef NBODY_GRAVITY_RANGE_H
#define NBODY_GRAVITY_RANGE_H

#include "force.h"

typedef struct {
    const body_set *bodies;
    force_law law;
    const force_method *method;
    double mass_unit; /* its logarithm to base 2 */
    int64_t massive;  /* bodies with mass; 0 until they are counted */
} range_guard;

/* The extremes of an evaluation. Ranks combine each by taking the greatest. */
enum {
    EXTREME_POTENTIAL, /* of the targets that have a source; it is negative */
    EXTREME_PLACE,     /* the sum of the coordinates' sizes */
    EXTREME_SPEED,     /* likewise; 0 unless the jerk is wanted */
    EXTREMES
};

/* Counts the bodies with mass and finds their unit, once. Collective. */
void range_prepare(range_guard *guard);

/* Finds this rank's extremes. */
void range_survey(const range_guard *guard, mtn_field *due, bool with_jerk,
                  double extremes[EXTREMES]);

/* Both fail the run if the units are at fault. The second is for forces that are known not to be
 * finite, and says whether it failed. Collective. */
void range_refuse_underflow(const range_guard *guard, const double extremes[EXTREMES]);
bool range_refuse_overflow(const range_guard *guard, const double extremes[EXTREMES]);

#endif
