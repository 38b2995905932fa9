/* Takes all bodies through one step of Hermite's method: a fixed one, or the shortest they need. */
#include "hermite.h"
#include <string.h>

void hermite_open(hermite_stepper *stepper, gravity_field *gravity, step_rule rule, mtn_run *run) {
    *stepper = (hermite_stepper){.gravity = gravity, .rule = rule, .pace.end = rule.end};
    mtn_layout *layout = gravity->bodies->layout;
    stepper->start = mtn_field_create(layout, "Hermite", MTN_DOUBLE, sizeof(motion) / 8);
    stepper->rates = mtn_field_create(layout, "Jerk", MTN_DOUBLE, sizeof(force_rates) / 8);
    mtn_run_keep(run, stepper->start);
    mtn_run_keep_real(run, "next_dt", &stepper->next_dt);
    aarseth_open(&stepper->aarseth, gravity, rule, run);
}

static void start(hermite_stepper *stepper) {
    const body_set *bodies = stepper->gravity->bodies;
    aarseth_start(&stepper->aarseth, stepper->gravity, stepper->rates);
    const double(*a)[3] = mtn_field_view(bodies->acceleration);
    const double *potential = mtn_field_view(bodies->potential);
    const force_rates *rates = mtn_field_view(stepper->rates);
    motion *from = mtn_field_edit(stepper->start);
    double shortest = INFINITY;
    MTN_FOR_OWNED(bodies->layout, i) {
        memcpy(from[i].a, a[i], sizeof from->a);
        memcpy(from[i].jerk, rates[i].jerk, sizeof from->jerk);
        shortest = fmin(shortest, aarseth_first_step(&stepper->aarseth, potential[i], &rates[i]));
    }
    shortest = least_of_all(bodies->ctx, shortest);
    stepper->next_dt = isfinite(shortest) ? shortest : 1;
}

static void predict(const hermite_stepper *stepper, double dt) {
    const body_set *bodies = stepper->gravity->bodies;
    double *x = mtn_field_edit(bodies->position), *v = mtn_field_edit(bodies->velocity);
    motion *from = mtn_field_edit(stepper->start);
    const int64_t owned = mtn_layout_owned(bodies->layout);
    for (int64_t i = 0; i < owned; i++, x += 3, v += 3, from++) {
        memcpy(from->x, x, sizeof from->x);
        memcpy(from->v, v, sizeof from->v);
        motion_predict(from, dt, x, v);
    }
}

static step_request correct(const hermite_stepper *stepper, double dt) {
    const body_set *bodies = stepper->gravity->bodies;
    double *x = mtn_field_edit(bodies->position), *v = mtn_field_edit(bodies->velocity);
    const double *a = mtn_field_view(bodies->acceleration);
    const double *potential = mtn_field_view(bodies->potential);
    const force_rates *rates = mtn_field_view(stepper->rates);
    motion *from = mtn_field_edit(stepper->start);
    step_request least = {INFINITY, INFINITY};
    const int64_t owned = mtn_layout_owned(bodies->layout);
    for (int64_t i = 0; i < owned; i++, x += 3, v += 3, a += 3, rates++, from++) {
        pace_consider(
            &least,
            aarseth_next_step(&stepper->aarseth, from, a, potential[i], rates, dt, 1.1 * dt),
            bodies, i);
        motion_correct(from, dt, a, rates->jerk, x, v);
    }
    stepper->gravity->stale = true;
    return least;
}

void hermite_step(hermite_stepper *stepper, mtn_run *run) {
    if (stepper->next_dt == 0)
        start(stepper);
    const bool adaptive = stepper->rule.dt == 0;
    const double wanted = adaptive ? stepper->next_dt : stepper->rule.dt;
    const double dt = mtn_run_advance(run, wanted);
    predict(stepper, dt);
    gravity_evaluate(stepper->gravity, stepper->rates);
    const step_request mine = correct(stepper, dt);
    /* A step cut short by a snapshot or the end may be too short to show the higher derivatives. */
    if (!adaptive || dt != wanted)
        return;
    const double allowed = pace_judge(&stepper->pace, stepper->gravity, mine, 1);
    const double longest = isfinite(allowed) || isfinite(stepper->rule.end) ? 2 : 1;
    stepper->next_dt = fmin(allowed, longest * stepper->next_dt);
}
