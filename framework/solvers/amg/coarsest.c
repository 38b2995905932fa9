/* Solves the coarsest level by dense elimination, in ascending id. */
#include "multigrid.h"

/* A pivot that is this small a part of its diagonal entry is zero but for rounding. Its unknown is
 * held at zero, which solves a singular system that has a solution. */
static const double LEAST_PIVOT = 1e-13;

MTN_INLINED void subtract_multiple(int64_t first, int64_t end, double factor,
                                   const double *restrict from, double *restrict to) {
    for (int64_t i = first; i < end; i++)
        to[i] -= factor * from[i];
}

MTN_INLINED void substitute_forward(const mtn_factors *lu, int64_t columns, double *vector) {
    for (int64_t k = 0; k < columns; k++)
        if (vector[k] != 0)
            subtract_multiple(k + 1, lu->size, vector[k], lu->factors + k * lu->size, vector);
}

MTN_KERNEL static void eliminate(const mtn_factors *lu, bool singular) {
    for (int64_t k = 0; k < lu->size; k++) {
        double *column = lu->factors + k * lu->size;
        const double diagonal = column[k];
        substitute_forward(lu, k, column);
        const bool usable =
            diagonal > 0 && column[k] > LEAST_PIVOT * diagonal && !(singular && k == lu->size - 1);
        column[k] = usable ? 1 / column[k] : 0;
        for (int64_t i = k + 1; i < lu->size; i++)
            column[i] *= column[k];
    }
}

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
    eliminate(&lu, singular);
}

MTN_KERNEL static void substitute(const mtn_factors *lu) {
    substitute_forward(lu, lu->size, lu->work);
    for (int64_t k = lu->size - 1; k >= 0; k--) {
        const double *column = lu->factors + k * lu->size;
        lu->work[k] *= column[k];
        subtract_multiple(0, k, lu->work[k], column, lu->work);
    }
}

void mtn_level_solve(const mtn_level *level, const double *load, double *solution) {
    const mtn_factors *lu = &level->factors;
    for (int64_t i = 0; i < lu->size; i++)
        lu->work[lu->places[i]] = load[i];
    substitute(lu);
    for (int64_t i = 0; i < lu->size; i++)
        solution[i] = lu->work[lu->places[i]];
}
