/* Collectives of any size, with a choice of algorithm, that travel while their caller computes. */
#ifndef MTN_COLLECTIVES_COLLECTIVE_H
#define MTN_COLLECTIVES_COLLECTIVE_H

#include "call.h"

/* Makes the call and waits for it, under the public header's rules. Collective. MPI's own form
 * counts in ints, so past 2 GiB the pipelined one stands in for it; a native all-to-all fails. An
 * all-to-all has no two-level form, and is then pipelined. */
bool mtn_collective_run(mtn_context *ctx, mtn_collective_call call);

/* Starts a broadcast. Collective. Several may be under way on one context, if all its ranks begin
 * them in the same order; a context's first may wait for its other ranks. `data` is from mtn_alloc;
 * until the end only the root may read it, and nobody may write it. NULL after an error. */
mtn_collective *mtn_broadcast_begin(mtn_context *ctx, void *data, int64_t bytes, int root,
                                    mtn_algorithm algorithm);

/* Moves all that are under way on, as every wait of the library does too, and says whether this one
 * is over. Main thread only; NULL is over. */
bool mtn_collective_test(mtn_collective *collective);

/* Waits for it and frees it; false after an error, and for NULL. Any order of ending will do. */
bool mtn_collective_end(mtn_collective *collective);

/* What MTN_AUTOMATIC stands for, where `bytes` is the size of all ranks' blocks together, or of the
 * array that is broadcast or reduced. Both are collective. */
mtn_algorithm mtn_collective_choice(mtn_context *ctx, mtn_pattern pattern, int64_t bytes);
int mtn_collective_nodes(mtn_context *ctx);

#endif
