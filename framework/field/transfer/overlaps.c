/* Finds where the ranks' bricks overlap, by arithmetic, so that no table has an entry a point. */
#include "overlaps.h"

#include "plan.h"
#include <string.h>

typedef struct {
    int64_t first[3], size[3];
} block;

bool mtn_layouts_share_lattice(const mtn_layout *source, const mtn_layout *target) {
    const int64_t *whole = source->brick.whole;
    return whole[0] > 0 && source->total == whole[0] * whole[1] * whole[2] && !source->ids &&
           !target->ids && memcmp(whole, target->brick.whole, sizeof target->brick.whole) == 0;
}

static block block_of(const mtn_layout *layout) {
    block made = {0};
    for (int axis = 0; layout->owned > 0 && axis < 3; axis++) {
        made.first[axis] = layout->brick.first[axis];
        made.size[axis] = layout->brick.size[axis];
    }
    return made;
}

static block overlap(block a, block b) {
    block both;
    for (int axis = 0; axis < 3; axis++) {
        both.first[axis] = mtn_max(a.first[axis], b.first[axis]);
        both.size[axis] =
            mtn_min(a.first[axis] + a.size[axis], b.first[axis] + b.size[axis]) - both.first[axis];
        if (both.size[axis] <= 0)
            return (block){0};
    }
    return both;
}

static mtn_slots slots_in(const mtn_layout *layout, block part) {
    const mtn_brick *brick = &layout->brick;
    int64_t slot = brick->slot;
    for (int axis = 0; axis < 3; axis++)
        slot += (part.first[axis] - brick->first[axis]) * brick->stride[axis];
    return mtn_slots_of_box(layout->ctx, slot, part.size, brick->stride);
}

mtn_plan *mtn_plan_of_overlaps(const mtn_layout *source, const mtn_layout *target) {
    mtn_context *ctx = source->ctx;
    const block mine[2] = {block_of(source), block_of(target)};
    MTN_SCRATCH block *all = mtn_alloc(ctx, ctx->ranks, sizeof mine);
    MTN_SCRATCH mtn_link *links = mtn_alloc(ctx, ctx->ranks, sizeof *links);
    if (!mtn_all_gather(ctx, mine, sizeof mine, all))
        return NULL;
    int count = 0;
    for (int64_t rank = 0; rank < ctx->ranks; rank++) {
        const block given = overlap(mine[0], all[2 * rank + 1]);
        const block taken = overlap(mine[1], all[2 * rank]);
        if (given.size[0] > 0 || taken.size[0] > 0)
            links[count++] = (mtn_link){(int)rank, .owned = slots_in(source, given),
                                        .ghosts = slots_in(target, taken)};
    }
    return mtn_plan_of_links(ctx, count, mtn_duplicate(ctx, links, count, sizeof *links));
}
