/* Reads MUNTIN_TRIAL, by which the muntin command asks for a run that leaves no files. */
#include "process.h"

#include "files/overwrite_guard.h"
#include "options/parse.h"
#include "verify_digests.h"
#include <stdlib.h>
#include <string.h>

static mtn_trial parse(mtn_context *ctx, const char *text) {
    mtn_trial trial = {.on = true};
    double amount = 0;
    const char *unit = mtn_scan_real(text + strspn(text, " \t"), MTN_TYPED, &amount);
    if (unit && amount >= 1 && amount <= 1e15 && strcmp(unit, " steps") == 0)
        trial.steps = (int64_t)amount;
    else if (unit && amount > 0 && amount <= 1e15 && !*unit)
        trial.seconds = amount;
    else if (!mtn_same_word(text, "whole"))
        mtn_fail(ctx, MTN_BAD_INPUT,
                 "MUNTIN_TRIAL=%.200s: use whole, seconds such as 0.5, or \"100 steps\"", text);
    return trial;
}

/* Rank 0's variable counts, since a launcher may not hand it to every node. */
void mtn_trial_start(mtn_context *ctx) {
    const char *text = getenv("MUNTIN_TRIAL");
    mtn_job *job = ctx->job;
    if (text && *text && ctx->rank == 0)
        job->trial = parse(ctx, text);
    if (ctx->ranks > 1)
        mtn_broadcast_small(ctx, &job->trial, sizeof job->trial, 0);
    if (!job->trial.on)
        return;
    mtn_digest_log_start(ctx);
    job->options.output = NULL;
    mtn_note(ctx, "MUNTIN_TRIAL is set, so this run writes no files");
}

mtn_trial mtn_trial_of(const mtn_context *ctx) {
    return ctx->job->trial;
}

void mtn_trial_report_inputs(mtn_job *job) {
    json_t *paths = json_array();
    for (const mtn_file_claim *claim = mtn_file_claims(&job->world); claim; claim = claim->next)
        if (!claim->writer)
            json_array_append_new(paths, mtn_json_name(claim->path));
    mtn_summary_put(job, "trial_inputs", paths);
}
