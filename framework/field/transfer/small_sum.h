/* A sum that does not depend on order, small enough to keep one for each value of a field.
 *
 * As in a tally, bins lie at fixed exponents and the three highest in use are kept. Here a bin has
 * 32 bits, and a term's bits are cut into bins, not rounded, so that one term at a time is cheap.
 */
#ifndef MTN_SMALL_SUM_H
#define MTN_SMALL_SUM_H

#include "runtime.h"
#include <math.h>
#include <string.h>

enum { MTN_SUM_OVERFULL = 1, MTN_SUM_PLUS_INFINITY = 2, MTN_SUM_MINUS_INFINITY = 4 };
enum { MTN_SUM_NAN = MTN_SUM_PLUS_INFINITY | MTN_SUM_MINUS_INFINITY };

/* All zero bytes is an empty sum. */
typedef struct {
    uint64_t units[3]; /* from the top bin down, in two's complement; they hold 2^31 - 1 terms */
    uint32_t terms;
    uint16_t top, flags;
} mtn_small_sum;

static inline void mtn_small_sum_raise(mtn_small_sum *sum, int top) {
    const int rise = top - sum->top;
    if (rise <= 0)
        return;
    sum->units[2] = rise < 3 ? sum->units[2 - rise] : 0;
    sum->units[1] = rise < 2 ? sum->units[0] : 0;
    sum->units[0] = 0;
    sum->top = (uint16_t)top;
}

MTN_INLINED void mtn_small_sum_add(mtn_small_sum *sum, double term) {
    uint64_t bits;
    memcpy(&bits, &term, sizeof bits);
    if (__builtin_expect(++sum->terms >> 31, 0))
        sum->flags |= MTN_SUM_OVERFULL;
    const unsigned exponent = bits >> 52 & 0x7ff;
    if (__builtin_expect(exponent == 0x7ff, 0)) {
        sum->flags |= isnan(term) ? MTN_SUM_NAN
                      : term > 0  ? MTN_SUM_PLUS_INFINITY
                                  : MTN_SUM_MINUS_INFINITY;
        return;
    }
    /* A subnormal number is scaled up, so that its leading bit too is in its top bin. */
    unsigned leading = exponent + 64;
    uint64_t digits = bits << 11 | UINT64_C(1) << 63;
    if (__builtin_expect(exponent == 0, 0)) {
        if (!(bits << 12))
            return;
        leading -= (unsigned)__builtin_clzll(bits << 12);
        digits = bits << 12 << __builtin_clzll(bits << 12);
    }
    if (__builtin_expect(leading / 32 > sum->top, 0))
        mtn_small_sum_raise(sum, (int)(leading / 32));
    /* One shift lines the digits up with the bins, since a branch on the term's bin would often be
     * mispredicted. */
    const int64_t shift = mtn_min(32 * sum->top + 31 - (int64_t)leading, 127);
    __extension__ const unsigned __int128 wide = (unsigned __int128)digits << 64 >> shift;
    const uint64_t high = (uint64_t)(wide >> 64), sign = -(bits >> 63) | 1;
    sum->units[0] += sign * (high >> 32);
    sum->units[1] += sign * (uint32_t)high;
    sum->units[2] += sign * ((uint64_t)wide >> 32);
}

static inline bool mtn_small_sum_is_empty(const mtn_small_sum *sum) {
    return !sum->terms && !sum->flags;
}

/* Returns the sum, and leaves it empty. */
static inline mtn_small_sum mtn_small_sum_take(mtn_small_sum *sum) {
    const mtn_small_sum taken = *sum;
    *sum = (mtn_small_sum){0};
    return taken;
}

static inline void mtn_small_sum_merge(mtn_small_sum *sum, mtn_small_sum other) {
    mtn_small_sum_raise(sum, other.top);
    mtn_small_sum_raise(&other, sum->top);
    for (int k = 0; k < 3; k++)
        sum->units[k] += other.units[k];
    sum->terms += other.terms;
    sum->flags |= other.flags | (sum->terms >> 31 ? MTN_SUM_OVERFULL : 0);
}

/* The bins' exact total, rounded once. */
static inline double mtn_small_sum_value(const mtn_small_sum *sum) {
    const int infinities = sum->flags & MTN_SUM_NAN;
    if (infinities)
        return infinities == MTN_SUM_NAN             ? NAN
               : infinities == MTN_SUM_PLUS_INFINITY ? INFINITY
                                                     : -INFINITY;
    __extension__ __int128 total = 0;
    for (int k = 0; k < 3; k++)
        total = total * (INT64_C(1) << 32) + (int64_t)sum->units[k];
    return ldexp((double)total, 32 * (sum->top - 2) - 64 - 1023);
}

/* Empties the sum into a value, which counts as one more term. Returns false, and leaves the value,
 * if the terms were too many. */
static inline bool mtn_small_sum_flush(mtn_small_sum *sum, double *value) {
    if (mtn_small_sum_is_empty(sum))
        return true;
    mtn_small_sum total = mtn_small_sum_take(sum);
    mtn_small_sum_add(&total, *value);
    if (total.flags & MTN_SUM_OVERFULL)
        return false;
    *value = mtn_small_sum_value(&total);
    return true;
}

#endif
