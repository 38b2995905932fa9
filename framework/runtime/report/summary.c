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

static void print_value(json_t *value) {
    const char *key, *joint = "";
    json_t *item;
    size_t position;
    if (json_is_object(value)) {
        json_object_foreach(value, key, item) {
            printf("%s%s ", joint, key);
            print_value(item);
            joint = ", ";
        }
    } else if (json_is_array(value)) {
        putchar('(');
        json_array_foreach(value, position, item) {
            fputs(position ? ", " : "", stdout);
            print_value(item);
        }
        putchar(')');
    } else if (json_is_string(value)) {
        fputs(json_string_value(value), stdout);
    } else {
        json_dumpf(value, stdout, JSON_ENCODE_ANY | JSON_REAL_PRECISION(10));
    }
}

/* An object, or a list of objects, gets a line for each item. */
static void print_entry(const char *name, json_t *value, int indent) {
    const char *key;
    json_t *item;
    size_t position;
    const bool list = json_is_object(json_array_get(value, 0));
    if (indent == 0 && (list || json_is_object(value))) {
        printf("%s\n", name);
        json_object_foreach(value, key, item)
            print_entry(key, item, 2);
        json_array_foreach(value, position, item)
            print_entry("", item, 2);
        return;
    }
    printf("%*s%-*s ", indent, "", *name ? 15 - indent : 0, name);
    print_value(value);
    putchar('\n');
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
    const char *key;
    json_t *value;
    if (job->options.json) {
        json_dumpf(job->summary, stdout, 0);
        putchar('\n');
    } else if (!job->options.quiet) {
        json_object_foreach(job->summary, key, value)
            print_entry(key, value, 0);
    }
    if (fflush(stdout) != 0 || ferror(stdout))
        mtn_fail(&job->world, MTN_FAILED, "cannot print the summary: %s", strerror(errno));
}
