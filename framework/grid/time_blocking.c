/* Takes one or more steps of a loop in one pass over memory, while the halo travels.
 *
 * Each thread has a block of the rank's points. A step can be taken, without hearing from anyone,
 * on the block's core, which shrinks by a halo's width with every step. The thread crosses its core
 * in tiles that lean back by that width for each step, so that a tile takes all its steps in cache.
 * Then, once the halo is here, the threads share the seams between the cores, in bands of rows
 * that lean likewise. The seams at the rank's edge reach out into the halo as far as later steps
 * will need. */
#include "box_loop.h"

enum { POINTS_WORTH_A_THREAD = 4096, TILE_POINTS = 2048, LONGEST_TILE_ROW = 1024 };
static const int64_t UNCUT = INT64_MAX / 4;

typedef struct {
    int64_t low, high;
} stretch;

typedef struct {
    mtn_box_loop *loop;
    int steps, threads, block_count;
    int blocks[3];
    int64_t reach[3], tile[3];
    bool open[3][2]; /* whether a side of the rank's points borders on an exchanged halo */
    bool arrived;
} sweep;

static int64_t length_of(const sweep *job, int axis) {
    return job->loop->points.high[axis] - job->loop->points.low[axis];
}

/* Each prime factor of the thread count cuts the axis with the longest blocks, sparing x. */
static void choose_blocks(sweep *job) {
    const mtn_grid *grid = job->loop->grid;
    const int64_t worth = mtn_extent_points(job->loop->points) * job->steps / POINTS_WORTH_A_THREAD;
    job->block_count = (int)mtn_max(mtn_min(grid->ctx->threads, worth), 1);
    /* libgomp ends the threads that a smaller team leaves out, and their binding with them. */
    job->threads = job->block_count > 1 ? grid->ctx->threads : 1;
    for (int left = job->block_count, factor = 2; left > 1; factor += left % factor != 0) {
        if (left % factor != 0)
            continue;
        int longest = grid->dimension - 1;
        for (int axis = longest - 1; axis >= grid->whole_rows; axis--)
            if (length_of(job, axis) / job->blocks[axis] / (axis == 0 ? 16 : 1) >
                length_of(job, longest) / job->blocks[longest])
                longest = axis;
        job->blocks[longest] *= factor;
        left /= factor;
    }
}

/* Tiles stream along the last axis, and the layers between a tile's first step and its last should
 * fit in the cache. A tile must also be wider than it leans, or most of what it reads comes
 * from its neighbour. For a wide stencil it is no wider than that, and as thick as the stencil, so
 * that a step finds most planes in the second cache, where it has just read them. */
static void choose_tiles(sweep *job) {
    const mtn_grid *grid = job->loop->grid;
    const int64_t halo = job->loop->halo, layers = (job->steps + 2) * halo + 1;
    const int64_t layer = grid->cache * 3 / 4 / mtn_max(job->loop->bytes_per_point, 1) / layers;
    const int64_t longest = grid->dimension == 2 ? mtn_max(layer, TILE_POINTS) : LONGEST_TILE_ROW;
    const bool cut = !grid->whole_rows && length_of(job, 0) > longest * 5 / 4;
    const int64_t row = mtn_max(cut ? longest : length_of(job, 0), 1);
    const bool thick = mtn_grid_has_wide_stencils(grid) && job->steps > 1;
    const int64_t rows = grid->dimension == 3
                             ? mtn_max(thick ? 0 : layer / row, 2 * halo * job->steps + 4)
                             : mtn_max(TILE_POINTS / row, 4);
    job->tile[0] = cut ? row : UNCUT;
    job->tile[1] = rows < length_of(job, 1) ? rows : UNCUT;
    job->tile[2] = mtn_max(TILE_POINTS / row / mtn_max(mtn_min(rows, length_of(job, 1)), 1),
                           thick ? 2 * halo : 1);
}

