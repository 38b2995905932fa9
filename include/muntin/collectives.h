/* Broadcasts, reductions, gathers and all-to-all exchanges of plain arrays, on a team or any other
 * context.
 *
 *  - Every call is collective and returns mtn_ok. All ranks give the same type, op and root.
 *  - Counts are items of `type`, and may be 0. Ranks' blocks lie one after another, in rank order.
 *  - Two arrays of one call must not overlap, except where that is said to be allowed.
 *  - An error can cut a call short while MPI still holds its arrays. So an array of more than
 *    16 KiB must then stay allocated until mtn_finish, as memory from mtn_alloc does by itself, and
 *    the error cannot be cleared. Smaller arrays are copied, and may be on the stack. */
#ifndef MUNTIN_COLLECTIVES_H
#define MUNTIN_COLLECTIVES_H

#include <muntin/base.h>

MTN_API bool mtn_team_broadcast(mtn_context *team, void *data, int64_t count, mtn_type type,
                                int root);

/* Combine the ranks' arrays item by item, for the root or for all ranks. `result` may be `mine`,
 * and is ignored on a rank that gets none. MTN_BYTE is refused.
 *
 * A floating-point sum is rounded at each addition, so its bits repeat only on one layout with one
 * platform profile. For the same bits on any layout, use <muntin/tally.h>. The least or greatest of
 * values that include NaN is unspecified. */
MTN_API bool mtn_team_reduce(mtn_context *team, const void *mine, void *result, int64_t count,
                             mtn_type type, mtn_op op, int root);
MTN_API bool mtn_team_allreduce(mtn_context *team, const void *mine, void *result, int64_t count,
                                mtn_type type, mtn_op op);

/* `mine` holds this rank's `count` items, and `all` every rank's. `counts` lists each rank's count
 * and is the same on all ranks; NULL means that the counts are equal. `mine` may be this rank's own
 * block of `all`. Where there is a root, the other ranks' `all` is ignored. */
MTN_API bool mtn_team_gather(mtn_context *team, const void *mine, int64_t count, void *all,
                             const int64_t *counts, mtn_type type, int root);
MTN_API bool mtn_team_allgather(mtn_context *team, const void *mine, int64_t count, void *all,
                                const int64_t *counts, mtn_type type);
MTN_API bool mtn_team_scatter(mtn_context *team, const void *all, const int64_t *counts, void *mine,
                              int64_t count, mtn_type type, int root);

/* Sends sent_counts[r] items to each rank r, and receives received_counts[r] from it, which must be
 * what it sends. */
MTN_API bool mtn_team_alltoall(mtn_context *team, const void *sent, const int64_t *sent_counts,
                               void *received, const int64_t *received_counts, mtn_type type);

#endif
