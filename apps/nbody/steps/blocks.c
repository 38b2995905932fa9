/* Divides each step of the run, by powers of two, into the steps of the single bodies. */
#include "blocks.h"
#include "leap.h"
#include <string.h>

typedef struct {
    motion from;
    double wish;         /* the longest step that the body's state allows */
    double since, until; /* the ends of its step, as parts of the run's */
    leap_memory leap;
} body_track;

/* Work is counted in evaluations of all forces. A step of the run is planned to cost at most the
 * first figure, and is cut short at the second, so the run can always be stopped soon. */
enum { PLANNED_WORK = 16, MOST_WORK = 64 };

/* The shortest step, as a part of the run's, whose sums are still exact. */
enum { DEEPEST = 50 };

/* A step of the run, at the part `now` of its length. */
typedef struct {
    const block_stepper *stepper;
    double length, now;
    bool all_due;
    body_track *tracks;
    double (*x)[3], (*v)[3];
    uint8_t *due;
} block_span;

void blocks_open(block_stepper *stepper, gravity_field *gravity, step_rule rule, mtn_run *run) {
    *stepper = (block_stepper){.gravity = gravity, .rule = rule, .pace.end = rule.end};
    mtn_layout *layout = gravity->bodies->layout;
    stepper->tracks = mtn_field_create(layout, "Blocks", MTN_DOUBLE, sizeof(body_track) / 8);
    stepper->due = mtn_field_create(layout, "Due", MTN_BYTE, 1);
    mtn_run_keep(run, stepper->tracks);
    if (rule.method != HERMITE)
        return;
    stepper->rates = mtn_field_create(layout, "Jerk", MTN_DOUBLE, sizeof(force_rates) / 8);
    aarseth_open(&stepper->aarseth, gravity, rule, run);
}

static const double *softenings_of(const body_set *bodies) {
    return bodies->softened ? mtn_field_view(bodies->softened) : NULL;
}

static void start(block_stepper *stepper) {
    const body_set *bodies = stepper->gravity->bodies;
    if (stepper->rates)
        aarseth_start(&stepper->aarseth, stepper->gravity, stepper->rates);
    const double(*x)[3] = mtn_field_view(bodies->position);
    const double(*v)[3] = mtn_field_view(bodies->velocity);
    const double(*a)[3] = mtn_field_view(bodies->acceleration);
    const double *potential = mtn_field_view(bodies->potential), *softened = softenings_of(bodies);
    const force_rates *rates = stepper->rates ? mtn_field_view(stepper->rates) : NULL;
    body_track *tracks = mtn_field_edit(stepper->tracks);
    MTN_FOR_OWNED(bodies->layout, i) {
        motion *from = &tracks[i].from;
        memcpy(from->x, x[i], sizeof from->x);
        memcpy(from->v, v[i], sizeof from->v);
        memcpy(from->a, a[i], sizeof from->a);
        if (rates)
            memcpy(from->jerk, rates[i].jerk, sizeof from->jerk);
        const double wish = rates ? aarseth_first_step(&stepper->aarseth, potential[i], &rates[i])
                                  : leap_wish(stepper->gravity, stepper->rule.eta, stepper->mass,
                                              a[i], potential[i], softened ? softened[i] : 0);
        tracks[i].wish = isfinite(wish) ? wish : 1;
    }
}

/* Moving all bodies on, and building a tree of them, is not free however few are due. */
static double substep_work(const block_stepper *stepper) {
    return stepper->gravity->method == &tree_method ? 1.0 / 32 : 1.0 / 128;
}

/* The longest power of two that some body wishes for, and that is not too much work. */
static double affordable_length(const block_stepper *stepper, double shortest) {
    const body_set *bodies = stepper->gravity->bodies;
    const body_track *tracks = mtn_field_view(stepper->tracks);
    const int lowest = ilogb(shortest);
    double mine[DEEPEST] = {0}, counts[DEEPEST] = {0};
    MTN_FOR_OWNED(bodies->layout, i)
        mine[(int)fmin(ilogb(tracks[i].wish) - lowest, DEEPEST - 1)]++;
    mtn_team_allreduce(bodies->ctx, mine, counts, DEEPEST, MTN_DOUBLE, MTN_SUM);
    const double all = (double)bodies->count;
    double slower = all, busy = substep_work(stepper) * all;
    int level = 0;
    for (; level < DEEPEST - 1; level++) {
        slower -= counts[level];
        busy = 2 * (busy + counts[level]);
        if (slower == 0 || busy + slower > PLANNED_WORK * all)
            break;
    }
    return ldexp(1, lowest + level);
}

/* A length that divides the time keeps the meetings on round times, so that ending at one of those
 * and going on changes no bit. */
static double choose_length(block_stepper *stepper) {
    const body_set *bodies = stepper->gravity->bodies;
    const body_track *tracks = mtn_field_view(stepper->tracks);
    step_request mine = {INFINITY, INFINITY};
    MTN_FOR_OWNED(bodies->layout, i)
        pace_consider(&mine, tracks[i].wish, bodies, i);
    const double shortest = pace_judge(&stepper->pace, stepper->gravity, mine, stepper->substeps);
    if (!stepper->rule.blocks || !mtn_ok(bodies->ctx))
        return shortest;
    const double length = affordable_length(stepper, shortest);
    for (int halvings = 0; halvings < 12; halvings++)
        if (fmod(bodies->time, ldexp(length, -halvings)) == 0)
            return ldexp(length, -halvings);
    return length;
}