/* What a step must cover, so that the last one can cover the rank's own points. */
static stretch needed(const sweep *job, int axis, int step) {
    const mtn_box_loop *loop = job->loop;
    const int64_t margin = (job->steps - 1 - step) * job->reach[axis];
    const stretch wide = {loop->points.low[axis] - margin, loop->points.high[axis] + margin};
    const int64_t end = loop->grid->blank.cells[axis] + mtn_has_axis(loop->closed, axis);
    return mtn_has_axis(loop->wrapped, axis)
               ? wide
               : (stretch){mtn_max(wide.low, 0), mtn_min(wide.high, end)};
}

/* With diagonals, threads keep a step further apart, or two would set the same side's ghosts. */
static stretch core_of(const sweep *job, int axis, int block, int step) {
    const int64_t first = job->loop->points.low[axis], length = length_of(job, axis);
    const int blocks = job->blocks[axis];
    const int64_t from_thread = (step + job->loop->diagonals) * job->reach[axis];
    const int64_t from_rank = (step + 1) * job->reach[axis];
    stretch core = {job->open[axis][0] ? from_rank : 0,
                    length - (job->open[axis][1] ? from_rank : 0)};
    if (block > 0)
        core.low = mtn_max(core.low, mtn_block_start(length, blocks, block) + from_thread);
    if (block < blocks - 1)
        core.high = mtn_min(core.high, mtn_block_start(length, blocks, block + 1) - from_thread);
    return (stretch){first + core.low, first + core.high};
}

static void sweep_core(sweep *job, int block) {
    const int place[] = {block % job->blocks[0], block / job->blocks[0] % job->blocks[1],
                         block / job->blocks[0] / job->blocks[1]};
    mtn_extent cores[MTN_MOST_BLOCKED_STEPS] = {0};
    int64_t end[3], at[3];
    for (int axis = 0; axis < 3; axis++) {
        for (int step = 0; step < job->steps; step++) {
            const stretch core = core_of(job, axis, place[axis], step);
            cores[step].low[axis] = core.low;
            cores[step].high[axis] = core.high;
        }
        end[axis] = cores[0].high[axis] + (job->steps - 1) * job->reach[axis];
    }
    for (at[0] = cores[0].low[0]; at[0] < end[0]; at[0] += job->tile[0])
        for (at[1] = cores[0].low[1]; at[1] < end[1]; at[1] += job->tile[1])
            for (at[2] = cores[0].low[2]; at[2] < end[2]; at[2] += job->tile[2]) {
                for (int step = 0; step < job->steps; step++) {
                    mtn_extent tile;
                    for (int axis = 0; axis < 3; axis++) {
                        const int64_t low = at[axis] - step * job->reach[axis];
                        tile.low[axis] = mtn_max(low, cores[step].low[axis]);
                        tile.high[axis] = mtn_min(low + job->tile[axis], cores[step].high[axis]);
                    }
                    if (mtn_extent_points(tile) == 0)
                        continue;
                    mtn_loop_fill_sides(job->loop, tile, step);
                    mtn_loop_run_tile(job->loop, tile, step);
                }
                if (mtn_thread_index() == 0 && !job->arrived)
                    job->arrived = mtn_loop_poll(&job->loop->base);
            }
}

/* Shares a seam among the threads, in tiles of rows, or for a line in pieces of it. */
static void sweep_seam(const sweep *job, mtn_extent seam, int step) {
    const mtn_box_loop *loop = job->loop;
    if (mtn_extent_points(seam) == 0)
        return;
    const int64_t width = seam.high[0] - seam.low[0], height = seam.high[1] - seam.low[1];
    const int64_t strips = mtn_max(height / mtn_max(4 * TILE_POINTS / width, loop->halo + 1), 1);
    const int64_t rows = (height + strips - 1) / strips;
    const int64_t planes = mtn_max(TILE_POINTS / width / rows, loop->halo + 1);
    if (loop->diagonals) {
#pragma omp single
        mtn_loop_fill_sides(loop, seam, step);
    }
#pragma omp for collapse(2) schedule(static) nowait
    for (int64_t y = seam.low[1]; y < seam.high[1]; y += rows)
        for (int64_t z = seam.low[2]; z < seam.high[2]; z += planes) {
            const mtn_extent tile = {
                {seam.low[0], y, z},
                {seam.high[0], mtn_min(y + rows, seam.high[1]), mtn_min(z + planes, seam.high[2])}};
            if (!loop->diagonals)
                mtn_loop_fill_sides(loop, tile, step);
            mtn_loop_run_tile(loop, tile, step);
        }
    if (loop->diagonals) {
#pragma omp barrier
    }
}

