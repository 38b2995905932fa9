/* Chooses, tries and accepts Gauss-Radau steps. Every rank moves all bodies with mass (sources),
 * and its own massless ones (tracers), so only tracers make the ranks meet, once in a step. */
#include "radau.h"
#include "attempt.h"
#include <float.h>
#include <string.h>

/* The step over the shortest time scale: (7! 1e-9)^(1/7), which leaves errors below rounding (Rein
 * and Spiegel 2015; Pham, Rein and Spiegel 2024). */
static const double STEP_FRACTION = 0.175;
static const double MOST_GROWTH = 4, MOST_FIXED_FRACTION = 4;

/* A run is judged by its pace over this many steps, which outlast any close encounter. */
enum { PACE_WINDOW = 20000, TRACER_GRAIN = 64 };
static const double SLOW_RUN = 1e9, ENDLESS_RUN = 1e11;

/* The body that asks for the shortest step (of equals, the least id), and the work done. */
typedef struct {
    _Alignas(64) double turn;
    int64_t id, interactions;
} verdict;

struct radau_stepper {
    radau_attempt attempt;
    gravity_field *gravity;
    step_rule rule;
    radau_sources_kernel *move_sources;
    radau_tracer_kernel *move_tracer;
    mtn_field *memory; /* an orbit_memory for each body */
    double next_dt;
    verdict *verdicts; /* by thread */
    orbit *tried;      /* by slot: where the attempt leaves a tracer */
    int64_t tried_room;
    double *x, *v; /* from here to `softened`: the fields, during a step */
    orbit_memory *memories;
    const double *mass, *softened;
    int64_t window_steps;
    double window_start;
    bool warned;
};

radau_stepper *radau_open(gravity_field *gravity, step_rule rule, mtn_run *run) {
    mtn_context *ctx = gravity->bodies->ctx;
    radau_stepper *stepper = mtn_alloc(ctx, 1, sizeof *stepper);
    if (!stepper)
        return NULL;
    const int bits = gravity->law.vector_bits;
    *stepper = (radau_stepper){.gravity = gravity,
                               .rule = rule,
                               .move_sources = bits == 512   ? radau_sources_512
                                               : bits == 256 ? radau_sources_256
                                                             : radau_sources_128,
                               .move_tracer = bits == 512   ? radau_tracer_512
                                              : bits == 256 ? radau_tracer_256
                                                            : radau_tracer_128,
                               .memory = mtn_field_create(gravity->bodies->layout, "Radau",
                                                          MTN_DOUBLE, sizeof(orbit_memory) / 8),
                               .verdicts = mtn_alloc(ctx, mtn_threads(ctx), sizeof(verdict))};
    radau_derive(&stepper->attempt.scheme);
    mtn_run_keep(run, stepper->memory);
    mtn_run_keep_real(run, "radau_next_dt", &stepper->next_dt);
    mtn_run_keep_real(run, "radau_last_dt", &stepper->attempt.last_dt);
    return stepper;
}

/* Bodies may have changed ranks and slots since the last step. */
static void find_fields(radau_stepper *stepper) {
    const body_set *bodies = stepper->gravity->bodies;
    stepper->x = mtn_field_edit(bodies->position);
    stepper->v = mtn_field_edit(bodies->velocity);
    stepper->memories = mtn_field_edit(stepper->memory);
    stepper->mass = mtn_field_view(bodies->mass);
    stepper->softened = bodies->softened ? mtn_field_view(bodies->softened) : NULL;
    const int64_t owned = mtn_layout_owned(bodies->layout);
    if (owned > stepper->tried_room) {
        mtn_free(bodies->ctx, stepper->tried);
        stepper->tried = mtn_alloc(bodies->ctx, owned, sizeof(orbit));
        stepper->tried_room = owned;
    }
}

static void load(const radau_stepper *stepper, int64_t slot, radau_body *body) {
    const double softening = stepper->gravity->law.softening;
    memcpy(body->now.x, &stepper->x[3 * slot], sizeof body->now.x);
    memcpy(body->now.v, &stepper->v[3 * slot], sizeof body->now.v);
    body->now.memory = stepper->memories[slot];
    body->softened = stepper->softened ? stepper->softened[slot] : softening * softening;
    body->id = mtn_layout_id(stepper->gravity->bodies->layout, slot);
}

/* Sources are in ascending id. */
static radau_body *source_at(const radau_stepper *stepper, int64_t slot) {
    const int64_t id = mtn_layout_id(stepper->gravity->bodies->layout, slot);
    radau_body *source = stepper->attempt.sources;
    for (int64_t count = stepper->attempt.source_count; count > 1; count -= count / 2)
        source += source[count / 2].id <= id ? count / 2 : 0;
    return source;
}

/* The unit of time is the power of two that brings the greatest G m near 1, so that forces stay
 * within the range of a double in any units. */
