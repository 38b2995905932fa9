/* Direct summation: every rank holds all bodies with mass, and sums them for those that it owns. */
#include "direct.h"
#include "direct_kernel.h"
#include <math.h>
#include <stdatomic.h>
#include <string.h>

/* Powers of two that bring the bodies into the range of a float. */
typedef struct {
    double length, speed, mass;
} float_units;

typedef struct {
    body_set *bodies;
    force_law law;
    direct_kernel *in_doubles, *in_floats;
    double *gathered; /* a whole field, in id order */
    double *softened; /* that field likewise, or NULL */
    int64_t *slots;   /* of the bodies that are due */
    double_body *sources;
    float_body *float_sources;
    int64_t source_count; /* -1 until the masses are known */
    bool with_jerk, floats_fit, warned;
    float_units units;
} direct_sum;

static void *create(body_set *bodies, const force_law *law) {
    static direct_kernel *const kernels[][2] = {{direct_doubles_128, direct_floats_128},
                                                {direct_doubles_256, direct_floats_256},
                                                {direct_doubles_512, direct_floats_512}};
    mtn_context *ctx = bodies->ctx;
    if (bodies->count > INT32_MAX)
        mtn_fail(ctx, MTN_BAD_INPUT, "a direct sum takes at most %d bodies", INT32_MAX);
    direct_sum *sum = mtn_alloc(ctx, 1, sizeof *sum);
    if (!sum)
        return NULL;
    *sum = (direct_sum){
        .bodies = bodies,
        .law = *law,
        .in_doubles = kernels[law->vector_bits / 256][0],
        .in_floats = kernels[law->vector_bits / 256][1],
        .gathered = mtn_alloc(ctx, bodies->count, 3 * sizeof(double)),
        .softened = law->by_type ? mtn_alloc(ctx, bodies->count, sizeof(double)) : NULL,
        .slots = mtn_alloc(ctx, bodies->count, sizeof(int64_t)),
        .sources = mtn_alloc(ctx, bodies->count + 1, sizeof(double_body)),
        .float_sources = mtn_alloc(ctx, law->mixed ? bodies->count + 1 : 0, sizeof(float_body)),
        .source_count = -1};
    return sum;
}

static void list_sources(direct_sum *sum) {
    mtn_particles_gather(sum->bodies->particles, sum->bodies->mass, sum->gathered);
    sum->source_count = 0;
    for (int64_t id = 0; mtn_ok(sum->bodies->ctx) && id < sum->bodies->count; id++)
        if (sum->gathered[id] != 0)
            sum->sources[sum->source_count++] = (double_body){.mass = sum->gathered[id], .id = id};
    if (sum->law.by_type)
        mtn_particles_gather(sum->bodies->particles, sum->bodies->softened, sum->softened);
}

/* Copies a vector into the sources' state, and returns its largest component among all bodies. */
static double gather_state(direct_sum *sum, mtn_field *vector, int first) {
    mtn_particles_gather(sum->bodies->particles, vector, sum->gathered);
    for (int64_t j = 0; j < sum->source_count; j++)
        for (int k = 0; k < 3; k++)
            sum->sources[j].state[first + k] = sum->gathered[3 * sum->sources[j].id + k];
    double largest = 0;
    for (int64_t i = 0; sum->law.mixed && i < 3 * sum->bodies->count; i++)
        largest = fabs(sum->gathered[i]) > largest ? fabs(sum->gathered[i]) : largest;
    return largest;
}

static double unit_for(double largest) {
    return largest > 0x1p-200 ? scalbn(1, ilogb(largest)) : 1;
}

static float_body to_floats(const double_body *body, float_units units) {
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
    sum->floats_fit = lightest > 0x1p-90 * sum->units.mass;
    for (int64_t j = 0; j < sum->source_count; j++)
        sum->float_sources[j] = to_floats(&sum->sources[j], sum->units);
}

static void gather_sources(direct_sum *sum, bool with_jerk) {
    if (sum->source_count < 0)
        list_sources(sum);
    sum->with_jerk = with_jerk;
    const double farthest = gather_state(sum, sum->bodies->position, 0);
    const double fastest = with_jerk ? gather_state(sum, sum->bodies->velocity, 3) : 0;
    if (sum->law.mixed)
        narrow_sources(sum, farthest, fastest);
}

/* Two floats hold 48 bits of a coordinate, which leaves 22 in a distance 2^26 times smaller. */
static bool floats_suffice(const float_body *target, const direct_sums sums) {
    double reach = 0x1p-60, size = 0;
    for (int k = 0; k < 3; k++)
        reach += (double)target->state[k] * target->state[k];
    for (int k = 0; k < SUMS; k++)
        size += fabs(sums[k]);
    return isfinite(size) && reach * sums[SUM_CLOSENESS] < 0x1p52;
}

static void restore_units(float_units units, direct_sums sums) {
    const double depth = units.mass / units.length, pull = depth / units.length;
    sums[SUM_DEPTH] *= depth;
    sums[SUM_PULL] *= pull;
    for (int k = 0; k < 3; k++) {
        sums[SUM_ACCELERATION + k] *= pull;
        sums[SUM_JERK + k] *= pull * (units.speed / units.length);
    }
}

