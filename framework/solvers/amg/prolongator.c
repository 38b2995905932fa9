/* Makes the prolongator: each aggregate's modes, smoothed by a step of Jacobi, and thinned. */
#include "multigrid.h"
#include "plan.h"
#include <math.h>
#include <string.h>

enum { ROW_GRAIN = 1024 };

/* A block with at most this part of the weight of the heaviest in its row is carried over to that
 * one, which keeps the modes exact. */
static const double LIGHT = 0.08;

/* Of the smoothing step, times the radius. */
static const double DAMPING = 1.5;

typedef struct {
    const mtn_level *level;
    int32_t *aggregates;  /* by slot: a column, or MTN_NOWHERE */
    double (*centres)[3]; /* by column, or NULL */
    mtn_row_builder draft;
    double damping;
} smoothing;

/* Adds a line that acts on the unknowns of a node at `from` to one that acts on those
 * of a node at `to` whose rigid motion the first follows. */
MTN_INLINED void add_carried(int constants, int count, const double *line, const double *from,
                             const double *to, double *restrict sum) {
    for (int j = 0; j < count; j++)
        sum[j] += line[j];
    if (!to)
        return;
    for (int axis = constants == 2 ? 2 : 0, j = constants; axis < 3; axis++, j++) {
        const int a = (axis + 1) % 3, b = (axis + 2) % 3;
        sum[j] += (from[a] - to[a]) * line[b] - (from[b] - to[b]) * line[a];
    }
}

MTN_INLINED double weight_of(const double *block, int constants, int width) {
    double squares = 0;
    for (int i = 0; i < constants; i++)
        for (int j = 0; j < constants; j++)
            squares += block[i * width + j] * block[i * width + j];
    return squares;
}

MTN_INLINED void thin_row(const smoothing *job, mtn_row_sum *sum, int constants, int height,
                          int width) {
    const int64_t block = (int64_t)height * width;
    int64_t heaviest = 0, kept = 0;
    double most = 0;
    for (int64_t k = 0; k < sum->length; k++) {
        const double weight = weight_of(sum->sums + k * block, constants, width);
        heaviest = weight > most ? k : heaviest;
        most = weight > most ? weight : most;
    }
    const bool turns = width > constants;
    const double *centre = turns ? job->centres[sum->columns[heaviest]] : NULL;
    for (int64_t k = 0; k < sum->length; k++) {
        double *values = sum->sums + k * block;
        if (k == heaviest || weight_of(values, constants, width) > LIGHT * LIGHT * most)
            continue;
        for (int64_t i = 0; i < height; i++)
            add_carried(constants, width, values + i * width,
                        turns ? job->centres[sum->columns[k]] : NULL, centre,
                        sum->sums + heaviest * block + i * width);
        memset(values, 0, block * sizeof *values);
    }
    for (int64_t k = 0; k < sum->length; k++) {
        sum->places[sum->columns[k]] = 0;
        if (mtn_block_is_zero(sum->sums + k * block, block))
            continue;
        if (kept < k) {
            sum->columns[kept] = sum->columns[k];
            memcpy(sum->sums + kept * block, sum->sums + k * block, block * sizeof(double));
            memset(sum->sums + k * block, 0, block * sizeof(double));
        }
        kept++;
    }
    sum->length = kept;
}

MTN_INLINED void smooth_row(const smoothing *job, int64_t row, mtn_row_sum *sum, int constants,
                            int height, int width) {
    const mtn_level *level = job->level;
    const mtn_rows *rows = &level->matrix.rows;
    const double *weights = level->weights + row * height;
    const bool turns = width > constants;
    for (int64_t entry = rows->offsets[row]; entry < rows->offsets[row + 1]; entry++) {
        const int32_t slot = rows->columns[entry], column = job->aggregates[slot];
        if (column == MTN_NOWHERE)
            continue;
        double *block = mtn_row_sum_at(sum, column, (int64_t)height * width);
        for (int64_t i = 0; i < height; i++) {
            double line[height];
            for (int j = 0; j < height; j++)
                line[j] =
                    (double)((slot == row) & (i == j) & (weights[i] > 0)) -
                    job->damping * weights[i] * rows->values[(entry * height + i) * height + j];
            add_carried(constants, height, line, turns ? level->positions[slot] : NULL,
                        turns ? job->centres[column] : NULL, block + i * width);
        }
    }
    thin_row(job, sum, constants, height, width);
}

static void smooth_rows(int64_t first, int64_t end, int thread, void *user) {
    const smoothing *job = user;
    const int constants = job->level->constants, height = job->draft.height;
    const int width = job->draft.width;
    mtn_row_sum *sum = &job->draft.sums[thread];
    for (int64_t row = first; row < end; row++) {
        if (width == 1)
            smooth_row(job, row, sum, 1, 1, 1);
        else if (height == 3 && width == 6)
            smooth_row(job, row, sum, 3, 3, 6);
        else
            smooth_row(job, row, sum, constants, height, width);
        mtn_row_builder_keep(&job->draft, sum, row);
    }
}

mtn_row_builder mtn_level_prolongator(const mtn_level *level, const int64_t *aggregates,
                                      mtn_columns *columns) {
    mtn_context *ctx = level->ctx;
    const mtn_level *coarser = level->coarser;
    const int64_t slots = level->matrix.columns.slots;
    smoothing job = {level, mtn_alloc(ctx, slots, sizeof(int32_t)),
                     .damping = DAMPING / level->radius};
    for (int64_t slot = 0; job.aggregates && slot < slots; slot++)
        job.aggregates[slot] = aggregates[slot] == MTN_NOWHERE
                                   ? MTN_NOWHERE
                                   : mtn_columns_slot(columns, aggregates[slot]);
    if (level->positions) {
        job.centres = mtn_alloc(ctx, columns->slots, sizeof *job.centres);
        if (job.centres && columns->owned > 0)
            memcpy(job.centres, coarser->positions, columns->owned * sizeof *job.centres);
        mtn_plan *plan = mtn_columns_plan(columns);
        mtn_plan_copy(plan, sizeof *job.centres, job.centres, job.centres);
        mtn_plan_destroy(plan);
    }
    job.draft = mtn_row_builder_create(ctx, level->matrix.rows.count, level->matrix.rows.height,
                                       coarser->sweeper.components, columns->slots);
    mtn_parallel_for(ctx, job.draft.count, ROW_GRAIN, smooth_rows, &job);
    mtn_free(ctx, job.aggregates);
    mtn_free(ctx, job.centres);
    return job.draft;
}
