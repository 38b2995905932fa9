/* Brings what teams reported to the job's rank 0, which prints the one summary. */
#include "process.h"

#include <stdlib.h>
#include <string.h>

static void merge(mtn_job *job, json_t *news, json_t *outputs) {
    const char *key;
    json_t *value;
    json_object_foreach(json_object_get(news, "reports"), key, value) {
        const json_t *earlier = json_object_get(job->summary, key);
        if (!earlier)
            mtn_summary_put(job, key, json_incref(value));
        else if (!json_equal(earlier, value))
            mtn_warn(&job->world, "teams report different values of \"%s\"; the first's is shown",
                     key);
    }
    const char *output = json_string_value(json_object_get(news, "output"));
    if (output && json_object_get(outputs, output))
        mtn_fail(&job->world, MTN_FAILED,
                 "several teams wrote their result to %s, and only one is left; give each a path "
                 "of its own with mtn_field_write",
                 output);
    if (output)
        json_object_set_new(outputs, output, json_true());
}

static json_t *share_news(mtn_job *job, int root) {
    mtn_context *ctx = &job->world;
    char *mine = NULL;
    if (ctx->rank == root) {
        json_t *output = job->team_wrote_output ? mtn_json_name(job->options.output) : NULL;
        json_auto_t *news = json_pack("{sO* so*}", "reports", job->team_reports, "output", output);
        if (!(mine = json_dumps(news, 0)))
            mtn_fail(ctx, MTN_FAILED, "out of memory for a team's summary");
    }
    const int64_t size = mtn_all_max(ctx, mine ? (int64_t)strlen(mine) + 1 : 0);
    MTN_SCRATCH char *text = mine ? mtn_duplicate(ctx, mine, size, 1) : mtn_alloc(ctx, size, 1);
    free(mine);
    const bool wanted = mtn_broadcast_small(ctx, text, (size_t)size, root) && ctx->rank == 0;
    return wanted ? json_loads(text, JSON_ALLOW_NUL, NULL) : NULL;
}

void mtn_teams_gather_reports(mtn_job *job) {
    mtn_context *ctx = &job->world;
    if (mtn_all_reduce(ctx, &job->team_digests, 1, MPI_UINT64_T, MPI_SUM))
        job->digest += job->team_digests;
    json_t *outputs = json_object();
    for (bool pending = job->team_reports || job->team_wrote_output;;) {
        const int root = (int)mtn_all_min(ctx, pending ? ctx->rank : ctx->ranks);
        if (!mtn_ok(ctx) || root == ctx->ranks)
            break;
        json_auto_t *news = share_news(job, root);
        merge(job, news, outputs);
        pending &= root != ctx->rank;
    }
    json_decref(outputs);
}
