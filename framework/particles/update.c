/* Hands particles to the ranks that should own them, after their positions have changed. */
#include "neighbours.h"

#include "vector_loop.h"
#include <math.h>

static double wrapped(double x, double lower, double upper) {
    if ((x >= lower && x < upper) || lower == upper)
        return x;
    const double offset = fmod(x - lower, upper - lower);
    const double inside = (offset < 0 ? upper : lower) + offset;
    return inside >= lower && inside < upper ? inside : lower;
}

static void wrap_slots(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    (void)tallies;
    const mtn_particles *particles = user;
    const mtn_particles_desc *box = &particles->desc;
    double(*x)[3] = particles->positions->data;
    for (int64_t slot = first; slot < first + count; slot++)
        for (int axis = 0; axis < 3; axis++)
            x[slot][axis] = wrapped(x[slot][axis], box->lower[axis], box->upper[axis]);
}

bool mtn_particles_check_positions(mtn_particles *particles) {
    mtn_context *ctx = particles->ctx;
    const int64_t least = mtn_field_first_non_finite(particles->positions);
    if (least >= 0)
        mtn_fail(ctx, MTN_FAILED,
                 "the position of particle %lld is not finite at step %lld; check the initial "
                 "values, or try a smaller time step",
                 (long long)least, (long long)ctx->step);
    mtn_sweep_locally(&(mtn_sweeper){particles->layout, .components = 1}, wrap_slots, particles, 0,
                      NULL);
    /* Fresh ghosts are not sent again, and a distance to an unwrapped one would round otherwise. */
    const mtn_layout *layout = particles->layout;
    if (mtn_ok(ctx) && particles->positions->fresh_halo != MTN_HALO_STALE)
        wrap_slots(layout->owned, layout->slots - layout->owned, NULL, particles);
    return mtn_ok(ctx);
}

/* Each owned slot's key, with the slot as its value. */
static mtn_keyed *keys_of(const mtn_particles *particles) {
    const mtn_layout *layout = particles->layout;
    const double *x = particles->positions->data;
    mtn_keyed *items = mtn_alloc(particles->ctx, layout->owned, sizeof *items);
    if (items)
        mtn_curve_keys(&particles->bounds, mtn_layout_threads(layout), layout->owned, x, items);
    return items;
}

static void cut_curve(mtn_particles *particles) {
    mtn_context *ctx = particles->ctx;
    const int64_t owned = particles->layout->owned, *work = particles->work->data;
    particles->bounds = mtn_bounds_of(ctx, owned, particles->positions->data);
    MTN_SCRATCH mtn_keyed *items = keys_of(particles);
    for (int64_t slot = 0; items && slot < owned; slot++)
        items[slot].value = mtn_max(work[slot], 1);
    mtn_free(ctx, particles->cuts);
    particles->cuts = mtn_cut_keys(ctx, owned, items);
}

static void migrate(mtn_particles *particles) {
    mtn_context *ctx = particles->ctx;
    const int64_t owned = particles->layout->owned;
    mtn_keyed *items = keys_of(particles);
    MTN_SCRATCH int *owners = mtn_alloc(ctx, owned, sizeof *owners);
    for (int64_t slot = 0; owners && slot < owned; slot++)
        owners[slot] = mtn_cut_owner(ctx, particles->cuts, items[slot].key);
    mtn_free(ctx, items);
    mtn_layout_send(particles->layout, owners);
}

/* Takes the items over. */
static void sort_slots(mtn_particles *particles, mtn_keyed *items) {
    if (!items)
        return;
    mtn_sort_keyed(particles->ctx, particles->layout->owned, items);
    mtn_layout_reorder(particles->layout, items);
    mtn_free(particles->ctx, items);
}

static void settle_by_id(mtn_particles *particles) {
    mtn_context *ctx = particles->ctx;
    const mtn_layout *layout = particles->layout;
    if (!mtn_all_max(ctx, particles->settled != layout->generation))
        return;
    int64_t *places = mtn_layout_sum_below(layout, NULL);
    int *owners = mtn_alloc(ctx, layout->owned, sizeof *owners);
    for (int64_t slot = 0; owners && slot < layout->owned; slot++)
        owners[slot] = mtn_block_of(layout->total, ctx->ranks, places[slot]);
    mtn_free(ctx, places);
    mtn_layout_send(particles->layout, owners);
    mtn_free(ctx, owners);
    mtn_keyed *items = mtn_alloc(ctx, layout->owned, sizeof *items);
    for (int64_t slot = 0; items && slot < layout->owned; slot++)
        items[slot] = (mtn_keyed){(uint64_t)layout->ids[slot], slot};
    sort_slots(particles, items);
}

static void list_neighbours(mtn_particles *particles) {
    sort_slots(particles, keys_of(particles)); /* neighbours in space are then near in memory */
    mtn_points points = mtn_points_in_reach(particles);
    mtn_lists_build(particles, &points);
    mtn_ghosts_adopt(particles, &points);
    mtn_free(particles->ctx, points.items);
}

/* The ranks meet here anyway, so they also learn whether any could have written positions unseen.
 */
bool mtn_particles_lists_hold(const mtn_particles *particles) {
    enum { UNTOUCHED, EXPOSED, OUTDATED };
    const int64_t worst = mtn_all_max(particles->ctx, !mtn_lists_hold(particles)      ? OUTDATED
                                                      : particles->positions->exposed ? EXPOSED
                                                                                      : UNTOUCHED);
    if (worst == EXPOSED)
        mtn_field_changed(particles->positions);
    return worst != OUTDATED;
}

static void settle_by_place(mtn_particles *particles) {
    const bool rebalance = mtn_particles_rebalance_due(particles) || !particles->cuts;
    const bool listed = particles->desc.cutoff > 0;
    if (!listed && !rebalance && particles->ctx->ranks == 1)
        return;
    if (listed && !rebalance && mtn_particles_lists_hold(particles))
        return;
    if (rebalance)
        cut_curve(particles);
    if (particles->ctx->ranks > 1 || !listed)
        migrate(particles);
    if (listed)
        list_neighbours(particles);
    if (rebalance)
        mtn_particles_rebalanced(particles);
}

void mtn_particles_settle(mtn_particles *particles) {
    MTN_PHASE(particles->ctx, "migrate");
    if (!mtn_particles_check_positions(particles))
        return;
    if (particles->placement)
        particles->placement->settle(particles);
    else if (particles->desc.decomposition == MTN_BY_ID)
        settle_by_id(particles);
    else
        settle_by_place(particles);
    particles->settled = particles->layout->generation;
}

void mtn_particles_update(mtn_particles *particles) {
    if (!particles)
        return;
    MTN_COLLECTIVE(particles->ctx);
    mtn_particles_settle(particles);
    if (particles->positions->fresh_halo == MTN_HALO_STALE)
        mtn_field_set_ghosts(particles->positions, true);
}
