/* Ordering points along Hilbert's curve, and sharing ordered keys among ranks. */
#ifndef MTN_HILBERT_H
#define MTN_HILBERT_H

#include "sort_and_map.h"

enum { MTN_CURVE_BITS = 63 };

typedef struct {
    double lower[3], upper[3];
} mtn_bounds;

static inline void mtn_widen(mtn_bounds *box, const double lower[3], const double upper[3],
                             double margin) {
    for (int axis = 0; axis < 3; axis++) {
        const double low = lower[axis] - margin, high = upper[axis] + margin;
        box->lower[axis] = low < box->lower[axis] ? low : box->lower[axis];
        box->upper[axis] = high > box->upper[axis] ? high : box->upper[axis];
    }
}

/* The box round all ranks' points, which are x, y, z each. Collective. */
mtn_bounds mtn_bounds_of(mtn_context *ctx, int64_t count, const double *points);

/* How far along the curve a point is, below 2^MTN_CURVE_BITS. The curve fills the cube that has the
 * box's lower corner and longest side, or the square or line if the box is flat. A point outside
 * counts as the nearest inside. */
uint64_t mtn_curve_key(const mtn_bounds *bounds, const double point[3]);

/* The same, faster, for points that are x, y, z each. Each item's value is its position. */
void mtn_curve_keys(const mtn_bounds *bounds, int threads, int64_t count, const double *points,
                    mtn_keyed *items);

/* The place along the curve of a cell in a lattice with 2^bits along each axis; `bits` is at
 * most 31. The cells of an aligned cube whose side is a power of two have consecutive places. */
uint64_t mtn_curve_index(const int64_t cell[3], int axes, int bits);

/* Cuts all ranks' keys into one stretch a rank, of equal weight as far as keeping equal keys
 * together allows. An item's value is its weight; the items are left sorted. Returns the key at
 * which each rank's stretch starts, from mtn_alloc. Collective. */
uint64_t *mtn_cut_keys(mtn_context *ctx, int64_t count, mtn_keyed *items);

/* The same for any cuts: cut k is the greatest key that has no more than weights[k] below it. It
 * needs several ranks. */
uint64_t *mtn_cut_keys_at(mtn_context *ctx, int64_t count, mtn_keyed *items, int cut_count,
                          const int64_t *weights);

/* The rank whose stretch holds a key. */
static inline int mtn_cut_owner(const mtn_context *ctx, const uint64_t *cuts, uint64_t key) {
    int owner = 0;
    for (int left = ctx->ranks; left > 1; left -= left / 2)
        owner += cuts[owner + left / 2] <= key ? left / 2 : 0;
    return owner;
}

#endif
