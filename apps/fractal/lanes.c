/* The vector kernel for whole powers, with one pixel in each lane. It is built for each
 * MTN_VECTOR_BITS. */
#include "orbit.h"
#include <muntin/lanes.h>
#include <stdlib.h>
#include <string.h>

/* Vectors are followed together, so that no operation waits for the one before. */
enum { LANES = MTN_DOUBLE_LANES, VECTORS = LANES == 8 ? 8 : 5, GROUP = LANES * VECTORS };

typedef mtn_doubles reals;
typedef mtn_int64s integers; /* true is -1 */
typedef int32_t counts __attribute__((vector_size(LANES * sizeof(int32_t))));

typedef struct {
    reals x, y;
} points;

/* A lane that is not live keeps its z and its count. The anchor is an earlier z. */
typedef struct {
    points z[VECTORS], c[VECTORS], anchor[VECTORS];
    integers live[VECTORS], count[VECTORS], pixel[VECTORS];
} orbits;

/* Orbits of a strip's pixels, which fill the lanes of its groups in turn. */
typedef struct {
    int size;
    orbits groups[STRIP_PIXELS / GROUP];
} pool;

/* In steps. Multiples of 6 and 12 show the commonest cycles soonest. */
enum { WALK = 6, FIRST_WALKS = 24, LONGEST_LEAP = 96 };

_Static_assert(STRIP_PIXELS % GROUP == 0, "a strip holds whole groups of vectors");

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

/* Rounds as orbit_step does. */
MTN_LANES_INLINE points step(int power, points z, points c) {
    if (power < 0) {
        const reals scale = 1 / norms(z);
        z = (points){z.x * scale, -z.y * scale};
    }
    const unsigned bits = (unsigned)abs(power);
    points w = z;
    for (int bit = 30 - __builtin_clz(bits); bit >= 0; bit--) {
        w = (points){w.x * w.x - w.y * w.y, 2 * (w.x * w.y)};
        if (bits >> bit & 1)
            w = (points){w.x * z.x - w.y * z.y, w.x * z.y + w.y * z.x};
    }
    return (points){w.x + c.x, w.y + c.y};
}

/* Doubling is exact, so this has the bits of a step of power 2. That has three products and four
 * additions; one of these to two of those gives the two kinds of unit the same load. */
MTN_LANES_INLINE points fused_step(points z, points c) {
    return (points){(z.x * z.x - z.y * z.y) + c.x,
                    mtn_doubles_fma(mtn_doubles_spread(2), z.x * z.y, c.y)};
}

/* Tests for escape after every step. A z that has escaped stays, and so fails each later test. */
MTN_LANES_INLINE void walk(orbits *group, int power, double limit, int steps) {
    points z[VECTORS];
    reals limits[VECTORS];
    integers count[VECTORS];
    MTN_UNROLLED for (int v = 0; v < VECTORS; v++) {
        const integers live = group->live[v];
        z[v] = choose(live, step(power, group->z[v], group->c[v]), group->z[v]);
        count[v] = group->count[v] - live;
        limits[v] = (reals)((integers)mtn_doubles_spread(limit) | ~live); /* or NaN */
    }
    for (int taken = 1; taken < steps; taken++) {
        MTN_UNROLLED for (int v = 0; v < VECTORS; v++) {
            const integers live = norms(z[v]) <= limits[v];
            z[v] = choose(live, step(power, z[v], group->c[v]), z[v]);
            count[v] -= live;
        }
    }
    MTN_UNROLLED for (int v = 0; v < VECTORS; v++) {
        group->z[v] = z[v];
        group->count[v] = count[v];
        group->live[v] = norms(z[v]) <= limits[v];
    }
}

/* Tests only after the last step, which is enough where no orbit returns. A lane that escaped on
 * the way stays where it was, and is no longer live. */
MTN_LANES_INLINE void leap(orbits *group, int power, double limit, int steps) {
    points z[VECTORS];
    MTN_UNROLLED for (int v = 0; v < VECTORS; v++) z[v] = group->z[v];
    for (int taken = 0; taken < steps; taken++) {
        MTN_UNROLLED for (int v = 0; v < VECTORS; v++) z[v] = power == 2 && v % 3 == 0
                                                                  ? fused_step(z[v], group->c[v])
                                                                  : step(power, z[v], group->c[v]);
    }
    MTN_UNROLLED for (int v = 0; v < VECTORS; v++) {
        group->live[v] &= norms(z[v]) <= limit;
        group->z[v] = choose(group->live[v], z[v], group->z[v]);
        group->count[v] += group->live[v] & steps;
    }
}

