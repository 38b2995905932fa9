/* Products with a block of vectors, which share one pass over the matrix. A block is an array by
 * unknown, and then by vector. */
#ifndef MTN_MATRIX_BLOCK_PRODUCT_H
#define MTN_MATRIX_BLOCK_PRODUCT_H

#include "packed.h"
#include <float.h>
#include <string.h>

enum { MTN_BLOCK_VECTORS = 8 };

/* The power of two that one of the packed rows' `scales` stands for. */
static inline double mtn_packed_scale(uint16_t exponent) {
    const uint64_t bits = (uint64_t)exponent << (DBL_MANT_DIG - 1);
    double scale;
    memcpy(&scale, &bits, sizeof scale);
    return scale;
}

/* mtn_packed_multiply for each vector of a block, with the same sums; `plan` brings x's ghosts. An
 * update's weights are by unknown alone. Collective. */
void mtn_packed_multiply_block(mtn_packed *packed, mtn_plan *plan, double *x, double *y,
                               const mtn_update *update);

#endif
