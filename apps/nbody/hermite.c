/* The fourth-order Hermite predictor and corrector, with one step for all bodies by Aarseth's rule
 * (Makino and Aarseth, PASJ 44, 141, 1992). */
#include "hermite.h"
#include "gravity/direct/direct.h"
#include <float.h>
#include <math.h>

/* The acceleration and jerk are those at the predicted place, so they cannot be found again from
 * the corrected one, and checkpoints hold them. */
typedef struct {
    double x[3], v[3], a[3], jerk[3];
} motion;

/* The longest step that a body allows, and the body. Of equal steps, the least id counts. */
typedef struct {
    double dt, id;
} request;

/* A run is judged by its pace over this many steps, which outlast any close encounter. */
enum { PACED_STEPS = 20000 };
static const double MANY_STEPS = 1e9, HOPELESS_STEPS = 1e11;

void hermite_open(hermite_stepper *stepper, gravity_field *gravity, step_rule rule, mtn_run *run) {
    *stepper = (hermite_stepper){.gravity = gravity, .rule = rule};
    mtn_layout *layout = gravity->bodies->layout;
    stepper->start = mtn_field_create(layout, "Hermite", MTN_DOUBLE, sizeof(motion) / 8);
    stepper->rates = mtn_field_create(layout, "Jerk", MTN_DOUBLE, sizeof(force_rates) / 8);
    mtn_run_keep(run, stepper->start);
    mtn_run_keep_real(run, "next_dt", &stepper->next_dt);
}

static double norm(const double v[3]) {
    return sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
}

/* A body that feels nothing asks for NaN, which is passed over. */
static void consider(request *least, double dt, const body_set *bodies, int64_t slot) {
    const double id = (double)mtn_layout_id(bodies->layout, slot);
    if (dt < least->dt || (dt == least->dt && id < least->id))
        *least = (request){dt, id};
}

/* Aarseth's rule needs a step to have been taken, and his |a| / |jerk| fails for a body at rest or
 * in balance. So the first step is a small part of the shortest time to fall or to fly past. */
static void start(hermite_stepper *stepper) {
    const body_set *bodies = stepper->gravity->bodies;
    gravity_evaluate(stepper->gravity, stepper->rates);
    const double *a = mtn_field_view(bodies->acceleration);
    const double *potential = mtn_field_view(bodies->potential);
    const force_rates *rates = mtn_field_view(stepper->rates);
    motion *from = mtn_field_edit(stepper->start);
    double shortest = INFINITY;
    for (int64_t i = 0; i < mtn_layout_owned(bodies->layout); i++) {
        for (int k = 0; k < 3; k++) {
            from[i].a[k] = a[3 * i + k];
            from[i].jerk[k] = rates[i].jerk[k];
        }
        const double fall = sqrt(-potential[i]) / rates[i].pull;
        shortest = fmin(shortest, fmin(fall, rates[i].pull / norm(rates[i].jerk)));
    }
    shortest = least_of_all(bodies->ctx, shortest);
    stepper->next_dt = isfinite(shortest) ? sqrt(stepper->rule.eta) * shortest / 16 : 1;
}

static void predict(const hermite_stepper *stepper, double dt) {
    const body_set *bodies = stepper->gravity->bodies;
    double *x = mtn_field_edit(bodies->position), *v = mtn_field_edit(bodies->velocity);
    motion *from = mtn_field_edit(stepper->start);
    const int64_t owned = mtn_layout_owned(bodies->layout);
    for (int64_t i = 0; i < owned; i++, x += 3, v += 3, from++) {
        for (int k = 0; k < 3; k++) {
            from->x[k] = x[k];
            from->v[k] = v[k];
            x[k] += dt * (v[k] + dt / 2 * (from->a[k] + dt / 3 * from->jerk[k]));
            v[k] += dt * (from->a[k] + dt / 2 * from->jerk[k]);
        }
    }
}

/* Aarseth's rule, from the cubic through the step's two ends. Higher derivatives that are lost in
 * rounding, as for a body whose forces cancel, would shrink the step for ever, so they let it grow.
 */
