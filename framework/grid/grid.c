/* Makes a grid, and says which points each rank holds where. */
#include "grid.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

enum { WIDEST_HALO = 64, LONGEST_WHOLE_ROW = 2048 };

static void read_geometry(mtn_grid *grid, const mtn_grid_desc *desc) {
    grid->dimension = desc->size[2] ? 3 : desc->size[1] ? 2 : 1;
    double cells = 1;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t size = axis < grid->dimension ? desc->size[axis] : 1;
        const double width = desc->upper[axis] - desc->lower[axis];
        if (size < 1)
            mtn_fail(grid->ctx, MTN_BAD_INPUT, "a grid needs at least one cell along %c, not %lld",
                     "xyz"[axis], (long long)size);
        if (!isfinite(width) || width < 0)
            mtn_fail(grid->ctx, MTN_BAD_INPUT, "a grid cannot run from %g to %g along %c",
                     desc->lower[axis], desc->upper[axis], "xyz"[axis]);
        if (axis < grid->dimension && (width > 0) != (desc->upper[0] > desc->lower[0]))
            mtn_fail(grid->ctx, MTN_BAD_INPUT,
                     "a grid has no length along %c; give .upper for all of its %d axes, or none",
                     width > 0 ? 'x' : "xyz"[axis], grid -> dimension);
        cells *= (double)size + 2 * (double)grid->halo * (axis < grid->dimension);
        grid->blank.cells[axis] = size;
        grid->blank.lower[axis] = desc->lower[axis];
        grid->upper[axis] = width > 0 ? desc->upper[axis] : desc->lower[axis] + (double)size;
        grid->blank.spacing[axis] = width > 0 && size > 0 ? width / (double)size : 1;
    }
    if (cells > 0x1p52)
        mtn_fail(grid->ctx, MTN_BAD_INPUT, "a grid of %.3g cells is past the limit of 2^52", cells);
    if (grid->halo < 1 || grid->halo > WIDEST_HALO)
        mtn_fail(grid->ctx, MTN_BAD_INPUT, "a grid's halo is 1 to %d points wide, not %lld",
                 WIDEST_HALO, (long long)grid->halo);
}

/* A later grid with too few axes for --process-grid, such as a line beside a plane, ignores it. */
static void read_process_grid(const mtn_grid *grid, int size[3]) {
    const bool first = !mtn_options_closed(grid->ctx);
    int asked[3];
    const bool given = mtn_option_process_grid(grid->ctx, asked);
    if (first && mtn_trial_of(grid->ctx).on)
        mtn_report_int(grid->ctx, "process_axes", grid->dimension);
    if (!given)
        return;
    if (asked[2] * (grid->dimension < 2 ? asked[1] : 1) == 1 || grid->dimension == 3)
        memcpy(size, asked, sizeof asked);
    else if (first)
        mtn_option_refuse(grid->ctx, "process-grid", "the grid has only %s",
                          grid->dimension > 1 ? "two axes" : "one axis");
}

/* Each step of a block computes a halo's width more on either side, which should stay a small part
 * of the work. The limits by dimension are where a tile's steps outgrow the cache. A wide stencil
 * has tiles of its own shape, and needs 4 steps to hide the time that memory takes. */
static int choose_time_block(const mtn_grid *grid) {
    static const int64_t most[] = {0, 32, 16, 8};
    int64_t steps = most[grid->dimension] / grid->halo;
    if (mtn_grid_has_wide_stencils(grid) && steps > 1)
        steps = 4;
    for (int axis = 0; axis < grid->dimension; axis++)
        if (mtn_has_axis(grid->deep_axes, axis))
            steps = mtn_min(steps,
                            grid->blank.cells[axis] / grid->processes.size[axis] / 8 / grid->halo);
    return (int)mtn_max(steps, 1);
}

