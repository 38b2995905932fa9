/* Runs a kernel on the pairs within the cutoff. They are picked from the lists anew each time, so
 * that the kernel cannot tell when or where the lists were made. */
#include "pair_loop.h"

/* Few enough for their pairs to stay in the first-level cache. */
enum { RANGE = 8 };

typedef struct {
    int64_t room;
    int32_t *other;
    double *offset[3], *squared;
} pair_arrays;

typedef struct {
    mtn_pair_loop common;
    pair_arrays arrays[]; /* by thread */
} listing_loop;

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

static int64_t add_images(const mtn_pair_loop *loop, const pair_arrays *to, int64_t count,
                          bool itself, int32_t other, const double nearest[3]) {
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
MTN_KERNEL static int64_t add_pairs(const mtn_pair_loop *loop, const pair_arrays *arrays,
                                    int64_t count, int64_t slot) {
    const mtn_particles *particles = loop->particles;
    const double *x = particles->positions->data;
    /* Copies, which the stores below cannot be taken to change. */
    const pair_arrays to = *arrays;
    const double centre[] = {x[3 * slot], x[3 * slot + 1], x[3 * slot + 2]};
    const double period[] = {particles->period[0], particles->period[1], particles->period[2]};
    const double limit = particles->desc.cutoff * particles->desc.cutoff;
    const int32_t *others = particles->lists.of[slot].others;
    const int64_t listed = particles->lists.of[slot].count;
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
    const mtn_pair_loop *loop = (const mtn_pair_loop *)base;
    const mtn_particles *particles = loop->particles;
    pair_arrays *arrays = &((listing_loop *)base)->arrays[worker->thread];
    int64_t *work = particles->work->data, start[RANGE + 1] = {0};
    for (int64_t first = slots.first, last; first < slots.end; first = last) {
        last = mtn_min(first + RANGE, slots.end);
        int64_t listed = 0;
        for (int64_t slot = first; slot < last; slot++)
            listed += particles->lists.of[slot].count;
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

static void release(mtn_loop *loop) {
    for (int thread = 0; thread < loop->ctx->threads; thread++)
        set_room(loop->ctx, &((listing_loop *)loop)->arrays[thread], 0);
}

static mtn_loop *create(mtn_particles *particles, mtn_pair_kernel *kernel, void *user,
                        const char *call) {
    static const mtn_loop_kind pairs = {.region = "pairs",
                                        .watch = &mtn_pair_watch,
                                        .prepare = mtn_pair_loop_prepare,
                                        .study = mtn_pair_loop_study,
                                        .run = run,
                                        .release = release};
    const size_t threads = particles ? (size_t)particles->ctx->threads : 0;
    return mtn_pair_loop_create(particles, sizeof(listing_loop) + threads * sizeof(pair_arrays),
                                &pairs, (void (*)(void))kernel, user, call);
}

mtn_loop *mtn_particles_pair_loop(mtn_particles *particles, mtn_pair_kernel *kernel, void *user) {
    return create(particles, kernel, user, __func__);
}

void mtn_particles_for_pairs(mtn_particles *particles, mtn_pair_kernel *kernel, void *user,
                             int count, mtn_field *const *reads) {
    MTN_COLLECTIVE(particles ? particles->ctx : NULL);
    mtn_loop_run_undeclared(create(particles, kernel, user, __func__), count, reads);
}
