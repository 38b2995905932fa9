/* Sums, minima and maxima that do not depend on order, after Demmel and Nguyen's binned sums.
 *
 * Bin k counts units of 2^(40k - 1074). A term is rounded to the highest bin in use, its remainder
 * to the next, and that remainder to a third; the rest is dropped. A term is less than half a unit
 * of any higher bin, so these slices are the same whichever bin happens to be highest, and being
 * integers they add in any order. */
#include "runtime.h"

#include <math.h>
#include <muntin/tally.h>
#include <string.h>

enum { BINS = 3, BIN_BITS = 40, LOWEST_EXPONENT = -1074, HIGHEST_BIN = 52, BLOCK = 2048 };
enum { LANES = 8, PREFETCH_AHEAD = 1024, INTO_SECOND_LEVEL = 2 };
enum { HAS_NAN = 1, HAS_PLUS_INFINITY = 2, HAS_MINUS_INFINITY = 4, HAS_TERMS = 8 };

__extension__ typedef __int128 wide;

/* A view of mtn_tally's state. */
typedef struct __attribute__((packed, may_alias)) {
    int64_t flags;
    int64_t lowest_bin;
    int64_t extreme;  /* of a minimum or maximum, as an ordered key */
    wide units[BINS]; /* from the lowest bin up */
} tally_state;
_Static_assert(sizeof(tally_state) <= sizeof((mtn_tally){0}.state), "the state must fit");

