/* Makes particles, and counts their work. */
#include "particles.h"

#include <math.h>
#include <muntin/collectives.h>
#include <string.h>

/* In units of work. The second stands for the messages of a rebalancing, however few particles. */
enum { MOVE_COST = 40, LEAST_MOVE_COST = 4000 };
enum { MOST_PERIODS_IN_CUTOFF = 16 };

enum { BYTES_OF_A_BARE_PARTICLE = 40 }; /* its id, position and work */

static void check_desc(mtn_context *ctx, const mtn_particles_desc *desc) {
    if (desc->count < 0 || desc->count / ctx->ranks >= INT32_MAX)
        mtn_fail(ctx, MTN_BAD_INPUT,
                 "cannot make %lld particles: a rank holds 0 to 2^31 - 1 of them",
                 (long long)desc->count);
    const double bytes = (double)desc->count * BYTES_OF_A_BARE_PARTICLE;
    mtn_check_node_memory(ctx, bytes / ctx->ranks * ctx->node_ranks, "a set of so many particles",
                          "fewer particles");
    if ((unsigned)desc->decomposition > MTN_BY_ID)
        mtn_fail(ctx, MTN_FAILED, "particles are decomposed MTN_BY_PLACE or MTN_BY_ID");
    const double amounts[] = {desc->cutoff, desc->skin, desc->move_cost};
    static const char *const names[] = {"cutoff", "skin", "move_cost"};
    for (int k = 0; k < 3; k++)
        if (!isfinite(amounts[k]) || amounts[k] < 0)
            mtn_fail(ctx, MTN_BAD_INPUT, "the particles' %s is %g; make it finite and not negative",
                     names[k], amounts[k]);
    if (desc->cutoff > 0 && desc->cutoff < 1e-150)
        mtn_fail(ctx, MTN_BAD_INPUT,
                 "the cutoff %g is under 1e-150, so squared distances underflow; use smaller units",
                 desc->cutoff);
    if (desc->cutoff > 0 && desc->decomposition == MTN_BY_ID)
        mtn_fail(ctx, MTN_FAILED, "particles with a cutoff need MTN_BY_PLACE");
    for (int axis = 0; axis < 3; axis++) {
        const double period = desc->upper[axis] - desc->lower[axis];
        if (!isfinite(period) || period < 0)
            mtn_fail(ctx, MTN_BAD_INPUT,
                     "the particles' box runs from %g to %g in %c; give finite ends in ascending "
                     "order, or equal ones for an open axis",
                     desc->lower[axis], desc->upper[axis], "xyz"[axis]);
        if (period > 0 && desc->cutoff > MOST_PERIODS_IN_CUTOFF * period)
            mtn_fail(ctx, MTN_BAD_INPUT,
                     "the cutoff %g is more than %d times the box's length %g in %c; use a larger "
                     "box",
                     desc->cutoff, MOST_PERIODS_IN_CUTOFF, period, "xyz"[axis]);
    }
}

void mtn_option_rebalance(mtn_context *ctx) {
    mtn_balance_start(ctx);
}

mtn_particles *mtn_particles_create(mtn_context *ctx, const mtn_particles_desc *desc) {
    MTN_COLLECTIVE(ctx);
    mtn_particles made = {.ctx = ctx, .balance = mtn_balance_start(ctx)};
    if (!mtn_options_close(ctx) || !mtn_desc_copy(ctx, &made.desc, sizeof made.desc, desc))
        return NULL;
    check_desc(ctx, &made.desc);
    const mtn_particles_desc *given = &made.desc;
    mtn_check_same(ctx,
                   "count %lld, decomposition %d, cutoff %.17g, skin %.17g, a box from (%.17g, "
                   "%.17g, %.17g) to (%.17g, %.17g, %.17g)",
                   (long long)given->count, given->decomposition, given->cutoff, given->skin,
                   given->lower[0], given->lower[1], given->lower[2], given->upper[0],
                   given->upper[1], given->upper[2]);
    made.desc.skin = made.desc.skin > 0 ? made.desc.skin : made.desc.cutoff / 8;
    if (made.balance.move_cost > 0)
        made.desc.move_cost = made.balance.move_cost;
    made.balance.timed = made.desc.move_cost == 0;
    if (made.balance.timed)
        made.desc.move_cost = MOVE_COST;
    for (int axis = 0; axis < 3; axis++)
        made.period[axis] = made.desc.upper[axis] - made.desc.lower[axis];
    made.next_id = made.desc.count;
    made.layout = mtn_layout_of_blocks(ctx, made.desc.count);
    made.positions = mtn_field_create(made.layout, "Coordinates", MTN_DOUBLE, 3);
    made.work = mtn_field_delist(mtn_field_create(made.layout, "Work", MTN_INT64, 1));
    mtn_field_note(made.positions, MTN_LENT);
    mtn_particles *particles = mtn_duplicate(ctx, &made, 1, sizeof made);
    if (!particles)
        return NULL;
    made.layout->type = &mtn_particles_type;
    made.layout->container = particles;
    for (int64_t slot = 0; slot < made.layout->owned; slot++)
        ((int64_t *)made.work->data)[slot] = 1;
    return particles;
}

