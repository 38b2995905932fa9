/* Runs a leg of the cycle on one level, in one pass over its memory.
 *
 * A leg is two red-black sweeps of Gauss-Seidel and a transfer. Its stages follow each other
 * through the rows, each just far enough behind the one before. Earlier stages reach further into
 * the halo, where they compute the same bits as the owners do. */
#include "level.h"

#include <float.h>
#include <string.h>

enum { RED, BLACK };
enum { STAGES = MTN_HALF_SWEEPS + 1, AT_ONCE = 512, FLOATS_A_LINE = 16, INTO_SECOND_CACHE = 2 };
enum { POINTS_A_STEP = 2048, POINTS_A_BAND = 3072, POINTS_A_THREAD = 8192 };

typedef struct {
    const mtn_grid_level *level;
    bool down;
    mtn_extent points[STAGES];
} leg;

/* The points of one colour in a row, from `x` on. */
typedef struct {
    int64_t x, count, slot, left; /* `left` is the slot of the first one's lower neighbour */
} half_row;

MTN_INLINED half_row half_row_of(const mtn_level_block *block, int64_t low, int64_t high, int64_t y,
                                 int64_t z, int colour) {
    const int64_t x = low + ((low + y + z + colour) & 1), row = mtn_level_row(block, y, z);
    return (half_row){x, (high - x + 1) >> 1, row + mtn_level_column(block, x),
                      row + mtn_level_column(block, x - 1)};
}

/* Relaxes the points, or else adds their residuals to `sums`. */
MTN_INLINED void visit_in(int dimension, const mtn_grid_level *level, half_row row, float *sums) {
    const int64_t up = level->block.stride[1], back = level->block.stride[2];
    const float *load = level->load + row.slot, *inverse = level->inverse + row.slot;
    const float *to_left = level->couplings[0] + row.slot, *left = level->solution + row.left;
    const float *to_right = level->couplings[0] + row.left + 1;
    const float *along_y = level->couplings[dimension > 1 ? 1 : 0] + row.slot;
    const float *along_z = level->couplings[dimension > 2 ? 2 : 0] + row.slot;
    float *x = level->solution + row.slot;
#pragma omp simd
    for (int64_t m = 0; m < row.count; m++) {
        float sum = load[m] + (to_left[m] * left[m] + to_right[m] * left[m + 1]);
        if (dimension > 1)
            sum += along_y[m] * x[m - up] + along_y[m + up] * x[m + up];
        if (dimension > 2)
            sum += along_z[m] * x[m - back] + along_z[m + back] * x[m + back];
        if (sums)
            sums[m] += sum - x[m] / (inverse[m] + FLT_MIN);
        else
            x[m] = sum * inverse[m];
    }
}

MTN_INLINED void visit(const mtn_grid_level *level, half_row row, float *sums) {
    if (level->grid->dimension == 3)
        visit_in(3, level, row, sums);
    else if (level->grid->dimension == 2)
        visit_in(2, level, row, sums);
    else
        visit_in(1, level, row, sums);
}

MTN_INLINED void relax_from_zero(const mtn_grid_level *level, half_row row) {
    const float *load = level->load + row.slot, *inverse = level->inverse + row.slot;
    float *x = level->solution + row.slot;
#pragma omp simd
    for (int64_t m = 0; m < row.count; m++)
        x[m] = load[m] * inverse[m];
}

/* Sets a row of the coarser load once its last row of children is ready. Only red points have a
 * residual, as the black ones have just been relaxed. */
MTN_INLINED void restrict_row(const mtn_grid_level *level, int64_t low, int64_t high, int64_t y,
                              int64_t z) {
    const mtn_grid_level *coarser = level->coarser;
    const int by_x = mtn_level_halves(level, 0), by_y = mtn_level_halves(level, 1);
    const int by_z = mtn_level_halves(level, 2);
    if ((by_y & ~y && y + 1 < level->size[1]) || (by_z & ~z && z + 1 < level->size[2]))
        return;
    for (int64_t x = low; x < high; x += AT_ONCE) {
        const int64_t end = mtn_min(x + AT_ONCE, high), count = (end - x + 1) / 2;
        const int64_t parent[] = {x >> by_x, y >> by_y, z >> by_z};
        _Alignas(64) float sums[2][AT_ONCE / 2];
        for (int half = 0; half < 2 - by_x; half++)
            memset(sums[half], 0, (size_t)count * sizeof(float));
        for (int64_t k = parent[2] << by_z; k <= z; k++)
            for (int64_t j = parent[1] << by_y; j <= y; j++) {
                const half_row row = half_row_of(&level->block, x, end, j, k, RED);
                visit(level, row, sums[by_x ? 0 : row.x - x]);
            }
        if (by_x)
            mtn_level_put(&coarser->near, coarser->load, parent, count, sums[0]);
        for (int half = 0; !by_x && half < 2; half++)
            memcpy(coarser->load +
                       mtn_level_slot(&coarser->near, (int64_t[]){x + half, parent[1], parent[2]}),
                   sums[half], (size_t)(end - x + 1 - half) / 2 * sizeof(float));
    }
}

