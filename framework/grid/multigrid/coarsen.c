/* Makes the conductances of the coarse levels.
 *
 * Couplings across a coarse face add up, as in a Galerkin product with constant interpolation. That
 * alone is twice too stiff, since it leaves out the way from each coarse centre to the face. So
 * part of the resistance inside each pair is put in series, but never more than a uniform medium
 * would have, or the correction would overshoot beside a jump. */
#include "level.h"

#include <math.h>

/* A point smoother damps errors only along strong axes, so only those are halved. */
static const double STRONG = 0.45;

enum { ROWS_AT_ONCE = 64 };

static int64_t rows_of(mtn_extent points) {
    const int64_t rows = (points.high[1] - points.low[1]) * (points.high[2] - points.low[2]);
    return mtn_extent_points(points) > 0 ? rows : 0;
}

static void row_start(mtn_extent points, int64_t row, int64_t at[3]) {
    at[0] = points.low[0];
    at[1] = points.low[1] + row % (points.high[1] - points.low[1]);
    at[2] = points.low[2] + row / (points.high[1] - points.low[1]);
}

static bool owns_layer(const mtn_grid_level *level, int axis, int64_t index, mtn_extent *layer) {
    *layer = level->block.owned;
    const bool owns = layer->low[axis] <= index && index < layer->high[axis];
    layer->low[axis] = index;
    layer->high[axis] = index + 1;
    return owns;
}

/* Each half of the coupling across a seam conducts twice as well as the whole. */
void mtn_level_share_couplings(const mtn_grid_level *level, int axis) {
    const mtn_level_block *block = &level->block;
    float *couplings = level->couplings[axis];
    mtn_extent layer;
    int64_t at[3];
    if (level->size[axis] > level->real[axis]) {
        if (owns_layer(level, axis, 0, &layer))
            MTN_FOR_POINTS(layer, at)
                couplings[mtn_level_slot(block, at)] *= 2;
        mtn_level_move(level->halo, couplings);
        if (owns_layer(level, axis, level->real[axis], &layer))
            MTN_FOR_POINTS(layer, at) {
                const int64_t next[] = {at[0] + (axis == 0), at[1] + (axis == 1),
                                        at[2] + (axis == 2)};
                couplings[mtn_level_slot(block, at)] = couplings[mtn_level_slot(block, next)];
            }
    }
    mtn_level_move(level->halo, couplings);
}

MTN_KERNEL static void invert_rows(int64_t first, int64_t end, int thread, void *user) {
    (void)thread;
    const mtn_grid_level *level = user;
    const mtn_level_block *block = &level->block;
    for (int64_t half = 2 * first, at[3]; half < 2 * end; half++) {
        row_start(block->owned, half / 2, at);
        at[0] += half % 2;
        const int64_t slot = mtn_level_slot(block, at),
                      count = (block->owned.high[0] - at[0] + 1) / 2;
        const int64_t next[] = {mtn_level_column(block, at[0] + 1) - mtn_level_column(block, at[0]),
                                block->stride[1], block->stride[2]};
        float *restrict inverse = level->inverse + slot;
        for (int axis = 0; axis < level->grid->dimension; axis++) {
            const float *couplings = level->couplings[axis] + slot, *leaks = level->solution + slot;
            for (int64_t m = 0; m < count; m++)
                inverse[m] =
                    (axis ? inverse[m] : leaks[m]) + couplings[m] + couplings[m + next[axis]];
        }
        for (int64_t m = 0; m < count; m++) {
            const int alive = inverse[m] > 0;
            inverse[m] = (float)alive / (inverse[m] + (float)(1 - alive));
        }
    }
}

/* In points of the finest level. The last may be narrower, and an extra one has no width. */
static float width_of(const mtn_grid_level *level, int axis, int64_t index) {
    const int64_t full = (int64_t)1 << level->shift[axis];
    if (index < 0 || index >= level->size[axis])
        index = (index + 2 * level->size[axis]) % level->size[axis];
    const int64_t rest = level->layout->layout.brick.whole[axis] - index * full;
    return (float)mtn_max(mtn_min(rest, full), 0);
}

