/* Aarseth's rule for the length of a step, made stricter for tight orbits. */
#include "aarseth.h"
#include <float.h>

void aarseth_open(aarseth_rule *aarseth, const gravity_field *gravity, step_rule rule,
                  mtn_run *run) {
    *aarseth = (aarseth_rule){rule.eta, gravity->law.mixed ? 3e-5 : 1e-11, .tight = rule.guarded};
    if (rule.guarded)
        mtn_run_keep_real(run, "tight_step", &aarseth->tight);
}

static double fall_time(double potential, const force_rates *rates) {
    return sqrt(-potential) / rates->pull;
}

/* The system's own time is the geometric mean of its bodies', which a few binaries hardly move. */
void aarseth_start(aarseth_rule *aarseth, gravity_field *gravity, mtn_field *rates) {
    const body_set *bodies = gravity->bodies;
    gravity_evaluate(gravity, rates);
    const double *potential = mtn_field_view(bodies->potential);
    const force_rates *found = mtn_field_view(rates);
    mtn_tally logarithms = MTN_TALLY(MTN_SUM);
    MTN_FOR_OWNED(bodies->layout, slot) {
        const double logarithm = log(fall_time(potential[slot], &found[slot]));
        mtn_tally_add(&logarithms, isfinite(logarithm) ? 1 : 0, &logarithm);
    }
    double sum = 0;
    mtn_tally_reduce(bodies->ctx, 1, &logarithms, &sum);
    if (aarseth->tight > 0)
        aarseth->tight = 4 * aarseth->eta * aarseth->eta * exp(sum / (double)bodies->count);
}

/* The rule needs a step to have been taken, and Aarseth's |a| / |jerk| fails for a body at rest or
 * in balance. So the first step is a small part of the time to fall or to fly past. */
double aarseth_first_step(const aarseth_rule *aarseth, double potential, const force_rates *rates) {
    const double time = fmin(fall_time(potential, rates), rates->pull / magnitude(rates->jerk));
    return sqrt(aarseth->eta) * time / 16;
}

/* What the rounding of a body's place adds to a step's derivatives. It goes as the tide, so it
 * matters for a close pair far from the origin. */
static double place_noise(const motion *from, double potential, const force_rates *rates) {
    const double rate = fmax(1 / fall_time(potential, rates), magnitude(rates->jerk) / rates->pull);
    return fmin(32 * DBL_EPSILON * magnitude(from->x) * rate * rate, rates->pull / 100);
}

/* The derivatives are those of the cubic through the step's two ends. Ones that are lost in
 * rounding, as for a body whose forces cancel, would shrink the step for ever.
 *
 * Each turn of an orbit loses energy as the fifth power of the step, always with one sign. So a
 * tight orbit's step shrinks until it drifts no faster than that of any other. */
double aarseth_next_step(const aarseth_rule *aarseth, const motion *from, const double a[3],
                         double potential, const force_rates *rates, double dt, double unseen) {
    double jerk[3], snap[3], crackle[3]; /* times dt, dt^2 and dt^3 */
    for (int k = 0; k < 3; k++) {
        const double drop = from->a[k] - a[k], before = dt * from->jerk[k];
        jerk[k] = dt * rates->jerk[k];
        snap[k] = 6 * drop + 2 * before + 4 * jerk[k];
        crackle[k] = 12 * drop + 6 * (before + jerk[k]);
    }
    const double a0 = magnitude(a), a1 = magnitude(jerk), a2 = magnitude(snap);
    const double of_sums = rates->pull * aarseth->noise;
    const double noise = fmax(of_sums, place_noise(from, potential, rates));
    const double a3 = fmax(magnitude(crackle) - 2 * (noise - of_sums), 0);
    double step = dt * sqrt(aarseth->eta * (a0 * a2 + a1 * a1) / (a1 * a3 + a2 * a2));
    if (step < aarseth->tight)
        step *= pow(step / aarseth->tight, 0.2);
    return a2 < noise && a3 < 2 * of_sums ? fmax(step, unseen) : step;
}