static void free_lists(mtn_particles *particles) {
    const mtn_neighbour_lists *lists = &particles->lists;
    for (int thread = 0; lists->entries && thread < particles->ctx->threads; thread++)
        mtn_free(particles->ctx, lists->entries[thread].bytes);
    MTN_FREE_ALL(particles->ctx, lists->of, lists->entries, lists->where, lists->batches.items);
    particles->lists = (mtn_neighbour_lists){0};
}

void mtn_particles_destroy(mtn_particles *particles) {
    if (!particles)
        return;
    mtn_before_loss(particles->ctx, particles->layout, NULL);
    if (particles->carried)
        particles->release_carried(particles);
    if (particles->placement)
        particles->placement->release(particles);
    mtn_layout_destroy(particles->layout);
    mtn_free(particles->ctx, particles->cuts);
    free_lists(particles);
    mtn_free(particles->ctx, particles);
}

mtn_layout *mtn_particles_layout(const mtn_particles *particles) {
    return particles ? particles->layout : NULL;
}

mtn_field *mtn_particles_positions(const mtn_particles *particles) {
    return particles ? particles->positions : NULL;
}

mtn_field *mtn_particles_work(const mtn_particles *particles) {
    return particles ? particles->work : NULL;
}

typedef struct {
    mtn_range_kernel *kernel;
    void *user;
} plain_call;

static void call_on_range(const mtn_range *range, void *user) {
    const plain_call *call = user;
    call->kernel(range->first, range->end, range->thread, call->user);
}

void mtn_particles_for_each(mtn_particles *particles, mtn_range_kernel *kernel, void *user) {
    plain_call call = {kernel, user};
    mtn_loop *loop =
        mtn_layout_loop(mtn_particles_layout(particles), kernel ? call_on_range : NULL, &call);
    if (loop)
        loop->checked = false; /* it declares nothing to be held to */
    mtn_loop_run_undeclared(loop, 0, NULL);
}

static int64_t work_here(const mtn_particles *particles) {
    const int64_t *work = particles->work->data, owned = mtn_layout_owned(particles->layout);
    int64_t sum = 0;
    for (int64_t slot = 0; slot < owned; slot++)
        sum += mtn_max(work[slot], 1);
    return sum;
}

double mtn_particles_imbalance(mtn_particles *particles) {
    if (!particles)
        return NAN;
    MTN_COLLECTIVE(particles->ctx);
    return mtn_imbalance(particles->ctx, work_here(particles));
}

int64_t mtn_particles_rebalances(const mtn_particles *particles) {
    return particles && mtn_ok(particles->ctx) ? mtn_max(particles->balance.shares - 1, 0) : 0;
}

bool mtn_particles_rebalance_due_at(mtn_particles *particles, int64_t work) {
    const double share = (double)particles->layout->total / particles->ctx->ranks;
    return mtn_balance_due(particles->ctx, &particles->balance, work,
                           LEAST_MOVE_COST + particles->desc.move_cost * share);
}

bool mtn_particles_rebalance_due(mtn_particles *particles) {
    return mtn_particles_rebalance_due_at(particles, work_here(particles));
}

void mtn_particles_rebalanced(mtn_particles *particles) {
    mtn_balance_done(particles->ctx, &particles->balance, work_here(particles));
}

void mtn_particles_gather(mtn_particles *particles, const mtn_field *field, void *all) {
    mtn_field_note(field, MTN_READ);
    if (!particles || !field)
        return;
    mtn_context *ctx = particles->ctx;
    MTN_COLLECTIVE(ctx);
    const mtn_layout *layout = particles->layout;
    if (field->layout != layout)
        mtn_fail(ctx, MTN_FAILED, "cannot gather \"%s\", which is not a field of these particles",
                 field->name);
    if (ctx->ranks == 1 && layout->id_end == layout->total && mtn_layout_threads(layout) == 1 &&
        all) {
        const size_t size = field->entry_size;
        for (int64_t slot = 0, owned = mtn_layout_owned(layout); slot < owned; slot++)
            memcpy((char *)all + layout->ids[slot] * size, (char *)field->data + slot * size, size);
        return;
    }
    MTN_SCRATCH int64_t *bytes = mtn_alloc(ctx, ctx->ranks, sizeof *bytes);
    if (!bytes)
        return;
    for (int rank = 0; rank < ctx->ranks; rank++)
        bytes[rank] = mtn_block_size(layout->total, ctx->ranks, rank) * (int64_t)field->entry_size;
    MTN_SCRATCH void *block = mtn_layout_to_id_order(layout, field->entry_size, field->data);
    mtn_team_allgather(ctx, block, bytes[ctx->rank], all, bytes, MTN_BYTE);
}