static void weigh_sources(radau_attempt *attempt, double G, const double *mass) {
    double heaviest = 0;
    for (int64_t j = 0; j < attempt->source_count; j++)
        heaviest = fmax(heaviest, mass[attempt->sources[j].id]);
    int g_power, mass_power;
    const double g_digits = frexp(G, &g_power);
    (void)frexp(heaviest, &mass_power);
    const int half = (g_power + mass_power) / 2;
    attempt->per_unit = ldexp(1, half);
    for (int64_t j = 0; j < attempt->source_count; j++)
        attempt->sources[j].pull =
            g_digits * ldexp(mass[attempt->sources[j].id], g_power - 2 * half);
}

/* A source is all zeros but on its owner, so a sum of integers copies its bits. */
static void gather_sources(radau_stepper *stepper) {
    const body_set *bodies = stepper->gravity->bodies;
    mtn_context *ctx = bodies->ctx;
    radau_attempt *attempt = &stepper->attempt;
    double *mass = mtn_alloc(ctx, bodies->count, sizeof *mass);
    mtn_particles_gather(bodies->particles, bodies->mass, mass);
    for (int64_t id = 0; mass && id < bodies->count; id++)
        attempt->source_count += mass[id] != 0;
    const int64_t count = attempt->source_count;
    attempt->sources = mtn_alloc(ctx, count, sizeof(radau_body));
    radau_body *mine = mtn_alloc(ctx, count, sizeof(radau_body));
    if (!mass || !attempt->sources || !mine)
        return;
    for (int64_t id = 0, j = 0; id < bodies->count; id++)
        if (mass[id] != 0)
            attempt->sources[j++].id = id;
    MTN_FOR_OWNED(bodies->layout, slot) {
        if (stepper->mass[slot] != 0)
            load(stepper, slot, &mine[source_at(stepper, slot) - attempt->sources]);
    }
    if (mtn_team_allreduce(ctx, mine, attempt->sources, count * (int64_t)(sizeof *mine / 8),
                           MTN_INT64, MTN_SUM))
        weigh_sources(attempt, stepper->gravity->law.G, mass);
    mtn_free(ctx, mine);
    mtn_free(ctx, mass);
}

static double apart(const double a[3], const double b[3]) {
    return hypot(hypot(a[0] - b[0], a[1] - b[1]), a[2] - b[2]);
}

/* A part of the shortest time in which any body falls to a source or flies past it. */
static double first_step(const radau_stepper *stepper) {
    const body_set *bodies = stepper->gravity->bodies;
    const radau_attempt *attempt = &stepper->attempt;
    double shortest = INFINITY;
    MTN_FOR_OWNED(bodies->layout, slot) {
        radau_body body;
        load(stepper, slot, &body);
        for (int64_t j = 0; j < attempt->source_count; j++) {
            const radau_body *source = &attempt->sources[j];
            const double r = hypot(apart(body.now.x, source->now.x),
                                   sqrt(fmax(body.softened, source->softened)));
            const double speed =
                apart(body.now.v, source->now.v) + sqrt(fabs(source->pull) / r) * attempt->per_unit;
            if (source->id != body.id)
                shortest = fmin(shortest, r / speed);
        }
    }
    shortest = least_of_all(bodies->ctx, shortest);
    return isfinite(shortest) ? STEP_FRACTION / 2 * shortest : 1;
}

static void consider(verdict *worst, double turn, int64_t id) {
    if (turn > worst->turn || (turn == worst->turn && id < worst->id)) {
        worst->turn = turn;
        worst->id = id;
    }
}

static void try_tracers(int64_t first, int64_t end, int thread, void *user) {
    const radau_stepper *stepper = user;
    verdict *worst = &stepper->verdicts[thread];
    for (int64_t slot = first; slot < end; slot++) {
        if (stepper->mass[slot] != 0)
            continue;
        radau_body tracer;
        load(stepper, slot, &tracer);
        worst->interactions += stepper->move_tracer(&stepper->attempt, &tracer);
        stepper->tried[slot] = tracer.next;
        consider(worst, tracer.turn, tracer.id);
    }
}

/* Returns the step over the shortest time scale of any body, and this rank's verdict in `mine`. */
static double try_step(radau_stepper *stepper, double dt, verdict *mine) {
    gravity_field *gravity = stepper->gravity;
    const body_set *bodies = gravity->bodies;
    radau_attempt *attempt = &stepper->attempt;
    attempt->dt = dt;
    const int64_t shared = stepper->move_sources(attempt);
    *mine = (verdict){.interactions = mtn_rank(bodies->ctx) == 0 ? shared : 0};
    for (int64_t j = 0; j < attempt->source_count; j++)
        consider(mine, attempt->sources[j].turn, attempt->sources[j].id);
    double most[] = {mine->turn, (double)shared};
    if (attempt->source_count < bodies->count && isfinite(mine->turn)) {
        const int threads = mtn_threads(bodies->ctx);
        memset(stepper->verdicts, 0, (size_t)threads * sizeof(verdict));
        mtn_parallel_for(bodies->ctx, mtn_layout_owned(bodies->layout), TRACER_GRAIN, try_tracers,
                         stepper);
        for (const verdict *one = stepper->verdicts; one < stepper->verdicts + threads; one++) {
            consider(mine, one->turn, one->id);
            mine->interactions += one->interactions;
        }
        const double own[] = {mine->turn, (double)mine->interactions};
        mtn_team_allreduce(bodies->ctx, own, most, 2, MTN_DOUBLE, MTN_MAX);
    }
    gravity->own += NODES * (double)mine->interactions;
    gravity->busiest += NODES * most[1];
    return sqrt(most[0]);
}