/* A core's second cache and its share of the third. Larger tiles than the limit gain nothing. */
static int64_t cache_for_a_thread(void) {
    const int64_t share =
        sysconf(_SC_LEVEL3_CACHE_SIZE) / mtn_max(sysconf(_SC_NPROCESSORS_ONLN), 1);
    return mtn_min(mtn_max(sysconf(_SC_LEVEL2_CACHE_SIZE) + share, 1 << 20), 6 << 20);
}

static int read_time_block(mtn_context *ctx) {
    if (!mtn_option_available(ctx, "time-block"))
        return 0;
    const int64_t steps = mtn_option_int(
        ctx, "time-block", 0, "steps taken on a tile at once; 1 turns that off; chosen by default");
    mtn_option_mark_control(ctx, "time-block");
    if (steps < 0 || steps > MTN_MOST_BLOCKED_STEPS)
        mtn_option_refuse(ctx, "time-block", "must be from 0 to %d", MTN_MOST_BLOCKED_STEPS);
    return (int)steps;
}

/* Rows start on a cache line of doubles. A wide stencil reads so many that it pays to do that for
 * floats too. */
static int64_t row_alignment(const mtn_grid *grid) {
    return mtn_grid_has_wide_stencils(grid) ? 16 : 8;
}

mtn_subdomain mtn_subdomain_at(const mtn_grid *grid, const int place[3]) {
    mtn_subdomain made = {.slots = 1};
    for (int axis = 0; axis < 3; axis++) {
        const int64_t cells = grid->blank.cells[axis], parts = grid->processes.size[axis];
        made.cells.low[axis] = mtn_block_start(cells, parts, place[axis]);
        made.cells.high[axis] = mtn_block_start(cells, parts, place[axis] + 1);
        made.stride[axis] = made.slots;
        if (axis >= grid->dimension)
            continue;
        const int64_t depth =
            grid->halo * (mtn_has_axis(grid->deep_axes, axis) ? grid->time_block : 1);
        int64_t length = mtn_block_size(cells, parts, place[axis]) + 2 * depth + 1;
        if (axis == 0)
            length += -length & (row_alignment(grid) - 1);
        made.origin += depth * made.slots;
        made.slots *= length;
    }
    const int64_t shift = -made.origin & (row_alignment(grid) - 1);
    made.origin += shift;
    made.slots = mtn_extent_points(made.cells) > 0 ? made.slots + shift : 0;
    return made;
}

mtn_extent mtn_grid_owned_points(const mtn_grid *grid, unsigned closed) {
    mtn_extent points = grid->mine.cells;
    for (int axis = 0; axis < grid->dimension && grid->mine.slots > 0; axis++)
        points.high[axis] +=
            mtn_has_axis(closed, axis) && points.high[axis] == grid->blank.cells[axis];
    return points;
}

/* Ranks that differed would read each other's halos wrongly. */
void mtn_grid_check_agreement(const mtn_grid *grid, const mtn_grid_desc *desc, unsigned periodic,
                              const int parts[3]) {
    const int64_t *cells = grid->blank.cells;
    mtn_check_same(
        grid->ctx,
        "size %lldx%lldx%lld from (%.17g, %.17g, %.17g) to (%.17g, %.17g, %.17g), halo %d, "
        "diagonals %d, periodic axes %u, process grid %dx%dx%d",
        (long long)cells[0], (long long)cells[1], (long long)cells[2], desc->lower[0],
        desc->lower[1], desc->lower[2], desc->upper[0], desc->upper[1], desc->upper[2],
        (int)grid->halo, grid->diagonals, periodic, parts[0], parts[1], parts[2]);
}

/* Rows have whole multiples of the alignment, so any slots that are left over lie before them. */
static void describe_arrays(mtn_grid *grid) {
    const mtn_subdomain *mine = &grid->mine;
    grid->blank.array_slot = mine->slots % row_alignment(grid);
    const int64_t ends[3] = {mine->stride[1], mine->stride[2],
                             mine->slots - grid->blank.array_slot};
    for (int axis = 0; mine->slots > 0 && axis < 3; axis++)
        grid->blank.array_size[axis] = ends[axis] / mine->stride[axis];
}

