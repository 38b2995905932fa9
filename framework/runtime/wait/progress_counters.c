/* Keeps the counts by which a rank can tell that another waits for something it has yet to do. */
#include "process.h"

#include "hang_probe.h"

void mtn_progress_counter_track(mtn_context *ctx, mtn_progress_counter *progress) {
    mtn_hang_probe *watch = &ctx->job->watch;
    *progress = (mtn_progress_counter){.id = mtn_step_id(ctx), .next = watch->tracked};
    watch->tracked = progress;
}

/* The last few are remembered, since a rank that leaves too early tidies up first. */
void mtn_progress_counter_retire(mtn_context *ctx, mtn_progress_counter *progress) {
    mtn_hang_probe *watch = &ctx->job->watch;
    mtn_progress_counter **link = &watch->tracked;
    while (*link && *link != progress)
        link = &(*link)->next;
    if (!*link)
        return;
    *link = progress->next;
    watch->retired[watch->retired_count++ % MTN_RETIRED_KEPT] = *progress;
}

bool mtn_progress_counter_short_of(const mtn_job *job, uint64_t id, int64_t goal) {
    const mtn_hang_probe *watch = &job->watch;
    if (job->world.progress.id == id)
        return job->world.progress.count < goal;
    for (const mtn_team *team = job->teams; team; team = team->next)
        if (team->context.progress.id == id)
            return team->context.progress.count < goal;
    for (const mtn_progress_counter *progress = watch->tracked; progress; progress = progress->next)
        if (progress->id == id)
            return progress->count < goal;
    for (int64_t k = 0; k < mtn_min(watch->retired_count, MTN_RETIRED_KEPT); k++)
        if (watch->retired[k].id == id)
            return watch->retired[k].count < goal;
    return false;
}

int mtn_awaited_rank(const mtn_need *need) {
    int rank = need ? need->peer(need->subject) : -1, in_job;
    if (rank < 0 || !mtn_is_team(need->ctx))
        return rank;
    MPI_Group team, all;
    MPI_Comm_group(need->ctx->comm, &team);
    MPI_Comm_group(need->ctx->job->side, &all);
    MPI_Group_translate_ranks(team, 1, &rank, all, &in_job);
    MPI_Group_free(&team);
    MPI_Group_free(&all);
    return in_job;
}
