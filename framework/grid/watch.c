/* Tells the checks what a grid's kernel may read, and runs it on one point. */
#include "box_loop.h"

#include "check/watch.h"
#include <stdio.h>
#include <stdlib.h>

static const mtn_box_loop *boxes(const mtn_loop *loop) {
    return (const mtn_box_loop *)loop;
}

/* The inverse of mtn_slot_at, for points a little way outside the arrays too. */
static void point_at(const mtn_grid *grid, int64_t slot, int64_t point[3]) {
    const mtn_subdomain *mine = &grid->mine;
    for (int axis = 0; axis < 3; axis++)
        point[axis] = (mine->cells.low[axis] + mine->cells.high[axis]) / 2;
    int64_t rest = slot - mtn_slot_at(mine, point);
    for (int axis = grid->dimension - 1; axis >= 0; axis--) {
        const int64_t stride = mine->stride[axis];
        const int64_t steps = (rest + (rest < 0 ? -stride : stride) / 2) / stride;
        point[axis] += steps;
        rest -= steps * stride;
    }
}

static mtn_extent around(const mtn_grid *grid, int64_t slot, int64_t reach) {
    mtn_extent near;
    point_at(grid, slot, near.low);
    for (int axis = 0; axis < 3; axis++) {
        const int64_t width = axis < grid->dimension ? reach : 0;
        near.high[axis] = near.low[axis] + width + 1;
        near.low[axis] -= width;
    }
    return near;
}

static void add_rows(const mtn_grid *grid, mtn_array *list, mtn_extent points) {
    for (int64_t z = points.low[2]; z < points.high[2]; z++)
        for (int64_t y = points.low[1]; y < points.high[1]; y++) {
            const int64_t first = mtn_slot_at(&grid->mine, (int64_t[]){points.low[0], y, z});
            mtn_add_slots(grid->ctx, list, first, first + points.high[0] - points.low[0]);
        }
}

/* From a face on a high side, a field at centres reaches one point less far. */
static void surround(const mtn_loop *loop, int64_t item, const mtn_layout *layout,
                     mtn_surroundings *slots) {
    const mtn_grid *grid = boxes(loop)->grid;
    add_rows(grid, &slots->around, around(grid, item, grid->halo + MTN_STRAY_REACH));
    mtn_extent near = around(grid, item, grid->halo);
    for (int axis = 0; axis < 3; axis++)
        near.high[axis] = mtn_min(near.high[axis], layout->brick.whole[axis] + grid->halo);
    if (grid->diagonals)
        add_rows(grid, &slots->near, near);
    for (int axis = 0; !grid->diagonals && axis < grid->dimension; axis++) {
        mtn_extent arm = around(grid, item, 0);
        arm.low[axis] = near.low[axis];
        arm.high[axis] = near.high[axis];
        add_rows(grid, &slots->near, arm);
    }
}

/* What a side holds, or a field has no point for, is no result of the kernel's. */
static uint64_t run(const mtn_loop *loop, const mtn_worker *worker, int64_t item) {
    const mtn_grid *grid = boxes(loop)->grid;
    const mtn_extent alone = around(grid, item, 0);
    mtn_box box = grid->blank;
    box.in = worker->in;
    box.out = worker->out;
    box.terms = worker->terms;
    box.step = loop->step;
    mtn_grid_run_kernel(grid, alone, 0, &box, (mtn_box_kernel *)loop->kernel, loop->user);
    for (const mtn_use *use = loop->uses; use < loop->uses + loop->use_count; use++) {
        if (!use->written)
            continue;
        const mtn_field *field = use->field;
        mtn_boundary_pin(field, mtn_use_array(use, 1), alone);
        for (int axis = 0; axis < 3; axis++)
            if (alone.low[axis] >= field->layout->brick.whole[axis])
                memset((char *)mtn_use_array(use, 1) + item * field->entry_size, 0,
                       field->entry_size);
    }
    return 0;
}

static const mtn_layout *layout_at(const mtn_loop *loop, int position) {
    for (int staggered = 0; staggered < MTN_AXIS_SETS; staggered++)
        for (int periodic = 0; periodic < MTN_AXIS_SETS; periodic++)
            if (boxes(loop)->grid->layouts[staggered][periodic] && position-- == 0)
                return &boxes(loop)->grid->layouts[staggered][periodic]->layout;
    return NULL;
}

static int64_t count(const mtn_loop *loop) {
    return mtn_extent_points(boxes(loop)->points);
}

/* Kernels often treat the sides apart, so odd turns go through all the faces, edges and corners. */
static int64_t pick(const mtn_loop *loop, int64_t index, int64_t turn) {
    const mtn_extent points = boxes(loop)->points;
    int64_t point[3], sides = turn % 2 ? turn / 2 + 1 : 0;
    for (int axis = 0; axis < 3; axis++, sides /= 3) {
        const int64_t size = points.high[axis] - points.low[axis];
        point[axis] = points.low[axis] + (sides % 3 == 0   ? index % size
                                          : sides % 3 == 1 ? 0
                                                           : size - 1);
        index /= size;
    }
    const int64_t slot = mtn_slot_at(&boxes(loop)->grid->mine, point);
    mtn_loop_fill_sides(boxes(loop), around(boxes(loop)->grid, slot, 0), 0);
    return slot;
}

static mtn_phrase place(const mtn_loop *loop, const mtn_layout *layout, int64_t slot) {
    (void)layout;
    int64_t at[3];
    point_at(boxes(loop)->grid, slot, at);
    mtn_phrase phrase;
    int length = snprintf(phrase.text, sizeof phrase.text, "point (%lld", (long long)at[0]);
    for (int axis = 1; axis < boxes(loop)->grid->dimension; axis++)
        length += snprintf(phrase.text + length, 32, ", %lld", (long long)at[axis]);
    snprintf(phrase.text + length, 2, ")");
    return phrase;
}

static const char *cure(const mtn_loop *loop, int64_t item, int64_t slot) {
    const mtn_grid *grid = boxes(loop)->grid;
    int64_t from[3], to[3], axes = 0, farthest = 0;
    point_at(grid, item, from);
    point_at(grid, slot, to);
    for (int axis = 0; axis < 3; axis++) {
        axes += to[axis] != from[axis];
        farthest = mtn_max(farthest, llabs(to[axis] - from[axis]));
    }
    return axes > 1 && farthest <= grid->halo && !grid->diagonals
               ? "off the axes of its star; give the grid `diagonals`"
               : NULL;
}

const struct mtn_watch mtn_box_watch = {.item = "point",
                                        .beyond = "beyond the halo; give the grid a wider `halo`",
                                        .repeatable = true,
                                        .surround = surround,
                                        .run = run,
                                        .layout = layout_at,
                                        .count = count,
                                        .pick = pick,
                                        .place = place,
                                        .cure = cure};
