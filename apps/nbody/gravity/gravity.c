/* Evaluates the forces, and names the bodies for which that fails. */
#include "gravity.h"
#include "gravity/direct/direct.h"
#include <math.h>
#include <stdatomic.h>

gravity_field gravity_create(body_set *bodies, const force_method *method, const force_law *law) {
    gravity_field gravity = {.bodies = bodies, .law = *law, .method = method};
    gravity.law.vector_bits = (int)fmin(law->vector_bits, mtn_vector_bits(bodies->ctx));
    gravity.range = (range_guard){bodies, *law, .method = method};
    if (mtn_ok(bodies->ctx))
        gravity.state = method->create(bodies, &gravity.law);
    return gravity;
}

typedef struct {
    double position[3];
    long long label;
} portrait;

static portrait portray(const body_set *bodies, int64_t id) {
    const double *position = mtn_field_view(bodies->position);
    const int64_t *label = mtn_field_view(bodies->label);
    portrait body = {0};
    int owner = mtn_ranks(bodies->ctx) - 1;
    MTN_FOR_OWNED(bodies->layout, slot) {
        if (mtn_layout_id(bodies->layout, slot) != id)
            continue;
        const double *x = &position[3 * slot];
        body = (portrait){{x[0], x[1], x[2]}, label[slot]};
        owner = mtn_rank(bodies->ctx);
    }
    const double root = least_of_all(bodies->ctx, owner);
    if (mtn_ok(bodies->ctx))
        mtn_team_broadcast(bodies->ctx, &body, sizeof body, MTN_BYTE, (int)root);
    return body;
}

void gravity_blame(const gravity_field *gravity, int64_t id, const char *consequence) {
    const body_set *bodies = gravity->bodies;
    mtn_context *ctx = bodies->ctx;
    const portrait body = portray(bodies, id);
    const double *position = mtn_field_view(bodies->position), *mass = mtn_field_view(bodies->mass);
    const double *at = body.position;
    double distance = INFINITY, nearest = INFINITY;
    MTN_FOR_OWNED(bodies->layout, slot) {
        const double other = (double)mtn_layout_id(bodies->layout, slot), *x = &position[3 * slot];
        const double apart = hypot(hypot(x[0] - at[0], x[1] - at[1]), x[2] - at[2]);
        const bool is_nearer = apart < distance || (apart == distance && other < nearest);
        if (other != (double)id && mass[slot] != 0 && is_nearer) {
            distance = apart;
            nearest = other;
        }
    }
    const double least = least_of_all(ctx, distance);
    nearest = least_of_all(ctx, distance == least ? nearest : INFINITY);
    const portrait other = portray(bodies, isfinite(nearest) ? (int64_t)nearest : id);
    mtn_fail(ctx, MTN_FAILED,
             "bodies %lld and %lld are %g apart at (%g, %g, %g) at time %g, %s; give %s",
             body.label, other.label, least, at[0], at[1], at[2], bodies->time, consequence,
             gravity->law.softening > 0 ? "a larger --softening" : "--softening");
}

/* A search of a rank's bodies for the least id that has some fault. */
typedef struct {
    const body_set *bodies;
    const force_rates *rates; /* or NULL */
    _Atomic int64_t least;
} search;

static void note_fault(search *found, int64_t slot) {
    const int64_t id = mtn_layout_id(found->bodies->layout, slot);
    int64_t least = found->least;
    while (id < least && !atomic_compare_exchange_weak(&found->least, &least, id))
        continue;
}

/* Returns infinity if there is none. */
static double first_fault(const body_set *bodies, mtn_field *rates, mtn_range_kernel *look) {
    search found = {bodies, rates ? mtn_field_view(rates) : NULL, INT64_MAX};
    mtn_parallel_for(bodies->ctx, mtn_layout_owned(bodies->layout), 1 << 14, look, &found);
    return found.least < INT64_MAX ? (double)found.least : INFINITY;
}