MTN_LANES_INLINE bool any_live(const orbits *group) {
    integers live = {0};
    MTN_UNROLLED for (int v = 0; v < VECTORS; v++) live |= group->live[v];
    return any(live);
}

MTN_LANES_INLINE bool all_live(const orbits *group) {
    integers ended = {0};
    MTN_UNROLLED for (int v = 0; v < VECTORS; v++) ended |= ~group->live[v];
    return !any(ended);
}

/* Ends the lanes that are back at the very point they held before, and so repeat for ever. Their
 * count is 0. The anchor moves on whenever the steps have passed a power of two. */
MTN_LANES_INLINE void drop_cycles(orbits *group, int before, int now) {
    MTN_UNROLLED for (int v = 0; v < VECTORS; v++) {
        const points z = group->z[v], anchor = group->anchor[v];
        const integers cycles = group->live[v] & (z.x == anchor.x) & (z.y == anchor.y);
        group->count[v] &= ~cycles;
        group->live[v] &= ~cycles;
        if ((before ^ now) > before)
            group->anchor[v] = z;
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

static inline int least(int a, int b) {
    return a < b ? a : b;
}

static inline orbits *group_of(pool *all, unsigned place) {
    return &all->groups[place / GROUP];
}

/* Puts a live copy of a group's orbit k in a place of the pool. */
MTN_LANES_INLINE void put(pool *all, unsigned place, const orbits *from, unsigned k) {
    orbits *to = group_of(all, place);
    const unsigned v = place % GROUP / LANES, lane = place % LANES, w = k / LANES, own = k % LANES;
    to->z[v].x[lane] = from->z[w].x[own];
    to->z[v].y[lane] = from->z[w].y[own];
    to->c[v].x[lane] = from->c[w].x[own];
    to->c[v].y[lane] = from->c[w].y[own];
    to->anchor[v].x[lane] = from->anchor[w].x[own];
    to->anchor[v].y[lane] = from->anchor[w].y[own];
    to->count[v][lane] = from->count[w][own];
    to->pixel[v][lane] = from->pixel[w][own];
    to->live[v][lane] = -1;
}

MTN_LANES_INLINE void append(pool *all, const orbits *from, unsigned k) {
    if (all->size % GROUP == 0)
        *group_of(all, all->size) = (orbits){0};
    put(all, all->size++, from, k);
}

/* Adds a group's live orbits. A whole group goes before the one that is being filled. */
MTN_LANES_INLINE void append_live(pool *all, const orbits *group) {
    if (all_live(group)) {
        orbits *last = group_of(all, all->size);
        if (all->size % GROUP > 0)
            last[1] = *last;
        *last = *group;
        all->size += GROUP;
        return;
    }
    for (unsigned k = 0; k < GROUP; k++)
        if (group->live[k / LANES][k % LANES])
            append(all, group, k);
}

/* The pool's last orbits replace those of a group that have ended. The later groups must be live.
 */
MTN_LANES_INLINE void fill_gaps(pool *all, int first, pool *escaped) {
    const orbits *group = group_of(all, first);
    for (int k = least(GROUP, all->size - first) - 1; k >= 0; k--) {
        if (group->live[k / LANES][k % LANES])
            continue;
        if (group->count[k / LANES][k % LANES] > 0)
            append(escaped, group, k);
        const unsigned last = --all->size;
        put(all, first + k, group_of(all, last), last % GROUP);
        group_of(all, last)->live[last % GROUP / LANES][last % LANES] = 0;
    }
}

/* Takes the orbits to the end in leaps that grow, and keeps the lanes full. */
MTN_LANES_INLINE void leap_all(const orbit_rule *rule, int power, pool *going, pool *escaped) {
    for (int done = FIRST_WALKS, steps; going->size > 0 && done < rule->iterations; done += steps) {
        steps = least(least(done, LONGEST_LEAP), rule->iterations - done);
        for (int first = (going->size - 1) / GROUP * GROUP; first >= 0; first -= GROUP) {
            orbits *group = group_of(going, first);
            leap(group, power, rule->escape * rule->escape, steps);
            if (rule->shortcuts)
                drop_cycles(group, done, done + steps);
            if (!all_live(group))
                fill_gaps(going, first, escaped);
        }
    }
}

/* Walks the last leap of each orbit again, to find the step at which it escaped. */
MTN_LANES_INLINE void retrace(const orbit_rule *rule, int power, pool *escaped,
                              orbit_strip *strip) {
    for (int first = 0; first < escaped->size; first += GROUP) {
        orbits group = *group_of(escaped, first);
        for (int done = 0; done < LONGEST_LEAP && any_live(&group); done += WALK)
            walk(&group, power, rule->escape * rule->escape, WALK);
        for (int k = 0; k < least(GROUP, escaped->size - first); k++) {
            const int v = k / LANES, lane = k % LANES;
            const int64_t pixel = group.pixel[v][lane];
            strip->count[pixel] = (int32_t)group.count[v][lane];
            strip->last_x[pixel] = group.z[v].x[lane];
            strip->last_y[pixel] = group.z[v].y[lane];
        }
    }
}

/* Starts the orbits of neighbouring pixels, and says whether one might escape and come back. */
MTN_LANES_INLINE bool start(const orbit_rule *rule, int power, double no_return,
                            const orbit_strip *strip, int first, orbits *group) {
    const points fixed = {mtn_doubles_spread(rule->fixed.x), mtn_doubles_spread(rule->fixed.y)};
    const bool knows_interior = rule->shortcuts && power == 2 && !rule->julia &&
                                rule->fixed.x == 0 && rule->fixed.y == 0 && rule->escape >= 2;
    integers lane_numbers, may_return = {0};
    for (int lane = 0; lane < LANES; lane++)
        lane_numbers[lane] = lane;
    MTN_UNROLLED for (int v = 0; v < VECTORS; v++) {
        const int at = first + v * LANES;
        points pixel = {.y = mtn_doubles_spread(strip->y)};
        memcpy(&pixel.x, &strip->x[at], sizeof pixel.x);
        group->anchor[v] = group->z[v] = rule->julia ? pixel : fixed;
        group->c[v] = rule->julia ? fixed : pixel;
        group->count[v] = (integers){0};
        group->pixel[v] = lane_numbers + at;
        group->live[v] = group->pixel[v] < strip->pixels;
        if (knows_interior)
            group->live[v] &= ~is_deep_inside(pixel);
        may_return |= group->live[v] & ~(norms(group->c[v]) < no_return);
    }
    return any(may_return);
}

/* Most pixels escape within the first walks. The rest are pooled, unless they cannot leap. */
MTN_LANES_INLINE void follow_strip(const orbit_rule *rule, int power, orbit_strip *strip) {
    const double no_return = orbit_no_return_norm(rule);
    pool going, escaped;
    going.size = escaped.size = 0;
    for (int first = 0; first < strip->pixels; first += GROUP) {
        orbits group;
        const bool may_return = start(rule, power, no_return, strip, first, &group);
        const int end = may_return ? rule->iterations : least(FIRST_WALKS, rule->iterations);
        for (int done = 0, steps; done < end && any_live(&group); done += steps) {
            steps = least(WALK, end - done);
            walk(&group, power, rule->escape * rule->escape, steps);
            if (rule->shortcuts)
                drop_cycles(&group, done, done + steps);
        }
        MTN_UNROLLED for (int v = 0; v < VECTORS; v++) {
            const int at = first + v * LANES;
            const counts count = __builtin_convertvector(group.count[v] & ~group.live[v], counts);
            const points last = group.z[v];
            memcpy(&strip->count[at], &count, sizeof count);
            memcpy(&strip->last_x[at], &last.x, sizeof last.x);
            memcpy(&strip->last_y[at], &last.y, sizeof last.y);
        }
        if (end < rule->iterations && any_live(&group))
            append_live(&going, &group);
    }
    leap_all(rule, power, &going, &escaped);
    retrace(rule, power, &escaped, strip);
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
