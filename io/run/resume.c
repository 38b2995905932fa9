/* Decides what becomes of a --checkpoint file that exists: it is continued, replaced or spared. */
#include "run.h"

#include "files/overwrite_guard.h"
#include "hdf5/base.h"
#include <sys/stat.h>

static bool is_file(const char *path) {
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISREG(facts.st_mode);
}

/* Trials are compared with each other, so none may depend on how far a real run has come. */
void mtn_run_choose_restart(mtn_context *ctx, mtn_run_controls *controls) {
    if (controls->resume && !mtn_trial_of(ctx).on &&
        mtn_all_max(ctx, ctx->rank == 0 && is_file(controls->checkpoint)))
        controls->restart = controls->checkpoint;
}

void mtn_run_spare_checkpoint(mtn_context *ctx, const mtn_run_controls *controls) {
    const char *path = controls->checkpoint;
    if (ctx->rank > 0 || !path || controls->overwrite || mtn_trial_of(ctx).on || !is_file(path) ||
        (controls->restart && mtn_same_file(controls->restart, path)))
        return;
    if (controls->resume)
        mtn_fail(ctx, MTN_BAD_INPUT,
                 "another job wrote %s while this one started; run it again to continue from there",
                 path);
    else if (mtn_checkpoint_step(path) >= 0)
        mtn_fail(ctx, MTN_BAD_INPUT,
                 "%s exists, and --checkpoint would replace it; give --resume to continue the run "
                 "that it holds, or --overwrite to start afresh",
                 path);
    else
        mtn_fail(ctx, MTN_BAD_INPUT,
                 "%s exists and is not a checkpoint; give --checkpoint another name, or replace "
                 "the file with --overwrite",
                 path);
}