static void sum_in_doubles(const direct_sum *sum, const double_body *targets, int count,
                           direct_sums *sums) {
    const direct_sources from = {sum->sources,   sum->source_count, sum->law.softening,
                                 sum->with_jerk, sum->softened,     1};
    sum->in_doubles(&from, targets, count, sums);
}

/* A target that floats cannot serve is summed again in doubles. Returns how many were. */
static int sum_in_floats(const direct_sum *sum, const double_body *targets, int count,
                         direct_sums *sums) {
    const direct_sources from = {
        sum->float_sources, sum->source_count, sum->law.softening / sum->units.length,
        sum->with_jerk,     sum->softened,     1 / (sum->units.length * sum->units.length)};
    float_body narrow[DIRECT_GROUP] = {0};
    for (int i = 0; i < count; i++)
        narrow[i] = to_floats(&targets[i], sum->units);
    sum->in_floats(&from, narrow, count, sums);

    direct_sums wide[DIRECT_GROUP];
    int redone = 0;
    for (int i = 0; i < count; i++) {
        if (floats_suffice(&narrow[i], sums[i])) {
            restore_units(sum->units, sums[i]);
            continue;
        }
        if (redone++ == 0)
            sum_in_doubles(sum, targets, count, wide);
        memcpy(sums[i], wide[i], sizeof wide[i]);
    }
    return redone;
}

/* Where one pass over the targets reads and writes. Without `slots`, target i is in slot i. */
typedef struct {
    const direct_sum *sum;
    const int64_t *slots;
    bool in_place;
    const double *position, *velocity;
    double *acceleration, *potential;
    force_rates *rates;
    atomic_llong in_doubles; /* targets */
} pass;

static void sum_group(int64_t first, int64_t end, int thread, void *user) {
    (void)thread;
    pass *job = user;
    const direct_sum *sum = job->sum;
    const int count = (int)(end - first);
    double_body targets[DIRECT_GROUP];
    for (int i = 0; i < count; i++) {
        const int64_t slot = job->slots ? job->slots[first + i] : first + i;
        targets[i] = (double_body){.id = mtn_layout_id(sum->bodies->layout, slot)};
        memcpy(targets[i].state, &job->position[3 * slot], 3 * sizeof(double));
        if (sum->with_jerk)
            memcpy(targets[i].state + 3, &job->velocity[3 * slot], 3 * sizeof(double));
    }

    direct_sums sums[DIRECT_GROUP];
    if (sum->floats_fit) {
        job->in_doubles += sum_in_floats(sum, targets, count, sums);
    } else {
        sum_in_doubles(sum, targets, count, sums);
        job->in_doubles += count;
    }

    const double G = sum->law.G;
    for (int i = 0; i < count; i++) {
        const int64_t at = job->in_place ? job->slots[first + i] : first + i;
        const double *jerk = &sums[i][SUM_JERK];
        for (int k = 0; k < 3; k++)
            job->acceleration[3 * at + k] = G * sums[i][SUM_ACCELERATION + k];
        if (job->potential)
            job->potential[at] = 0 - G * sums[i][SUM_DEPTH];
        if (job->rates)
            job->rates[at] =
                (force_rates){{G * jerk[0], G * jerk[1], G * jerk[2]}, G * sums[i][SUM_PULL]};
    }
}

static void sum_targets(direct_sum *sum, int64_t count, pass *job) {
    mtn_context *ctx = sum->bodies->ctx;
    job->sum = sum;
    job->position = mtn_field_view(sum->bodies->position);
    job->velocity = mtn_field_view(sum->bodies->velocity);
    mtn_parallel_for(ctx, count, DIRECT_GROUP, sum_group, job);
    if (sum->law.mixed && !sum->warned && 2 * job->in_doubles > count) {
        sum->warned = true;
        mtn_note(ctx, "these distances or masses span too much for single precision, so most "
                      "forces are summed in double");
    }
}

int64_t direct_evaluate_rates(void *state, mtn_field *due, mtn_field *rates) {
    direct_sum *sum = state;
    body_set *bodies = sum->bodies;
    mtn_particles_update(bodies->particles);
    gather_sources(sum, rates != NULL);
    const int64_t owned = mtn_layout_owned(bodies->layout);
    pass job = {.acceleration = mtn_field_edit(bodies->acceleration),
                .potential = mtn_field_edit(bodies->potential),
                .rates = rates ? mtn_field_edit(rates) : NULL};
    const unsigned char *is_due = due ? mtn_field_view(due) : NULL;
    int64_t count = is_due ? 0 : owned;
    for (int64_t slot = 0; is_due && slot < owned; slot++)
        if (is_due[slot])
            sum->slots[count++] = slot;
    job.in_place = is_due;
    job.slots = is_due ? sum->slots : NULL;
    sum_targets(sum, count, &job);
    int64_t *work = mtn_field_edit(mtn_particles_work(bodies->particles));
    for (int64_t slot = 0; work && slot < owned; slot++)
        work[slot] = 1 + sum->source_count;
    return count * sum->source_count;
}

void direct_sample(void *state, int64_t count, const int64_t *slots, double *accelerations) {
    pass job = {.slots = slots};
    job.acceleration = accelerations;
    gather_sources(state, false);
    sum_targets(state, count, &job);
}

static int64_t evaluate(void *state, mtn_field *due) {
    return direct_evaluate_rates(state, due, NULL);
}

const force_method direct_method = {create, evaluate};