static void store(int64_t first, int64_t end, int thread, void *user) {
    (void)thread;
    const radau_stepper *stepper = user;
    for (int64_t slot = first; slot < end; slot++) {
        const orbit *next =
            stepper->mass[slot] != 0 ? &source_at(stepper, slot)->next : &stepper->tried[slot];
        memcpy(&stepper->x[3 * slot], next->x, sizeof next->x);
        memcpy(&stepper->v[3 * slot], next->v, sizeof next->v);
        stepper->memories[slot] = next->memory;
    }
}

static void accept(radau_stepper *stepper) {
    const body_set *bodies = stepper->gravity->bodies;
    radau_attempt *attempt = &stepper->attempt;
    mtn_parallel_for(bodies->ctx, mtn_layout_owned(bodies->layout), 8 * (int64_t)TRACER_GRAIN,
                     store, stepper);
    for (int64_t j = 0; j < attempt->source_count; j++)
        attempt->sources[j].now = attempt->sources[j].next;
    attempt->last_dt = attempt->dt;
    stepper->gravity->stale = true;
}

static void blame(const radau_stepper *stepper, const verdict *mine) {
    mtn_context *ctx = stepper->gravity->bodies->ctx;
    const double turn = -least_of_all(ctx, -mine->turn);
    const double id = least_of_all(ctx, mine->turn == turn ? (double)mine->id : INFINITY);
    gravity_refresh(stepper->gravity); /* which names a body that has only strayed too far */
    if (mtn_ok(ctx))
        gravity_blame(stepper->gravity, (int64_t)id,
                      stepper->rule.dt > 0
                          ? "and need shorter steps, which a run without --dt would choose"
                          : "and need so short a step that the run would never end");
}

static void check_pace(radau_stepper *stepper, const verdict *mine) {
    const body_set *bodies = stepper->gravity->bodies;
    if (stepper->window_steps++ % PACE_WINDOW != 0 || !isfinite(stepper->rule.end))
        return;
    const double pace = (bodies->time - stepper->window_start) / PACE_WINDOW;
    const double to_go = stepper->window_steps > 1 ? (stepper->rule.end - bodies->time) / pace : 0;
    stepper->window_start = bodies->time;
    if (to_go > ENDLESS_RUN)
        blame(stepper, mine);
    else if (to_go > SLOW_RUN && !stepper->warned)
        mtn_warn(bodies->ctx,
                 "at this pace the run needs %.0e more steps; --softening makes them longer",
                 to_go);
    stepper->warned |= to_go > SLOW_RUN;
}

static void fixed_step(radau_stepper *stepper, mtn_run *run) {
    verdict mine;
    if (try_step(stepper, mtn_run_fit_step(run, stepper->rule.dt), &mine) > MOST_FIXED_FRACTION) {
        blame(stepper, &mine);
        return;
    }
    mtn_run_advance(run, stepper->rule.dt);
    accept(stepper);
}

/* A step that proves twice too long is taken again. */
static void controlled_step(radau_stepper *stepper, mtn_run *run) {
    const body_set *bodies = stepper->gravity->bodies;
    if (stepper->next_dt == 0)
        stepper->next_dt = fmax(first_step(stepper), DBL_MIN);
    while (mtn_ok(bodies->ctx)) {
        const double wanted = stepper->next_dt, dt = mtn_run_fit_step(run, wanted);
        verdict mine;
        const double fraction = try_step(stepper, dt, &mine);
        const double allowed = dt * fmax(STEP_FRACTION / fraction, 1. / 16);
        if (allowed < dt && !(allowed > fmax(DBL_EPSILON * bodies->time, DBL_MIN))) {
            blame(stepper, &mine);
        } else if (allowed < dt / 2) {
            stepper->next_dt = allowed;
        } else {
            mtn_run_advance(run, wanted);
            accept(stepper);
            /* A step cut short by a snapshot may be too short to show the derivatives. */
            const bool bounded = fraction > 0 || isfinite(stepper->rule.end);
            if (dt >= wanted && bounded)
                stepper->next_dt = fmin(allowed, MOST_GROWTH * dt);
            check_pace(stepper, &mine);
            return;
        }
    }
}

void radau_step(radau_stepper *stepper, mtn_run *run) {
    mtn_context *ctx = stepper->gravity->bodies->ctx;
    find_fields(stepper);
    if (!stepper->attempt.sources) /* a restart has no state before its first step */
        gather_sources(stepper);
    if (!mtn_ok(ctx))
        return;
    if (stepper->rule.dt > 0)
        fixed_step(stepper, run);
    else
        controlled_step(stepper, run);
}
