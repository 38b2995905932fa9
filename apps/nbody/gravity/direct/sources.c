/* Gathers the bodies with mass on every rank, in ascending id. */
#include "sources.h"
#include <string.h>

/* The masses never change, so this is done once. */
static void list_sources(direct_sum *sum) {
    const body_set *bodies = sum->bodies;
    double *masses = mtn_alloc(bodies->ctx, bodies->count, sizeof *masses);
    mtn_particles_gather(bodies->particles, bodies->mass, masses);
    sum->per_mass = 1 / force_mass_unit(bodies);
    sum->law.G /= sum->per_mass;
    sum->source_count = 0;
    for (int64_t id = 0; mtn_ok(bodies->ctx) && id < bodies->count; id++)
        if (masses[id] != 0)
            sum->places[id] = (int32_t)sum->source_count++;
    mtn_free(bodies->ctx, masses);
    if (sum->law.by_type)
        mtn_particles_gather(bodies->particles, bodies->softened, sum->softened);
}

static inline void copy_body(const columns *from, int64_t slot, int64_t id, double_body *to) {
    static const double at_rest[3];
    memcpy(to->state, &from->position[3 * slot], sizeof at_rest);
    memcpy(to->state + 3, from->velocity ? &from->velocity[3 * slot] : at_rest, sizeof at_rest);
    to->mass = from->mass[slot] * from->per_mass;
    to->id = id;
}

void direct_load(const direct_sum *sum, const int64_t *slots, int64_t first, int64_t count,
                 double_body *to) {
    const columns from = sum->owned;
    for (int64_t i = 0; i < count; i++) {
        const int64_t slot = slots ? slots[first + i] : first + i;
        copy_body(&from, slot, mtn_layout_id(from.layout, slot), &to[i]);
    }
}

static double unit_for(double largest) {
    return largest > 0x1p-200 ? scalbn(1, ilogb(largest)) : 1;
}

float_body direct_narrow(const double_body *body, float_units units) {
    float_body narrow = {.mass = (float)(body->mass / units.mass), .id = (int32_t)body->id};
    for (int k = 0; k < 6; k++) {
        const double value = body->state[k] / (k < 3 ? units.length : units.speed);
        const volatile float rounded = (float)value; /* GCC 12's vectorizer can drop the rounding */
        narrow.state[k] = rounded;
        narrow.rest[k] = (float)(value - rounded);
    }
    return narrow;
}

static void narrow_sources(direct_sum *sum, double farthest, double fastest) {
    double lightest = INFINITY, heaviest = 0;
    for (int64_t j = 0; j < sum->source_count; j++) {
        lightest = fmin(lightest, sum->sources[j].mass);
        heaviest = fmax(heaviest, sum->sources[j].mass);
    }
    sum->units = (float_units){unit_for(fmax(farthest, sum->law.softening)), unit_for(fastest),
                               unit_for(heaviest)};
    sum->floats_fit = lightest > 0x1p-90 * sum->units.mass && (fastest == 0 || fastest > 0x1p-200);
    for (int64_t j = 0; j < sum->source_count; j++)
        sum->float_sources[j] = direct_narrow(&sum->sources[j], sum->units);
}

static double largest_of(const double *values, int64_t count) {
    double largest = 0;
    for (int64_t i = 0; values && i < count; i++)
        largest = fabs(values[i]) > largest ? fabs(values[i]) : largest;
    return largest;
}

/* Returns the extremes of all ranks. */
static holding exchange_sources(direct_sum *sum, const columns *from, holding all) {
    mtn_context *ctx = sum->bodies->ctx;
    const int64_t owned = mtn_layout_owned(from->layout);
    for (int64_t slot = 0; slot < owned; slot++)
        all.sources += from->mass[slot] != 0;
    if (!mtn_team_allgather(ctx, &all, sizeof all, sum->holdings, NULL, MTN_BYTE))
        return all;
    double_body *mine = sum->mail;
    for (int rank = 0; rank < mtn_ranks(ctx); rank++) {
        const holding *held = &sum->holdings[rank];
        sum->bytes[rank] = held->sources * (int64_t)sizeof *mine;
        mine += rank < mtn_rank(ctx) ? held->sources : 0;
        all.farthest = fmax(all.farthest, held->farthest);
        all.fastest = fmax(all.fastest, held->fastest);
    }
    for (int64_t slot = 0, next = 0; slot < owned; slot++)
        if (from->mass[slot] != 0)
            copy_body(from, slot, mtn_layout_id(from->layout, slot), &mine[next++]);
    if (mtn_team_allgather(ctx, mine, sum->bytes[mtn_rank(ctx)], sum->mail, sum->bytes, MTN_BYTE))
        for (int64_t j = 0; j < sum->source_count; j++)
            sum->sources[sum->places[sum->mail[j].id]] = sum->mail[j];
    return all;
}

void direct_gather(direct_sum *sum, int64_t targets, bool with_jerk) {
    const body_set *bodies = sum->bodies;
    mtn_context *ctx = bodies->ctx;
    if (sum->source_count < 0)
        list_sources(sum);
    sum->with_jerk = with_jerk;
    const columns from = sum->owned = (columns){
        mtn_field_view(bodies->position), with_jerk ? mtn_field_view(bodies->velocity) : NULL,
        mtn_field_view(bodies->mass), bodies->layout, sum->per_mass};
    const int64_t owned = mtn_layout_owned(from.layout);
    if (!mtn_ok(ctx))
        return;
    holding held = {.targets = targets};
    if (sum->law.mixed) {
        held.farthest = largest_of(from.position, 3 * owned);
        held.fastest = largest_of(from.velocity, 3 * owned);
    }
    if (mtn_ranks(ctx) > 1) {
        held = exchange_sources(sum, &from, held);
    } else {
        for (int64_t slot = 0; slot < owned; slot++) {
            const int64_t id = mtn_layout_id(from.layout, slot);
            if (from.mass[slot] != 0)
                copy_body(&from, slot, id, &sum->sources[sum->places[id]]);
        }
    }
    if (sum->law.mixed)
        narrow_sources(sum, held.farthest, held.fastest);
}
