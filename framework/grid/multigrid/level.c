/* Says which rank holds which points of a level, and moves values between them.
 *
 * A coarse point lies with its first child, until blocks would be too thin to pay for their ghosts.
 * Then groups of neighbouring ranks leave their points to their first. No value depends on this. */
#include "level.h"

static const int64_t THINNEST_BLOCK[] = {0, 1024, 32, 8}; /* by dimension */

static int64_t cut_before(const mtn_grid_level *level, int axis, int place) {
    const int64_t cells = level->grid->blank.cells[axis], parts = level->grid->processes.size[axis];
    const int64_t cut = mtn_block_start(cells, parts, mtn_min(place, parts));
    return cut == cells ? level->size[axis] : -(-cut >> level->shift[axis]);
}

static mtn_level_block block_at(const mtn_grid_level *level, const int group[3],
                                const int place[3]) {
    mtn_level_block block = {0};
    for (int axis = 0; axis < 3; axis++) {
        if (place[axis] % group[axis] != 0)
            return (mtn_level_block){0};
        const int64_t low = block.owned.low[axis] = cut_before(level, axis, place[axis]);
        const int64_t high = block.owned.high[axis] =
            cut_before(level, axis, place[axis] + group[axis]);
        const int64_t beyond =
            mtn_has_axis(level->wrapped, axis) ? MTN_LEVEL_HALO : axis < level->grid->dimension;
        block.box.low[axis] = mtn_max(low - MTN_LEVEL_HALO, -beyond);
        block.box.high[axis] = mtn_min(high + MTN_LEVEL_HALO, level->size[axis] + beyond);
    }
    block.box.low[0] -= block.box.low[0] & 1;
    block.half = (block.box.high[0] - block.box.low[0] + 1) / 2;
    block.stride[1] = 2 * block.half;
    block.stride[2] = block.stride[1] * (block.box.high[1] - block.box.low[1]);
    block.slots = block.stride[2] * (block.box.high[2] - block.box.low[2]);
    return block;
}

/* The points of a block's box that are not beyond a side. */
static mtn_extent inside(const mtn_grid_level *level, const mtn_level_block *block) {
    mtn_extent points = block->box;
    for (int axis = 0; axis < 3; axis++) {
        points.low[axis] = mtn_max(points.low[axis], block->owned.low[axis] - MTN_LEVEL_HALO);
        if (mtn_has_axis(level->wrapped, axis))
            continue;
        points.low[axis] = mtn_max(points.low[axis], 0);
        points.high[axis] = mtn_min(points.high[axis], level->size[axis]);
    }
    return points;
}

static bool contains(const mtn_extent *extent, const int64_t point[3]) {
    bool within = true;
    for (int axis = 0; axis < 3; axis++)
        within &= extent->low[axis] <= point[axis] && point[axis] < extent->high[axis];
    return within;
}

/* The ranks from whose blocks a plan copies. */
typedef struct {
    const int *group;
    bool leader_only; /* this rank's group's first has all the points, some of them as ghosts */
    mtn_level_block block;
    int rank;
} source;

static void turn_to(const mtn_grid_level *level, source *from, const int any_of_group[3]) {
    const mtn_process_grid *processes = &level->grid->processes;
    int place[3];
    for (int axis = 0; axis < 3; axis++)
        place[axis] = any_of_group[axis] - any_of_group[axis] % from->group[axis];
    from->block = block_at(level, from->group, place);
    if (from->group != level->group)
        from->block.origin = block_at(level, level->group, place).slots;
    from->rank =
        processes
            ->ranks[place[0] + processes->size[0] * (place[1] + processes->size[1] * place[2])];
}

/* Turns to the block that has a point, and returns its slot there. */
static int64_t find_point(const mtn_grid_level *level, source *from, const int64_t point[3]) {
    if (from->leader_only)
        return mtn_level_slot(&from->block, point);
    int64_t own[3];
    for (int axis = 0; axis < 3; axis++) {
        own[axis] = point[axis];
        while (own[axis] < 0 || own[axis] >= level->size[axis])
            own[axis] += own[axis] < 0 ? level->size[axis] : -level->size[axis];
    }
    if (!contains(&from->block.owned, own)) {
        int place[3];
        for (int axis = 0; axis < 3; axis++) {
            const int64_t cells = level->grid->blank.cells[axis];
            place[axis] = mtn_block_of(cells, level->grid->processes.size[axis],
                                       mtn_min(own[axis] << level->shift[axis], cells - 1));
        }
        turn_to(level, from, place);
    }
    return mtn_level_slot(&from->block, own);
}