static void look_for_strays(int64_t first, int64_t end, int thread, void *user) {
    (void)thread;
    const double *position = mtn_field_view(((search *)user)->bodies->position);
    for (int64_t slot = first; slot < end; slot++) {
        const double *x = &position[3 * slot];
        if (!(fabs(x[0]) + fabs(x[1]) + fabs(x[2]) <= FORCE_FARTHEST))
            note_fault(user, slot);
    }
}

static void look_for_failures(int64_t first, int64_t end, int thread, void *user) {
    (void)thread;
    const body_set *bodies = ((search *)user)->bodies;
    const double *a = mtn_field_view(bodies->acceleration);
    const double *potential = mtn_field_view(bodies->potential);
    const force_rates *rates = ((search *)user)->rates;
    for (int64_t slot = first; slot < end; slot++) {
        double all = a[3 * slot] + a[3 * slot + 1] + a[3 * slot + 2] + potential[slot];
        if (rates)
            all +=
                rates[slot].jerk[0] + rates[slot].jerk[1] + rates[slot].jerk[2] + rates[slot].pull;
        if (!isfinite(all))
            note_fault(user, slot);
    }
}

static bool all_within_reach(const body_set *bodies) {
    const double *position = mtn_field_view(bodies->position);
    const int64_t *label = mtn_field_view(bodies->label);
    const double stray = first_fault(bodies, NULL, look_for_strays);
    for (int64_t slot = 0; isfinite(stray) && slot < mtn_layout_owned(bodies->layout); slot++) {
        const double *x = &position[3 * slot];
        if ((double)mtn_layout_id(bodies->layout, slot) == stray) {
            mtn_fail(bodies->ctx, MTN_FAILED,
                     "body %lld has the Coordinates (%g, %g, %g) at time %g, and forces are "
                     "computed only within %g of the origin; remove it, or use larger units",
                     (long long)label[slot], x[0], x[1], x[2], bodies->time, FORCE_FARTHEST);
            break;
        }
    }
    return mtn_ok(bodies->ctx);
}

void gravity_evaluate_due(gravity_field *gravity, mtn_field *due, mtn_field *rates) {
    const body_set *bodies = gravity->bodies;
    if (!all_within_reach(bodies))
        return;
    range_prepare(&gravity->range);
    mtn_region_begin(bodies->ctx, "forces");
    const int64_t interactions = rates ? direct_evaluate_rates(gravity->state, due, rates)
                                       : gravity->method->evaluate(gravity->state, due);
    mtn_region_end(bodies->ctx);
    double mine[2 + EXTREMES] = {(double)interactions,
                                 -first_fault(bodies, rates, look_for_failures)};
    double most[2 + EXTREMES];
    range_survey(&gravity->range, due, rates != NULL, mine + 2);
    if (!mtn_team_allreduce(bodies->ctx, mine, most, 2 + EXTREMES, MTN_DOUBLE, MTN_MAX))
        return;
    gravity->own += mine[0];
    gravity->busiest += most[0];
    gravity->stale = gravity->stale && due;
    if (!isfinite(most[1]))
        range_refuse_underflow(&gravity->range, most + 2);
    else if (!range_refuse_overflow(&gravity->range, most + 2))
        gravity_blame(gravity, (int64_t)-most[1], "so the force between them is not finite");
}

void gravity_evaluate(gravity_field *gravity, mtn_field *rates) {
    gravity_evaluate_due(gravity, NULL, rates);
}

void gravity_refresh(gravity_field *gravity) {
    if (gravity->stale)
        gravity_evaluate(gravity, NULL);
}

void gravity_report(const gravity_field *gravity) {
    mtn_context *ctx = gravity->bodies->ctx;
    double total = 0;
    mtn_team_allreduce(ctx, &gravity->own, &total, 1, MTN_DOUBLE, MTN_SUM);
    mtn_report_int(ctx, "interactions", (int64_t)total);
    mtn_report(ctx, "imbalance", total > 0 ? gravity->busiest * mtn_ranks(ctx) / total : 1);
}