static double step_for(const hermite_stepper *stepper, const motion *from, const double a[3],
                       const force_rates *rates, double dt) {
    double jerk[3], snap[3], crackle[3]; /* times dt, dt^2 and dt^3 */
    for (int k = 0; k < 3; k++) {
        const double drop = from->a[k] - a[k], before = dt * from->jerk[k];
        jerk[k] = dt * rates->jerk[k];
        snap[k] = 6 * drop + 2 * before + 4 * jerk[k];
        crackle[k] = 12 * drop + 6 * (before + jerk[k]);
    }
    const double a0 = norm(a), a1 = norm(jerk), a2 = norm(snap), a3 = norm(crackle);
    const double noise = rates->pull * (stepper->gravity->law.mixed ? 3e-5 : 1e-11);
    const double factor = sqrt(stepper->rule.eta * (a0 * a2 + a1 * a1) / (a1 * a3 + a2 * a2));
    return dt * (a2 < noise && a3 < 2 * noise ? fmax(factor, 1.1) : factor);
}

static request correct(const hermite_stepper *stepper, double dt) {
    const body_set *bodies = stepper->gravity->bodies;
    double *x = mtn_field_edit(bodies->position), *v = mtn_field_edit(bodies->velocity);
    const double *a = mtn_field_view(bodies->acceleration);
    const force_rates *rates = mtn_field_view(stepper->rates);
    motion *from = mtn_field_edit(stepper->start);
    request least = {INFINITY, INFINITY};
    const int64_t owned = mtn_layout_owned(bodies->layout);
    for (int64_t i = 0; i < owned; i++, x += 3, v += 3, a += 3, rates++, from++) {
        consider(&least, step_for(stepper, from, a, rates, dt), bodies, i);
        for (int k = 0; k < 3; k++) {
            const double jerk = rates->jerk[k];
            v[k] = from->v[k] + dt / 2 * (from->a[k] + a[k] + dt / 6 * (from->jerk[k] - jerk));
            x[k] = from->x[k] + dt / 2 * (from->v[k] + v[k] + dt / 6 * (from->a[k] - a[k]));
            from->a[k] = a[k];
            from->jerk[k] = jerk;
        }
    }
    stepper->gravity->stale = true;
    return least;
}

/* The steps still to take at the recent pace, or 0 when no verdict is due. */
static double steps_to_go(hermite_stepper *stepper) {
    const double time = stepper->gravity->bodies->time;
    if (stepper->paced_steps++ == 0)
        stepper->paced_time = time;
    if (stepper->paced_steps <= PACED_STEPS || !isfinite(stepper->rule.end))
        return 0;
    stepper->paced_steps = 0;
    return PACED_STEPS * (stepper->rule.end - time) / (time - stepper->paced_time);
}

static void adapt(hermite_stepper *stepper, request mine) {
    const body_set *bodies = stepper->gravity->bodies;
    const double allowed = least_of_all(bodies->ctx, mine.dt), to_go = steps_to_go(stepper);
    const double longest = isfinite(allowed) || isfinite(stepper->rule.end) ? 2 : 1;
    stepper->next_dt = fmin(allowed, longest * stepper->next_dt);
    if (allowed <= DBL_EPSILON * bodies->time || to_go > HOPELESS_STEPS) {
        const double id = least_of_all(bodies->ctx, mine.dt == allowed ? mine.id : INFINITY);
        gravity_blame(stepper->gravity, isfinite(id) ? (int64_t)id : 0,
                      "and need so short a step that the run would never end");
    } else if (to_go > MANY_STEPS && !stepper->warned) {
        stepper->warned = true;
        mtn_warn(bodies->ctx,
                 "at this pace the run needs %.0e more steps; --softening or a "
                 "larger --eta makes them longer",
                 to_go);
    }
}

void hermite_step(hermite_stepper *stepper, mtn_run *run) {
    if (stepper->next_dt == 0)
        start(stepper);
    const bool adaptive = stepper->rule.dt == 0;
    const double wanted = adaptive ? stepper->next_dt : stepper->rule.dt;
    const double dt = mtn_run_advance(run, wanted);
    predict(stepper, dt);
    gravity_evaluate(stepper->gravity, stepper->rates);
    const request mine = correct(stepper, dt);
    /* A step cut short by a snapshot or the end may be too short to show the higher derivatives. */
    if (adaptive && dt == wanted)
        adapt(stepper, mine);
}
