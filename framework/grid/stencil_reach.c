/* Tells the checks which points of a block a kernel may read. */
#include "boxes.h"

#include <stdio.h>
#include <stdlib.h>

/* The inverse of mtn_slot_at, for points a little way outside the arrays too. */
static void point_at(mtn_stencil_reach reach, int64_t slot, int64_t point[3]) {
    const mtn_subdomain *mine = reach.subdomain;
    for (int axis = 0; axis < 3; axis++)
        point[axis] = (mine->cells.low[axis] + mine->cells.high[axis]) / 2;
    int64_t rest = slot - mtn_slot_at(mine, point);
    for (int axis = reach.dimension - 1; axis >= 0; axis--) {
        const int64_t stride = mine->stride[axis];
        const int64_t steps = (rest + (rest < 0 ? -stride : stride) / 2) / stride;
        point[axis] += steps;
        rest -= steps * stride;
    }
}

mtn_extent mtn_points_around(mtn_stencil_reach reach, int64_t slot, int64_t distance) {
    mtn_extent near;
    point_at(reach, slot, near.low);
    for (int axis = 0; axis < 3; axis++) {
        const int64_t width = axis < reach.dimension ? distance : 0;
        near.high[axis] = near.low[axis] + width + 1;
        near.low[axis] -= width;
    }
    return near;
}

static void add_rows(mtn_context *ctx, mtn_stencil_reach reach, mtn_array *list,
                     mtn_extent points) {
    for (int64_t z = points.low[2]; z < points.high[2]; z++)
        for (int64_t y = points.low[1]; y < points.high[1]; y++) {
            const int64_t first = mtn_slot_at(reach.subdomain, (int64_t[]){points.low[0], y, z});
            mtn_add_slots(ctx, list, first, first + points.high[0] - points.low[0]);
        }
}

/* From a face on a high side, a field at centres reaches one point less far. */
void mtn_stencil_surround(mtn_context *ctx, mtn_stencil_reach reach, int64_t item,
                          const int64_t points[3], mtn_surroundings *slots) {
    add_rows(ctx, reach, &slots->around,
             mtn_points_around(reach, item, reach.halo + MTN_STRAY_REACH));
    mtn_extent near = mtn_points_around(reach, item, reach.halo);
    for (int axis = 0; axis < 3; axis++)
        near.high[axis] = mtn_min(near.high[axis], points[axis] + reach.halo);
    if (reach.diagonals)
        add_rows(ctx, reach, &slots->near, near);
    for (int axis = 0; !reach.diagonals && axis < reach.dimension; axis++) {
        mtn_extent arm = mtn_points_around(reach, item, 0);
        arm.low[axis] = near.low[axis];
        arm.high[axis] = near.high[axis];
        add_rows(ctx, reach, &slots->near, arm);
    }
}

mtn_phrase mtn_stencil_place(mtn_stencil_reach reach, int64_t slot) {
    int64_t at[3];
    point_at(reach, slot, at);
    mtn_phrase phrase;
    int length = snprintf(phrase.text, sizeof phrase.text, "point (%lld", (long long)at[0]);
    for (int axis = 1; axis < reach.dimension; axis++)
        length += snprintf(phrase.text + length, 32, ", %lld", (long long)at[axis]);
    snprintf(phrase.text + length, 2, ")");
    return phrase;
}

const char *mtn_stencil_cure(mtn_stencil_reach reach, int64_t item, int64_t slot) {
    int64_t from[3], to[3], axes = 0, farthest = 0;
    point_at(reach, item, from);
    point_at(reach, slot, to);
    for (int axis = 0; axis < 3; axis++) {
        axes += to[axis] != from[axis];
        farthest = mtn_max(farthest, llabs(to[axis] - from[axis]));
    }
    return axes > 1 && farthest <= reach.halo && !reach.diagonals
               ? "a diagonal neighbour; give the grid `diagonals`"
               : NULL;
}
