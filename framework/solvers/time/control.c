/* Chooses the steps: judges each by its estimated error, and takes back one that fails. */
#include "rate_sums.h"

#include <float.h>
#include <math.h>
#include <string.h>

static const double SAFETY = 0.9, MOST_GROWTH = 10, LEAST_SHRINK = 0.1, UNSOLVED_SHRINK = 0.25;

/* The first try, as a part of the time until something is due. It is short, so as to miss nothing.
 */
static const double FIRST_TRY = 1e-4;

/* An implicit step that could grow by less than this stays as it is, and so keeps its matrix. */
static const double WORTH_A_MATRIX = 1.5;

/* The shortest step is this part of the time, or at time 0 the second part of the first try. A few
 * such steps pass whatever their error, since no shorter one can resolve a jump in the equations.
 */
static const double SHORTEST = 16 * DBL_EPSILON, SHORTEST_AT_ZERO = 1e-30;
enum { MOST_FORCED = 20, RECOVERED = 1000 };

/* At the edge of a model's range, a step that moves nothing by more than its solver's tolerance
 * still passes. So only a few steps under this part of the time may be unsolved in a row. */
static const double TINY = 1e-7;
enum { MOST_STALLS = 20 };

/* A length may miss its mark by this part, as in a run. */
static const double STRETCH = 1e-6;

/* With a level, a field's size is at least the first part of any that a try has given it, and the
 * second part of the level. The first try is a run of so many steps to the next time that is due.
 */
static const double OF_TRIED = 0.01, OF_LEVEL = 1e-6;
enum { SCOUTING_STEPS = 7 };

enum { ERROR, LARGEST, MEASURES };

typedef struct {
    const mtn_integrator_desc *settings;
    const mtn_evolving *part;
    mtn_rate_sum sum;
} estimate;

MTN_KERNEL static void measure_span(int64_t first, int64_t count, mtn_tally *tallies,
                                    const void *user) {
    const estimate *job = user;
    const double absolute = job->settings->absolute_tolerance, relative = job->settings->tolerance;
    _Alignas(64) double errors[MTN_SPAN], sizes[MTN_SPAN], rooms[2][MTN_SPAN];
    mtn_rate_sum_span(&job->sum, first, count, errors);
    mtn_clear_held(job->part, first, count, errors);
    const double *u = mtn_field_as_doubles(job->part->u, first, count, rooms[0]);
    const double *start = mtn_field_as_doubles(job->part->work[MTN_START], first, count, rooms[1]);
    const double level = job->settings->level ? *job->settings->level : 0;
    for (int64_t i = 0; i < count; i++) {
        const double before = fabs(start[i] - level), after = fabs(u[i] - level);
        sizes[i] = before > after ? before : after;
        errors[i] = fabs(errors[i]);
    }
    for (int64_t i = 0; absolute > 0 && i < count; i++)
        errors[i] /= absolute + relative * sizes[i];
    mtn_tally_add(&tallies[ERROR], count, errors);
    mtn_tally_add(&tallies[LARGEST], count, sizes);
}

/* A field that holds only the rounding errors of others must not set the step. */
static const double LEAST_SCALE = 1e-8;

/* The error over what is allowed, or NaN. It notes the fields' sizes if that is at most 1, unless
 * the step is only `scouting`. */
static double judge(const mtn_integrator *self, double h, bool scouting) {
    const int count = self->count, last = self->table->stages - self->table->implicit;
    mtn_tally tallies[count][MEASURES];
    memset(tallies, 0, sizeof tallies);
    double found[count][MEASURES], largest = 0, worst = 0;
    for (int k = 0; k < count; k++) {
        const mtn_evolving *part = &self->parts[k];
        const estimate job = {&self->settings, part,
                              mtn_rate_sum_of(part, last, self->table->error, h)};
        tallies[k][ERROR] = tallies[k][LARGEST] = (mtn_tally)MTN_TALLY(MTN_MAX);
        mtn_sweep_locally(&(mtn_sweeper){part->u->layout, .components = part->u->entry.components},
                          measure_span, &job, MEASURES, tallies[k]);
    }
    mtn_tally_reduce(self->ctx, count * MEASURES, (mtn_tally *)tallies, (double *)found);
    for (int k = 0; k < count; k++) {
        if (!isless(found[k][ERROR], INFINITY) || !isless(found[k][LARGEST], INFINITY))
            return NAN;
        double *noted = &self->parts[k].largest->value;
        if (self->settings.level)
            *noted = fmax(fmax(*noted, OF_LEVEL * fabs(*self->settings.level)),
                          self->table->implicit ? OF_TRIED * found[k][LARGEST] : 0);
        found[k][LARGEST] = fmax(found[k][LARGEST], *noted);
        largest = fmax(largest, found[k][LARGEST]);
    }
    for (int k = 0; k < count; k++) {
        const double scale = fmax(found[k][LARGEST], LEAST_SCALE * largest);
        const double allowed =
            self->settings.absolute_tolerance > 0 ? 1 : self->settings.tolerance * scale;
        if (found[k][ERROR] > 0)
            worst = fmax(worst, found[k][ERROR] / fmax(allowed, found[k][ERROR] * DBL_MIN));
    }
    for (int k = 0; worst <= 1 && !scouting && k < count; k++)
        self->parts[k].largest->value = found[k][LARGEST];
    return worst;
}

