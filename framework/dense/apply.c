/* A dense matrix times a vector that every rank holds, by reproducible sums. */
#include "dense.h"

#include <math.h>

enum { BATCH = 4096, GATHER = 512, LINES = 8 }; /* sums in a reduction; terms and sums at a time */

/* Adds the terms of up to LINES sums, which begin at a position along the axis `out`. */
static void add_lines(const mtn_dense *matrix, int out, int64_t position, int64_t count,
                      const double *factors, mtn_tally *batch) {
    const mtn_cyclic *results = mtn_dense_axis(matrix, out);
    const int64_t terms = mtn_dense_axis(matrix, !out)->held;
    const int64_t steps[2] = {matrix->layout.sheet.stride, 1};
    double gathered[GATHER];
    for (int64_t first = 0; first < terms; first += GATHER)
        for (int64_t at = position; at < position + count; at++) {
            const double *line = mtn_dense_values(matrix) + at * steps[out] + first * steps[!out];
            const int64_t length = mtn_min(GATHER, terms - first);
            for (int64_t k = 0; k < length; k++)
                gathered[k] = line[k * steps[!out]];
            mtn_tally_add_products(&batch[mtn_cyclic_index(results, results->part, at) % BATCH],
                                   length, gathered, factors + first);
        }
}

void mtn_dense_apply(const mtn_dense *matrix, bool transpose, const double *x, double *y) {
    if (!matrix)
        return;
    mtn_context *ctx = matrix->layout.ctx;
    MTN_COLLECTIVE(ctx);
    const int out = transpose ? MTN_COLUMNS : MTN_ROWS;
    const mtn_cyclic *results = mtn_dense_axis(matrix, out), *summed = mtn_dense_axis(matrix, !out);
    MTN_SCRATCH double *factors = mtn_alloc(ctx, summed->held, sizeof *factors);
    for (int64_t at = 0; factors && at < summed->held; at++)
        factors[at] = x[mtn_cyclic_index(summed, summed->part, at)];
    for (int64_t first = 0; first < results->size && mtn_ok(ctx); first += BATCH) {
        const int64_t count = mtn_min(BATCH, results->size - first);
        const int64_t begin = mtn_cyclic_before(results, results->part, first);
        const int64_t end = mtn_cyclic_before(results, results->part, first + count);
        MTN_SCRATCH mtn_tally *batch = mtn_alloc(ctx, count, sizeof *batch);
        if (!batch)
            break;
#pragma omp parallel for schedule(static) num_threads(mtn_layout_threads(&matrix->layout))
        for (int64_t at = begin; at < end; at += LINES)
            add_lines(matrix, out, at, mtn_min(LINES, end - at), factors, batch);
        mtn_tally_reduce(ctx, (int)count, batch, y + first);
    }
    for (int64_t k = 0; y && !mtn_ok(ctx) && k < results->size; k++)
        y[k] = NAN;
}
