/* Makes a grid's particles, and keeps them on their ranks and in the order of their tiles. */
#include "owners.h"

#include <math.h>
#include <muntin/pic.h>

/* In steps of one particle, each of which is a deposit, a sample and a push. */
enum { MOVE_COST = 4 };

/* Sorting costs about as much as so many jumps for each particle. */
enum { JUMPS_IN_A_SORT = 2 };

typedef struct {
    int64_t strays, jumps;
    int64_t least_outside; /* an id, or INT64_MAX */
    mtn_extent occupied[MTN_BLOCKS_HELD];
} survey;

static const mtn_extent NOWHERE = {{INT64_MAX, INT64_MAX, INT64_MAX}, {0}};

MTN_INLINED bool within_axis(const mtn_pic *pic, const double x[3], int axis) {
    const double upper = pic->grid->upper[axis];
    return x[axis] >= pic->grid->blank.lower[axis] &&
           (x[axis] < upper || (x[axis] == upper && !mtn_has_axis(pic->periodic, axis)));
}

MTN_INLINED int64_t tile_of(const mtn_pic *pic, const int64_t cell[3], int dimension) {
    int64_t tile = 0;
    for (int axis = dimension - 1; axis >= 0; axis--)
        tile = tile * ((pic->grid->blank.cells[axis] >> pic->tile_bits) + 1) +
               (cell[axis] >> pic->tile_bits);
    return tile;
}

MTN_INLINED bool holds(const mtn_pic *pic, const mtn_held_part *held, const int64_t cell[3],
                       const int64_t *id, int dimension) {
    if (!mtn_extent_has(&held->block.part.cells, cell, dimension))
        return false;
    return held->whole ||
           mtn_pic_key(pic, &held->block, cell, *id) - held->first < held->end - held->first;
}

MTN_INLINED void enclose(mtn_extent *box, const int64_t low[3], const int64_t high[3]) {
    for (int axis = 0; axis < 3; axis++) {
        box->low[axis] = mtn_min(box->low[axis], low[axis]);
        box->high[axis] = mtn_max(box->high[axis], high[axis]);
    }
}

MTN_INLINED survey survey_slots(const mtn_pic *pic, int64_t first, int64_t end, int *owners,
                                int dimension) {
    const int64_t *ids = pic->particles->layout->ids;
    const double *positions = pic->particles->positions->data;
    survey found = {0, 0, INT64_MAX, {NOWHERE, NOWHERE}};
    mtn_grid_block last = {0};
    for (int64_t slot = first, last_tile = -1; slot < end; slot++) {
        const double *x = positions + 3 * slot;
        for (int axis = 0; axis < 3; axis++)
            if (axis < dimension ? !within_axis(pic, x, axis) : !isfinite(x[axis]))
                found.least_outside = mtn_min(found.least_outside, ids[slot]);
        int64_t cell[3] = {0};
        double fraction[3];
        mtn_pic_locate(pic, x, dimension, cell, fraction);
        const int64_t tile = tile_of(pic, cell, dimension);
        const int64_t next[3] = {cell[0] + 1, cell[1] + 1, cell[2] + 1};
        found.jumps += tile != last_tile;
        last_tile = tile;
        int owner = pic->grid->ctx->rank;
        if (holds(pic, &pic->held[MTN_OWN_BLOCK], cell, ids + slot, dimension)) {
            enclose(&found.occupied[MTN_OWN_BLOCK], cell, next);
        } else if (holds(pic, &pic->held[MTN_HELPED_BLOCK], cell, ids + slot, dimension)) {
            enclose(&found.occupied[MTN_HELPED_BLOCK], cell, next);
        } else {
            found.strays++;
            owner = mtn_pic_owner(pic, (int64_t[]){cell[0], cell[1], cell[2]}, ids[slot], &last);
        }
        if (owners)
            owners[slot] = owner;
    }
    return found;
}

