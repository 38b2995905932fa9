/* Hermite's predictor and corrector for one body (Makino and Aarseth, PASJ 44, 141, 1992). */
#ifndef NBODY_STEPS_MOTION_H
#define NBODY_STEPS_MOTION_H

#include <math.h>

/* A body at the start of its step. The acceleration and jerk are those at the predicted place, so
 * they cannot be found again from the corrected one, and checkpoints hold them. */
typedef struct {
    double x[3], v[3], a[3], jerk[3];
} motion;

static inline double magnitude(const double v[3]) {
    return sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
}

static inline void motion_predict(const motion *from, double dt, double x[3], double v[3]) {
    for (int k = 0; k < 3; k++) {
        x[k] = from->x[k] + dt * (from->v[k] + dt / 2 * (from->a[k] + dt / 3 * from->jerk[k]));
        v[k] = from->v[k] + dt * (from->a[k] + dt / 2 * from->jerk[k]);
    }
}

/* Sets `x` and `v` from the forces at the step's end, which is then the start of the next. */
static inline void motion_correct(motion *from, double dt, const double a[3], const double jerk[3],
                                  double x[3], double v[3]) {
    for (int k = 0; k < 3; k++) {
        v[k] = from->v[k] + dt / 2 * (from->a[k] + a[k] + dt / 6 * (from->jerk[k] - jerk[k]));
        x[k] = from->x[k] + dt / 2 * (from->v[k] + v[k] + dt / 6 * (from->a[k] - a[k]));
        from->x[k] = x[k];
        from->v[k] = v[k];
        from->a[k] = a[k];
        from->jerk[k] = jerk[k];
    }
}

#endif
