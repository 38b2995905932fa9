/* Splits the points among the ranks so that each axis in turn is whole, as slabs or as pencils. */
#include "fft.h"

#include <math.h>
#include <string.h>

/* What a message costs, in points that are transformed or moved. */
enum { MESSAGE_COST = 256 };

/* One of the other two axes is split in `sizes[0]` parts, and the later one in `sizes[1]`. */
static void spread(const int sizes[2], int whole_axis, int filler, int along[3]) {
    for (int axis = 0; axis < 3; axis++)
        along[axis] = axis == whole_axis ? filler : sizes[axis - (axis > whole_axis)];
}

static double largest_block(const int64_t whole[3], const int parts[3]) {
    double points = 1;
    for (int axis = 0; axis < 3; axis++)
        points *= (double)mtn_block_size(whole[axis], parts[axis], 0);
    return points;
}

/* The work of the busiest rank. */
static double cost_of(const mtn_fft *fft, const int sizes[2]) {
    int64_t whole[3];
    int before[3], parts[3];
    double cost = 0;
    memcpy(whole, fft->layouts[MTN_POINTS]->brick.whole, sizeof whole);
    memcpy(before, fft->grid->processes.size, sizeof before);
    for (int axis = 0; axis < 3; axis++) {
        spread(sizes, axis, 1, parts);
        cost += largest_block(whole, parts);
        double peers = 1;
        for (int k = 0; k < 3; k++)
            peers *= ceil((double)parts[k] / before[k]);
        if (memcmp(before, parts, sizeof parts) != 0)
            cost +=
                largest_block(whole, before) + largest_block(whole, parts) + MESSAGE_COST * peers;
        whole[axis] = fft->axes[axis].modes;
        memcpy(before, parts, sizeof parts);
    }
    return cost;
}

static void choose_sizes(const mtn_fft *fft, const int given[2], int sizes[2]) {
    const int ranks = fft->ctx->ranks;
    const bool is_given = given[0] || given[1];
    sizes[0] = is_given ? given[0] : ranks;
    sizes[1] = is_given ? given[1] : 1;
    if (is_given && fft->grid->dimension < 3)
        mtn_fail(fft->ctx, MTN_FAILED, "a transform takes `pencils` only in 3 dimensions");
    if (sizes[0] < 1 || (int64_t)sizes[0] * sizes[1] != ranks)
        mtn_fail(fft->ctx, MTN_BAD_INPUT, "pencils of %dx%d do not fit %d ranks", sizes[0],
                 sizes[1], ranks);
    for (int second = 2; !is_given && fft->grid->dimension == 3 && second <= ranks; second++) {
        const int other[2] = {ranks / second, second};
        if (ranks % second == 0 && cost_of(fft, other) <= cost_of(fft, sizes))
            memcpy(sizes, other, sizeof other);
    }
}

/* Adds a step that leads to a layout with those points, which lie densely in its arrays. */
static mtn_fft_step *add_step(mtn_fft *fft, mtn_brick brick, int64_t doubles) {
    mtn_layout made = {
        .ctx = fft->ctx, .type = &mtn_spectrum_type, .container = fft, .owned = 1, .total = 1};
    const bool empty = brick.size[0] * brick.size[1] * brick.size[2] == 0;
    brick.slot = 0;
    for (int axis = 0; axis < 3; axis++) {
        brick.size[axis] *= !empty;
        brick.stride[axis] = mtn_max(made.owned, 1);
        made.owned *= brick.size[axis];
        made.total *= brick.whole[axis];
    }
    made.slots = made.owned;
    made.id_end = made.total;
    made.brick = brick;
    mtn_layout *layout = mtn_duplicate(fft->ctx, &made, 1, sizeof made);
    if (!layout)
        return NULL;
    mtn_fft_step *step = &fft->steps[fft->step_count++];
    *step = (mtn_fft_step){.ends = {fft->layouts[MTN_MODES], layout},
                           .doubles = {fft->components[MTN_MODES], doubles}};
    fft->layouts[MTN_MODES] = layout;
    fft->components[MTN_MODES] = (int)doubles;
    fft->work_size = mtn_max(fft->work_size, made.slots * doubles);
    return step;
}

static void add_transfer(mtn_fft *fft, const int parts[3], const int place[3]) {
    mtn_brick brick = fft->layouts[MTN_MODES]->brick;
    for (int axis = 0; axis < 3; axis++) {
        brick.first[axis] = mtn_block_start(brick.whole[axis], parts[axis], place[axis]);
        brick.size[axis] = mtn_block_size(brick.whole[axis], parts[axis], place[axis]);
    }
    const mtn_entry entry = {MTN_DOUBLE, fft->components[MTN_MODES]};
    mtn_fft_step *step = add_step(fft, brick, entry.components);
    if (!step)
        return;
    const mtn_transfer_desc desc = MTN_TRANSFER(.source = step->ends[MTN_POINTS],
                                                .target = step->ends[MTN_MODES], .entries = &entry);
    step->transfer = mtn_transfer_create(fft->ctx, &desc);
}

static void add_lines(mtn_fft *fft, int axis) {
    const mtn_fft_axis *along = &fft->axes[axis];
    const bool halved = along->kind == MTN_FOURIER_REAL;
    mtn_brick brick = fft->layouts[MTN_MODES]->brick;
    brick.whole[axis] = along->modes;
    brick.size[axis] = fft->layouts[MTN_MODES]->owned > 0 ? along->modes : 0;
    mtn_fft_step *step = add_step(fft, brick, (int64_t)fft->components[MTN_MODES] << halved);
    if (!step)
        return;
    step->in_place = !halved && step != fft->steps;
    step->lines = mtn_lines_create(fft->ctx, along, axis, &step->ends[MTN_POINTS]->brick,
                                   step->doubles[MTN_POINTS]);
    for (int k = 0; axis == 0 && k < fft->grid->dimension; k++)
        step->lines.scale /= (double)fft->axes[k].period;
}

void mtn_fft_make_steps(mtn_fft *fft, const int pencils[2]) {
    const mtn_process_grid *blocks = &fft->grid->processes;
    int sizes[2], before[3], parts[3], place[3];
    choose_sizes(fft, pencils, sizes);
    memcpy(before, blocks->size, sizeof before);
    /* Ranks keep the grid's order, so a split that has the grid's parts is the grid's own. */
    const int position =
        blocks->place[0] + before[0] * (blocks->place[1] + before[1] * blocks->place[2]);
    fft->layouts[MTN_MODES] = fft->layouts[MTN_POINTS];
    fft->components[MTN_MODES] = fft->components[MTN_POINTS];
    for (int axis = 0; axis < fft->grid->dimension && mtn_ok(fft->ctx); axis++) {
        spread(sizes, axis, 1, parts);
        spread((int[]){position % sizes[0], position / sizes[0]}, axis, 0, place);
        if (memcmp(before, parts, sizeof parts) != 0)
            add_transfer(fft, parts, place);
        add_lines(fft, axis);
        memcpy(before, parts, sizeof parts);
    }
}
