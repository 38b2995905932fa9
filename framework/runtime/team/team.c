/* Makes and destroys teams. MPI's ways to make a communicator block, so each follows mtn_agree, and
 * nothing between that and the team's enrolment depends on an error. */
#include "process.h"

#include "roster.h"
#include <muntin/team.h>

static void release_team(void *resource) {
    mtn_team *team = resource;
    mtn_job *job = team->context.job;
    if (!job || team->side == MPI_COMM_NULL)
        return;
    mtn_team **link = &job->teams;
    while (*link != team)
        link = &(*link)->next;
    *link = team->next;
    MPI_Comm_free(&team->side);
    if (job->errors.ever_announced && team->context.ranks > 1 && !team->idle)
        return;
    MPI_Comm_free(&team->context.comm);
    MPI_Comm_free(&team->context.node);
}

/* A team may outlive its parent, so the whole job owns its memory. */
static mtn_team *begin_team(mtn_context *parent) {
    mtn_team *team =
        parent ? mtn_alloc_resource(&parent->job->world, sizeof *team, release_team) : NULL;
    return mtn_agree(parent) ? team : NULL;
}

static mtn_roster *ranks_in_parent(const mtn_context *team, mtn_context *parent) {
    MPI_Group inner, outer;
    MPI_Comm_group(team->comm, &inner);
    MPI_Comm_group(parent->comm, &outer);
    mtn_roster_builder builder = {.ctx = &parent->job->world};
    for (int member = 0, rank; member < team->ranks; member++) {
        MPI_Group_translate_ranks(inner, 1, &member, outer, &rank);
        mtn_roster_append(&builder, rank);
    }
    MPI_Group_free(&inner);
    MPI_Group_free(&outer);
    return mtn_roster_finish(&builder);
}

static mtn_context *enrol(mtn_team *team, mtn_context *parent, MPI_Comm comm, bool one_node) {
    if (comm == MPI_COMM_NULL) {
        mtn_free(parent, team);
        return NULL;
    }
    mtn_job *job = parent->job;
    mtn_context *ctx = &team->context;
    *ctx = (mtn_context){.job = job,
                         .comm = comm,
                         .threads = parent->threads,
                         .transport = parent->transport,
                         .progress.id = mtn_step_id(parent)};
    MPI_Comm_rank(comm, &ctx->rank);
    MPI_Comm_size(comm, &ctx->ranks);
    mtn_comm_duplicate(job, comm, &team->side);
    mtn_find_node(ctx, one_node || parent->node_ranks == parent->ranks);
    mtn_team **link = &job->teams;
    while (*link)
        link = &(*link)->next;
    *link = team;
    team->roster = ranks_in_parent(ctx, parent);
    return mtn_ok(ctx) ? ctx : NULL;
}

mtn_context *mtn_team_by_color(mtn_context *ctx, int color) {
    MTN_COLLECTIVE(ctx);
    mtn_team *team = begin_team(ctx);
    if (!team)
        return NULL;
    MPI_Comm comm;
    MPI_Comm_split(ctx->comm, color < 0 ? MPI_UNDEFINED : color, ctx->rank, &comm);
    return enrol(team, ctx, comm, false);
}

mtn_context *mtn_team_by_node(mtn_context *ctx) {
    MTN_COLLECTIVE(ctx);
    mtn_team *team = begin_team(ctx);
    if (!team)
        return NULL;
    MPI_Comm comm;
    mtn_comm_duplicate(ctx->job, ctx->node, &comm);
    return enrol(team, ctx, comm, true);
}

mtn_context *mtn_team_by_program(mtn_context *ctx) {
    MTN_COLLECTIVE(ctx);
    if (!ctx)
        return NULL;
    mtn_context *team = mtn_team_by_color(ctx, ctx->job->program_number);
    if (team)
        team->transport = ctx->job->program->transport;
    return team;
}

/* Members that disagree would wait for each other for ever. Each adds a hash of its roster, and the
 * first takes away all that they should add. */
