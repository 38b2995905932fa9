/* Runs a kernel on the pairs within the cutoff. They are picked from the lists anew each time, so
 * that the kernel cannot tell when or where the lists were made. */
#include "neighbours.h"

#include "loop/check_ranges.h"
#include <math.h>

/* Few enough for their pairs to stay in the first-level cache. */
enum { RANGE = 8, RANGES_A_TURN = 8 };

typedef struct {
    int64_t room;
    int32_t *other;
    double *offset[3], *squared;
} pair_arrays;

typedef struct {
    mtn_particles *particles;
    mtn_pair_kernel *kernel;
    void *user;
    int beyond[3];       /* images on each side of the nearest that can be within the cutoff */
    int64_t images;      /* in all */
    pair_arrays *arrays; /* by thread */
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

static void run_ranges(int64_t first, int64_t end, int thread, void *user) {
    const pair_loop *loop = user;
    const mtn_particles *particles = loop->particles;
    pair_arrays *arrays = &loop->arrays[thread];
    int64_t *work = particles->work->data, start[RANGE + 1] = {0};
    for (int64_t last; first < end; first = last) {
        last = mtn_min(first + RANGE, end);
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
        const mtn_pairs pairs = {
            first, last, start, arrays->other, {offset[0], offset[1], offset[2]}, arrays->squared};
        loop->kernel(&pairs, loop->user);
    }
}

void mtn_particles_for_pairs(mtn_particles *particles, mtn_pair_kernel *kernel, void *user,
                             int count, mtn_field *const *reads) {
    if (!particles)
        return;
    mtn_context *ctx = particles->ctx;
    MTN_COLLECTIVE(ctx);
    if (!kernel || particles->desc.cutoff == 0)
        mtn_fail(ctx, MTN_FAILED,
                 "mtn_particles_for_pairs needs a kernel, and particles with a cutoff");
    mtn_particles_update(particles);
    for (int k = 0; k < count && mtn_ok(ctx); k++) {
        if (mtn_field_layout(reads[k]) == particles->layout)
            mtn_ghosts_update(reads[k]);
        else
            mtn_fail(ctx, MTN_FAILED,
                     "mtn_particles_for_pairs: reads[%d] is not on these particles", k);
    }
    MTN_PHASE(ctx, "pairs");
    pair_loop loop = {particles, kernel, user, .images = 1};
    for (int axis = 0; axis < 3; axis++) {
        const double period = particles->period[axis];
        loop.beyond[axis] = period > 0 ? (int)floor(particles->desc.cutoff / period + 0.5) : 0;
        loop.images *= 2 * loop.beyond[axis] + 1;
    }
    loop.arrays = mtn_alloc(ctx, ctx->threads, sizeof *loop.arrays);
    if (mtn_checking(ctx))
        mtn_check_ranges(&(mtn_range_loop){particles->layout, __func__, "particle",
                                           (void (*)(void))kernel, count, reads,
                                           particles->positions, .run = run_ranges, .user = &loop});
    else
        mtn_parallel_for(ctx, particles->layout->owned, (int64_t)RANGE * RANGES_A_TURN, run_ranges,
                         &loop);
    for (int thread = 0; loop.arrays && thread < ctx->threads; thread++)
        set_room(ctx, &loop.arrays[thread], 0);
    mtn_free(ctx, loop.arrays);
}