/* Along an axis, seams and cores alternate. A seam spans all that the lower axes need, and beside a
 * core the same is done for the next axis down. */
static void sweep_seams(const sweep *job, mtn_extent part, int axis, int step) {
    const int64_t end = part.high[axis];
    for (int block = 0; block < job->blocks[axis]; block++) {
        stretch core = core_of(job, axis, block, step);
        core = (stretch){mtn_max(core.low, part.low[axis]), mtn_min(core.high, end)};
        if (core.low >= core.high)
            continue;
        part.high[axis] = core.low;
        sweep_seam(job, part, step);
        part.low[axis] = core.low;
        part.high[axis] = core.high;
        if (axis > 0)
            sweep_seams(job, part, axis - 1, step);
        part.low[axis] = core.high;
    }
    part.high[axis] = end;
    sweep_seam(job, part, step);
}

/* Takes all the steps on the seams in some rows, which lean back as tiles do. */
static void sweep_band(const sweep *job, stretch rows) {
    for (int step = 0; step < job->steps; step++) {
        mtn_extent band;
        for (int axis = 0; axis < 3; axis++) {
            band.low[axis] = needed(job, axis, step).low;
            band.high[axis] = needed(job, axis, step).high;
        }
        band.low[1] = mtn_max(band.low[1], rows.low - step * job->reach[1]);
        band.high[1] = mtn_min(band.high[1], rows.high - step * job->reach[1]);
        sweep_seams(job, band, 2, step);
#pragma omp barrier
    }
}

static bool plan_sweep(sweep *job) {
    const mtn_box_loop *loop = job->loop;
    const mtn_extent *cells = &loop->grid->mine.cells;
    choose_blocks(job);
    choose_tiles(job);
    bool seams = job->threads > 1 && loop->halo > 0 && (job->steps > 1 || loop->diagonals);
    for (int axis = 0; axis < loop->grid->dimension; axis++) {
        const bool wraps = mtn_has_axis(loop->wrapped, axis);
        const bool waits = loop->base.exchange_count > 0 || job->steps > 1;
        job->reach[axis] = loop->halo;
        job->open[axis][0] = waits && (wraps || cells->low[axis] > 0);
        job->open[axis][1] = waits && (wraps || cells->high[axis] < loop->grid->blank.cells[axis]);
        seams |= job->open[axis][0] || job->open[axis][1];
    }
    return seams;
}

static void sweep_bands(const sweep *job) {
    const stretch rows = needed(job, 1, 0);
    const int64_t band = job->loop->grid->dimension == 3 && job->steps > 1 ? job->tile[1] : UNCUT;
    for (int64_t y = rows.low; y < rows.high + (job->steps - 1) * job->reach[1]; y += band)
        sweep_band(job, (stretch){y, y + band});
}

/* Even a parallel region of one thread costs a tiny problem more than its kernel does. */
void mtn_box_loop_sweep(mtn_loop *base, int steps) {
    sweep job = {(mtn_box_loop *)base, steps, .blocks = {1, 1, 1}};
    const bool seams = plan_sweep(&job), owns = job.loop->grid->mine.slots > 0;
    if (owns && mtn_ok(base->ctx) && job.threads == 1) {
        sweep_core(&job, 0);
    } else if (owns && mtn_ok(base->ctx)) {
#pragma omp parallel for schedule(static, 1) num_threads(job.threads)
        for (int block = 0; block < job.block_count; block++)
            sweep_core(&job, block);
    }
    mtn_loop_end_exchanges(base);
    if (!owns || !seams || !mtn_ok(base->ctx))
        return;
    if (job.threads == 1) {
        sweep_bands(&job);
        return;
    }
#pragma omp parallel num_threads(job.threads)
    sweep_bands(&job);
}
