/* Tells the checks what a grid's kernel may read, and runs it on one point. */
#include "box_loop.h"

static const mtn_box_loop *boxes(const mtn_loop *loop) {
    return (const mtn_box_loop *)loop;
}

static mtn_stencil_reach reach_of(const mtn_loop *loop) {
    const mtn_grid *grid = boxes(loop)->grid;
    return (mtn_stencil_reach){&grid->mine, grid->dimension, grid->halo, grid->diagonals};
}

static void surround(const mtn_loop *loop, int64_t item, const mtn_layout *layout,
                     mtn_surroundings *slots) {
    mtn_stencil_surround(loop->ctx, reach_of(loop), item, layout->brick.whole, slots);
}

/* What a side holds, or a field has no point for, is no result of the kernel's. */
static void run_box(const mtn_loop *loop, const mtn_worker *worker, int64_t item, int along,
                    int lead) {
    const mtn_grid *grid = boxes(loop)->grid;
    const mtn_extent alone = mtn_points_around(reach_of(loop), item, 0);
    mtn_box box = grid->blank;
    box.in = worker->in;
    box.out = worker->out;
    box.terms = worker->terms;
    box.step = loop->step;
    box.axis = boxes(loop)->axis;
    mtn_extent points = alone;
    points.low[along] -= lead;
    mtn_grid_run_kernel(grid, points, 0, &box, (mtn_box_kernel *)loop->kernel, loop->user);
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
}

static uint64_t run(const mtn_loop *loop, const mtn_worker *worker, int64_t item) {
    run_box(loop, worker, item, 0, 0);
    return 0;
}

static int64_t point_before(const mtn_loop *loop, int64_t item, int axis) {
    if (mtn_points_around(reach_of(loop), item, 0).low[axis] == boxes(loop)->points.low[axis])
        return item;
    const int64_t before = item - boxes(loop)->grid->mine.stride[axis];
    mtn_loop_fill_sides(boxes(loop), mtn_points_around(reach_of(loop), before, 0), 0);
    return before;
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
    mtn_loop_fill_sides(boxes(loop), mtn_points_around(reach_of(loop), slot, 0), 0);
    return slot;
}

static mtn_phrase place(const mtn_loop *loop, const mtn_layout *layout, int64_t slot) {
    (void)layout;
    return mtn_stencil_place(reach_of(loop), slot);
}

static const char *cure(const mtn_loop *loop, int64_t item, int64_t slot) {
    return mtn_stencil_cure(reach_of(loop), item, slot);
}

const struct mtn_watch mtn_box_watch = {.item = "point",
                                        .beyond = MTN_BEYOND_THE_HALO,
                                        .repeatable = true,
                                        .surround = surround,
                                        .run = run,
                                        .layout = layout_at,
                                        .count = count,
                                        .pick = pick,
                                        .place = place,
                                        .cure = cure,
                                        .point_before = point_before,
                                        .run_box = run_box};
