/* Multiplies tall blocks of vectors, a stretch of rows at a time. */
#include "columns.h"

#include <string.h>

/* The sums of this many rows stay in registers. */
enum { TILE = 32 };

typedef struct {
    mtn_tall left, right;
    const double *factors;
} tall_product;

static void tally_products(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    const tall_product *job = user;
    for (int64_t i = 0; i < job->left.count; i++)
        for (int64_t j = 0; j < job->right.count; j++)
            mtn_tally_add_products(&tallies[j * job->left.count + i], count,
                                   job->left.at[i] + first, job->right.at[j] + first);
}

void mtn_tall_gram(const mtn_sweeper *sweeper, mtn_tall left, mtn_tall right, double *products) {
    mtn_context *ctx = sweeper->layout->ctx;
    MTN_PHASE(ctx, "block products");
    const int count = left.count * right.count;
    MTN_SCRATCH mtn_tally *tallies = mtn_alloc(ctx, count, sizeof *tallies);
    mtn_sweep_locally(sweeper, tally_products, &(tall_product){left, right, NULL}, count, tallies);
    mtn_tally_reduce(ctx, count, tallies, products);
}

MTN_INLINED void combine_tile(const tall_product *job, int64_t first, size_t bytes,
                              double (*tile)[TILE]) {
    const int64_t terms = job->right.count;
    for (int64_t k = 0; k < terms; k++) {
        memcpy(tile[k], job->right.at[k] + first, bytes);
        for (int line = TILE; line < 2 * TILE; line += 8) /* too many streams for the hardware */
            __builtin_prefetch(job->right.at[k] + first + line);
    }
    for (int64_t j = 0; j < job->left.count; j++) {
        double sums[TILE] = {0};
        for (int64_t k = 0; k < terms; k++) {
            const double factor = job->factors[j * terms + k];
            if (factor == 0)
                continue;
#pragma omp simd
            for (int i = 0; i < TILE; i++)
                sums[i] += factor * tile[k][i];
        }
        memcpy(job->left.at[j] + first, sums, bytes);
    }
}

MTN_KERNEL static void combine_rows(int64_t first, int64_t count, mtn_tally *tallies,
                                    const void *user) {
    (void)tallies;
    const tall_product *job = user;
    _Alignas(64) double tile[job->right.count + 1][TILE];
    for (; count >= TILE; first += TILE, count -= TILE)
        combine_tile(job, first, sizeof *tile, tile);
    if (count == 0)
        return;
    memset(tile, 0, sizeof tile);
    combine_tile(job, first, (size_t)count * sizeof(double), tile);
}

void mtn_tall_combine(const mtn_sweeper *sweeper, mtn_tall to, mtn_tall from,
                      const double *factors) {
    MTN_PHASE(sweeper->layout->ctx, "block products");
    mtn_sweep_locally(&(mtn_sweeper){sweeper->layout, sweeper->components, true}, combine_rows,
                      &(tall_product){to, from, factors}, 0, NULL);
}
