/* The vector kernel for whole powers, with one pixel in each lane. It is built for each
 * MTN_VECTOR_BITS. */
#include "orbit.h"
#include <muntin/lanes.h>
#include <stdlib.h>
#include <string.h>

/* Vectors are followed together, so that no operation waits for the one before. */
enum { LANES = MTN_DOUBLE_LANES, VECTORS = 5 };

typedef mtn_doubles reals;
typedef mtn_int64s integers; /* true is -1 */
typedef int32_t counts __attribute__((vector_size(LANES * sizeof(int32_t))));

typedef struct {
    reals x, y;
} points;

/* A lane that is not live keeps its z and its count. */
typedef struct {
    points z[VECTORS], c[VECTORS];
    integers live[VECTORS], count[VECTORS];
} orbits;

/* In steps. Multiples of 6 and 12 show the commonest cycles soonest. */
enum { WALK = 6, SHORTEST_LEAP = 12, LONGEST_LEAP = 192 };

_Static_assert(STRIP_PIXELS % (LANES * VECTORS) == 0, "a strip holds whole groups of vectors");

MTN_LANES_INLINE bool any(integers mask) {
    int64_t found = 0;
    for (int lane = 0; lane < LANES; lane++)
        found |= mask[lane];
    return found;
}

MTN_LANES_INLINE points choose(integers mask, points yes, points no) {
    return (points){(reals)((mask & (integers)yes.x) | (~mask & (integers)no.x)),
                    (reals)((mask & (integers)yes.y) | (~mask & (integers)no.y))};
}

MTN_LANES_INLINE reals norms(points z) {
    return z.x * z.x + z.y * z.y;
}

/* Rounds as orbit_step does. `two` is 2. */
MTN_LANES_INLINE points step(int power, double two, points z, points c) {
    if (power < 0) {
        const reals scale = 1 / norms(z);
        z = (points){z.x * scale, -z.y * scale};
    }
    const unsigned bits = (unsigned)abs(power);
    points w = z;
    for (int bit = 30 - __builtin_clz(bits); bit >= 0; bit--) {
        w = (points){w.x * w.x - w.y * w.y, (two * w.x) * w.y};
        if (bits >> bit & 1)
            w = (points){w.x * z.x - w.y * z.y, w.x * z.y + w.y * z.x};
    }
    return (points){w.x + c.x, w.y + c.y};
}

/* Tests for escape after every step, and says whether any lane escaped. */
MTN_LANES_INLINE bool walk(orbits *group, int power, double limit, int steps) {
    points z[VECTORS];
    integers before[VECTORS], escaped = {0};
    MTN_UNROLLED for (int v = 0; v < VECTORS; v++) {
        z[v] = group->z[v];
        before[v] = group->live[v];
    }
    for (int taken = 0; taken < steps; taken++) {
        MTN_UNROLLED for (int v = 0; v < VECTORS; v++) {
            z[v] = step(power, 2, z[v], group->c[v]);
            group->z[v] = choose(group->live[v], z[v], group->z[v]);
            group->count[v] -= group->live[v];
            group->live[v] &= norms(z[v]) <= limit;
        }
    }
    MTN_UNROLLED for (int v = 0; v < VECTORS; v++) escaped |= before[v] ^ group->live[v];
    return any(escaped);
}

/* Tests only after the last step, which is enough where no orbit returns. If a lane escaped on the
 * way, it changes nothing and returns false. */
MTN_LANES_INLINE bool leap(orbits *group, int power, double limit, int steps) {
    /* The compiler doubles by adding, so a squaring step has four additions and three products.
     * Where it cannot see the 2 it multiplies, which evens out the load on the two kinds of unit.
     */
    static const volatile double two = 2;
    const double hidden_two = two;
    points z[VECTORS];
    integers escaped = {0};
    MTN_UNROLLED for (int v = 0; v < VECTORS; v++) z[v] = group->z[v];
    for (int taken = 0; taken < steps; taken++) {
        MTN_UNROLLED for (int v = 0; v < VECTORS; v++) z[v] =
            step(power, v % 2 ? hidden_two : 2, z[v], group->c[v]);
    }
    MTN_UNROLLED for (int v = 0; v < VECTORS; v++) escaped |=
        group->live[v] & ~(norms(z[v]) <= limit);
    if (any(escaped))
        return false;
    MTN_UNROLLED for (int v = 0; v < VECTORS; v++) {
        group->z[v] = choose(group->live[v], z[v], group->z[v]);
        group->count[v] += group->live[v] & steps;
    }
    return true;
}

MTN_LANES_INLINE bool any_live(const orbits *group) {
    integers live = {0};
    MTN_UNROLLED for (int v = 0; v < VECTORS; v++) live |= group->live[v];
    return any(live);
}

