/* muntin verify: runs a job on several layouts and through a restart, and finds where bits part. */
#include "verify.h"

#include "commands.h"
#include "process.h"
#include <string.h>

static bool has_digest(const json_t *summary) {
    const char *digest = json_string_value(json_object_get(summary, "digest"));
    return json_object_get(summary, "audit") || (digest && digest[strspn(digest, "0")]);
}

/* A few ranks cut one axis only, and then no block has a neighbour at its corner. */
static void add_cut_of_every_axis(verify_comparison *work) {
    const int64_t axes = verify_integer_in(work->summaries[0], "process_axes");
    if (axes > 1)
        work->layouts.items[work->layouts.count++] =
            (study_layout){axes == 2 ? 4 : 8, 1, "--process-grid", axes == 2 ? "2x2" : "2x2x2"};
}

/* Ghosts can be checked only where there are some. */
static void run_checked(const verify_comparison *work) {
    study_layout layout =
        work->layouts.items[0].ranks > 1 ? work->layouts.items[0] : verify_on_other_ranks(work);
    layout.option = "--check";
    mtn_note(work->job.ctx, "running on %s", study_name(work->job.ctx, layout));
    json_decref(study_run(&work->job, layout, ""));
}

/* Returns whether the layouts differ. */
static bool verify(verify_comparison *work) {
    mtn_context *ctx = work->job.ctx;
    study_require_free_layout(&work->job);
    for (int k = 0; k < work->layouts.count && mtn_ok(ctx); k++) {
        mtn_note(ctx, "running on %s", study_name(ctx, work->layouts.items[k]));
        work->summaries[k] = study_run(&work->job, work->layouts.items[k], "all");
        if (k == 0 && work->cuts_axes)
            add_cut_of_every_axis(work);
    }
    if (mtn_ok(ctx))
        run_checked(work);
    if (!mtn_ok(ctx))
        return false;
    const verify_difference found = verify_first_difference(work);
    if (!found.name && !has_digest(work->summaries[0]))
        mtn_fail(ctx, MTN_BAD_INPUT,
                 "%s gives no digest to compare; pass its fields to mtn_run_track or "
                 "mtn_field_write_result, or use mtn_raster_result",
                 work->job.words[0]);
    if (mtn_ok(ctx) && ctx->job->options.json)
        verify_report_json(work, &found);
    else if (mtn_ok(ctx) && (found.name || !mtn_quiet(ctx)))
        verify_print_verdict(work, &found);
    return found.name != NULL;
}

/* Threads alone, ranks alone, both with an uneven split, and the whole of a larger machine. */
static study_layouts usual_layouts(const tool_job *job) {
    study_layouts layouts = {
        4, {{1, .threads = 1}, {1, .threads = 3}, {2, .threads = 1}, {3, .threads = 2}}};
    if (tool_room(job, 1) > 3)
        layouts.items[layouts.count++] = (study_layout){tool_room(job, 1), .threads = 1};
    return layouts;
}

int tool_verify(int argc, char **argv) {
    mtn_context *ctx = mtn_start_alone(
        argc, argv,
        &(mtn_program_desc)MTN_PROGRAM(.purpose =
                                           "Checks that a job gives the same bits on several "
                                           "layouts: muntin verify [options] -- PROGRAM ..."));
    verify_comparison work = {0};
    work.layouts =
        study_option_layouts(ctx, "RANKSxTHREADS to compare; by default 1x1,1x3,2x1,3x2, a rank on "
                                  "every core, and a cut of every axis");
    work.ignored =
        mtn_option_texts(ctx, "ignore", "a value of the summary that may differ; may be repeated");
    work.job = tool_job_open(ctx, argc, argv);
    work.cuts_axes = work.layouts.count == 0;
    if (work.layouts.count == 0)
        work.layouts = usual_layouts(&work.job);
    const bool differs = mtn_ok(ctx) && verify(&work);
    for (int k = 0; k < work.layouts.count; k++)
        json_decref(work.summaries[k]);
    const int status = mtn_finish(ctx);
    return status == 0 && differs ? MTN_FAILED : status;
}
