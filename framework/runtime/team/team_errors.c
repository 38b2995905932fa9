/* Lets a team agree although an error may come from outside it at any moment.
 *
 * Were the news to end a team's barrier, some members could pass it and others not. So members vote
 * on a communicator of their own, and never leave a vote. A rank that knows of an error votes no,
 * once and without waiting, in each of its teams; every vote that has begun therefore ends. */
#include "process.h"

static void cast_vote(mtn_team *team, bool yes) {
    team->vote = yes;
    MPI_Iallreduce(MPI_IN_PLACE, &team->vote, 1, MPI_INT, MPI_MIN, team->side, &team->ballot);
}

static bool error_is_known(void *subject) {
    mtn_job *job = subject;
    mtn_errors_poll(job);
    return job->errors.latched;
}

bool mtn_team_agree(mtn_team *team) {
    mtn_job *job = team->context.job;
    job->errors.voting = true;
    cast_vote(team, true);
    mtn_wait_regardless(job, 1, &team->ballot);
    job->errors.voting = false;
    team->vetoed = !team->vote;
    if (team->vetoed)
        mtn_wait_until_regardless(job, error_is_known, job);
    return !team->vetoed;
}

void mtn_teams_veto(mtn_job *job) {
    for (mtn_team *team = job->teams; team; team = team->next) {
        if (!team->vetoed)
            cast_vote(team, false);
        team->vetoed = true;
    }
}

void mtn_teams_settle(mtn_job *job) {
    mtn_teams_veto(job);
    for (mtn_team *team = job->teams; team; team = team->next)
        mtn_wait_regardless(job, 1, &team->ballot);
}

void mtn_teams_renew(mtn_job *job) {
    for (mtn_team *team = job->teams; team; team = team->next) {
        mtn_context_renew(&team->context, team->side);
        team->vetoed = false;
    }
}