ptrdiff_t mtn_box_extents(const mtn_box *box, int64_t first[3], int64_t size[3]) {
    static const mtn_box nothing;
    box = box ? box : &nothing;
    for (int axis = 0; axis < 3; axis++) {
        size[axis] = box->array_size[axis];
        first[axis] = box->first[axis];
        if (size[axis] > 0)
            first[axis] -= (box->slot - box->array_slot) / box->stride[axis] % size[axis];
    }
    return box->array_slot;
}

static void split(mtn_grid *grid, const mtn_grid_desc *desc, unsigned periodic) {
    mtn_context *ctx = grid->ctx;
    int size[3] = {desc->process_grid[0], desc->process_grid[1], desc->process_grid[2]};
    if (!(size[0] | size[1] | size[2]))
        read_process_grid(grid, size);
    grid->time_block = read_time_block(ctx);
    mtn_options_close(ctx);
    mtn_grid_check_agreement(grid, desc, periodic, size);
    mtn_process_grid_start(grid, size, periodic);
    if (!mtn_ok(ctx))
        return;
    grid->whole_rows = grid->dimension > 1 && grid->processes.size[0] == 1 &&
                       grid->blank.cells[0] <= LONGEST_WHOLE_ROW;
    grid->deep_axes = mtn_grid_wrapped_axes(grid, periodic);
    for (int axis = 0; axis < grid->dimension; axis++)
        grid->deep_axes |= (unsigned)(grid->processes.size[axis] > 1) << axis;
    if (grid->time_block == 0)
        grid->time_block = choose_time_block(grid);
    grid->cache = cache_for_a_thread();
    grid->mine = mtn_subdomain_at(grid, grid->processes.place);
    for (int axis = 0; axis < 3; axis++)
        grid->blank.stride[axis] = grid->mine.stride[axis];
    describe_arrays(grid);
    grid->node_slots = mtn_node_sum(ctx, (double)grid->mine.slots);
}

static void release_grid(void *resource) {
    mtn_grid *grid = resource;
    if (grid->processes.cartesian != MPI_COMM_NULL && mtn_ok(grid->ctx))
        MPI_Comm_free(&grid->processes.cartesian);
}

mtn_grid mtn_grid_outline(mtn_context *ctx, const mtn_grid_desc *desc, unsigned *periodic) {
    mtn_grid made = {.ctx = ctx,
                     .halo = desc->halo ? desc->halo : 1,
                     .diagonals = desc->diagonals,
                     .processes.cartesian = MPI_COMM_NULL};
    read_geometry(&made, desc);
    *periodic =
        mtn_sides_choose(ctx, made.dimension, desc->boundary, desc->sides, NULL, made.sides);
    return made;
}

mtn_grid *mtn_grid_create(mtn_context *ctx, const mtn_grid_desc *desc) {
    MTN_COLLECTIVE(ctx);
    mtn_grid_desc wanted;
    mtn_desc_copy(ctx, &wanted, sizeof wanted, desc);
    unsigned periodic;
    mtn_grid made = mtn_grid_outline(ctx, &wanted, &periodic);
    split(&made, &wanted, periodic);
    mtn_grid *grid = mtn_alloc_resource(ctx, sizeof made, release_grid);
    if (grid)
        *grid = made;
    return grid;
}

void mtn_grid_destroy(mtn_grid *grid) {
    if (!grid)
        return;
    for (int staggered = 0; staggered < MTN_AXIS_SETS; staggered++)
        for (int periodic = 0; periodic < MTN_AXIS_SETS; periodic++)
            mtn_layout_destroy((mtn_layout *)grid->layouts[staggered][periodic]);
    mtn_halos_destroy(grid);
    mtn_free(grid->ctx, grid->processes.ranks);
    mtn_free(grid->ctx, grid);
}