/* Ends the lanes that are back at the very point they held before, and so repeat for ever. */
MTN_LANES_INLINE void drop_cycles(orbits *group, const points *anchor) {
    MTN_UNROLLED for (int v = 0; v < VECTORS; v++) {
        const points z = group->z[v];
        const integers cycles = group->live[v] & (z.x == anchor[v].x) & (z.y == anchor[v].y);
        group->count[v] &= ~cycles;
        group->live[v] &= ~cycles;
    }
}

/* Where z^2 + c has a cycle of period 1 or 2 whose multiplier m has |m|^2 < 0.98: the main cardioid
 * and the disc beside it, without their rims. The cycle draws in the orbit of 0 far more strongly
 * than rounding pushes it out. For period 1, m = 1 - sqrt(w) with w = 1 - 4c; for 2, m = 4c + 4. */
MTN_LANES_INLINE integers is_deep_inside(points c) {
    const double rim = 0.02;
    const points w = {1 - 4 * c.x, 4 * c.y}, m = {4 * c.x + 4, 4 * c.y};
    const reals side = norms(w) + rim * rim - 2 * w.x;
    return (side < 0) | (side * side < 4 * (1 - rim) * (1 - rim) * norms(w)) | (norms(m) < 1 - rim);
}

/* Leaps grow while nothing escapes. After one fails, walks find the step at which it did. */
MTN_LANES_INLINE void follow_group(const orbit_rule *rule, int power, bool may_leap,
                                   orbits *group) {
    const double limit = rule->escape * rule->escape;
    points anchor[VECTORS];
    MTN_UNROLLED for (int v = 0; v < VECTORS; v++) anchor[v] = group->z[v];
    int stride = WALK;
    for (int64_t done = 0, anchored = 0, walk_until = 0; done < rule->iterations;) {
        const int steps =
            stride < rule->iterations - done ? stride : (int)(rule->iterations - done);
        if (stride == WALK) {
            if (!any_live(group))
                return;
            if (walk(group, power, limit, steps))
                walk_until = 0;
            else if (may_leap && done >= walk_until)
                stride = SHORTEST_LEAP;
        } else if (leap(group, power, limit, steps)) {
            stride = stride < LONGEST_LEAP ? 2 * stride : stride;
        } else {
            walk_until = done + steps;
            stride = WALK;
            continue;
        }
        done += steps;
        if (!rule->shortcuts)
            continue;
        drop_cycles(group, anchor);
        if (!any_live(group))
            return;
        if (done >= 2 * anchored) {
            anchored = done;
            MTN_UNROLLED for (int v = 0; v < VECTORS; v++) anchor[v] = group->z[v];
        }
    }
}

MTN_LANES_INLINE void follow_strip(const orbit_rule *rule, int power, orbit_strip *strip) {
    const double no_return = orbit_no_return_norm(rule);
    const points fixed = {mtn_doubles_spread(rule->fixed.x), mtn_doubles_spread(rule->fixed.y)};
    const bool knows_interior = rule->shortcuts && power == 2 && !rule->julia &&
                                rule->fixed.x == 0 && rule->fixed.y == 0 && rule->escape >= 2;
    integers lane_numbers;
    for (int lane = 0; lane < LANES; lane++)
        lane_numbers[lane] = lane;

    for (int first = 0; first < strip->pixels; first += LANES * VECTORS) {
        orbits group;
        integers may_return = {0};
        MTN_UNROLLED for (int v = 0; v < VECTORS; v++) {
            const int at = first + v * LANES;
            points pixel = {.y = mtn_doubles_spread(strip->y)};
            memcpy(&pixel.x, &strip->x[at], sizeof pixel.x);
            group.z[v] = rule->julia ? pixel : fixed;
            group.c[v] = rule->julia ? fixed : pixel;
            group.count[v] = (integers){0};
            group.live[v] = lane_numbers < strip->pixels - at;
            if (knows_interior)
                group.live[v] &= ~is_deep_inside(pixel);
            may_return |= group.live[v] & ~(norms(group.c[v]) < no_return);
        }
        follow_group(rule, power, !any(may_return), &group);
        MTN_UNROLLED for (int v = 0; v < VECTORS; v++) {
            const int at = first + v * LANES;
            const counts count = __builtin_convertvector(group.count[v] & ~group.live[v], counts);
            const points last = group.z[v];
            memcpy(&strip->count[at], &count, sizeof count);
            memcpy(&strip->last_x[at], &last.x, sizeof last.x);
            memcpy(&strip->last_y[at], &last.y, sizeof last.y);
        }
    }
}

/* A constant power lets the compiler unroll its multiplications. */
MTN_LANES_TARGET void MTN_LANES_NAME(orbit_follow)(const orbit_rule *rule, orbit_strip *strip) {
    const int power = (int)rule->power;
    if (power == 2)
        follow_strip(rule, 2, strip);
    else if (power == 6)
        follow_strip(rule, 6, strip);
    else if (power == -6)
        follow_strip(rule, -6, strip);
    else
        follow_strip(rule, power, strip);
}