/* Looks at every owned particle, and notes the occupied cells. `owners` may be NULL. */
static survey take_survey(mtn_pic *pic, int *owners) {
    const mtn_layout *layout = pic->particles->layout;
    const int threads = mtn_layout_threads(layout), dimension = pic->grid->dimension;
    const int64_t owned = mtn_layout_owned(layout);
    survey all = {0, 0, INT64_MAX, {NOWHERE, NOWHERE}};
#pragma omp parallel for num_threads(threads)
    for (int thread = 0; thread < threads; thread++) {
        const int64_t first = mtn_block_start(owned, threads, thread);
        const int64_t end = mtn_block_start(owned, threads, thread + 1);
        const survey part = dimension == 1   ? survey_slots(pic, first, end, owners, 1)
                            : dimension == 2 ? survey_slots(pic, first, end, owners, 2)
                                             : survey_slots(pic, first, end, owners, 3);
#pragma omp critical(mtn_survey)
        {
            all.strays += part.strays;
            all.jumps += part.jumps;
            all.least_outside = mtn_min(all.least_outside, part.least_outside);
            for (int k = 0; k < MTN_BLOCKS_HELD; k++)
                enclose(&all.occupied[k], part.occupied[k].low, part.occupied[k].high);
        }
    }
    for (int k = 0; k < MTN_BLOCKS_HELD; k++)
        pic->held[k].occupied = all.occupied[k].high[0] > 0 ? all.occupied[k] : (mtn_extent){0};
    return all;
}

/* The owner of the particle speaks, and the others wait to hear of it. */
static void refuse_outside(const mtn_pic *pic, int64_t id) {
    const mtn_grid *grid = pic->grid;
    const mtn_layout *layout = pic->particles->layout;
    const double(*x)[3] = (const double(*)[3])pic->particles->positions->data;
    for (int64_t slot = 0; slot < layout->owned; slot++)
        for (int axis = 0; layout->ids[slot] == id && axis < grid->dimension; axis++)
            if (!within_axis(pic, x[slot], axis))
                mtn_fail(grid->ctx, MTN_FAILED,
                         "particle %lld has left the grid at step %lld: its %c is %.17g, and the "
                         "walls are at %g and %g; reflect it, or remove it with "
                         "mtn_particles_remove, before the next update, deposit or sample",
                         (long long)id, (long long)grid->ctx->step, "xyz"[axis], x[slot][axis],
                         grid -> blank.lower[axis], grid->upper[axis]);
    mtn_agree(grid->ctx);
}

static void sort_by_tile(mtn_pic *pic) {
    mtn_layout *layout = pic->particles->layout;
    const double *x = pic->particles->positions->data;
    mtn_layout_forget_plan(layout);
    MTN_SCRATCH mtn_keyed *items = mtn_alloc(layout->ctx, layout->owned, sizeof *items);
    if (!items)
        return;
#pragma omp parallel for num_threads(mtn_layout_threads(layout))
    for (int64_t slot = 0; slot < layout->owned; slot++) {
        int64_t cell[3] = {0};
        double fraction[3];
        mtn_pic_locate(pic, x + 3 * slot, pic->grid->dimension, cell, fraction);
        items[slot] = (mtn_keyed){(uint64_t)tile_of(pic, cell, 3), slot};
    }
    mtn_sort_keyed(layout->ctx, layout->owned, items);
    mtn_layout_reorder(layout, items);
    pic->jumps = pic->jumps_when_sorted = take_survey(pic, NULL).jumps;
    pic->jumps_paid = 0;
    pic->surveyed = true;
}

/* Sorts once the jumps that a sort would have saved have cost as much as it does. */
static void keep_in_order(mtn_pic *pic, int64_t jumps) {
    const int64_t owned = pic->particles->layout->owned;
    const int64_t needless = mtn_max(jumps - pic->jumps_when_sorted, 0);
    pic->jumps = jumps;
    pic->jumps_paid += needless;
    if (mtn_all_max(pic->grid->ctx,
                    2 * needless > owned || pic->jumps_paid > JUMPS_IN_A_SORT * owned))
        sort_by_tile(pic);
}

static void settle(mtn_particles *particles) {
    mtn_pic *pic = (mtn_pic *)particles->placement;
    mtn_context *ctx = particles->ctx;
    const bool rebalance = mtn_particles_rebalance_due(particles) || pic->stretch_count == 0;
    if (rebalance)
        mtn_pic_share_out(pic);
    pic->owners = mtn_grow(ctx, pic->owners, particles->layout->owned, sizeof(int));
    const survey found = take_survey(pic, pic->owners);
    int64_t least[] = {found.least_outside, -found.strays};
    if (!mtn_all_reduce(ctx, least, 2, MPI_INT64_T, MPI_MIN))
        return;
    if (least[0] < INT64_MAX) {
        refuse_outside(pic, least[0]);
        return;
    }
    if (least[1] < 0)
        mtn_layout_send(particles->layout, pic->owners);
    pic->surveyed = least[1] == 0;
    keep_in_order(pic, found.jumps);
    if (rebalance)
        mtn_particles_rebalanced(particles);
}

