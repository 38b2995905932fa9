/* Runs a kernel on the pairs within the cutoff. They are picked from the lists anew each time, so
 * that the kernel cannot tell when or where the lists were made. */
#include "neighbours.h"

#include "check/watch.h"
#include <math.h>

/* Few enough for their pairs to stay in the first-level cache. */
enum { RANGE = 8, LONGEST_BATCH = 64 };

typedef struct {
    int64_t room;
    int32_t *other;
    double *offset[3], *squared;
} pair_arrays;

typedef struct {
    mtn_loop loop;
    mtn_particles *particles;
    int beyond[3];        /* images on each side of the nearest that can be within the cutoff */
    int64_t images;       /* in all */
    pair_arrays arrays[]; /* by thread */
} pair_loop;

static void set_room(mtn_context *ctx, pair_arrays *arrays, int64_t room) {
    mtn_free(ctx, arrays->other);
    mtn_free(ctx, arrays->squared);
    *arrays = (pair_arrays){0};
    if (room == 0)
        return;
    int32_t *other = mtn_alloc(ctx, room, sizeof *other);
    double *reals = mtn_alloc(ctx, 4 * room, sizeof *reals);
    if (reals)
        *arrays =
            (pair_arrays){room, other, {reals + room, reals + 2 * room, reals + 3 * room}, reals};
}

/* Writes a pair at `count`, and returns its distance squared. */
static inline double put(const pair_arrays *to, int64_t count, int32_t other, double dx, double dy,
                         double dz) {
    to->other[count] = other;
    to->offset[0][count] = dx;
    to->offset[1][count] = dy;
    to->offset[2][count] = dz;
    return to->squared[count] = dx * dx + dy * dy + dz * dz;
}

static int64_t add_images(const pair_loop *loop, const pair_arrays *to, int64_t count, bool itself,
                          int32_t other, const double nearest[3]) {
    const double *period = loop->particles->period, cutoff = loop->particles->desc.cutoff;
    for (int k = -loop->beyond[2]; k <= loop->beyond[2]; k++)
        for (int j = -loop->beyond[1]; j <= loop->beyond[1]; j++)
            for (int i = -loop->beyond[0]; i <= loop->beyond[0]; i++)
                if (!itself || i || j || k)
                    count += put(to, count, other, nearest[0] + i * period[0],
                                 nearest[1] + j * period[1],
                                 nearest[2] + k * period[2]) < cutoff * cutoff;
    return count;
}

/* Adds a particle's pairs to the `count` that there are, and returns the new count. */
MTN_KERNEL static int64_t add_pairs(const pair_loop *loop, const pair_arrays *arrays, int64_t count,
                                    int64_t slot) {
    const mtn_particles *particles = loop->particles;
    const double *x = particles->positions->data;
    /* Copies, which the stores below cannot be taken to change. */
    const pair_arrays to = *arrays;
    const double centre[] = {x[3 * slot], x[3 * slot + 1], x[3 * slot + 2]};
    const double period[] = {particles->period[0], particles->period[1], particles->period[2]};
    const double limit = particles->desc.cutoff * particles->desc.cutoff;
    const int32_t *others = particles->lists.others + particles->lists.start[slot];
    const int64_t listed = particles->lists.start[slot + 1] - particles->lists.start[slot];
    /* The nearest images wait at the end of the room, and those within the cutoff move up. */
    const int64_t rest = to.room - listed;
#pragma omp simd
    for (int64_t k = 0; k < listed; k++) {
        const int64_t at = 3 * (int64_t)others[k];
        put(&to, rest + k, others[k], mtn_nearest_image(x[at] - centre[0], period[0]),
            mtn_nearest_image(x[at + 1] - centre[1], period[1]),
            mtn_nearest_image(x[at + 2] - centre[2], period[2]));
    }
    for (int64_t k = rest; k < to.room && loop->images > 1; k++)
        count = add_images(loop, arrays, count, to.other[k] == slot, to.other[k],
                           (double[]){to.offset[0][k], to.offset[1][k], to.offset[2][k]});
    for (int64_t k = rest; k < to.room && loop->images == 1; k++) {
        to.other[count] = to.other[k];
        to.squared[count] = to.squared[k];
        for (int axis = 0; axis < 3; axis++)
            to.offset[axis][count] = to.offset[axis][k];
        count += (to.squared[k] < limit) & (to.other[k] != slot);
    }
    return count;
}

