/* Solves the coarsest level by dense elimination, in ascending id. */
#include "multigrid.h"

#include <muntin/lu.h>

/* A pivot that is this small a part of its diagonal entry is zero but for rounding. Its unknown is
 * held at zero, which solves a singular system that has a solution. */
static const double LEAST_PIVOT = 1e-13;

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

void mtn_level_solve(const mtn_level *level, const double *load, double *solution) {
    const mtn_factors *lu = &level->factors;
    for (int64_t i = 0; i < lu->size; i++)
        lu->work[lu->places[i]] = load[i];
    mtn_lu_solve(lu->size, lu->factors, lu->work);
    for (int64_t i = 0; i < lu->size; i++)
        solution[i] = lu->work[lu->places[i]];
}