/* How often an index has gone round its axis, which for a short one may be several times. */
MTN_INLINED int64_t turns_at(const mtn_grid_level *level, int axis, int64_t index) {
    const int64_t size = level->size[axis];
    return index < 0 ? -((size - 1 - index) / size) : index < size ? 0 : index / size;
}

MTN_INLINED int64_t parent_of(const mtn_grid_level *level, int axis, int64_t index) {
    const mtn_grid_level *coarser = level->coarser;
    const int64_t turns = turns_at(level, axis, index);
    return ((index - turns * level->size[axis]) >> mtn_level_halves(level, axis)) +
           (mtn_has_axis(coarser->wrapped, axis) ? turns * coarser->size[axis] : 0);
}

/* Only red points need the correction, as the black ones are relaxed next. */
MTN_INLINED void correct_row(const mtn_grid_level *level, int64_t low, int64_t high, int64_t y,
                             int64_t z) {
    const mtn_grid_level *coarser = level->coarser;
    for (int64_t x = low, end; x < high; x = end) {
        end = mtn_min(mtn_min(x + AT_ONCE, high), (turns_at(level, 0, x) + 1) * level->size[0]);
        const half_row row = half_row_of(&level->block, x, end, y, z, RED);
        if (row.count == 0)
            continue;
        const int64_t parent[] = {parent_of(level, 0, row.x), parent_of(level, 1, y),
                                  parent_of(level, 2, z)};
        _Alignas(64) float room[AT_ONCE / 2];
        const float *correction = coarser->solution + mtn_level_slot(&coarser->near, parent);
        if (mtn_level_halves(level, 0)) {
            mtn_level_get(&coarser->near, coarser->solution, parent, row.count, room);
            correction = room;
        }
        float *solution = level->solution + row.slot;
#pragma omp simd
        for (int64_t m = 0; m < row.count; m++)
            solution[m] += correction[m];
    }
}

/* Half rows are too short for the processor to see what comes next. So each stage fetches a row of
 * one or two arrays, a plane ahead of the first stage. */
MTN_INLINED void fetch_ahead(const mtn_grid_level *level, int stage, int64_t y, int64_t z) {
    const mtn_level_block *block = &level->block;
    const float *const arrays[] = {level->load,         level->inverse,      level->couplings[0],
                                   level->couplings[1], level->couplings[2], level->solution};
    if (z + stage + 1 >= block->box.high[2])
        return;
    const int64_t row = mtn_level_row(block, y, z + stage + 1);
    for (int array = stage; array < 6; array += STAGES)
        for (int64_t at = row; at < row + block->stride[1]; at += FLOATS_A_LINE)
            __builtin_prefetch(arrays[array] + at, 0, INTO_SECOND_CACHE);
}

/* Rows count through the block's box. The way up mirrors the way down, as CG needs. */
MTN_KERNEL static void run_stage(const leg *job, int stage, int64_t first, int64_t end) {
    const mtn_grid_level *level = job->level;
    const mtn_extent box = level->block.box, points = job->points[stage];
    const int64_t height = box.high[1] - box.low[1], low = points.low[0], high = points.high[0];
    int64_t y = box.low[1] + first % height, z = box.low[2] + first / height;
    for (int64_t row = first; row < end; row++, y++) {
        if (y == box.high[1]) {
            y = box.low[1];
            z++;
        }
        if (y < points.low[1] || y >= points.high[1] || z < points.low[2] || z >= points.high[2])
            continue;
        fetch_ahead(level, stage, y, z);
        if (stage == 0 && !job->down)
            correct_row(level, low, high, y, z);
        else if (stage == 0)
            relax_from_zero(level, half_row_of(&level->block, low, high, y, z, RED));
        else if (stage == STAGES - 1 && job->down)
            restrict_row(level, low, high, y, z);
        else
            visit(level, half_row_of(&level->block, low, high, y, z, stage % 2), NULL);
    }
}

