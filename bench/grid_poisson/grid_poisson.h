/* The problem of both sides: -div(k grad u) = f in the unit cube, with u = 0 on its walls. */
#ifndef GRID_POISSON_H
#define GRID_POISSON_H

#include <math.h>

static const double TOLERANCE = 1e-8;

/* From 1 to 100. A face has the mean of its cells, and a wall that of its one cell. */
static inline double conductivity(const double x[3], void *user) {
    (void)user;
    return 1 + 99 * 64 * x[0] * (1 - x[0]) * x[1] * (1 - x[1]) * x[2] * (1 - x[2]);
}

static inline double source(const double x[3], void *user) {
    (void)user;
    return 1 + x[0] * x[1] - x[2] * x[2];
}

#endif
