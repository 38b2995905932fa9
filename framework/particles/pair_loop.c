/* Gets particles and their lists ready for a loop over pairs, and tells the checks what it reads.
 */
#include "pair_loop.h"

#include <math.h>
#include <muntin/pairs.h>

/* A particle's work, until a loop has counted it. */
enum { USUAL_PAIRS = 32 };

/* A batch that ends within a group of lanes would leave some idle. */
static void batch_particles(mtn_particles *particles) {
    const mtn_layout *layout = particles->layout;
    MTN_SCRATCH uint8_t *rim = layout->slots > layout->owned
                                   ? mtn_alloc(particles->ctx, layout->owned + MTN_PAIR_LANES, 1)
                                   : NULL;
    for (int64_t slot = 0; rim && slot < layout->owned; slot++)
        if (particles->lists.of[slot].on_rim)
            memset(rim + slot - slot % MTN_PAIR_LANES, 1, MTN_PAIR_LANES);
    particles->lists.batches = mtn_batches_create(layout, rim, MTN_LONGEST_PAIR_BATCH);
}

void mtn_pair_loop_study(mtn_loop *loop) {
    mtn_particles *particles = ((mtn_pair_loop *)loop)->particles;
    if (!particles->lists.batches.items)
        batch_particles(particles);
    loop->batches = particles->lists.batches;
}

/* The ranks are to share the work of this step's subset, and not that of the last loop. */
static void expect_work(mtn_particles *particles, const uint8_t *chosen) {
    const bool listed = particles->lists.of && particles->settled == particles->layout->generation;
    int64_t *work = particles->work->data;
    for (int64_t slot = 0; slot < particles->layout->owned; slot++)
        if (!chosen[slot])
            work[slot] = 1;
        else if (work[slot] <= 1)
            work[slot] = listed ? particles->lists.of[slot].count : USUAL_PAIRS;
}

void mtn_pair_loop_prepare(mtn_loop *loop) {
    mtn_particles *particles = ((mtn_pair_loop *)loop)->particles;
    if (loop->mask && mtn_ok(loop->ctx))
        expect_work(particles, loop->mask->data);
    if (!loop->in_product || !mtn_particles_lists_hold(particles))
        mtn_particles_settle(particles);
}

static void surround(const mtn_loop *loop, int64_t slot, const mtn_layout *layout,
                     mtn_surroundings *slots) {
    (void)layout;
    const mtn_neighbour_list *list = &((const mtn_pair_loop *)loop)->particles->lists.of[slot];
    for (const int32_t *other = list->others; other < list->others + list->count; other++)
        if (*other != slot) {
            mtn_add_slots(loop->ctx, &slots->around, *other, *other + 1);
            mtn_add_slots(loop->ctx, &slots->near, *other, *other + 1);
        }
}

const struct mtn_watch mtn_pair_watch = {
    .item = "particle",
    .beyond = "which is no neighbour; read only the particles that `other` gives",
    .surround = surround};

mtn_loop *mtn_pair_loop_create(mtn_particles *particles, size_t size, const mtn_loop_kind *kind,
                               void (*kernel)(void), void *user, const char *call) {
    if (!particles)
        return NULL;
    mtn_context *ctx = particles->ctx;
    if (particles->desc.cutoff == 0)
        mtn_fail(ctx, MTN_FAILED, "%s needs particles with a cutoff", call);
    mtn_pair_loop *loop =
        (mtn_pair_loop *)mtn_loop_create(ctx, size, kind, particles->layout, kernel, user, call);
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