typedef struct {
    const mtn_evolving *part;
    bool restoring;
} backup;

static void copy_state(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    (void)tallies;
    const backup *job = user;
    mtn_field *const own[] = {job->part->u, job->part->rate, job->part->remainder};
    mtn_field *const *copies = &job->part->work[MTN_START];
    for (int k = 0; k < 3; k++)
        mtn_copy_span(job->restoring ? own[k] : copies[k], job->restoring ? copies[k] : own[k],
                      first, count);
}

/* An explicit step saves its start on its way. */
static void save_or_restore(const mtn_integrator *self, bool restoring) {
    for (mtn_evolving *part = self->parts; part < self->parts + self->count; part++) {
        for (int k = 0; self->table->implicit && k < (part->remainder ? 3 : 2); k++)
            mtn_evolving_work(part, MTN_START + k);
        mtn_evolving_update(part, copy_state, &(backup){part, restoring});
        mtn_field_changed(part->rate);
    }
}

static bool try_step(mtn_integrator *self, mtn_time_step step) {
    if (self->table->implicit)
        return mtn_implicit_step(self, step);
    mtn_explicit_step(self, step);
    return true;
}

static void take_fixed_step(mtn_integrator *self, mtn_time_step step) {
    if (!try_step(self, step) && mtn_ok(self->ctx))
        mtn_fail(self->ctx, MTN_FAILED,
                 "the step from time %.9g to %.9g cannot be solved: %s; try a shorter step",
                 step.time, step.end, self->failure);
    self->numbers[MTN_STEPS]->value++;
}

/* The last error damps the swings of an explicit step at its limit of stability (Gustafsson, 1991).
 */
static double growth(const mtn_integrator *self, double error, double last_error) {
    const double power = 1.0 / self->table->error_power;
    const double memory = self->table->implicit || last_error == 0 ? 0 : 0.2 * power;
    const double factor = SAFETY * pow(fmax(error, 1e-30), 0.75 * memory - power) *
                          pow(fmax(last_error, 1e-4), memory);
    const bool stays = self->table->implicit && error <= 1 && factor < WORTH_A_MATRIX;
    return stays ? 1 : fmin(fmax(factor, LEAST_SHRINK), MOST_GROWTH);
}

static void refuse_vanishing_step(const mtn_integrator *self, mtn_time_step step, bool solved,
                                  double error) {
    mtn_fail(self->ctx, MTN_FAILED, "at time %.9g the step has shrunk to %.2g, and still %s",
             step.time, step.length,
             !solved        ? self->failure
             : isnan(error) ? "a value or a rate is not finite"
                            : "its error is too large; the solution may be singular there");
}

/* A field that leaves its level as t squared would otherwise be too inexact at any step. */
static void scout(mtn_integrator *self, double time, double span) {
    const double h = span / SCOUTING_STEPS;
    save_or_restore(self, false);
    for (int k = 0; k < SCOUTING_STEPS; k++)
        if (!try_step(self, (mtn_time_step){time + k * h, h, time + (k + 1) * h}) ||
            isnan(judge(self, h, true)))
            break;
    save_or_restore(self, true);
}