/* A plan that fills the wanted points of a block, but for a hole among them. */
static mtn_plan *plan_for(const mtn_grid_level *level, const mtn_level_block *to, mtn_extent wanted,
                          mtn_extent hole, source from) {
    mtn_context *ctx = level->grid->ctx;
    const int64_t total = mtn_extent_points(wanted) - mtn_extent_points(hole);
    MTN_SCRATCH int64_t *slots = mtn_alloc(ctx, 2 * total, sizeof *slots);
    MTN_SCRATCH int *owners = mtn_alloc(ctx, total, sizeof *owners);
    if (!slots || !owners)
        return NULL;
    turn_to(level, &from, level->grid->processes.place);
    mtn_extent half_rows = wanted;
    half_rows.high[0] = mtn_min(wanted.low[0] + 2, wanted.high[0]);
    int64_t count = 0, start[3];
    MTN_FOR_POINTS(half_rows, start)
        for (int64_t at[3] = {start[0], start[1], start[2]}; at[0] < wanted.high[0]; at[0] += 2) {
            if (contains(&hole, at)) {
                at[0] += (hole.high[0] - 1 - at[0]) / 2 * 2;
                continue;
            }
            slots[count] = mtn_level_slot(to, at);
            slots[total + count] = find_point(level, &from, at);
            owners[count++] = from.rank;
        }
    return mtn_plan_create(ctx, count, slots, owners, slots + total);
}

static void measure(mtn_grid_level *level, const mtn_grid_level *finer, unsigned halved) {
    for (int axis = 0; axis < 3; axis++) {
        const int parts = level->grid->processes.size[axis];
        level->shift[axis] = finer ? finer->shift[axis] + mtn_has_axis(halved, axis) : 0;
        const int64_t real = level->real[axis] =
            -(-level->layout->layout.brick.whole[axis] >> level->shift[axis]);
        const bool wraps = mtn_has_axis(level->layout->periodic, axis) && real > 1;
        level->wrapped |= (unsigned)wraps << axis;
        level->size[axis] = real + (wraps && real % 2);
        int *group = &level->group[axis];
        *group = finer ? finer->group[axis] : 1;
        while (finer && *group < parts &&
               real * *group < THINNEST_BLOCK[level->grid->dimension] * parts)
            *group *= 2;
    }
}

static void connect(mtn_grid_level *level, const int finer_group[3]) {
    const int *place = level->grid->processes.place;
    const mtn_level_block *block = &level->block, *near = &level->near;
    level->near = level->block = block_at(level, level->group, place);
    bool has_ghosts = level->wrapped, moves = false;
    for (int axis = 0; axis < 3; axis++) {
        has_ghosts |= level->group[axis] < level->grid->processes.size[axis];
        moves |= level->group[axis] != finer_group[axis];
    }
    if (has_ghosts)
        level->halo = plan_for(level, block, inside(level, block), block->owned,
                               (source){.group = level->group});
    if (!moves)
        return;
    level->near = block_at(level, finer_group, place);
    level->near.origin = block->slots;
    level->gather =
        plan_for(level, block, block->owned, (mtn_extent){0}, (source){.group = finer_group});
    level->scatter = plan_for(level, near, inside(level, near), (mtn_extent){0},
                              (source){level->group, .leader_only = true});
}

mtn_grid_level *mtn_grid_level_create(const mtn_grid_layout *layout, const mtn_grid_level *finer,
                                      unsigned halved) {
    mtn_grid_level made = {layout, .grid = layout->layout.container};
    measure(&made, finer, halved);
    connect(&made, finer ? finer->group : made.group);
    const int64_t slots = made.near.origin + made.near.slots;
    float *next = made.load =
        mtn_alloc(made.grid->ctx, (3 + made.grid->dimension) * slots, sizeof(float));
    if (!next)
        return NULL;
    made.solution = next += slots;
    made.inverse = next += slots;
    for (int axis = 0; axis < made.grid->dimension; axis++)
        made.couplings[axis] = next += slots;
    return mtn_duplicate(made.grid->ctx, &made, 1, sizeof made);
}

void mtn_grid_level_destroy(mtn_grid_level *level) {
    if (!level)
        return;
    mtn_grid_level_destroy(level->coarser);
    mtn_plan_destroy(level->scatter);
    mtn_plan_destroy(level->gather);
    mtn_plan_destroy(level->halo);
    mtn_free(level->grid->ctx, level->load);
    mtn_free(level->grid->ctx, level);
}

mtn_exchange *mtn_level_begin_move(mtn_plan *plan, float *array) {
    mtn_exchange *exchange = mtn_plan_exchange(plan, 1, &(mtn_entry){MTN_FLOAT, 1});
    mtn_exchange_begin(exchange, (void *[]){array});
    return exchange;
}
