/* Finds ghosts. Ranks show each other a few boxes round their particles, are offered what is near
 * those, and keep the offers that turn out to be neighbours. */
#include "neighbours.h"

#include "array.h"
#include "plan.h"
#include <math.h>
#include <string.h>

/* A stretch of the curve is no box, but its parts nearly are. */
enum { BOXES = 16 };

static void draw_boxes(const mtn_particles *particles, mtn_bounds boxes[BOXES]) {
    const int64_t owned = mtn_layout_owned(particles->layout);
    const double *x = particles->positions->data;
    for (int b = 0; b < BOXES; b++) {
        mtn_bounds box = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
        const int64_t end = mtn_block_start(owned, BOXES, b + 1);
        for (int64_t slot = mtn_block_start(owned, BOXES, b); slot < end; slot++)
            mtn_widen(&box, x + 3 * slot, x + 3 * slot, 0);
        boxes[b] = box;
    }
}

static double greater(double a, double b) {
    return a > b ? a : b;
}

/* An empty box is infinitely far from any other. */
static bool within_reach(const mtn_particles *particles, const double lower[3],
                         const double upper[3], const mtn_bounds *box) {
    double squared = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double ahead = box->lower[axis] - upper[axis],
                     behind = lower[axis] - box->upper[axis];
        const double period = particles->period[axis];
        double gap = greater(ahead, behind);
        if (period > 0)
            gap = -greater(-gap, greater(-ahead, -behind) - period);
        squared += gap > 0 ? gap * gap : 0;
    }
    return squared <= mtn_reach(particles) * mtn_reach(particles);
}

static mtn_point point_at(const mtn_particles *particles, int64_t slot) {
    const double *x = (const double *)particles->positions->data + 3 * slot;
    return (mtn_point){
        {x[0], x[1], x[2]}, particles->layout->ids[slot], particles->ctx->rank, (int32_t)slot};
}

/* Adds the particles that are near one rank's boxes to the offers. */
static void offer(const mtn_particles *particles, const mtn_bounds *mine, const mtn_bounds *theirs,
                  mtn_points *offers) {
    const int64_t owned = particles->layout->owned;
    const double *x = particles->positions->data;
    for (int b = 0; b < BOXES; b++) {
        const mtn_bounds *near[BOXES];
        int near_count = 0;
        for (int other = 0; other < BOXES; other++)
            if (within_reach(particles, mine[b].lower, mine[b].upper, &theirs[other]))
                near[near_count++] = &theirs[other];
        const int64_t first = mtn_block_start(owned, BOXES, b);
        const int64_t end = near_count ? mtn_block_start(owned, BOXES, b + 1) : first;
        offers->items =
            mtn_grow(particles->ctx, offers->items, offers->count + end - first, sizeof(mtn_point));
        for (int64_t slot = first; offers->items && slot < end; slot++)
            for (int k = 0; k < near_count; k++)
                if (within_reach(particles, x + 3 * slot, x + 3 * slot, near[k])) {
                    offers->items[offers->count++] = point_at(particles, slot);
                    break;
                }
    }
}

static mtn_delivery swap_offers(const mtn_particles *particles) {
    mtn_context *ctx = particles->ctx;
    mtn_bounds mine[BOXES];
    MTN_SCRATCH mtn_bounds(*all)[BOXES] = mtn_alloc(ctx, ctx->ranks, sizeof *all);
    MTN_SCRATCH mtn_parcel *parcels = mtn_alloc(ctx, ctx->ranks, sizeof *parcels);
    draw_boxes(particles, mine);
    mtn_all_gather(ctx, mine, sizeof mine, all);
    mtn_points offers = {0};
    for (int rank = 0; rank < ctx->ranks && mtn_ok(ctx); rank++) {
        const int64_t before = offers.count;
        if (rank != ctx->rank)
            offer(particles, mine, all[rank], &offers);
        parcels[rank] = (mtn_parcel){rank, offers.count - before};
    }
    const mtn_delivery offered =
        mtn_deliver(ctx, ctx->ranks, parcels, sizeof(mtn_point), offers.items);
    mtn_free(ctx, offers.items);
    return offered;
}

mtn_points mtn_points_in_reach(const mtn_particles *particles) {
    mtn_context *ctx = particles->ctx;
    const int64_t owned = particles->layout->owned;
    mtn_delivery offered = swap_offers(particles);
    const int64_t count = owned + offered.count;
    if (count > INT32_MAX)
        mtn_fail(ctx, MTN_FAILED, "a rank has 2^31 or more particles within reach; use more ranks");
    mtn_point *points = mtn_alloc(ctx, count, sizeof *points);
    if (!points)
        return (mtn_points){0};
    for (int64_t slot = 0; slot < owned; slot++)
        points[slot] = point_at(particles, slot);
    memcpy(points + owned, offered.records, (size_t)offered.count * sizeof *points);
    mtn_delivery_free(ctx, &offered);
    return (mtn_points){count, points};
}

/* Gives each point that is owned or listed a slot, and returns the number of slots. */
static int64_t number_slots(mtn_neighbour_lists *lists, int64_t owned, int64_t count,
                            int32_t *slot_of) {
    if (count == owned)
        return owned;
    const mtn_neighbour_list *end = lists->of + owned;
    for (const mtn_neighbour_list *list = lists->of; list < end; list++)
        for (int64_t k = 0, length = list->on_rim ? list->count : 0; k < length; k++)
            slot_of[list->others[k]] = 1;
    int32_t slots = 0;
    for (int64_t point = 0; point < count; point++)
        slot_of[point] = point < owned || slot_of[point] ? slots++ : -1;
    for (const mtn_neighbour_list *list = lists->of; list < end; list++)
        for (int64_t k = 0, length = list->on_rim ? list->count : 0; k < length; k++)
            list->others[k] = slot_of[list->others[k]];
    return slots;
}

void mtn_ghosts_adopt(mtn_particles *particles, const mtn_points *points) {
    mtn_context *ctx = particles->ctx;
    mtn_layout *layout = particles->layout;
    const int64_t owned = layout->owned;
    MTN_SCRATCH int32_t *slot_of = mtn_alloc(ctx, points->count, sizeof *slot_of);
    if (!slot_of)
        return;
    const int64_t ghosts = number_slots(&particles->lists, owned, points->count, slot_of) - owned;
    if (ghosts > 0)
        mtn_layout_resize(particles->layout, owned, ghosts);
    MTN_SCRATCH int64_t *slots = mtn_alloc(ctx, ghosts, sizeof *slots);
    MTN_SCRATCH int64_t *owner_slots = mtn_alloc(ctx, ghosts, sizeof *owner_slots);
    MTN_SCRATCH int *owners = mtn_alloc(ctx, ghosts, sizeof *owners);
    for (int64_t k = owned; owners && k < points->count; k++) {
        const mtn_point *point = &points->items[k];
        const int64_t slot = slot_of[k];
        if (slot < 0)
            continue;
        layout->ids[slot] = point->id;
        memcpy((double *)particles->positions->data + 3 * slot, point->x, sizeof point->x);
        slots[slot - owned] = slot;
        owners[slot - owned] = point->rank;
        owner_slots[slot - owned] = point->slot;
    }
    layout->plan = mtn_plan_create(ctx, ghosts, slots, owners, owner_slots);
    if (layout->plan)
        layout->plan->short_lived = true; /* it lasts a few steps */
    mtn_field_ghosts_updated(particles->positions, particles->layout->plan);
}
