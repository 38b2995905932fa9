/* Names a run's files, and finds before the first step those that could not be written. */
#include "run.h"

#include "staging.h"
#include <stdlib.h>
#include <string.h>

static const char SNAPSHOT[] = "a snapshot";

char *mtn_run_snapshot_path(const mtn_run *run, int64_t step) {
    const char *output = mtn_output_path(run->ctx);
    const char *stem = output ? output : mtn_program_name(run->ctx);
    const char *name = basename(stem), *dot = output ? strrchr(name, '.') : NULL;
    const size_t length = dot && dot > name ? (size_t)(dot - stem) : strlen(stem);
    return mtn_format(run->ctx, "%.*s_%06lld.vtkhdf", (int)length, stem, (long long)step);
}

void mtn_run_claim_paths(const mtn_run *run) {
    const char *checkpoint = run->controls.checkpoint, *restart = run->controls.restart;
    if (checkpoint)
        mtn_try_output(run->ctx, checkpoint, "--checkpoint", 0);
    if (restart && !(checkpoint && mtn_same_file(checkpoint, restart)))
        mtn_protect_control(run->ctx, restart);
}

static int64_t tracked_bytes(const mtn_run *run) {
    int64_t bytes = 0;
    for (int k = 0; k < run->tracked_count; k++)
        bytes += run->tracked[k]->layout->total * (int64_t)run->tracked[k]->entry_size;
    return bytes;
}

/* A snapshot that is yet to come can have this file's name only if the name ends in its step. */
static void spare_from_snapshots(const mtn_run *run, const char *path) {
    char resolved[PATH_MAX];
    const char *mark = mtn_resolve_path(path, resolved) ? strrchr(resolved, '_') : NULL;
    const int64_t step = mark ? strtoll(mark + 1, NULL, 10) : -1;
    if (step < run->step || step > run->steps || step % mtn_max(run->controls.every, 1) != 0)
        return;
    char *snapshot = mtn_run_snapshot_path(run, step);
    if (snapshot)
        mtn_spare_others(run->ctx, snapshot, SNAPSHOT);
    mtn_free(run->ctx, snapshot);
}

static void try_snapshots(const mtn_run *run) {
    mtn_context *ctx = run->ctx;
    for (const mtn_file_claim *file = mtn_file_claims(ctx); file && ctx->rank == 0;
         file = file->next)
        spare_from_snapshots(run, file->path);
    const int64_t every = mtn_max(run->controls.every, 1),
                  wait = (every - run->step % every) % every;
    char *next =
        wait <= run->steps - run->step ? mtn_run_snapshot_path(run, run->step + wait) : NULL;
    if (next)
        mtn_try_output(ctx, next, SNAPSHOT, tracked_bytes(run));
    mtn_free(ctx, next);
}

void mtn_run_try_paths(const mtn_run *run) {
    mtn_context *ctx = run->ctx;
    const char *checkpoint = run->controls.checkpoint;
    if (checkpoint)
        mtn_try_output(ctx, checkpoint, "--checkpoint", (int64_t)mtn_run_state_bytes(run));
    if (run->tracked_count > 0 && mtn_output_path(ctx))
        mtn_try_output(ctx, mtn_output_path(ctx), "--output", tracked_bytes(run));
    if (mtn_run_has_snapshots(run))
        try_snapshots(run);
}
