/* Direct summation: every rank holds all bodies with mass, and sums them for its share of the
 * targets. */
#include "direct.h"
#include "sources.h"
#include <math.h>
#include <stdatomic.h>
#include <string.h>

/* The interactions that pay for waking a thread, and for sending targets to other ranks. */
enum { WORTH_A_THREAD = 1 << 12, WORTH_SHARING = 1 << 14 };

static void *create(body_set *bodies, const force_law *law) {
    mtn_context *ctx = bodies->ctx;
    if (bodies->count > INT32_MAX)
        mtn_fail(ctx, MTN_BAD_INPUT, "a direct sum takes at most %d bodies", INT32_MAX);
    direct_sum *sum = mtn_alloc(ctx, 1, sizeof *sum);
    if (!sum)
        return NULL;
    const int64_t room = bodies->count + DIRECT_SPARE_SOURCES;
    *sum = (direct_sum){
        .bodies = bodies,
        .law = *law,
        .holdings = mtn_alloc(ctx, mtn_ranks(ctx), sizeof(holding)),
        .bytes = mtn_alloc(ctx, mtn_ranks(ctx), sizeof(int64_t)),
        .mail = mtn_alloc(ctx, mtn_ranks(ctx) > 1 ? bodies->count : 0, sizeof(double_body)),
        .places = mtn_alloc(ctx, bodies->count, sizeof(int32_t)),
        .softened = law->by_type ? mtn_alloc(ctx, bodies->count, sizeof(double)) : NULL,
        .slots = mtn_alloc(ctx, bodies->count, sizeof(int64_t)),
        .sources = mtn_alloc(ctx, room, sizeof(double_body)),
        .float_sources = mtn_alloc(ctx, law->mixed ? room : 0, sizeof(float_body)),
        .source_count = -1};
    return sum;
}

static direct_kernel *kernel_for(const direct_sum *sum, bool in_floats) {
    static direct_kernel *const kernels[][2] = {{direct_doubles_128, direct_floats_128},
                                                {direct_doubles_256, direct_floats_256},
                                                {direct_doubles_512, direct_floats_512}};
    return kernels[sum->law.vector_bits / 256][in_floats];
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
    kernel_for(sum, false)(&from, targets, count, sums);
}