/* A program can write positions unseen, so they are looked at even if they seem unchanged. */
bool mtn_pic_ready(mtn_pic *pic) {
    mtn_context *ctx = pic->grid->ctx;
    bool changed = pic->particles->positions->fresh_halo == MTN_HALO_STALE || !pic->stretch_count;
    if (!changed) {
        const survey found = take_survey(pic, NULL);
        changed = found.strays > 0 || found.least_outside < INT64_MAX ||
                  (pic->surveyed && found.jumps != pic->jumps);
        pic->jumps = found.jumps;
        pic->surveyed = true;
    }
    if (mtn_all_max(ctx, changed))
        mtn_particles_update(pic->particles);
    if (!pic->surveyed && mtn_ok(ctx))
        pic->jumps = take_survey(pic, NULL).jumps;
    pic->surveyed = true;
    return mtn_ok(ctx);
}

static void release(mtn_particles *particles) {
    mtn_pic *pic = (mtn_pic *)particles->placement;
    mtn_context *ctx = particles->ctx;
    for (int k = 0; k < MTN_BLOCKS_HELD; k++) {
        mtn_free(ctx, pic->sums[k]);
        mtn_free(ctx, pic->values[k]);
    }
    for (int thread = 0; thread < ctx->threads; thread++)
        mtn_free(ctx, pic->pools[thread].sums);
    mtn_free(ctx, pic->pools);
    mtn_free(ctx, pic->owners);
    mtn_free(ctx, pic->stretches);
    mtn_free(ctx, pic);
}

mtn_pic *mtn_pic_of(mtn_particles *particles, const char *call) {
    if (particles && !particles->placement)
        mtn_fail(particles->ctx, MTN_FAILED, "%s needs particles from mtn_grid_particles", call);
    return particles && mtn_ok(particles->ctx) ? (mtn_pic *)particles->placement : NULL;
}

static int bits_in(int64_t count) {
    return 64 - __builtin_clzll((uint64_t)count);
}

mtn_particles *mtn_grid_particles(mtn_grid *grid, int64_t count) {
    static const int tile_bits[] = {0, 9, 5, 3}; /* a tile's sums stay in cache */
    if (!grid || !mtn_ok(grid->ctx))
        return NULL;
    mtn_context *ctx = grid->ctx;
    MTN_COLLECTIVE(ctx);
    const mtn_subdomain largest = mtn_subdomain_at(grid, (int[3]){0});
    mtn_pic made = {.placement = {settle, release},
                    .grid = grid,
                    .tile_bits = tile_bits[grid->dimension],
                    .key_bits = MTN_CURVE_BITS - bits_in(ctx->ranks),
                    .cell_bits = bits_in(mtn_extent_points(largest.cells))};
    mtn_particles_desc desc = MTN_PARTICLES(.count = count);
    for (int side = 0; side < 2 * grid->dimension; side += 2) {
        const int axis = side / 2;
        made.cells_per_length[axis] = 1 / grid->blank.spacing[axis];
        if (grid->sides[side].kind != MTN_PERIODIC)
            continue;
        made.periodic |= 1U << axis;
        desc.lower[axis] = grid->blank.lower[axis];
        desc.upper[axis] = grid->upper[axis];
    }
    mtn_particles *particles = made.particles = mtn_particles_create(ctx, &desc);
    made.stretches = mtn_alloc(ctx, 2 * (int64_t)ctx->ranks, sizeof *made.stretches);
    made.pools = mtn_alloc(ctx, ctx->threads, sizeof *made.pools);
    mtn_pic *pic = mtn_duplicate(ctx, &made, 1, sizeof made);
    if (!pic)
        return NULL;
    particles->placement = &pic->placement;
    if (particles->balance.timed)
        particles->desc.move_cost = MOVE_COST;
    return particles;
}
