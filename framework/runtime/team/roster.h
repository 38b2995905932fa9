/* The inside of rosters, and how one is built a member at a time. */
#ifndef MTN_TEAM_ROSTER_H
#define MTN_TEAM_ROSTER_H

#include "runtime.h"
#include <muntin/roster.h>

typedef struct {
    int first, stride, count;
    int position; /* of `first` in the roster */
} mtn_roster_run;

typedef struct {
    mtn_context *ctx;
    mtn_roster_run *runs;
    int run_count, size;
} mtn_roster_builder;

/* The caller sees to it that ranks are distinct and not negative. Finishing frees the builder. */
void mtn_roster_append(mtn_roster_builder *builder, int rank);
mtn_roster *mtn_roster_finish(mtn_roster_builder *builder);

/* In a roster that is kept as a list, each member is a run. */
int mtn_roster_run_count(const mtn_roster *roster);
mtn_roster_run mtn_roster_run_at(const mtn_roster *roster, int index);

#endif