static void run(const mtn_loop *base, const mtn_worker *worker, mtn_batch slots) {
    pair_loop *loop = (pair_loop *)base;
    const mtn_particles *particles = loop->particles;
    pair_arrays *arrays = &loop->arrays[worker->thread];
    int64_t *work = particles->work->data, start[RANGE + 1] = {0};
    for (int64_t first = slots.first, last; first < slots.end; first = last) {
        last = mtn_min(first + RANGE, slots.end);
        const int64_t listed = particles->lists.start[last] - particles->lists.start[first];
        const int64_t room = listed * (loop->images + 1);
        if (room > arrays->room)
            set_room(particles->ctx, arrays, room + room / 4);
        if (!arrays->other)
            return;
        for (int64_t slot = first, k = 0; slot < last; slot++, k++) {
            start[k + 1] = add_pairs(loop, arrays, start[k], slot);
            work[slot] = 1 + start[k + 1] - start[k];
        }
        double *const *offset = arrays->offset;
        const mtn_pairs pairs = {.first = first,
                                 .end = last,
                                 .start = start,
                                 .other = arrays->other,
                                 .offset = {offset[0], offset[1], offset[2]},
                                 .distance_squared = arrays->squared,
                                 .thread = worker->thread,
                                 .in = worker->in,
                                 .out = worker->out,
                                 .terms = worker->terms,
                                 .step = base->step};
        ((mtn_pair_kernel *)base->kernel)(&pairs, base->user);
    }
}

static void batch_particles(mtn_particles *particles) {
    const mtn_layout *layout = particles->layout;
    mtn_neighbour_lists *lists = &particles->lists;
    MTN_SCRATCH uint8_t *rim =
        layout->slots > layout->owned ? mtn_alloc(particles->ctx, layout->owned, 1) : NULL;
    const int64_t owned = rim ? layout->owned : 0;
#pragma omp parallel for num_threads(mtn_layout_threads(layout))
    for (int64_t slot = 0; slot < owned; slot++) {
        int32_t highest = 0;
        for (int64_t k = lists->start[slot]; k < lists->start[slot + 1]; k++)
            highest = lists->others[k] > highest ? lists->others[k] : highest;
        rim[slot] = highest >= owned;
    }
    lists->batches = mtn_batches_create(layout, rim, LONGEST_BATCH);
}

static void study(mtn_loop *loop) {
    mtn_particles *particles = ((pair_loop *)loop)->particles;
    if (!particles->lists.batches.items)
        batch_particles(particles);
    loop->batches = particles->lists.batches;
}

static void prepare(mtn_loop *loop) {
    mtn_particles *particles = ((pair_loop *)loop)->particles;
    if (!loop->in_product || !mtn_particles_lists_hold(particles))
        mtn_particles_settle(particles);
}

static void release(mtn_loop *loop) {
    for (int thread = 0; thread < loop->ctx->threads; thread++)
        set_room(loop->ctx, &((pair_loop *)loop)->arrays[thread], 0);
}

static void surround(const mtn_loop *loop, int64_t slot, const mtn_layout *layout,
                     mtn_surroundings *slots) {
    (void)layout;
    const mtn_neighbour_lists *lists = &((const pair_loop *)loop)->particles->lists;
    for (int64_t k = lists->start[slot]; k < lists->start[slot + 1]; k++)
        if (lists->others[k] != slot) {
            mtn_add_slots(loop->ctx, &slots->around, lists->others[k], lists->others[k] + 1);
            mtn_add_slots(loop->ctx, &slots->near, lists->others[k], lists->others[k] + 1);
        }
}

static const struct mtn_watch watch = {
    .item = "particle",
    .beyond = "which is no neighbour; read only the particles that `other` gives",
    .surround = surround};

static mtn_loop *create(mtn_particles *particles, mtn_pair_kernel *kernel, void *user,
                        const char *call) {
    static const mtn_loop_kind pairs = {.region = "pairs",
                                        .watch = &watch,
                                        .prepare = prepare,
                                        .study = study,
                                        .run = run,
                                        .release = release};
    if (!particles)
        return NULL;
    mtn_context *ctx = particles->ctx;
    if (particles->desc.cutoff == 0)
        mtn_fail(ctx, MTN_FAILED, "%s needs particles with a cutoff", call);
    pair_loop *loop =
        (pair_loop *)mtn_loop_create(ctx, sizeof *loop + (size_t)ctx->threads * sizeof(pair_arrays),
                                     &pairs, particles->layout, (void (*)(void))kernel, user, call);
    if (!loop)
        return NULL;
    loop->particles = particles;
    loop->loop.tally_of_work = particles->work;
    loop->images = 1;
    for (int axis = 0; axis < 3; axis++) {
        const double period = particles->period[axis];
        loop->beyond[axis] = period > 0 ? (int)floor(particles->desc.cutoff / period + 0.5) : 0;
        loop->images *= 2 * loop->beyond[axis] + 1;
    }
    mtn_loop_declare(&loop->loop,
                     (mtn_use){particles->positions, .with_halo = true, .vouched = true}, call);
    return &loop->loop;
}

mtn_loop *mtn_particles_pair_loop(mtn_particles *particles, mtn_pair_kernel *kernel, void *user) {
    return create(particles, kernel, user, __func__);
}

void mtn_particles_for_pairs(mtn_particles *particles, mtn_pair_kernel *kernel, void *user,
                             int count, mtn_field *const *reads) {
    MTN_COLLECTIVE(particles ? particles->ctx : NULL);
    mtn_loop_run_undeclared(create(particles, kernel, user, __func__), count, reads);
}
