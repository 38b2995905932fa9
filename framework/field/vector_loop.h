/* The one way in which solvers walk the unknowns that a rank owns. */
#ifndef MTN_KRYLOV_VECTOR_LOOP_H
#define MTN_KRYLOV_VECTOR_LOOP_H

#include "layout.h"

/* A span's vectors stay in the first cache between an update and the sums of its results. */
enum { MTN_SPAN = 512, MTN_SWEEP_TALLIES = 3 };

/* Works on values first to first + count - 1 of fields' arrays; count is at most MTN_SPAN. */
typedef void mtn_span_kernel(int64_t first, int64_t count, mtn_tally *tallies, const void *user);

typedef struct {
    _Alignas(64) mtn_tally tallies[MTN_SWEEP_TALLIES];
} mtn_sweep_share;

typedef struct {
    const mtn_layout *layout;
    int components;
    mtn_sweep_share *shares; /* one for each thread */
} mtn_sweeper;

/* Which thread a kernel runs on, from the tallies that it got. */
static inline int mtn_sweep_thread(const mtn_sweeper *sweeper, const mtn_tally *tallies) {
    return (int)((const mtn_sweep_share *)tallies - sweeper->shares);
}

/* Runs the kernel on every owned value. Its `count` tallies, if any, are reduced by `op` over all
 * ranks into `results`, which is collective; they are NaN after an error. */
void mtn_sweep(const mtn_sweeper *sweeper, mtn_span_kernel *kernel, const void *user, mtn_op op,
               int count, double *results);

#endif
