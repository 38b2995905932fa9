/* Hilbert keys, and cuts through distributed keys. */
#include "hilbert.h"

#include <math.h>

mtn_bounds mtn_bounds_of(mtn_context *ctx, int64_t count, const double *points) {
    /* The greatest is the least of the negatives, so one reduction finds both. */
    double least[6] = {INFINITY, INFINITY, INFINITY, INFINITY, INFINITY, INFINITY};
    for (int64_t i = 0; i < count; i++)
        for (int axis = 0; axis < 3; axis++) {
            const double x = points[3 * i + axis];
            least[axis] = x < least[axis] ? x : least[axis];
            least[3 + axis] = -x < least[3 + axis] ? -x : least[3 + axis];
        }
    mtn_all_reduce(ctx, least, 6, MPI_DOUBLE, MPI_MIN);
    return (mtn_bounds){{least[0], least[1], least[2]}, {-least[3], -least[4], -least[5]}};
}

/* Skilling, "Programming the Hilbert curve" (2004), one level at a time and without branches. */
static inline uint64_t hilbert_index(uint32_t cell[3], int axes, int levels) {
    uint64_t index = 0;
    for (int level = levels - 1; level >= 0; level--) {
        const uint32_t finer = (UINT32_C(1) << level) - 1;
        for (int axis = 0; axis < axes; axis++) {
            const uint32_t bit = (cell[axis] >> level) & 1;
            const uint32_t swapped = (cell[0] ^ cell[axis]) & finer & (bit - 1);
            cell[0] ^= swapped | (finer & -bit);
            cell[axis] ^= swapped;
            index = index << 1 | bit;
        }
    }
    for (int shift = 1; shift < 64; shift *= 2) /* undoes the Gray code */
        index ^= index >> shift;
    return index << (MTN_CURVE_BITS - axes * levels);
}

uint64_t mtn_curve_index(const int64_t cell[3], int axes, int bits) {
    uint32_t copy[3] = {(uint32_t)cell[0], (uint32_t)cell[1], (uint32_t)cell[2]};
    return hilbert_index(copy, axes, bits) >> (MTN_CURVE_BITS - axes * bits);
}

uint64_t mtn_curve_key(const mtn_bounds *bounds, const double point[3]) {
    double offsets[3], longest = 0; /* both halved, so that no difference overflows */
    int axes = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double length = bounds->upper[axis] / 2 - bounds->lower[axis] / 2;
        if (length > 0)
            offsets[axes++] = point[axis] / 2 - bounds->lower[axis] / 2;
        longest = length > longest ? length : longest;
    }
    const int levels = MTN_CURVE_BITS / (axes == 3 ? 3 : 2);
    const double cells = (double)(UINT32_C(1) << levels);
    uint32_t cell[3] = {0};
    for (int axis = 0; axis < axes; axis++) {
        const double at = offsets[axis] / longest * cells;
        cell[axis] = (uint32_t)(at >= cells ? cells - 1 : at > 0 ? at : 0);
    }
    /* The constant lets the compiler keep the usual case in registers. */
    return axes == 3 ? hilbert_index(cell, 3, levels) : hilbert_index(cell, axes, levels);
}

enum { MOST_DIGIT_BITS = 6, NUMBERS_A_ROUND = 1 << 12 };

/* Many cuts take more rounds of shorter digits, down to one number a cut. */
static int digit_bits(int cut_count) {
    int bits = MOST_DIGIT_BITS;
    while (bits > 1 && (int64_t)cut_count << bits > NUMBERS_A_ROUND)
        bits--;
    return bits;
}

/* Gives each cut the greatest digit at `shift` that leaves no more than its weight below it. */
static void refine_cuts(mtn_context *ctx, int64_t count, const mtn_keyed *sorted,
                        const int64_t *weight_before, int shift, int cut_count,
                        const int64_t *weights, uint64_t *cuts) {
    const int most = (1 << mtn_min(digit_bits(cut_count), 64 - shift)) - 1;
    MTN_SCRATCH int64_t *below = mtn_alloc(ctx, (int64_t)cut_count * most, sizeof *below);
    if (!below)
        return;
    for (int k = 0; k < cut_count; k++)
        for (int digit = 1; digit <= most; digit++)
            below[k * most + digit - 1] =
                weight_before[mtn_keys_below(count, sorted, cuts[k] | (uint64_t)digit << shift)];
    mtn_all_reduce(ctx, below, cut_count * most, MPI_INT64_T, MPI_SUM);
    for (int k = 0; k < cut_count; k++) {
        int digit = most;
        while (digit > 0 && below[k * most + digit - 1] > weights[k])
            digit--;
        cuts[k] |= (uint64_t)digit << shift;
    }
}

uint64_t *mtn_cut_keys_at(mtn_context *ctx, int64_t count, mtn_keyed *items, int cut_count,
                          const int64_t *weights) {
    uint64_t *cuts = mtn_alloc(ctx, cut_count, sizeof *cuts);
    MTN_SCRATCH int64_t *weight_before = mtn_alloc(ctx, count + 1, sizeof *weight_before);
    if (!mtn_ok(ctx))
        return NULL;
    mtn_sort_keyed(ctx, count, items);
    for (int64_t i = 0; i < count; i++)
        weight_before[i + 1] = weight_before[i] + items[i].value;
    const int top_bit =
        (int)mtn_all_max(ctx, count ? 63 - __builtin_clzll(items[count - 1].key | 1) : 0);
    const int bits = digit_bits(cut_count);
    for (int shift = top_bit - top_bit % bits; shift >= 0 && ctx->ranks > 1; shift -= bits)
        refine_cuts(ctx, count, items, weight_before, shift, cut_count, weights, cuts);
    return mtn_ok(ctx) ? cuts : NULL;
}

uint64_t *mtn_cut_keys(mtn_context *ctx, int64_t count, mtn_keyed *items) {
    MTN_SCRATCH int64_t *weights = mtn_alloc(ctx, ctx->ranks, sizeof *weights);
    if (!weights)
        return NULL;
    int64_t total = 0;
    for (int64_t i = 0; i < count; i++)
        total += items[i].value;
    total = mtn_all_sum(ctx, total);
    for (int rank = 0; rank < ctx->ranks; rank++)
        weights[rank] = mtn_block_start(total, ctx->ranks, rank);
    uint64_t *cuts = mtn_cut_keys_at(ctx, count, items, ctx->ranks, weights);
    if (cuts)
        cuts[0] = 0;
    return cuts;
}