/* A target that floats cannot serve is summed again in doubles. Returns how many were. */
static int sum_in_floats(const direct_sum *sum, const double_body *targets, int count,
                         direct_sums *sums) {
    const direct_sources from = {
        sum->float_sources, sum->source_count, sum->law.softening / sum->units.length,
        sum->with_jerk,     sum->softened,     1 / (sum->units.length * sum->units.length)};
    float_body narrow[DIRECT_GROUP] = {0};
    for (int i = 0; i < count; i++)
        narrow[i] = direct_narrow(&targets[i], sum->units);
    kernel_for(sum, true)(&from, narrow, count, sums);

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

/* One pass over some targets. They are `given`, or else in `slots`, or else all that are owned.
 * Their results go to `sums`, or else into the fields. */
typedef struct {
    const direct_sum *sum;
    const double_body *given;
    const int64_t *slots;
    direct_sums *sums;
    double *acceleration, *potential;
    force_rates *rates;
    atomic_llong in_doubles; /* targets */
} pass;

static void store(const pass *job, int64_t target, const direct_sums sums) {
    const int64_t slot = job->slots ? job->slots[target] : target;
    const double G = job->sum->law.G, *jerk = &sums[SUM_JERK];
    for (int k = 0; k < 3; k++)
        job->acceleration[3 * slot + k] = G * sums[SUM_ACCELERATION + k];
    job->potential[slot] = 0 - G * sums[SUM_DEPTH];
    if (job->rates)
        job->rates[slot] =
            (force_rates){{G * jerk[0], G * jerk[1], G * jerk[2]}, G * sums[SUM_PULL]};
}

static void sum_group(int64_t first, int64_t end, int thread, void *user) {
    (void)thread;
    pass *job = user;
    const direct_sum *sum = job->sum;
    const int count = (int)(end - first);
    double_body loaded[DIRECT_GROUP];
    if (!job->given)
        direct_load(sum, job->slots, first, count, loaded);
    const double_body *targets = job->given ? job->given + first : loaded;

    direct_sums own[DIRECT_GROUP], *sums = job->sums ? job->sums + first : own;
    if (sum->floats_fit) {
        job->in_doubles += sum_in_floats(sum, targets, count, sums);
    } else {
        sum_in_doubles(sum, targets, count, sums);
        job->in_doubles += count;
    }
    for (int i = 0; !job->sums && i < count; i++)
        store(job, first + i, sums[i]);
}

/* Targets that are too few to give each thread a whole group go in smaller ones. */
static void sum_targets(pass *job, int64_t count) {
    mtn_context *ctx = job->sum->bodies->ctx;
    const int64_t each = (count + mtn_threads(ctx) - 1) / mtn_threads(ctx);
    const int lanes = job->sum->law.vector_bits / (job->sum->floats_fit ? 32 : 64);
    int64_t group = DIRECT_GROUP;
    for (int size = 3 * lanes; size >= lanes; size -= 2 * lanes) /* whole passes of any kernel */
        if (size >= each && size * job->sum->source_count >= WORTH_A_THREAD)
            group = size;
    mtn_parallel_for(ctx, count, group, sum_group, job);
}

/* The targets of all ranks together, if their owners would take much longer than all ranks would
 * with even shares, and otherwise 0. */
static int64_t targets_to_share(const direct_sum *sum) {
    const int ranks = mtn_ranks(sum->bodies->ctx);
    int64_t total = 0, most = 0;
    for (int rank = 0; rank < ranks; rank++) {
        total += sum->holdings[rank].targets;
        most = sum->holdings[rank].targets > most ? sum->holdings[rank].targets : most;
    }
    const int64_t spared = most - (total + ranks - 1) / ranks;
    return spared >= 4 && spared * sum->source_count > WORTH_SHARING + 32 * total ? total : 0;
}

/* Each rank sums an even share of all targets, and stores its own. Returns the size of the share.
 */
static int64_t sum_shares(const pass *job, int64_t total) {
    const direct_sum *sum = job->sum;
    mtn_context *ctx = sum->bodies->ctx;
    const int ranks = mtn_ranks(ctx), me = mtn_rank(ctx);
    const int64_t owned = sum->holdings[me].targets;
    direct_sums *sums = mtn_alloc(ctx, total, sizeof *sums);
    if (!sums)
        return 0;
    int64_t before = 0;
    for (int rank = 0; rank < ranks; rank++) {
        sum->bytes[rank] = sum->holdings[rank].targets * (int64_t)sizeof(double_body);
        before += rank < me ? sum->holdings[rank].targets : 0;
    }
    direct_load(sum, job->slots, 0, owned, sum->mail + before);
    mtn_team_allgather(ctx, sum->mail + before, sum->bytes[me], sum->mail, sum->bytes, MTN_BYTE);

    const int64_t first = total * me / ranks, share = total * (me + 1) / ranks - first;
    sum_targets(&(pass){sum, .given = sum->mail + first, .sums = sums + first}, share);
    for (int rank = 0; rank < ranks; rank++)
        sum->bytes[rank] =
            (total * (rank + 1) / ranks - total * rank / ranks) * (int64_t)sizeof *sums;
    if (mtn_team_allgather(ctx, sums + first, sum->bytes[me], sums, sum->bytes, MTN_BYTE))
        for (int64_t i = 0; i < owned; i++)
            store(job, i, sums[before + i]);
    mtn_free(ctx, sums);
    return share;
}

static pass into_fields(const direct_sum *sum, const int64_t *slots, mtn_field *rates) {
    return (pass){sum, .slots = slots, .acceleration = mtn_field_edit(sum->bodies->acceleration),
                  .potential = mtn_field_edit(sum->bodies->potential),
                  .rates = rates ? mtn_field_edit(rates) : NULL};
}

/* Both return how many targets this rank summed. A subset changes from step to step, so no body
 * moves for its sake. */
static int64_t sum_due(direct_sum *sum, mtn_field *due, mtn_field *rates) {
    const unsigned char *is_due = mtn_field_view(due);
    int64_t count = 0;
    for (int64_t slot = 0, owned = mtn_layout_owned(sum->bodies->layout); slot < owned; slot++)
        if (is_due[slot])
            sum->slots[count++] = slot;
    direct_gather(sum, count, rates != NULL);
    pass job = into_fields(sum, sum->slots, rates);
    const int64_t shared = targets_to_share(sum);
    if (shared)
        return sum_shares(&job, shared);
    sum_targets(&job, count);
    return count;
}

static int64_t sum_owned(direct_sum *sum, mtn_field *rates) {
    body_set *bodies = sum->bodies;
    mtn_particles_update(bodies->particles);
    const int64_t owned = mtn_layout_owned(bodies->layout);
    direct_gather(sum, owned, rates != NULL);
    pass job = into_fields(sum, NULL, rates);
    sum_targets(&job, owned);
    if (sum->law.mixed && !sum->warned && 2 * job.in_doubles > owned) {
        sum->warned = true;
        mtn_note(bodies->ctx, "these distances or masses span too much for single precision, so "
                              "most forces are summed in double");
    }
    int64_t *work = mtn_field_edit(mtn_particles_work(bodies->particles));
    for (int64_t slot = 0; work && slot < owned; slot++)
        work[slot] = 1 + sum->source_count;
    return owned;
}

int64_t direct_evaluate_rates(void *state, mtn_field *due, mtn_field *rates) {
    direct_sum *sum = state;
    const int64_t targets = due ? sum_due(sum, due, rates) : sum_owned(sum, rates);
    return targets * sum->source_count;
}

void direct_sample(void *state, int64_t count, const int64_t *slots, double *accelerations) {
    direct_sum *sum = state;
    pass job = {sum, .slots = slots, .sums = mtn_alloc(sum->bodies->ctx, count, sizeof *job.sums)};
    direct_gather(sum, count, false);
    sum_targets(&job, count);
    for (int64_t i = 0; job.sums && i < 3 * count; i++)
        accelerations[i] = sum->law.G * job.sums[i / 3][SUM_ACCELERATION + i % 3];
    mtn_free(sum->bodies->ctx, job.sums);
}

static int64_t evaluate(void *state, mtn_field *due) {
    return direct_evaluate_rates(state, due, NULL);
}

const force_method direct_method = {create, evaluate};
