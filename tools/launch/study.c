/* Reads a study's layouts, and runs the user's job on one of them. */
#include "study.h"

#include "options/parse.h"
#include "runtime.h"
#include <string.h>

enum { MOST_CORES = 1 << 24 };

study_layouts study_option_layouts(mtn_context *ctx, const char *help) {
    study_layouts layouts = {0};
    const char *given = mtn_option_text(ctx, "layouts", NULL, help);
    char *rest = given ? mtn_format(ctx, "%s", given) : NULL;
    for (const char *word; mtn_ok(ctx) && (word = strsep(&rest, ",; "));) {
        int64_t sizes[] = {1, 1};
        if (!*word)
            continue;
        if (!mtn_parse_sizes(word, 2, sizes) || sizes[0] > MOST_CORES / sizes[1])
            mtn_option_refuse(ctx, "layouts", "\"%s\" is no layout; write RANKS or RANKSxTHREADS",
                              word);
        else if (layouts.count == STUDY_MOST_LAYOUTS)
            mtn_option_refuse(ctx, "layouts", "list at most %d", STUDY_MOST_LAYOUTS);
        else
            layouts.items[layouts.count++] =
                (study_layout){.ranks = (int)sizes[0], .threads = (int)sizes[1]};
    }
    if (given && layouts.count < 2)
        mtn_option_refuse(ctx, "layouts", "list two or more to compare, such as 1x1,2x4");
    return layouts;
}

void study_require_free_layout(const tool_job *job) {
    static const char *const names[] = {"threads", "process-grid"};
    for (size_t k = 0; k < sizeof names / sizeof *names && mtn_ok(job->ctx); k++)
        if (tool_given(job, names[k]))
            mtn_fail(job->ctx, MTN_BAD_INPUT,
                     "the program's --%s would fix the layout; remove it from the arguments or "
                     "--config, and give --layouts before the --",
                     names[k]);
}

const char *study_name(mtn_context *ctx, study_layout layout) {
    const char *name =
        mtn_format(ctx, "%d rank%s × %d thread%s", layout.ranks, layout.ranks == 1 ? "" : "s",
                   layout.threads, layout.threads == 1 ? "" : "s");
    if (name && layout.option)
        name = mtn_format(ctx, "%s with %s%s%s", name, layout.option, layout.value ? " " : "",
                          layout.value ? layout.value : "");
    return name ? name : "";
}

static tool_outcome launch(const tool_job *job, study_layout layout, const char *audit) {
    const char *const environment[] = {"MUNTIN_TRIAL=whole",
                                       mtn_format(job->ctx, "MUNTIN_AUDIT=%s", audit), NULL};
    const char *const arguments[] = {layout.option, layout.value, NULL};
    if (!mtn_ok(job->ctx))
        return (tool_outcome){0};
    tool_outcome outcome = tool_capture(job, (tool_launch){.ranks = layout.ranks,
                                                           .threads = layout.threads,
                                                           .arguments = arguments,
                                                           .environment = environment});
    if (outcome.status != 0 || !json_is_number(json_object_get(outcome.summary, "seconds"))) {
        json_decref(outcome.summary);
        outcome.summary = NULL;
    }
    return outcome;
}

json_t *study_try(const tool_job *job, study_layout layout, const char *audit) {
    return launch(job, layout, audit).summary;
}

json_t *study_run(const tool_job *job, study_layout layout, const char *audit) {
    mtn_context *ctx = job->ctx;
    const tool_outcome outcome = launch(job, layout, audit);
    const study_layout used = {
        .ranks = (int)json_integer_value(json_object_get(outcome.summary, "ranks")),
        .threads = (int)json_integer_value(json_object_get(outcome.summary, "threads"))};
    if (!mtn_ok(ctx))
        return NULL;
    if (!outcome.summary)
        mtn_fail(ctx, outcome.status == MTN_BAD_INPUT ? MTN_BAD_INPUT : MTN_FAILED,
                 "%s failed on %s: %s", job->words[0], study_name(ctx, layout),
                 tool_cause_of_failure(ctx, &outcome));
    else if (used.ranks != layout.ranks || used.threads != layout.threads)
        mtn_fail(ctx, MTN_FAILED,
                 "%s was started on %s but ran on %s; give --layouts that it can follow, and check "
                 "the launcher with muntin doctor",
                 job->words[0], study_name(ctx, layout), study_name(ctx, used));
    if (mtn_ok(ctx))
        return outcome.summary;
    json_decref(outcome.summary);
    return NULL;
}
