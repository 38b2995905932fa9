/* Stops the user's job part of the way, and restarts it from a temporary checkpoint. */
#include "study.h"

#include "runtime.h"
#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char checkpoint[PATH_MAX];

static void remove_and_die(int number) {
    unlink(checkpoint);
    raise(number);
}

/* Other nodes do not see this one's temporary folder. */
static bool make_checkpoint(const tool_job *job) {
    const char *temporary = mtn_variable("TMPDIR");
    const char *folder = job->nodes > 1 || job->in_slurm ? "." : temporary ? temporary : P_tmpdir;
    snprintf(checkpoint, sizeof checkpoint, "%s/muntin-verify-XXXXXX.h5", folder);
    const int descriptor = mkstemps(checkpoint, (int)strlen(".h5"));
    if (descriptor < 0) {
        mtn_fail(job->ctx, MTN_FAILED, "cannot make a checkpoint in %s to try a restart: %s",
                 folder, strerror(errno));
        return false;
    }
    close(descriptor);
    static const int endings[] = {SIGHUP, SIGINT, SIGTERM};
    const struct sigaction removal = {.sa_handler = remove_and_die, .sa_flags = (int)SA_RESETHAND};
    for (size_t k = 0; k < sizeof endings / sizeof *endings; k++)
        if (signal(endings[k], SIG_IGN) != SIG_IGN)
            sigaction(endings[k], &removal, NULL);
    return true;
}

/* The status does not count once there is a checkpoint: a program may find its result wanting. */
static bool stop_after(const tool_job *job, study_layout layout, int64_t steps) {
    mtn_context *ctx = job->ctx;
    const char *const arguments[] = {"--checkpoint", checkpoint, NULL};
    const char *const environment[] = {mtn_format(ctx, "MUNTIN_TRIAL=%lld steps", (long long)steps),
                                       mtn_format(ctx, "MUNTIN_TRIAL_FILE=%s", checkpoint), NULL};
    const tool_outcome outcome =
        tool_capture(job, (tool_launch){layout.ranks, layout.threads, arguments, environment, 0});
    json_decref(outcome.summary);
    struct stat facts;
    if (stat(checkpoint, &facts) == 0 && facts.st_size > 0)
        return true;
    if (outcome.status == 0 || outcome.status == MTN_BAD_INPUT)
        mtn_warn(ctx, "no restart is tried, as the program writes no checkpoint: %s",
                 outcome.status ? tool_cause_of_failure(ctx, &outcome) : "it ignores --checkpoint");
    else
        mtn_fail(ctx, MTN_FAILED, "%s failed on %s with --checkpoint: %s", job->words[0],
                 study_name(ctx, layout), tool_cause_of_failure(ctx, &outcome));
    return false;
}

json_t *study_restart(const tool_job *job, study_layout from, int64_t steps, study_layout to) {
    if (!mtn_ok(job->ctx) || !make_checkpoint(job))
        return NULL;
    to.option = "--restart";
    to.value = checkpoint;
    json_t *summary = stop_after(job, from, steps) ? study_run(job, to, "all") : NULL;
    unlink(checkpoint);
    return summary;
}
