/* Solves the coarsest level by elimination: dense, in ascending id, or sparse. */
#include "multigrid.h"
#include "plan.h"

#include <muntin/lu.h>

/* A pivot that is this small a part of its diagonal entry is zero but for rounding. Its unknown is
 * held at zero, which solves a singular system that has a solution. */
static const double LEAST_PIVOT = 1e-13;

/* Rank 0 solves alone in each cycle, so a sparse coarsest level has at most this many unknowns. */
enum { MOST_SPARSE_COARSEST = 20000 };

/* Factoring takes about this many operations at least, for each row's length squared. A level for
 * which even that is too much is not worth ordering. */
static const double LEAST_FILL = 2;

void mtn_level_factor(mtn_level *level, bool singular) {
    mtn_context *ctx = level->ctx;
    const mtn_rows *rows = &level->matrix.rows;
    const int64_t width = rows->width, size = rows->count * width;
    const mtn_factors lu = level->factors = (mtn_factors){
        size, mtn_alloc(ctx, size, sizeof(int64_t)), mtn_alloc(ctx, size * size, sizeof(double)),
        mtn_alloc(ctx, size, sizeof(double))};
    if (!mtn_ok(ctx))
        return;
    for (int64_t i = 0; i < size; i++) {
        lu.places[i] = i % width;
        for (int64_t other = 0; other < rows->count; other++)
            lu.places[i] += width * (level->nodes->ids[other] < level->nodes->ids[i / width]);
    }
    for (int64_t i = 0; i < size; i++)
        for (int64_t entry = rows->offsets[i / width]; entry < rows->offsets[i / width + 1];
             entry++)
            for (int64_t j = 0; j < width; j++)
                lu.factors[lu.places[rows->columns[entry] * width + j] * size + lu.places[i]] =
                    mtn_block_line(rows, entry, (int)(i % width))[j];
    if (singular && size > 0)
        lu.factors[size * size - 1] = 0; /* which drops the last pivot */
    mtn_lu_factor(size, lu.factors, LEAST_PIVOT);
}

bool mtn_level_factor_sparse(mtn_level *level, double operations) {
    mtn_context *ctx = level->ctx;
    const mtn_rows *rows = &level->matrix.rows;
    const double unknowns = (double)level->nodes->total * rows->width;
    if (unknowns > MOST_SPARSE_COARSEST)
        return false;
    const double entries = mtn_stored_entries(ctx, rows);
    if (LEAST_FILL * entries * entries / unknowns > operations)
        return false;
    MTN_SCRATCH int64_t *ids = mtn_alloc(ctx, level->matrix.columns.slots, sizeof *ids);
    if (!mtn_ok(ctx))
        return false;
    for (int64_t row = 0; row < rows->count; row++)
        ids[row] = level->nodes->ids[row];
    mtn_plan_copy(level->matrix.plan, sizeof *ids, ids, ids);
    mtn_factor_size size = {0};
    mtn_direct *direct = mtn_direct_analyse(ctx, rows, ids, &size);
    if (size.operations > operations || !mtn_direct_factor(direct, MTN_DEFINITE)) {
        mtn_direct_destroy(direct);
        return false;
    }
    level->direct = direct;
    level->visited_twice = false;
    return true;
}

void mtn_level_solve(const mtn_level *level, const double *load, double *solution) {
    if (level->direct) {
        mtn_direct_solve(level->direct, level->weights, 1, load, solution);
        return;
    }
    const mtn_factors *lu = &level->factors;
    for (int64_t i = 0; i < lu->size; i++)
        lu->work[lu->places[i]] = load[i];
    mtn_lu_solve(lu->size, lu->factors, lu->work);
    for (int64_t i = 0; i < lu->size; i++)
        solution[i] = lu->work[lu->places[i]];
}