/* Between the centres of a point and its lower neighbour. */
static float distance_below(const mtn_grid_level *level, int axis, int64_t index) {
    const float own = width_of(level, axis, index), lower = width_of(level, axis, index - 1);
    return own == 0     ? (lower + width_of(level, axis, index + 1)) / 4
           : lower == 0 ? (own + width_of(level, axis, index - 2)) / 4
                        : (own + lower) / 2;
}

static bool is_regular(const mtn_grid_level *level, int axis, int64_t index) {
    return index >= 2 && index + 3 < level->real[axis];
}

/* How far the centre of a point's pair lies toward the other point, as a part of the way there. */
static float way_to_centre(const mtn_grid_level *level, int axis, int64_t index) {
    if (is_regular(level, axis, index))
        return 0.5F;
    const float other = width_of(level, axis, index ^ 1);
    return other / (other + width_of(level, axis, index));
}

/* The coarse coupling across the face below `index`, from the sums of the fine couplings in the
 * lower pair, across the face, and in the upper pair. */
static float in_series(const mtn_grid_level *level, int axis, int64_t index, const float sums[3]) {
    float resistance = 1; /* in units of the face's */
    for (int upper = 0; upper < 2; upper++) {
        const float inner = sums[2 * upper];
        if (inner == 0)
            continue;
        const float uniform = is_regular(level, axis, index)
                                  ? 1
                                  : distance_below(level, axis, index - 1 + 2 * upper) /
                                        distance_below(level, axis, index);
        const float actual = sums[1] / inner;
        resistance +=
            way_to_centre(level, axis, index - 1 + upper) * (actual < uniform ? actual : uniform);
    }
    return sums[1] / resistance;
}

/* From a point's slot to that of the point `steps` further along an axis. */
MTN_INLINED int64_t slots_to(const mtn_level_block *block, int axis, int64_t x, int64_t steps) {
    return axis > 0 ? steps * block->stride[axis]
                    : mtn_level_column(block, x + steps) - mtn_level_column(block, x);
}

/* A leak beside a missing neighbour goes through a wall, from which the coarse centre is further.
 */
static float coarse_leak(const mtn_grid_level *level, const int64_t point[3], int64_t slot) {
    const float leak = level->solution[slot];
    float inner[3] = {0}, all = 0, kept = 0;
    for (int axis = 0; axis < level->grid->dimension; axis++) {
        const float *low = level->couplings[axis] + slot;
        const float high = low[slots_to(&level->block, axis, point[0], 1)];
        if (*low == 0 || high == 0)
            all += inner[axis] = *low + high;
    }
    for (int axis = 0; all > 0 && axis < level->grid->dimension; axis++) {
        const bool faces_pair = (level->couplings[axis][slot] > 0) == (point[axis] & 1);
        float part = inner[axis] / all;
        if (part > 0 && faces_pair && mtn_level_halves(level, axis)) {
            const float way = way_to_centre(level, axis, point[axis]);
            part *= fmaxf(1 / (1 + way * leak / all), 1 - way);
        }
        kept += part;
    }
    return all > 0 ? leak * kept : leak;
}

/* The coarse points of a row have their children in the same few rows. */
typedef struct {
    int count;
    int64_t y[4], z[4], slot[4];
} child_rows;

static child_rows rows_under(const mtn_grid_level *level, const int64_t coarse[3]) {
    const int by_y = mtn_level_halves(level, 1), by_z = mtn_level_halves(level, 2);
    child_rows rows = {0};
    for (int64_t z = coarse[2] << by_z; z < mtn_min((coarse[2] + 1) << by_z, level->size[2]); z++)
        for (int64_t y = coarse[1] << by_y; y < mtn_min((coarse[1] + 1) << by_y, level->size[1]);
             y++, rows.count++) {
            rows.y[rows.count] = y;
            rows.z[rows.count] = z;
            rows.slot[rows.count] = mtn_level_row(&level->block, y, z);
        }
    return rows;
}

