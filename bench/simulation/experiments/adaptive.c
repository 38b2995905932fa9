/* Regrids and balances a periodic square, while refined bands move across it. */
#include "experiment.h"

#include "runtime.h"
#include <math.h>

enum { REGRIDS = 3, PERIOD = 256, WIDTH = 64 };

/* Lengths are in coarse cells, so that a larger square has more of the same bands. The first starts
 * at `user`. */
static void tag_bands(const mtn_box *box, void *user) {
    const int64_t start = *(const int64_t *)user;
    MTN_FOR_CELLS_AT(box, c, i, j, k)
        box->terms[0][c] = ((i >> box->level) + PERIOD - start) % PERIOD < WIDTH;
}

static double hill(const double x[3], void *user) {
    (void)user;
    return 1 + x[0] * (1 - x[0]) * x[1] * (1 - x[1]);
}

void simulate_adaptive(mtn_context *ctx) {
    mtn_grid_desc box = MTN_GRID(.size = {64, 64}, .upper = {1, 1}, .boundary = MTN_PERIODIC);
    mtn_option_sizes(ctx, "size", 2, box.size, "cells along each axis of the coarser level");
    mtn_adaptive *grid =
        mtn_adaptive_create(ctx, &box, &(mtn_adaptive_desc)MTN_ADAPTIVE(.levels = 2));
    mtn_field *u = mtn_adaptive_field(grid, "u");
    mtn_adaptive_fill(grid, u, hill, NULL);
    const double before = mtn_adaptive_integral(grid, u, 0);
    int64_t start = 0;
    mtn_loop *tags = MTN_ADAPTIVE_LOOP(grid, tag_bands, &start, MTN_READS_POINTWISE(u));

    stretch_begin(ctx);
    for (int k = 1; k <= REGRIDS; k++) {
        start += WIDTH / 2;
        if (!mtn_adaptive_regrid(grid, tags))
            mtn_fail(ctx, MTN_FAILED, "the blocks do not follow the bands");
    }
    stretch_end(ctx, "regrid", REGRIDS);
    const int64_t blocks = mtn_adaptive_block_count(grid);
    const double mean = (double)mtn_all_sum(ctx, blocks) / mtn_ranks(ctx);
    mtn_report(ctx, "blocks", mean);
    mtn_report(ctx, "imbalance", (double)mtn_all_max(ctx, blocks) / mean);
    if (!(fabs(mtn_adaptive_integral(grid, u, 0) / before - 1) < 1e-14))
        mtn_fail(ctx, MTN_FAILED, "the integral is not conserved");
    report_digest(ctx, u);
}
