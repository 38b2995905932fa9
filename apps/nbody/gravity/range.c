/* Refuses units in which the sums leave the range of a double. Sizes here are logarithms to base 2.
 */
#include "range.h"
#include <float.h>
#include <stdatomic.h>

void range_prepare(range_guard *guard) {
    if (guard->massive > 0)
        return;
    guard->mass_unit = logb(force_mass_unit(guard->bodies));
    const double *mass = mtn_field_view(guard->bodies->mass);
    int64_t mine = 0;
    MTN_FOR_OWNED(guard->bodies->layout, slot) {
        mine += mass[slot] != 0;
    }
    mtn_team_allreduce(guard->bodies->ctx, &mine, &guard->massive, 1, MTN_INT64, MTN_SUM);
}

typedef struct {
    const double *position, *velocity, *mass, *potential;
    const unsigned char *due;
    int64_t massive;
    _Atomic double extremes[EXTREMES];
} survey;

static double greater(double a, double b) {
    return a > b ? a : b;
}

static double size_of(const double v[3]) {
    return fabs(v[0]) + fabs(v[1]) + fabs(v[2]);
}

static void look(int64_t first, int64_t end, int thread, void *user) {
    (void)thread;
    survey *job = user;
    double potential = -INFINITY, place = 0, speed = 0;
    for (int64_t slot = first; slot < end; slot++)
        place = greater(size_of(&job->position[3 * slot]), place);
    for (int64_t slot = first; slot < end; slot++) {
        if (job->due && !job->due[slot])
            continue;
        if (job->massive > (job->mass[slot] != 0))
            potential = greater(job->potential[slot], potential);
        if (job->velocity)
            speed = greater(size_of(&job->velocity[3 * slot]), speed);
    }
    const double found[EXTREMES] = {potential, place, speed};
    for (int k = 0; k < EXTREMES; k++) {
        double known = job->extremes[k];
        while (found[k] > known &&
               !atomic_compare_exchange_weak(&job->extremes[k], &known, found[k]))
            continue;
    }
}

void range_survey(const range_guard *guard, mtn_field *due, bool with_jerk,
                  double extremes[EXTREMES]) {
    const body_set *bodies = guard->bodies;
    survey job = {.position = mtn_field_view(bodies->position),
                  .velocity = with_jerk ? mtn_field_view(bodies->velocity) : NULL,
                  .mass = mtn_field_view(bodies->mass),
                  .potential = mtn_field_view(bodies->potential),
                  .due = due ? mtn_field_view(due) : NULL,
                  .massive = guard->massive,
                  .extremes = {-INFINITY, 0, 0}};
    mtn_parallel_for(bodies->ctx, mtn_layout_owned(bodies->layout), 1 << 14, look, &job);
    for (int k = 0; k < EXTREMES; k++)
        extremes[k] = job.extremes[k];
}

/* No softened distance is greater. */
static double span_of(const range_guard *guard, const double extremes[EXTREMES]) {
    return 2 * extremes[EXTREME_PLACE] + guard->law.softening;
}

static void refuse(const range_guard *guard, double span, const char *fault) {
    const body_set *bodies = guard->bodies;
    mtn_fail(bodies->ctx, MTN_FAILED,
             "the forces %s at time %g, with masses from %g to %g, distances up to %g and G = %g; "
             "use units in which these are nearer 1",
             fault, bodies->time, mtn_field_min(bodies->mass), mtn_field_max(bodies->mass), span,
             guard->law.G);
}

/* A target's sum of m / r bounds its sums of m / r^2 and m / r^3 from below. While those are normal
 * numbers, whatever underflows in them is lost in their rounding anyway. G multiplies the sums. */
void range_refuse_underflow(const range_guard *guard, const double extremes[EXTREMES]) {
    const double span = span_of(guard, extremes), speed = extremes[EXTREME_SPEED];
    const double length = logb(span), unit = guard->mass_unit;
    const double G = logb(guard->law.G) + unit;
    const double potential = logb(extremes[EXTREME_POTENTIAL]), depth = potential - G;
    double least = fmin(fmin(potential, potential - length), fmin(depth, depth - 2 * length));
    least = fmin(least, G);
    if (speed > 0)
        least = fmin(least, fmin(depth, potential) - 2 * length + logb(speed));
    if (guard->method == &tree_method) /* a cell has m r^2 as given, and its pull has m r^4 */
        least = fmin(least, fmin(depth + unit + 3 * length, depth + 5 * length));
    if (guard->method == &tree_method && guard->law.mixed) /* the units of its floats */
        least = fmin(least, G - unit - length);
    if (potential < INFINITY && least < DBL_MIN_EXP)
        refuse(guard, span, "underflow");
}

/* No softening helps if the terms are too great even at the span of all bodies. */
bool range_refuse_overflow(const range_guard *guard, const double extremes[EXTREMES]) {
    const double span = span_of(guard, extremes), length = logb(span), unit = guard->mass_unit;
    const double G = logb(guard->law.G) + unit;
    const double depth = logb(mtn_field_max(guard->bodies->mass)) - unit - length;
    const double rate = depth - 2 * length + fmax(G, 0) + logb(extremes[EXTREME_SPEED]);
    double most = fmax(fmax(depth, depth - 2 * length), G + fmax(depth, depth - length));
    most = fmax(most, fmax(fmax(rate, G), -2 * length));
    if (guard->method == &tree_method)
        most = fmax(most, fmax(depth + fmax(5 * length, unit + 3 * length), -5 * length));
    if (guard->method == &tree_method && guard->law.mixed) /* the units of its floats */
        most = fmax(most, fmax(G - unit - length, -depth - unit - length + fmax(-2 * length, 0)));
    const bool at_fault = span > 0 && most > DBL_MAX_EXP - 64;
    if (at_fault)
        refuse(guard, span, "overflow");
    return at_fault;
}
