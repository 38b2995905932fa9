/* A team is a context over some of another context's ranks, so any container works on it.
 *
 * It shares its parent's errors, memory, options and summary. Making one is collective over the
 * parent. A rank that joins no team gets NULL, on which calls return at once. */
#ifndef MUNTIN_TEAM_H
#define MUNTIN_TEAM_H

#include <muntin/roster.h>

/* The ranks that give the same colour, in the parent's order. A negative colour joins no team. */
MTN_API mtn_context *mtn_team_by_color(mtn_context *ctx, int color);

/* The ranks that share memory with this one. */
MTN_API mtn_context *mtn_team_by_node(mtn_context *ctx);

/* This rank's row or column of a process grid, in which rank r is in row r / columns and column
 * r % columns. The number of columns must divide the number of ranks. */
MTN_API mtn_context *mtn_team_by_row(mtn_context *ctx, int columns);
MTN_API mtn_context *mtn_team_by_column(mtn_context *ctx, int columns);

/* The ranks that run the same program, in a launch such as "mpiexec -n 3 first : -n 1 second". */
MTN_API mtn_context *mtn_team_by_program(mtn_context *ctx);

/* The roster's ranks of ctx, in the roster's order. Its members must all give the same roster;
 * other ranks give that one too, another that shares no member with it, or NULL. */
MTN_API mtn_context *mtn_team_from_roster(mtn_context *ctx, const mtn_roster *roster);

/* The members' ranks in the parent; NULL for a context that is no team. The team owns it. */
MTN_API const mtn_roster *mtn_team_roster(const mtn_context *team);

/* Destroy what was made on the team first; teams made from it may live on. Collective over it. */
MTN_API void mtn_team_destroy(mtn_context *team);

#endif
