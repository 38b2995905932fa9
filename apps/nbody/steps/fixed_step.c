/* Finds the body whose orbit turns fastest, and holds a fixed step against that. */
#include "fixed_step.h"
#include "motion.h"
#include "pace.h"
#include <string.h>

/* The search for partners visits every pair, which takes a moment for this many bodies. */
enum { MOST_FOR_PAIRS = 2000 };

/* Steps for each radian of the fastest turn: too few, and enough. */
static const double FEWEST_STEPS = 2, ENOUGH_STEPS = 32;

typedef struct {
    double x[3], v[3], mass;
} point_mass;

/* All bodies by id, or NULL if they are too many. */
static point_mass *gather(const body_set *bodies) {
    if (bodies->count > MOST_FOR_PAIRS)
        return NULL;
    point_mass *all = mtn_alloc(bodies->ctx, 2 * bodies->count, sizeof *all);
    const double(*x)[3] = mtn_field_view(bodies->position);
    const double(*v)[3] = mtn_field_view(bodies->velocity), *mass = mtn_field_view(bodies->mass);
    for (int64_t slot = 0; all && slot < mtn_layout_owned(bodies->layout); slot++) {
        point_mass *body = &all[bodies->count + mtn_layout_id(bodies->layout, slot)];
        memcpy(body->x, x[slot], sizeof body->x);
        memcpy(body->v, v[slot], sizeof body->v);
        body->mass = mass[slot];
    }
    mtn_team_allreduce(bodies->ctx, all ? all + bodies->count : NULL, all, 7 * bodies->count,
                       MTN_DOUBLE, MTN_SUM);
    return all;
}

/* The time until a pair that is not bound is at its closest, from the parabola through its place,
 * or in a straight line if that is sooner. */
static double approach_time(double r, double closest, double radial, double speed, double mu) {
    if (radial >= 0)
        return INFINITY;
    return fmin((r + 2 * closest) * sqrt(2 * fmax(r - closest, 0) / mu) / 3,
                -radial / (speed * speed));
}

/* The time in which a pair turns by a radian: at present, or at its closest if it gets there within
 * `duration`. One that is not bound counts if `b` is a `sun`, and bends its path much. A pair that
 * falls straight together has no step that would do. */
static double pair_time(const point_mass *a, const point_mass *b, double G, double duration,
                        bool sun) {
    double x[3], v[3], turn[3];
    for (int k = 0; k < 3; k++) {
        x[k] = a->x[k] - b->x[k];
        v[k] = a->v[k] - b->v[k];
    }
    for (int k = 0; k < 3; k++)
        turn[k] = x[(k + 1) % 3] * v[(k + 2) % 3] - x[(k + 2) % 3] * v[(k + 1) % 3];
    const double mu = G * (a->mass + b->mass), r = magnitude(x), speed = magnitude(v);
    const double axis = 1 / (2 / r - speed * speed / mu), h = magnitude(turn);
    const double now = r * sqrt(r / mu);
    if (h == 0)
        return now;
    const double e = sqrt(fmax(1 - h * h / (mu * axis), 0)), closest = h * h / (mu * (1 + e));
    const double radial = x[0] * v[0] + x[1] * v[1] + x[2] * v[2];
    if (!(axis > 0 && isfinite(axis))) {
        const bool bent = sun && e < 100 && approach_time(r, closest, radial, speed, mu) < duration;
        return bent ? closest * closest / h : now;
    }
    const double sine = radial / sqrt(mu * axis);
    const double anomaly = atan2(sine, 1 - r / axis) - sine;
    const double wait = (anomaly > 0 ? 2 * M_PI - anomaly : -anomaly) * axis * sqrt(axis / mu);
    return wait < duration ? closest * closest / h : now;
}

/* A body's partner is the heavier one with the strongest tide on it. They keep to a Kepler orbit
 * only if the others' tides are much weaker. */
static double orbit_time(const point_mass *all, int64_t count, int64_t id, double G,
                         double duration) {
    const point_mass *body = &all[id], *partner = NULL;
    double strongest = 0, tides = 0, others = 0;
    for (const point_mass *other = all; other < all + count; other++) {
        if (other == body || other->mass == 0)
            continue;
        const double apart[] = {other->x[0] - body->x[0], other->x[1] - body->x[1],
                                other->x[2] - body->x[2]};
        const double r = magnitude(apart), tide = other->mass / (r * r * r);
        tides += tide;
        others += other->mass;
        if (tide > strongest && other->mass >= body->mass) {
            strongest = tide;
            partner = other;
        }
    }
    if (!partner)
        return INFINITY;
    return pair_time(body, partner, G, strongest > 0.9 * tides ? duration : 0,
                     partner->mass > 0.9 * others);
}

void fixed_step_check(const gravity_field *gravity, double dt, double duration) {
    const body_set *bodies = gravity->bodies;
    mtn_context *ctx = bodies->ctx;
    point_mass *all = gather(bodies);
    const double(*a)[3] = mtn_field_view(bodies->acceleration);
    const double *potential = mtn_field_view(bodies->potential);
    step_request mine = {INFINITY, INFINITY};
    for (int64_t slot = 0; mtn_ok(ctx) && slot < mtn_layout_owned(bodies->layout); slot++) {
        const int64_t id = mtn_layout_id(bodies->layout, slot);
        pace_consider(&mine,
                      all ? orbit_time(all, bodies->count, id, gravity->law.G, duration)
                          : sqrt(-potential[slot]) / magnitude(a[slot]),
                      bodies, slot);
    }
    mtn_free(ctx, all);
    const double time = least_of_all(ctx, mine.dt);
    if (!(fmin(dt, duration) * FEWEST_STEPS > time))
        return;
    const double id = least_of_all(ctx, mine.dt == time ? mine.id : INFINITY);
    const int64_t *label = mtn_field_view(bodies->label);
    MTN_FOR_OWNED(bodies->layout, slot)
        if ((double)mtn_layout_id(bodies->layout, slot) == id)
            mtn_fail(ctx, MTN_BAD_INPUT,
                     "a step of %g cannot follow body %lld, whose orbit turns by a radian in a "
                     "time of %.3g; give --dt %.1g, or leave --dt out, or give a --softening "
                     "above 0",
                     dt, (long long)label[slot], time, time / ENOUGH_STEPS);
    least_of_all(ctx, 0); /* from which all ranks learn of the refusal */
}
