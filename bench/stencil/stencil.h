/* The problem that both sides solve: Jacobi sweeps on a cube whose outside is held at zero. */
#ifndef STENCIL_H
#define STENCIL_H

#include "bench.h"
#include <math.h>

enum { STENCIL_STEPS = 16, STENCIL_BATCHES = 3 };

#define STENCIL_UPDATE(u, c, row, plane)                                                           \
    (0.25 * (u)[c] + 0.125 * ((u)[(c)-1] + (u)[(c) + 1] + (u)[(c) - (row)] + (u)[(c) + (row)] +    \
                              (u)[(c) - (plane)] + (u)[(c) + (plane)]))

/* One factor of the first values, which are the sweep's slowest mode. */
static inline double stencil_mode(int64_t index, int64_t size) {
    return sin(M_PI * (double)(index + 1) / (double)(size + 1));
}

/* Seconds a step: the median of a few batches, after one that warms up. */
static inline double stencil_time(bench_work *steps, void *user) {
    double seconds[STENCIL_BATCHES];
    steps(user);
    for (int batch = 0; batch < STENCIL_BATCHES; batch++)
        seconds[batch] = bench_batch(steps, user, 1) / STENCIL_STEPS;
    qsort(seconds, STENCIL_BATCHES, sizeof *seconds, bench_ascending);
    return seconds[STENCIL_BATCHES / 2];
}

#endif