static inline uint64_t bits_of(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline double double_of(uint64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static int unit_exponent(int64_t bin) {
    return (int)bin * BIN_BITS + LOWEST_EXPONENT;
}

static void raise_bins(tally_state *sum, int64_t lowest_bin) {
    const int64_t rise = lowest_bin - sum->lowest_bin;
    if (rise <= 0)
        return;
    for (int k = 0; k < BINS; k++)
        sum->units[k] = k + rise < BINS ? sum->units[k + rise] : 0;
    sum->lowest_bin = lowest_bin;
}

/* Running totals of the bits of rounded terms, a cache line of terms side by side. */
typedef struct {
    uint64_t bits[BINS][LANES], flipped[LANES];
} lane_totals;

/* Adding 1.5 * 2^52 units rounds a term to whole units, which can be read off the sum's bits. */
MTN_INLINED void slice_line(lane_totals *totals, const double rounder[BINS], uint64_t flips_sign,
                            const double *x, const double *y) {
#pragma omp simd
    for (int lane = 0; lane < LANES; lane++) {
        double term = y ? x[lane] * y[lane] : x[lane];
        totals->flipped[lane] |= (bits_of(term) + flips_sign) ^ bits_of(term);
        double rounded = term + rounder[2];
        totals->bits[2][lane] += bits_of(rounded);
        term -= rounded - rounder[2];
        rounded = term + rounder[1];
        totals->bits[1][lane] += bits_of(rounded);
        term -= rounded - rounder[1];
        totals->bits[0][lane] += bits_of(term + rounder[0]);
    }
}

/* Returns false if a term was too large for these bins, or not finite. */
MTN_INLINED bool slice(int64_t lowest_bin, int64_t count, const double *x, const double *y,
                       int64_t units[BINS]) {
    double rounder[BINS];
    for (int k = 0; k < BINS; k++)
        rounder[k] = double_of((uint64_t)(unit_exponent(lowest_bin + k) + 1075) << 52 | 1ULL << 51);
    const uint64_t limit = (uint64_t)(unit_exponent(lowest_bin + BINS) - 1 + 1023) << 52;
    const uint64_t flips_sign = (1ULL << 63) - limit;
    lane_totals totals = {0};
    int64_t done = 0;
    for (; done + LANES <= count; done += LANES) {
        /* The arithmetic fills the processor's window, which then holds too few loads. */
        __builtin_prefetch(x + done + PREFETCH_AHEAD, 0, INTO_SECOND_LEVEL);
        if (y)
            __builtin_prefetch(y + done + PREFETCH_AHEAD, 0, INTO_SECOND_LEVEL);
        slice_line(&totals, rounder, flips_sign, x + done, y ? y + done : NULL);
    }
    if (done < count) {
        double rest[LANES] = {0};
        for (int64_t k = done; k < count; k++)
            rest[k - done] = y ? x[k] * y[k] : x[k];
        slice_line(&totals, rounder, flips_sign, rest, NULL);
        done += LANES;
    }
    uint64_t flipped = 0;
    for (int lane = 0; lane < LANES; lane++)
        flipped |= totals.flipped[lane];
    for (int k = 0; k < BINS; k++) {
        uint64_t total = 0;
        for (int lane = 0; lane < LANES; lane++)
            total += totals.bits[k][lane];
        units[k] = (int64_t)(total - (uint64_t)done * bits_of(rounder[k]));
    }
    return !(flipped >> 63);
}

MTN_KERNEL static bool try_block(tally_state *sum, int64_t bin, int64_t count, const double *x,
                                 const double *y) {
    int64_t units[BINS];
    if (!(y ? slice(bin, count, x, y, units) : slice(bin, count, x, NULL, units)))
        return false;
    for (int k = 0; k < BINS; k++)
        sum->units[k] += units[k];
    return true;
}

MTN_KERNEL static int64_t largest_magnitude(int64_t count, const double *x, const double *y) {
    int64_t largest = 0;
    if (y) {
        for (int64_t k = 0; k < count; k++)
            largest = mtn_max(largest, (int64_t)(bits_of(x[k] * y[k]) & INT64_MAX));
    } else {
        for (int64_t k = 0; k < count; k++)
            largest = mtn_max(largest, (int64_t)(bits_of(x[k]) & INT64_MAX));
    }
    return largest;
}

/* The highest bin's rounder would overflow, so its terms are scaled down by a bin. */
static void add_huge_terms(tally_state *sum, int64_t count, const double *x, const double *y) {
    double scaled[BLOCK];
    for (int64_t k = 0; k < count; k++) {
        const double term = y ? x[k] * y[k] : x[k];
        scaled[k] = isfinite(term) ? ldexp(term, -BIN_BITS) : 0;
        if (!isfinite(term))
            sum->flags |= isnan(term) ? HAS_NAN : term > 0 ? HAS_PLUS_INFINITY : HAS_MINUS_INFINITY;
    }
    try_block(sum, sum->lowest_bin - 1, count, scaled, NULL);
}

static void add_block(tally_state *sum, int64_t count, const double *x, const double *y) {
    const int64_t huge = HIGHEST_BIN - (BINS - 1);
    if (sum->flags && sum->lowest_bin < huge && try_block(sum, sum->lowest_bin, count, x, y))
        return;
    const int64_t exponent = (largest_magnitude(count, x, y) >> 52) - 1023;
    raise_bins(sum, (exponent + 1 - LOWEST_EXPONENT) / BIN_BITS - (BINS - 1));
    sum->flags |= HAS_TERMS;
    if (sum->lowest_bin < huge)
        try_block(sum, sum->lowest_bin, count, x, y);
    else
        add_huge_terms(sum, count, x, y);
}

/* Keys are ordered as the numbers are, with NaNs beyond the infinities. It is its own inverse. */
static inline int64_t ordered(int64_t bits) {
    return bits ^ (int64_t)((uint64_t)(bits >> 63) >> 1);
}

static void note_extreme(tally_state *state, int64_t op, int64_t key) {
    if (!(state->flags & HAS_TERMS) ||
        (op == MTN_MIN ? key < state->extreme : key > state->extreme))
        state->extreme = key;
    state->flags |= HAS_TERMS;
}

MTN_KERNEL static void add_extremes(tally_state *state, int64_t op, int64_t count, const double *x,
                                    const double *y) {
    int64_t least = INT64_MAX, most = INT64_MIN;
    for (int64_t k = 0; k < count; k++) {
        const int64_t key = ordered((int64_t)bits_of(y ? x[k] * y[k] : x[k]));
        least = mtn_min(least, key);
        most = mtn_max(most, key);
    }
    if (most > ordered((int64_t)bits_of(INFINITY)) || least < ordered((int64_t)bits_of(-INFINITY)))
        state->flags |= HAS_NAN;
    note_extreme(state, op, op == MTN_MIN ? least : most);
}

void mtn_tally_add_products(mtn_tally *tally, int64_t count, const double *x, const double *y) {
    tally_state *state = (tally_state *)tally->state;
    if (tally->op != MTN_SUM && count > 0)
        add_extremes(state, tally->op, count, x, y);
    for (int64_t first = 0; tally->op == MTN_SUM && first < count; first += BLOCK)
        add_block(state, mtn_min(BLOCK, count - first), x + first, y ? y + first : NULL);
}

void mtn_tally_add(mtn_tally *tally, int64_t count, const double *terms) {
    mtn_tally_add_products(tally, count, terms, NULL);
}

void mtn_tally_merge(mtn_tally *tally, const mtn_tally *other) {
    tally_state *into = (tally_state *)tally->state, from = *(const tally_state *)other->state;
    if (tally->op != MTN_SUM && from.flags & HAS_TERMS)
        note_extreme(into, tally->op, from.extreme);
    into->flags |= from.flags | (tally->op != other->op ? HAS_NAN : 0);
    raise_bins(into, from.lowest_bin);
    raise_bins(&from, into->lowest_bin);
    for (int k = 0; k < BINS; k++)
        into->units[k] += from.units[k];
}

/* The bins' exact total, rounded once. */
static double rounded_sum(const tally_state *sum) {
    const wide mask = ((wide)1 << BIN_BITS) - 1;
    const wide middle = sum->units[1] + (sum->units[0] >> BIN_BITS);
    const wide high = sum->units[2] + (middle >> BIN_BITS);
    const wide low = (middle & mask) << BIN_BITS | (sum->units[0] & mask);
    /* A total too long for 128 bits loses its lowest ones, and keeps whether any was set. */
    int dropped = 0;
    while ((high < 0 ? -high : high) >> dropped >= (wide)1 << (126 - 2 * BIN_BITS))
        dropped++;
    const wide total = high * ((wide)1 << (2 * BIN_BITS - dropped)) + (low >> dropped);
    const bool inexact = (low & (((wide)1 << dropped) - 1)) != 0;
    return ldexp((double)(total | inexact), unit_exponent(sum->lowest_bin) + dropped);
}

double mtn_tally_value(const mtn_tally *tally) {
    const tally_state *state = (const tally_state *)tally->state;
    const int64_t infinities = state->flags & (HAS_PLUS_INFINITY | HAS_MINUS_INFINITY);
    if (state->flags & HAS_NAN || infinities == (HAS_PLUS_INFINITY | HAS_MINUS_INFINITY))
        return NAN;
    if (infinities)
        return infinities == HAS_PLUS_INFINITY ? INFINITY : -INFINITY;
    if (tally->op == MTN_SUM)
        return rounded_sum(state);
    if (state->flags & HAS_TERMS)
        return double_of((uint64_t)ordered(state->extreme));
    return tally->op == MTN_MIN ? INFINITY : -INFINITY;
}

void mtn_tally_start(mtn_tally *tally, mtn_op op) {
    if (tally)
        *tally = (mtn_tally)MTN_TALLY(op);
}