MTN_INLINED float coupling_of(const mtn_grid_level *level, const child_rows *rows, int axis,
                              int64_t x, int64_t end) {
    const mtn_level_block *block = &level->block;
    const int64_t *along = axis == 1 ? rows->y : rows->z;
    const int64_t below = slots_to(block, axis, x, -1), above = slots_to(block, axis, x, 1);
    float sums[3] = {0};
    for (int row = 0; row < rows->count; row++) {
        if (axis > 0 && along[row] != along[0])
            continue;
        for (int64_t child = x; child < (axis > 0 ? end : x + 1); child++) {
            const float *face =
                level->couplings[axis] + rows->slot[row] + mtn_level_column(block, child);
            sums[0] += face[below];
            sums[1] += face[0];
            sums[2] += face[above];
        }
    }
    if (sums[1] == 0 || level->coarser->real[axis] == 1)
        return 0;
    return mtn_level_halves(level, axis) ? in_series(level, axis, axis > 0 ? along[0] : x, sums)
                                         : sums[1];
}

static void coarsen_rows(int64_t first, int64_t end, int thread, void *user) {
    (void)thread;
    const mtn_grid_level *level = user, *coarser = level->coarser;
    const mtn_level_block *near = &coarser->near;
    const int by_x = mtn_level_halves(level, 0), dimension = level->grid->dimension;
    for (int64_t row = first, at[3]; row < end; row++) {
        row_start(near->owned, row, at);
        child_rows rows = rows_under(level, at);
        for (; at[0] < near->owned.high[0]; at[0]++) {
            const int64_t slot = mtn_level_slot(near, at), x = at[0] << by_x;
            const int64_t beyond = mtn_min(x + 1 + by_x, level->size[0]);
            rows.count *= x < beyond; /* an extra point has no children */
            float leak = 0;
            for (int k = 0; k < rows.count; k++)
                for (int64_t child = x; child < beyond; child++) {
                    const int64_t from = rows.slot[k] + mtn_level_column(&level->block, child);
                    if (level->solution[from] != 0)
                        leak += coarse_leak(level, (int64_t[]){child, rows.y[k], rows.z[k]}, from);
                }
            coarser->solution[slot] = leak;
            coarser->couplings[0][slot] = coupling_of(level, &rows, 0, x, beyond);
            if (dimension > 1)
                coarser->couplings[1][slot] = coupling_of(level, &rows, 1, x, beyond);
            if (dimension > 2)
                coarser->couplings[2][slot] = coupling_of(level, &rows, 2, x, beyond);
        }
    }
}

static unsigned axes_to_halve(const mtn_grid_level *level, const double strengths[3]) {
    double strongest = 0;
    unsigned axes = 0;
    for (int axis = 0; axis < 3; axis++)
        strongest = fmax(strongest, level->real[axis] > 1 ? strengths[axis] : 0);
    for (int axis = 0; axis < 3; axis++)
        axes |= (unsigned)(level->real[axis] > 1 && strengths[axis] >= STRONG * strongest) << axis;
    return axes;
}

/* A coarser level of the right shape is used again, with its plans. */
static void provide_coarser(mtn_grid_level *level, unsigned halved) {
    for (int axis = 0; level->coarser && axis < 3; axis++)
        if (mtn_level_halves(level, axis) != mtn_has_axis(halved, axis)) {
            mtn_grid_level_destroy(level->coarser);
            level->coarser = NULL;
        }
    if (!level->coarser && halved)
        level->coarser = mtn_grid_level_create(level->layout, level, halved);
}

void mtn_level_coarsen(mtn_grid_level *level, const double strengths[3]) {
    mtn_context *ctx = level->grid->ctx;
    const unsigned halved = axes_to_halve(level, strengths);
    mtn_parallel_for(ctx, rows_of(level->block.owned), ROWS_AT_ONCE, invert_rows, level);
    mtn_level_move(level->halo, level->inverse);
    mtn_level_move(level->halo, level->solution);
    provide_coarser(level, halved);
    mtn_grid_level *coarser = level->coarser;
    if (!coarser || !mtn_ok(ctx))
        return;
    mtn_parallel_for(ctx, rows_of(coarser->near.owned), ROWS_AT_ONCE, coarsen_rows, level);
    mtn_level_move(coarser->gather, coarser->solution);
    double weakened[3] = {0};
    for (int axis = 0; axis < level->grid->dimension; axis++) {
        mtn_level_move(coarser->gather, coarser->couplings[axis]);
        mtn_level_share_couplings(coarser, axis);
        weakened[axis] = strengths[axis] / (mtn_has_axis(halved, axis) ? 4 : 1);
    }
    mtn_level_coarsen(coarser, weakened);
}
