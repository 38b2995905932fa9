/* Holds a fixed step against the orbits at the start, and against the encounters on the way. */
#include "fixed_step.h"
#include "motion.h"
#include "pace.h"
#include <float.h>
#include <string.h>

/* The search for partners visits every pair, which takes a moment for this many bodies. */
enum { MOST_FOR_PAIRS = 2000 };

/* Steps for each radian of the fastest turn: too few, and enough. */
static const double FEWEST_STEPS = 2, ENOUGH_STEPS = 32;

/* A force that changes fast is harmless where it is weak, as at the centre of a cluster. This is
 * the most that the change may then add to a body's velocity, as a part of the speed at its depth.
 */
static const double HARMLESS_KICK = 1.0 / 8;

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
 * falls straight together gives 0. */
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
    const double e = sqrt(fmax(1 - h * h / (mu * axis), 0)), closest = h * h / (mu * (1 + e));
    const double tightest = closest > DBL_EPSILON * r ? closest * closest / h : 0;
    const double radial = x[0] * v[0] + x[1] * v[1] + x[2] * v[2];
    if (!(axis > 0 && isfinite(axis))) {
        const bool bent = sun && e < 100 && approach_time(r, closest, radial, speed, mu) < duration;
        return bent ? tightest : now;
    }
    const double sine = radial / sqrt(mu * axis);
    const double anomaly = atan2(sine, 1 - r / axis) - sine;
    const double wait = (anomaly > 0 ? 2 * M_PI - anomaly : -anomaly) * axis * sqrt(axis / mu);
    return wait < duration ? tightest : now;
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

/* The ParticleID of the body that asks for `least`, the shortest of all ranks' requests. */
static long long culprit(const body_set *bodies, step_request mine, double least) {
    const double id = least_of_all(bodies->ctx, mine.dt == least ? mine.id : INFINITY);
    const int64_t *labels = mtn_field_view(bodies->label);
    int64_t label = 0, found = 0;
    MTN_FOR_OWNED(bodies->layout, slot)
        if ((double)mtn_layout_id(bodies->layout, slot) == id)
            label = labels[slot];
    mtn_team_allreduce(bodies->ctx, &label, &found, 1, MTN_INT64, MTN_SUM);
    return found;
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
    const long long body = culprit(bodies, mine, time);
    if (time == 0)
        mtn_fail(ctx, MTN_BAD_INPUT,
                 "a step of %g cannot follow body %lld, which falls straight onto another, and "
                 "nor can a shorter one; give a --softening above 0",
                 dt, body);
    else
        mtn_fail(ctx, MTN_BAD_INPUT,
                 "a step of %g cannot follow body %lld, whose orbit turns by a radian in a time of "
                 "%.3g; give --dt %.1g, or leave --dt out, or give a --softening above 0",
                 dt, body, time, time / ENOUGH_STEPS);
}

fixed_step_guard fixed_step_open(const gravity_field *gravity, step_rule rule, mtn_run *run) {
    fixed_step_guard guard = {.bodies = gravity->bodies, .run = run, .dt = rule.dt};
    /* Gauss-Radau judges its steps by their own series. */
    if (rule.dt > 0 && gravity->law.softening == 0 && rule.guarded && rule.method != RADAU)
        guard.before = mtn_field_create(guard.bodies->layout, "Before", MTN_DOUBLE, 3);
    return guard;
}

void fixed_step_begin(fixed_step_guard *guard) {
    if (guard->before)
        mtn_field_copy(guard->before, guard->bodies->acceleration);
}

void fixed_step_end(fixed_step_guard *guard) {
    const body_set *bodies = guard->bodies;
    if (!guard->before || !mtn_ok(bodies->ctx))
        return;
    const double(*before)[3] = mtn_field_view(guard->before);
    const double(*a)[3] = mtn_field_view(bodies->acceleration);
    const double *potential = mtn_field_view(bodies->potential);
    step_request mine = {INFINITY, INFINITY};
    MTN_FOR_OWNED(bodies->layout, i) {
        const double change = magnitude((const double[]){
            a[i][0] - before[i][0], a[i][1] - before[i][1], a[i][2] - before[i][2]});
        if (change * guard->dt > HARMLESS_KICK * sqrt(-potential[i]))
            pace_consider(&mine, guard->dt * fmax(magnitude(a[i]), magnitude(before[i])) / change,
                          bodies, i);
    }
    const double time = least_of_all(bodies->ctx, mine.dt);
    if (!(guard->dt * FEWEST_STEPS > time))
        return;
    guard->lost = true;
    guard->body = culprit(bodies, mine, time);
    mtn_run_end(guard->run);
}

void fixed_step_close(const fixed_step_guard *guard) {
    if (guard->lost)
        mtn_fail(guard->bodies->ctx, MTN_FAILED,
                 "a step of %g cannot follow body %lld, which meets another at time %g, so the run "
                 "has stopped, with that state saved; start again with a --softening above 0, or "
                 "with direct forces and no --dt, or try --dt %.1g",
                 guard->dt, guard->body, guard->bodies->time, guard->dt / ENOUGH_STEPS);
}
