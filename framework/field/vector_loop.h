/* The one way in which algebra, reductions and solvers walk the values that a rank owns. */
#ifndef MTN_VECTOR_LOOP_H
#define MTN_VECTOR_LOOP_H

#include "layout.h"

/* A span's vectors stay in the first cache between an update and the sums of its results. */
enum { MTN_SPAN = 512 };

/* Works on values first to first + count - 1 of fields' arrays, and adds to its thread's tallies.
 */
typedef void mtn_span_kernel(int64_t first, int64_t count, mtn_tally *tallies, const void *user);

typedef struct {
    const mtn_layout *layout;
    int components;
    bool long_spans; /* the kernel takes any count, and not MTN_SPAN at most */
} mtn_sweeper;

/* Runs the kernel on every owned value, each thread on its mtn_layout_share, and adds this rank's
 * terms to `count` tallies. */
void mtn_sweep_locally(const mtn_sweeper *sweeper, mtn_span_kernel *kernel, const void *user,
                       int count, mtn_tally *tallies);

/* The same, but its `count` tallies, if any, are reduced by `op` over all ranks into `results`,
 * which is collective; they are NaN after an error. */
void mtn_sweep(const mtn_sweeper *sweeper, mtn_span_kernel *kernel, const void *user, mtn_op op,
               int count, double *results);

/* Adds every thread's tallies to `into`, and empties them. `into` may be those of thread 0. */
void mtn_tallies_merge(mtn_tallies *set, mtn_tally *into);

/* Fails unless the fields have one layout and the same components. Returns mtn_ok. */
bool mtn_fields_match(const mtn_field *x, const mtn_field *y, const char *call);

#endif