/* A body's step divides the time so far, so that bodies with equal steps are due together. A step
 * that the run has stretched to land on its end is not split for that. */
static void schedule(body_track *track, const block_span *span) {
    const double most = fmin(fmax(1.00001 * track->wish / span->length, ldexp(1, -DEEPEST)), 1);
    double part = ldexp(1, ilogb(most));
    while (floor(span->now / part) != span->now / part)
        part /= 2;
    track->since = span->now;
    track->until = span->now + part;
    if (!span->stepper->rates)
        leap_change(&track->leap, &track->from, part * span->length);
}

/* An evaluation may move the bodies between ranks. */
static void find_bodies(block_span *span) {
    const block_stepper *stepper = span->stepper;
    span->tracks = mtn_field_edit(stepper->tracks);
    span->x = mtn_field_edit(stepper->gravity->bodies->position);
    span->v = mtn_field_edit(stepper->gravity->bodies->velocity);
    span->due = mtn_field_edit(stepper->due);
}

static void predict(int64_t first, int64_t end, int thread, void *user) {
    (void)thread;
    const block_span *span = user;
    for (int64_t i = first; i < end; i++) {
        const body_track *track = &span->tracks[i];
        motion_predict(&track->from, (span->now - track->since) * span->length, span->x[i],
                       span->v[i]);
        span->due[i] = span->all_due || track->until == span->now;
    }
}

/* Returns how many of this rank's bodies were due. */
static double correct(const block_span *span) {
    const block_stepper *stepper = span->stepper;
    const body_set *bodies = stepper->gravity->bodies;
    const double(*a)[3] = mtn_field_view(bodies->acceleration), *softened = softenings_of(bodies);
    const force_rates *rates = stepper->rates ? mtn_field_view(stepper->rates) : NULL;
    const double *potential = mtn_field_view(bodies->potential);
    const int64_t owned = mtn_layout_owned(bodies->layout);
    double count = 0;
    for (int64_t i = 0; i < owned; i++) {
        if (!span->due[i])
            continue;
        body_track *track = &span->tracks[i];
        const double dt = (span->now - track->since) * span->length;
        double wish;
        if (rates) {
            wish = aarseth_next_step(&stepper->aarseth, &track->from, a[i], potential[i], &rates[i],
                                     dt, fmax(2 * dt, track->wish));
            motion_correct(&track->from, dt, a[i], rates[i].jerk, span->x[i], span->v[i]);
        } else {
            wish = leap_wish(stepper->gravity, stepper->rule.eta, stepper->mass, a[i], potential[i],
                             softened ? softened[i] : 0);
            leap_kick(&track->leap, &track->from, dt, track->wish, a[i], span->x[i], span->v[i]);
        }
        if (isfinite(wish) || isfinite(stepper->rule.end))
            track->wish = fmin(wish, fmax(track->wish, fmin(2 * track->wish, 4 * dt)));
        schedule(track, span);
        count++;
    }
    return count;
}

static double next_due(const block_span *span) {
    const body_set *bodies = span->stepper->gravity->bodies;
    const int64_t owned = mtn_layout_owned(bodies->layout);
    double next = 1;
    for (int64_t i = 0; i < owned; i++)
        next = span->tracks[i].until < next ? span->tracks[i].until : next;
    return least_of_all(bodies->ctx, next);
}

void blocks_step(block_stepper *stepper, mtn_run *run) {
    const body_set *bodies = stepper->gravity->bodies;
    mtn_context *ctx = bodies->ctx;
    if (stepper->mass == 0)
        stepper->mass = mtn_field_sum(bodies->mass);
    if (mtn_run_current_step(run) == 0)
        start(stepper);
    if (!mtn_ok(ctx))
        return;
    block_span span = {stepper, .length = mtn_run_fit_step(run, choose_length(stepper))};
    find_bodies(&span);
    MTN_FOR_OWNED(bodies->layout, i)
        schedule(&span.tracks[i], &span);
    double work = 0;
    for (stepper->substeps = 0; !span.all_due; stepper->substeps++) {
        span.now = next_due(&span);
        if (!mtn_ok(ctx))
            return;
        span.all_due = span.now == 1 || work > MOST_WORK;
        mtn_parallel_for(ctx, mtn_layout_owned(bodies->layout), 4096, predict, &span);
        gravity_evaluate_due(stepper->gravity, span.all_due ? NULL : stepper->due, stepper->rates);
        if (!mtn_ok(ctx))
            return;
        find_bodies(&span);
        double mine = correct(&span), due = 0;
        mtn_team_allreduce(ctx, &mine, &due, 1, MTN_DOUBLE, MTN_SUM);
        work += due / (double)bodies->count + substep_work(stepper);
    }
    stepper->gravity->stale = stepper->rates != NULL;
    mtn_run_advance(run, span.now * span.length);
}