static double take_controlled_step(mtn_integrator *self, double time, double dt,
                                   mtn_step_fitter *fit, void *clock) {
    double *proposal = &self->numbers[MTN_PROPOSAL]->value;
    double *last_error = &self->numbers[MTN_ERROR]->value;
    double *forced = &self->numbers[MTN_FORCED]->value;
    double *stalls = &self->numbers[MTN_STALLS]->value;
    if (*proposal == 0) {
        const double due = fit(clock, fmin(dt, 1e300)), whole = fit(clock, 1e300);
        if (self->settings.level && self->table->implicit && whole < 1e300)
            scout(self, time, whole);
        *proposal = FIRST_TRY * (due < 1e300 ? due : 1);
    }
    const double shortest = time != 0 ? SHORTEST * fabs(time) : SHORTEST_AT_ZERO * *proposal;
    if (self->table->implicit)
        save_or_restore(self, false);
    for (bool rejected = false; mtn_ok(self->ctx); rejected = true) {
        *proposal = fmax(*proposal, shortest);
        mtn_integrator_set_time(self, time); /* which may be the run's own variable */
        const double h = fit(clock, fmin(*proposal, dt));
        const mtn_time_step step = {time, h, time + h};
        const bool solved = try_step(self, step);
        const double error = solved ? judge(self, h, false) : NAN;
        const bool at_limit = *proposal <= shortest;
        if (islessequal(error, 1) || (at_limit && !isnan(error) && ++*forced <= MOST_FORCED)) {
            /* A step that was cut short has a small error, which says little of the next. */
            const double factor = growth(self, error, *last_error);
            const bool cut_short = h < *proposal * (1 - STRETCH);
            if (!cut_short || error > SAFETY)
                *proposal = h * (rejected ? fmin(factor, 1) : factor);
            *last_error = cut_short ? *last_error : fmin(error, 1);
            *forced = h > RECOVERED * shortest ? 0 : *forced;
            *stalls = h > TINY * fabs(time) ? 0 : *stalls;
            self->numbers[MTN_STEPS]->value++;
            return h;
        }
        if (at_limit || (!solved && h < TINY * fabs(time) && ++*stalls > MOST_STALLS))
            refuse_vanishing_step(self, step, solved, error);
        *proposal = h * (!solved        ? UNSOLVED_SHRINK
                         : isnan(error) ? LEAST_SHRINK
                                        : growth(self, error, 0));
        self->numbers[MTN_REJECTIONS]->value++;
        save_or_restore(self, true);
    }
    return 0;
}

double mtn_integrator_step(mtn_integrator *integrator, double time, double dt, mtn_step_fitter *fit,
                           void *clock) {
    if (mtn_has_control(integrator))
        return take_controlled_step(integrator, time, dt, fit, clock);
    const double h = fit(clock, dt);
    if (mtn_ok(integrator->ctx))
        take_fixed_step(integrator, (mtn_time_step){time, h, time + h});
    return h;
}

static double fit_into(void *left, double dt) {
    return dt * (1 + STRETCH) >= *(double *)left ? *(double *)left : dt;
}

/* Where dt nearly divides the span it is taken as it is, so that an implicit method keeps its
 * matrix from call to call. */
static void take_equal_steps(mtn_integrator *self, double from, double to, double dt) {
    const double count = fmax(ceil((to - from) / dt - STRETCH), 1);
    const double h = fabs(count - (to - from) / dt) <= STRETCH ? dt : (to - from) / count;
    for (int64_t k = 1; (double)k <= count && mtn_ok(self->ctx); k++)
        take_fixed_step(self, (mtn_time_step){from + (double)(k - 1) * h, h,
                                              (double)k == count ? to : from + (double)k * h});
}

void mtn_integrator_advance(mtn_integrator *integrator, double from, double to, double dt) {
    if (!mtn_integrator_takes(integrator, dt, __func__))
        return;
    mtn_context *ctx = integrator->ctx;
    MTN_COLLECTIVE(ctx);
    if (!(from <= to && isfinite(to - from) && dt > 0 && (to - from) / dt < 0x1p53))
        mtn_fail(ctx, MTN_FAILED, "%s cannot go from time %g to %g in steps of %g", __func__, from,
                 to, dt);
    else if (!mtn_has_control(integrator) && from < to)
        take_equal_steps(integrator, from, to, dt);
    while (mtn_has_control(integrator) && from < to && mtn_ok(ctx)) {
        double left = to - from;
        const double h = take_controlled_step(integrator, from, dt, fit_into, &left);
        from = h == left ? to : from + h;
    }
    mtn_integrator_set_time(integrator, to);
}