/* A row's neighbours are at most `reach` rows away. Threads share each step, so with several a
 * stage stays behind all that the one before does in that step. */
static void run_steps(const leg *job, int thread, int threads) {
    const mtn_level_block *block = &job->level->block;
    const int64_t height = block->box.high[1] - block->box.low[1], width = block->stride[1];
    const int64_t rows = block->slots / width, reach = job->level->grid->dimension > 2 ? height : 1;
    const int64_t wanted = threads * (threads > 1 ? POINTS_A_THREAD : POINTS_A_STEP) / width + 1;
    const int64_t step = threads > 1 ? (wanted + reach - 1) / reach * reach : wanted;
    const int64_t lag = threads > 1 ? step + reach : reach;
    for (int64_t front = 0; front < rows + (STAGES - 1) * lag; front += step) {
        for (int stage = 0; stage < STAGES; stage++) {
            const int64_t start = front - stage * lag;
            const int64_t first = mtn_max(start + mtn_block_start(step, threads, thread), 0);
            const int64_t end = mtn_min(start + mtn_block_start(step, threads, thread + 1), rows);
            if (first < end && mtn_extent_points(job->points[stage]) > 0)
                run_stage(job, stage, first, end);
        }
        if (threads > 1) {
#pragma omp barrier
        }
    }
}

/* The planes between the first stage and the last would not fit the second cache, so one thread
 * takes them in bands of rows, which lean back by a row for each stage. */
static void run_bands(const leg *job) {
    const mtn_level_block *block = &job->level->block;
    const int64_t height = block->box.high[1] - block->box.low[1];
    const int64_t planes = block->slots / block->stride[2];
    const int64_t band = mtn_max(POINTS_A_BAND / block->stride[1], 2 * (int64_t)STAGES);
    for (int64_t y = 0; y < height + STAGES - 1; y += band)
        for (int64_t front = 0; front < planes + STAGES - 1; front++)
            for (int stage = 0; stage < STAGES && stage <= front; stage++) {
                const int64_t row = (front - stage) * height, first = mtn_max(y - stage, 0);
                const int64_t end = mtn_min(y + band - stage, height);
                if (first < end && mtn_extent_points(job->points[stage]) > 0)
                    run_stage(job, stage, row + first, row + end);
            }
}

/* The last stage covers `last`. */
static void run_leg(const mtn_grid_level *level, bool down, mtn_extent last) {
    const mtn_context *ctx = level->grid->ctx;
    if (level->block.slots == 0 || !mtn_ok(ctx))
        return;
    leg job = {level, .down = down};
    for (int stage = 0; stage < STAGES - !level->coarser; stage++)
        for (int axis = 0; axis < 3; axis++) {
            const int64_t beyond = mtn_has_axis(level->wrapped, axis) ? MTN_LEVEL_HALO : 0;
            const int64_t margin = STAGES - 1 - stage;
            job.points[stage].low[axis] = mtn_max(last.low[axis] - margin, -beyond);
            job.points[stage].high[axis] =
                mtn_min(last.high[axis] + margin, level->size[axis] + beyond);
        }
    if (ctx->threads == 1 || level->block.slots < 4 * (int64_t)POINTS_A_THREAD ||
        level->grid->dimension == 1) {
        if (level->grid->dimension == 3)
            run_bands(&job);
        else
            run_steps(&job, 0, 1);
        return;
    }
#pragma omp parallel num_threads(ctx->threads)
    run_steps(&job, mtn_thread_index(), mtn_thread_count());
}

void mtn_level_descend(const mtn_grid_level *level) {
    mtn_extent children = level->block.owned;
    for (int axis = 0; level->coarser && axis < 3; axis++) {
        const mtn_extent *parents = &level->coarser->near.owned;
        const int by = mtn_level_halves(level, axis);
        children.low[axis] = mtn_min(parents->low[axis] << by, level->size[axis]);
        children.high[axis] = mtn_min(parents->high[axis] << by, level->size[axis]);
    }
    run_leg(level, true, children);
}

void mtn_level_ascend(const mtn_grid_level *level) {
    run_leg(level, false, level->block.owned);
}
