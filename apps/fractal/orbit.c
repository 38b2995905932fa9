/* The plain loop, which defines the counts, and the choice of a faster kernel. */
#include "orbit.h"
#include <complex.h>
#include <math.h>
#include <stdlib.h>

enum { LARGEST_WHOLE_POWER = 1024 };

static bool is_whole(double power) {
    return power != 0 && fabs(power) <= LARGEST_WHOLE_POWER && power == (int)power;
}

/* Inverting first overflows only where the result does. lanes.c rounds in the same order. */
static point whole_power(point z, int power) {
    if (power < 0) {
        const double scale = 1 / norm_of(z);
        z = (point){z.x * scale, -z.y * scale};
    }
    const unsigned bits = (unsigned)abs(power);
    point w = z;
    for (int bit = 30 - __builtin_clz(bits); bit >= 0; bit--) {
        w = (point){w.x * w.x - w.y * w.y, 2 * (w.x * w.y)};
        if (bits >> bit & 1)
            w = (point){w.x * z.x - w.y * z.y, w.x * z.y + w.y * z.x};
    }
    return w;
}

/* Adding 0 turns -0 into +0, so that the whole negative axis has the angle +pi. */
static point principal_power(point z, double power) {
    if (z.x == 0 && z.y == 0)
        return (point){pow(0, power), 0};
    const double complex w = cpow(z.x + (z.y + 0.0) * I, power);
    return (point){creal(w), cimag(w)};
}

point orbit_step(double power, point z, point c) {
    const point w = is_whole(power) ? whole_power(z, (int)power) : principal_power(z, power);
    return (point){w.x + c.x, w.y + c.y};
}

/* An orbit that comes back to the very same point repeats for ever. The point to come back to
 * moves on at each power of two, as in Brent's method. */
static int32_t follow(const orbit_rule *rule, point *z, point c) {
    const double limit = rule->escape * rule->escape;
    point anchor = *z;
    for (int64_t step = 1; step <= rule->iterations; step++) {
        *z = orbit_step(rule->power, *z, c);
        if (!(norm_of(*z) <= limit))
            return (int32_t)step;
        if (rule->shortcuts && z->x == anchor.x && z->y == anchor.y)
            break;
        if ((step & (step - 1)) == 0)
            anchor = *z;
    }
    return 0;
}

void orbit_follow_scalar(const orbit_rule *rule, orbit_strip *strip) {
    for (int i = 0; i < strip->pixels; i++) {
        const point pixel = {strip->x[i], strip->y};
        point z = rule->julia ? pixel : rule->fixed;
        strip->count[i] = follow(rule, &z, rule->julia ? rule->fixed : pixel);
        strip->last_x[i] = z.x;
        strip->last_y[i] = z.y;
    }
}

/* If |z| > R then |z^n + c| > R^n - |c|, which is above R while |c| < R^n - R. The margin is a
 * thousand times the rounding error of the largest whole power. */
double orbit_no_return_norm(const orbit_rule *rule) {
    const double reach = pow(rule->escape, rule->power) * (1 - 1e-9) - rule->escape;
    return rule->power >= 2 && reach > 0 ? reach * reach : 0;
}

orbit_kernel *orbit_kernel_for(const orbit_rule *rule, int bits) {
    if (bits < 128 || !is_whole(rule->power))
        return orbit_follow_scalar;
    return bits >= 512 ? orbit_follow_512 : bits >= 256 ? orbit_follow_256 : orbit_follow_128;
}
