/* Collectives of any size that travel while their caller computes. */
#ifndef MTN_COLLECTIVE_H
#define MTN_COLLECTIVE_H

#include "runtime.h"

typedef enum { MTN_AUTOMATIC, MTN_NATIVE, MTN_PIPELINED, MTN_TWO_LEVEL } mtn_algorithm;

typedef struct mtn_collective mtn_collective;

/* Starts a broadcast. Collective. Several may be under way on one context, if all its ranks begin
 * them in the same order. `data` is from mtn_alloc; until the end only the root may read it, and
 * nobody may write it. The result is NULL after an error. */
mtn_collective *mtn_broadcast_begin(mtn_context *ctx, void *data, int64_t bytes, int root,
                                    mtn_algorithm algorithm);

/* Moves it on without waiting, and says whether it is over. Main thread only; NULL is over. */
bool mtn_collective_test(mtn_collective *collective);

/* Waits for it and frees it; false after an error, and for NULL. Meanwhile all the others that
 * are under way move on too, so they may be ended in any order. */
bool mtn_collective_end(mtn_collective *collective);

#endif
