/* Sums, minima and maxima whose bits do not depend on how the terms are ordered or split. */
#ifndef MUNTIN_TALLY_H
#define MUNTIN_TALLY_H

#include <muntin/base.h>

/* Start one as `mtn_tally t = MTN_TALLY(MTN_SUM)`; all zero bytes is an empty sum too. A sum of n
 * terms is off by at most n * 2^-80 * the largest term, plus one rounding. A NaN term makes any
 * result NaN, and -0 is less than +0. Empty tallies give 0, +infinity and -infinity. */
typedef struct {
    int64_t op;
    int64_t state[11];
} mtn_tally;
/* clang-format off */
#define MTN_TALLY(op) {(op), {0}}
/* clang-format on */

/* Makes a tally empty, as MTN_TALLY does. */
MTN_API void mtn_tally_start(mtn_tally *tally, mtn_op op);

/* These four touch only their arguments, so each thread may keep a tally of its own. */
MTN_API void mtn_tally_add(mtn_tally *tally, int64_t count, const double *terms);
MTN_API void mtn_tally_add_products(mtn_tally *tally, int64_t count, const double *x,
                                    const double *y);
MTN_API void mtn_tally_merge(mtn_tally *tally, const mtn_tally *other);
MTN_API double mtn_tally_value(const mtn_tally *tally);

/* Merges each tally over all ranks, in one reduction, and gives every rank the values.
 * Collective. */
MTN_API void mtn_tally_reduce(mtn_context *ctx, int count, const mtn_tally *tallies,
                              double *values);

/* A set has `count` tallies for each of the context's threads, so that kernels need no locks. */
typedef struct mtn_tallies mtn_tallies;
MTN_API mtn_tallies *mtn_tallies_create(mtn_context *ctx, int count, mtn_op op);
MTN_API void mtn_tallies_destroy(mtn_tallies *set);

/* The tallies of one thread, on cache lines of their own. Any thread may call this. To give an
 * empty tally another op, set it for every thread. */
MTN_API mtn_tally *mtn_tallies_of(mtn_tallies *set, int thread);

/* Merges each tally over all threads and ranks, in one reduction, and gives every rank the `count`
 * values. The tallies are then empty, and keep their ops. Collective. */
MTN_API void mtn_tallies_reduce(mtn_tallies *set, double *values);

#endif
