/* Collects the summary, and prints it for a person or as JSON. */
#include "process.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

void mtn_summary_put(mtn_job *job, const char *key, json_t *value) {
    if (!job->summary)
        job->summary = json_object();
    if (json_object_set_new(job->summary, key, value))
        mtn_fail(&job->world, MTN_FAILED, "cannot report \"%s\": it is not valid UTF-8 or JSON",
                 key);
}

/* The first rank of a team, or of a program, keeps its reports for the job's rank 0. */
static void report(mtn_context *ctx, const char *key, json_t *value) {
    mtn_job *job = ctx->job;
    if (mtn_is_team(ctx) && ctx->rank > 0) {
        json_decref(value);
        return;
    }
    if (job->world.rank > 0 && (ctx->rank == 0 || job->program->rank == 0)) {
        if (!job->team_reports)
            job->team_reports = json_object();
        json_object_set(job->team_reports, key, value);
    }
    mtn_summary_put(job, key, value);
}

void mtn_report(mtn_context *ctx, const char *key, double value) {
    if (mtn_ok(ctx))
        report(ctx, key, isfinite(value) ? json_real(value) : json_null());
}

void mtn_report_int(mtn_context *ctx, const char *key, int64_t value) {
    if (mtn_ok(ctx))
        report(ctx, key, json_integer(value));
}

void mtn_report_text(mtn_context *ctx, const char *key, const char *value) {
    if (mtn_ok(ctx))
        report(ctx, key, value ? json_string(value) : json_null());
}

void mtn_report_json(mtn_context *ctx, const char *key, const char *json) {
    if (mtn_ok(ctx))
        report(ctx, key, json_loads(json, JSON_DECODE_ANY, NULL));
}

void mtn_report_name_components(mtn_context *ctx, const char *key, const char *member,
                                const char *names) {
    if (!mtn_ok(ctx))
        return;
    mtn_job *job = ctx->job;
    if (!job->summary_labels)
        job->summary_labels = json_object();
    if (!json_object_get(job->summary_labels, key))
        json_object_set_new(job->summary_labels, key, json_object());
    if (json_object_set_new(json_object_get(job->summary_labels, key), member ? member : "",
                            json_string(names)))
        mtn_fail(ctx, MTN_FAILED, "%s needs a key and names, in UTF-8", __func__);
}

void mtn_report_digest(mtn_context *ctx, uint64_t digest) {
    if (!mtn_ok(ctx))
        return;
    if (!mtn_is_team(ctx)) {
        ctx->job->digest = digest;
    } else if (ctx->rank == 0) {
        mtn_team *team = (mtn_team *)ctx;
        ctx->job->team_digests += digest - team->digest;
        team->digest = digest;
    }
}

void mtn_report_result(mtn_context *ctx, uint64_t digest) {
    ctx->result_round = ctx->run_round;
    mtn_report_digest(ctx, digest);
    if (mtn_ok(ctx) && mtn_is_team(ctx) && ctx->rank == 0 && mtn_output_path(ctx))
        ctx->job->team_wrote_output = true;
}

static void add_standard_entries(mtn_job *job, double seconds) {
    char digest[17];
    snprintf(digest, sizeof digest, "%016" PRIx64, job->digest);
    if (job->trial.on)
        mtn_trial_report_inputs(job);
    mtn_summary_put(job, "ranks", json_integer(job->world.ranks));
    mtn_summary_put(job, "threads", json_integer(job->world.threads));
    mtn_summary_put(job, "seconds",
                    json_real(job->options.json ? seconds : round(seconds * 1e4) / 1e4));
    if (!json_object_get(job->summary, "digest"))
        mtn_summary_put(job, "digest", json_string(digest));
}

void mtn_summary_print(mtn_job *job, double seconds) {
    mtn_teams_gather_reports(job);
    if (!mtn_all_reduce(&job->world, &seconds, 1, MPI_DOUBLE, MPI_MAX) || job->world.rank > 0)
        return;
    if (!job->alone)
        add_standard_entries(job, seconds);
    if (!job->summary)
        return;
    bool printed = true;
    if (job->options.json) {
        json_dumpf(job->summary, stdout, 0);
        putchar('\n');
    } else if (!job->options.quiet) {
        printed = mtn_summary_print_text(job);
    }
    if (fflush(stdout) != 0 || ferror(stdout) || !printed)
        mtn_fail(&job->world, MTN_FAILED, "cannot print the summary: %s", strerror(errno));
}
