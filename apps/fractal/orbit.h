/* Follows the orbits of z <- z^power + c until they escape. */
#ifndef FRACTAL_ORBIT_H
#define FRACTAL_ORBIT_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    double x, y;
} point;

typedef struct {
    double power, escape;
    int32_t iterations;
    bool julia; /* whether `fixed` is c and the pixel is the first z, or the other way round */
    point fixed;
    bool shortcuts; /* stop early where an orbit is known never to escape */
} orbit_rule;

/* A multiple of the pixels that any kernel follows at once. */
enum { STRIP_PIXELS = 960 };

/* Neighbouring pixels of one row. Kernels may read and write the arrays past `pixels`. */
typedef struct {
    int pixels;
    double x[STRIP_PIXELS], y;
    int32_t count[STRIP_PIXELS];                       /* the step at which z escaped, or 0 */
    double last_x[STRIP_PIXELS], last_y[STRIP_PIXELS]; /* z at that step */
} orbit_strip;

/* Fills in a strip's counts and last points. All kernels give the same bits. */
typedef void orbit_kernel(const orbit_rule *rule, orbit_strip *strip);
orbit_kernel orbit_follow_scalar, orbit_follow_128, orbit_follow_256, orbit_follow_512;

/* The fastest kernel for this rule whose vectors have at most `bits` bits, which the CPU has. */
orbit_kernel *orbit_kernel_for(const orbit_rule *rule, int bits);

point orbit_step(double power, point z, point c);

/* The |c|^2 below which an orbit that has escaped stays escaped, despite rounding; or 0. */
double orbit_no_return_norm(const orbit_rule *rule);

static inline double norm_of(point z) {
    return z.x * z.x + z.y * z.y;
}

#endif
