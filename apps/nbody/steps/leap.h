/* Leapfrog for one body whose step changes. */
#ifndef NBODY_STEPS_LEAP_H
#define NBODY_STEPS_LEAP_H

#include "gravity/gravity.h"
#include "motion.h"

typedef struct {
    double dt;       /* of the step under way; 0 before the first */
    double slope[3]; /* of the acceleration, over time */
} leap_memory;

/* The longest step that a body may take. `mass` is that of all bodies, and `softened` the square of
 * the body's own softening, or 0.
 *
 * The depth of its potential gives its speed, and the size of the system at that depth. A step from
 * those varies little between neighbours, whose unequal steps lose energy, and does not grow where
 * the forces cancel. Where the bodies are few for their softening, single passages matter, and the
 * step must resolve them. The last limit is Gadget's, made stricter as the acceleration exceeds
 * what is usual at that depth, which tells of a close partner. */
static inline double leap_wish(const gravity_field *gravity, double eta, double mass,
                               const double a[3], double potential, double softened) {
    const double softening = softened > 0 ? sqrt(softened) : gravity->law.softening;
    const double depth = fabs(potential), size = gravity->law.G * mass / depth;
    const double crossing = fmin(softening, size / 10) * size / depth;
    const double smooth = fmax((double)gravity->bodies->count * softening / size / 4, 1);
    const double passing = 8 * (smooth * softening) * (smooth * softening) / depth;
    const double pull = magnitude(a), excess = pull * size / depth;
    const double falling = fmax(10 / (excess * excess), 0.02) * softening / pull;
    return sqrt(2 * eta * fmin(fmin(crossing, passing), falling));
}

/* Leapfrog follows a path that is off the true one by dt^2 / 12 times the acceleration, in place,
 * and its slope, in speed. A change of step would freeze that in as an error, so the body is moved
 * to the new step's path. */
static inline void leap_change(leap_memory *leap, motion *from, double dt) {
    const double shift = leap->dt > 0 ? (dt * dt - leap->dt * leap->dt) / 12 : 0;
    for (int k = 0; k < 3; k++) {
        from->x[k] -= shift * from->a[k];
        from->v[k] += shift * leap->slope[k];
    }
    leap->dt = dt;
}

/* Both kicks at once; the prediction of `x` was the drift. A step far shorter than the body's
 * `wish` shows the forces' noise rather than their slope. */
static inline void leap_kick(leap_memory *leap, motion *from, double dt, double wish,
                             const double a[3], const double x[3], double v[3]) {
    for (int k = 0; k < 3; k++) {
        if (16 * dt > wish)
            leap->slope[k] = (a[k] - from->a[k]) / dt;
        from->x[k] = x[k];
        from->v[k] = v[k] = from->v[k] + dt / 2 * (from->a[k] + a[k]);
        from->a[k] = a[k];
    }
}

#endif