static void check_roster(mtn_context *ctx, const mtn_roster *roster) {
    uint64_t hash = 1;
    for (int r = 0; r < mtn_roster_run_count(roster); r++) {
        const mtn_roster_run run = mtn_roster_run_at(roster, r);
        const int words[] = {run.first, run.first + (run.count - 1) * run.stride, run.count};
        if (mtn_max(words[0], words[1]) >= ctx->ranks)
            mtn_fail(ctx, MTN_FAILED, "a team cannot hold rank %d of a context of %d ranks",
                     (int)mtn_max(words[0], words[1]), ctx->ranks);
        for (int k = 0; k < 3; k++)
            hash = (hash ^ (hash >> 29) ^ (uint64_t)words[k]) * UINT64_C(0xBF58476D1CE4E5B9) + 1;
    }
    const int position = mtn_roster_position(roster, ctx->rank);
    hash *= position == 0 ? 1 - (uint64_t)mtn_roster_size(roster) : position > 0;
    if (mtn_all_reduce(ctx, &hash, 1, MPI_UINT64_T, MPI_SUM) && hash != 0)
        mtn_fail(ctx, MTN_FAILED, "the members of a team must all give the same roster");
}

mtn_context *mtn_team_from_roster(mtn_context *ctx, const mtn_roster *roster) {
    MTN_COLLECTIVE(ctx);
    if (!mtn_ok(ctx))
        return NULL;
    check_roster(ctx, roster);
    const int count = mtn_roster_position(roster, ctx->rank) < 0 ? 0 : mtn_roster_run_count(roster);
    MTN_SCRATCH int(*ranges)[3] = mtn_alloc(ctx, count, sizeof *ranges);
    mtn_team *team = begin_team(ctx);
    if (!team)
        return NULL;
    for (int r = 0; r < count; r++) {
        const mtn_roster_run run = mtn_roster_run_at(roster, r);
        ranges[r][0] = run.first;
        ranges[r][1] = run.first + (run.count - 1) * run.stride;
        ranges[r][2] = run.stride;
    }
    MPI_Group all, members = MPI_GROUP_EMPTY;
    MPI_Comm comm;
    MPI_Comm_group(ctx->comm, &all);
    if (count > 0)
        MPI_Group_range_incl(all, count, ranges, &members);
    MPI_Comm_create(ctx->comm, members, &comm);
    if (count > 0)
        MPI_Group_free(&members);
    MPI_Group_free(&all);
    return enrol(team, ctx, comm, false);
}

static mtn_context *line_of_grid(mtn_context *ctx, int columns, bool row) {
    if (!mtn_ok(ctx))
        return NULL;
    if (columns < 1 || ctx->ranks % columns != 0) {
        mtn_fail(ctx, MTN_FAILED, "a process grid of %d ranks cannot have %d columns", ctx->ranks,
                 columns);
        return NULL;
    }
    const int column = ctx->rank % columns;
    mtn_roster *roster = row ? mtn_roster_range(ctx, ctx->rank - column, columns, 1)
                             : mtn_roster_range(ctx, column, ctx->ranks / columns, columns);
    mtn_context *team = mtn_team_from_roster(ctx, roster);
    mtn_roster_destroy(roster);
    return team;
}

mtn_context *mtn_team_by_row(mtn_context *ctx, int columns) {
    MTN_COLLECTIVE(ctx);
    return line_of_grid(ctx, columns, true);
}

mtn_context *mtn_team_by_column(mtn_context *ctx, int columns) {
    MTN_COLLECTIVE(ctx);
    return line_of_grid(ctx, columns, false);
}

const mtn_roster *mtn_team_roster(const mtn_context *team) {
    return mtn_is_team(team) ? ((const mtn_team *)team)->roster : NULL;
}

void mtn_team_destroy(mtn_context *ctx) {
    MTN_COLLECTIVE(ctx);
    if (ctx && !mtn_is_team(ctx))
        mtn_fail(ctx, MTN_FAILED, "mtn_team_destroy needs a team; mtn_finish ends the program");
    if (ctx)
        mtn_before_loss(ctx, NULL, NULL);
    if (!ctx || !mtn_agree(ctx))
        return;
    mtn_team *team = (mtn_team *)ctx;
    team->idle = true;
    mtn_roster_destroy(team->roster);
    mtn_kept_numbers_free(ctx);
    mtn_free(ctx, ctx->merger);
    mtn_free(ctx, ctx->network);
    mtn_free(ctx, ctx->envelopes);
    ctx->envelopes = NULL;
    mtn_free(ctx, ctx->node_members);
    team->roster = NULL;
    mtn_free(&ctx->job->world, team); /* which stays if something made on it does, such as a run */
}
