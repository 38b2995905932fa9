/* Readies a run's files before the first step: finds those that could not be written, and makes
 * room for what earlier runs have left. */
#include "run.h"

#include "files/atomic_write.h"
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

typedef struct mtn_old_folder {
    struct mtn_old_folder *next;
    const char *stem, *path;
} mtn_old_folder;

static const char *make_old_folder(mtn_context *ctx, const char *stem) {
    for (int number = 1; mtn_ok(ctx); number++) {
        char *path = mtn_format(ctx, "%s.old-%d", stem, number);
        if (!path || mkdir(path, 0777) == 0)
            return path;
        if (errno != EEXIST)
            mtn_fail(ctx, MTN_FAILED, "cannot make the folder %s for an earlier run's files: %s",
                     path, strerror(errno));
        mtn_free(ctx, path);
    }
    return NULL;
}

char *mtn_run_old_path(mtn_run *run, const char *stem, const char *path) {
    mtn_old_folder *folder = run->old_folders;
    while (folder && strcmp(folder->stem, stem) != 0)
        folder = folder->next;
    if (!folder) {
        const mtn_old_folder made = {run->old_folders, stem, make_old_folder(run->ctx, stem)};
        if (!made.path || !(folder = mtn_duplicate(run->ctx, &made, 1, sizeof made)))
            return NULL;
        run->old_folders = folder;
    }
    return mtn_format(run->ctx, "%s/%s", folder->path, basename(path));
}

bool mtn_run_admit_files(mtn_run *run, const char *call) {
    if (mtn_run_still_open(run, call) && ++run->series_and_logs > MTN_MOST_BOOKMARKS)
        mtn_fail(run->ctx, MTN_FAILED, "%s: a run can have %d series and logs in all", call,
                 MTN_MOST_BOOKMARKS);
    return run && mtn_ok(run->ctx);
}

bool mtn_run_has_begun(const mtn_run *run, const char *call) {
    if (!run->has_begun)
        mtn_fail(run->ctx, MTN_FAILED,
                 "call %s after the first mtn_run_step or mtn_run_next, which finds the step",
                 call);
    return mtn_ok(run->ctx);
}

void mtn_run_claim_paths(const mtn_run *run) {
    const char *checkpoint = run->controls.checkpoint, *restart = run->controls.restart;
    if (checkpoint)
        mtn_try_output(run->ctx, checkpoint, "--checkpoint", 0);
    if (restart && !(checkpoint && mtn_same_file(checkpoint, restart)))
        mtn_protect_control(run->ctx, restart);
}

void mtn_run_prepare_files(mtn_run *run) {
    mtn_context *ctx = run->ctx;
    const char *checkpoint = run->controls.checkpoint;
    if (checkpoint)
        mtn_try_output(ctx, checkpoint, "--checkpoint", (int64_t)mtn_run_state_bytes(run));
    mtn_outputs_prepare(run);
    if (mtn_trial_of(ctx).on)
        return;
    mtn_logs_check(run);
    mtn_series_check(run);
    if (!mtn_agree(ctx))
        return;
    mtn_logs_begin(run);
    mtn_series_begin(run);
    mtn_agree(ctx);
}
