/* A roster is an ordered list of distinct ranks, like an MPI group, kept as strided runs.
 *
 * A range, a row or a column takes constant space and look-up time. Any other roster takes at most
 * 8 bytes a member, and logarithmic time. All calls are local, and no roster changes once made. */
#ifndef MUNTIN_ROSTER_H
#define MUNTIN_ROSTER_H

#include <muntin/base.h>

typedef struct mtn_roster mtn_roster;

/* The `count` ranks first, first + stride, ... The stride may be negative; a rank may not. */
MTN_API mtn_roster *mtn_roster_range(mtn_context *ctx, int first, int count, int stride);

/* The given ranks, in that order. */
MTN_API mtn_roster *mtn_roster_create(mtn_context *ctx, int count, const int *ranks);
MTN_API void mtn_roster_destroy(mtn_roster *roster);

MTN_API int mtn_roster_size(const mtn_roster *roster);

/* The rank at a position, and the position of a rank. Each is -1 if there is none. */
MTN_API int mtn_roster_member(const mtn_roster *roster, int position);
MTN_API int mtn_roster_position(const mtn_roster *roster, int rank);

/* The position in `to` of the member at `position` in `from`, or -1. */
MTN_API int mtn_roster_translate(const mtn_roster *from, int position, const mtn_roster *to);

/* New rosters, with a's members in a's order and then, in a union, b's others in b's order. */
MTN_API mtn_roster *mtn_roster_union(const mtn_roster *a, const mtn_roster *b);
MTN_API mtn_roster *mtn_roster_intersection(const mtn_roster *a, const mtn_roster *b);
MTN_API mtn_roster *mtn_roster_difference(const mtn_roster *a, const mtn_roster *b);

/* A new roster of the members at the listed positions, in the order of that list. */
MTN_API mtn_roster *mtn_roster_include(const mtn_roster *roster, const mtn_roster *positions);

#endif
