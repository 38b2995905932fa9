/* The problem that both sides solve: a standing wave in a cube whose outside is held at zero, by
 * leapfrog steps with a Laplacian of 8th order, in floats. */
#ifndef WAVE_H
#define WAVE_H

#include "../stencil/stencil.h"

enum { WAVE_HALO = 4, WAVE_MARGIN = 48 };

/* The Laplacian's weights, times the square of a Courant number of 0.4. */
static const float WAVE_WEIGHTS[] = {2 - 0.16 * 3 * 205 / 72, 0.16 * 8 / 5, -0.16 / 5,
                                     0.16 * 8 / 315, -0.16 / 560};

#define WAVE_RING(u, c, d, row, plane)                                                             \
    (WAVE_WEIGHTS[d] *                                                                             \
     (((u)[(c) - (d)] + (u)[(c) + (d)]) + ((u)[(c) - (d) * (row)] + (u)[(c) + (d) * (row)]) +      \
      ((u)[(c) - (d) * (plane)] + (u)[(c) + (d) * (plane)])))

#define WAVE_UPDATE(u, old, c, row, plane)                                                         \
    (WAVE_WEIGHTS[0] * (u)[c] - (old)[c] + WAVE_RING(u, c, 1, row, plane) +                        \
     WAVE_RING(u, c, 2, row, plane) + WAVE_RING(u, c, 3, row, plane) +                             \
     WAVE_RING(u, c, 4, row, plane))

/* One factor of the first values of both time levels. */
static inline double wave_mode(int64_t index) {
    return cos((double)index);
}

/* One factor of the weights that measure the wave's height where nothing from a wall arrives. */
static inline double wave_probe(int64_t index, int64_t size) {
    double norm = 0;
    for (int64_t at = WAVE_MARGIN; at < size - WAVE_MARGIN; at++)
        norm += wave_mode(at) * wave_mode(at);
    return index >= WAVE_MARGIN && index < size - WAVE_MARGIN ? wave_mode(index) / norm : 0;
}

#endif
