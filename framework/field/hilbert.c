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

enum { LANES = 16 };

/* Skilling, "Programming the Hilbert curve" (2004), one level at a time and without branches, for
 * `count` cells side by side. */
MTN_INLINED void hilbert_indices(uint32_t cells[3][LANES], int count, int axes, int levels,
                                 uint64_t *indices) {
    for (int k = 0; k < count; k++)
        indices[k] = 0;
    for (int level = levels - 1; level >= 0; level--) {
        const uint32_t finer = (UINT32_C(1) << level) - 1;
#pragma GCC unroll 1
        for (int k = 0; k < count; k++) {
            uint32_t cell[] = {cells[0][k], cells[1][k], cells[2][k]}, digit = 0;
#pragma GCC unroll 3
            for (int axis = 0; axis < 3 && axis < axes; axis++) {
                const uint32_t bit = (cell[axis] >> level) & 1;
                const uint32_t swapped = (cell[0] ^ cell[axis]) & finer & (bit - 1);
                cell[0] ^= swapped | (finer & -bit);
                cell[axis] ^= swapped;
                digit = digit << 1 | bit;
            }
            for (int axis = 0; axis < 3; axis++)
                cells[axis][k] = cell[axis];
            indices[k] = indices[k] << axes | digit;
        }
    }
    for (int k = 0; k < count; k++)
#pragma GCC unroll 6
        for (int power = 0; power < 6; power++) /* undoes the Gray code */
            indices[k] ^= indices[k] >> (1 << power);
}

uint64_t mtn_curve_index(const int64_t cell[3], int axes, int bits) {
    uint32_t copy[3][LANES];
    for (int axis = 0; axis < 3; axis++)
        copy[axis][0] = (uint32_t)cell[axis];
    uint64_t index;
    hilbert_indices(copy, 1, axes, bits, &index);
    return index;
}

/* Lanes past the last point repeat it. */
MTN_INLINED void find_keys(const mtn_bounds *bounds, int lanes, int64_t count, const double *points,
                           uint64_t *keys) {
    double longest = 0; /* halved, as offsets are, so that no difference overflows */
    int axes = 0, used[3];
    for (int axis = 0; axis < 3; axis++) {
        const double length = bounds->upper[axis] / 2 - bounds->lower[axis] / 2;
        if (length > 0)
            used[axes++] = axis;
        longest = length > longest ? length : longest;
    }
    const int levels = MTN_CURVE_BITS / (axes == 3 ? 3 : 2);
    const double side = (double)(UINT32_C(1) << levels);
    uint32_t cells[3][LANES];
    for (int axis = 0; axis < 3; axis++)
        for (int k = 0; k < lanes; k++)
            cells[axis][k] = 0;
    for (int axis = 0; axis < axes; axis++)
        for (int k = 0; k < lanes; k++) {
            const double x = points[3 * mtn_min(k, count - 1) + used[axis]];
            const double at = (x / 2 - bounds->lower[used[axis]] / 2) / longest * side;
            cells[axis][k] = (uint32_t)(at >= side ? side - 1 : at > 0 ? at : 0);
        }
    if (axes == 3) /* the constants let the compiler unroll the usual cases */
        hilbert_indices(cells, lanes, 3, levels, keys);
    else if (axes == 2)
        hilbert_indices(cells, lanes, 2, levels, keys);
    else
        hilbert_indices(cells, lanes, axes, levels, keys);
    for (int k = 0; k < lanes; k++)
        keys[k] <<= MTN_CURVE_BITS - axes * levels;
}

uint64_t mtn_curve_key(const mtn_bounds *bounds, const double point[3]) {
    uint64_t key;
    find_keys(bounds, 1, 1, point, &key);
    return key;
}

MTN_KERNEL static void find_many_keys(const mtn_bounds *bounds, int64_t count, const double *points,
                                      uint64_t keys[LANES]) {
    find_keys(bounds, LANES, count, points, keys);
}

void mtn_curve_keys(const mtn_bounds *bounds, int threads, int64_t count, const double *points,
                    mtn_keyed *items) {
#pragma omp parallel for num_threads(threads)
    for (int64_t first = 0; first < count; first += LANES) {
        uint64_t keys[LANES];
        find_many_keys(bounds, count - first, points + 3 * first, keys);
        for (int64_t k = first; k < mtn_min(first + LANES, count); k++)
            items[k] = (mtn_keyed){keys[k - first], k};
    }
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
