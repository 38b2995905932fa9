/* Gives the verdict of muntin verify, for a person or as JSON. */
#include "verify.h"

#include "process.h"
#include <stdio.h>

static void print_difference(const verify_comparison *work, const verify_difference *found) {
    mtn_context *ctx = work->job.ctx;
    const long long step = found->step, after = found->agreed + 1;
    if (found->batched) {
        puts("\ndifferent: the result depends on how many steps a batch has\nTake all the steps "
             "that mtn_run_next returns, or use mtn_run_step.");
        return;
    }
    printf("\ndifferent: \"%s\" ", found->name);
    if (step == MTN_AUDIT_RESULT)
        printf("differs in the %s", found->reported ? "summary" : "result");
    else if (found->agreed < 0)
        printf("differs from the start, at step %lld", step);
    else if (after < step)
        printf("first differs in steps %lld to %lld", after, step);
    else
        printf("first differs after step %lld", step);
    if (step != MTN_AUDIT_RESULT && found->run > 1)
        printf(" of run loop %lld", (long long)found->run);
    if (found->restarted)
        printf(", when the run is restarted from step %lld\nThe checkpoint lacks something that "
               "one step hands to the next. Look for a variable or an array\nof the program's own "
               "that it depends on, and keep that with mtn_run_keep_real or its kin.\n",
               (long long)work->restart_step);
    else
        printf(", between %s and %s\n%sLook for a sum over one rank's or thread's values (use "
               "mtn_field_sum or a tally), a use of\nthe rank, or a kernel that reads more than it "
               "declares.\n",
               study_name(ctx, work->layouts.items[0]),
               study_name(ctx, work->layouts.items[found->layout]),
               found->uneven ? "The two do not take the same steps; check what ends the loop.\n"
                             : "");
    if (found->reported)
        printf("If it is meant to depend on the %s, give --ignore %s.\n",
               found->restarted ? "restart" : "layout", found->name);
}

void verify_print_verdict(const verify_comparison *work, const verify_difference *found) {
    puts("ranks threads  digest");
    for (int k = 0; k < work->layouts.count; k++) {
        const char *digest = json_string_value(json_object_get(work->summaries[k], "digest"));
        printf("%5d %7d  %s\n", work->layouts.items[k].ranks, work->layouts.items[k].threads,
               digest ? digest : "-");
    }
    if (found->name)
        print_difference(work, found);
    else if (work->restart_step)
        printf("\nsame: all %d layouts and a restart give the same bits\n", work->layouts.count);
    else
        printf("\nsame: all %d layouts give the same bits\n", work->layouts.count);
}

void verify_report_json(const verify_comparison *work, const verify_difference *found) {
    mtn_job *job = work->job.ctx->job;
    json_t *runs = json_array();
    for (int k = 0; k < work->layouts.count; k++)
        json_array_append_new(runs, json_pack("{si si sO?}", "ranks", work->layouts.items[k].ranks,
                                              "threads", work->layouts.items[k].threads, "digest",
                                              json_object_get(work->summaries[k], "digest")));
    const bool stepped = found->name && found->step != MTN_AUDIT_RESULT;
    mtn_summary_put(job, "same", json_boolean(!found->name));
    mtn_summary_put(job, "field", found->name ? json_string(found->name) : json_null());
    mtn_summary_put(job, "step", stepped ? json_integer(found->step) : json_null());
    mtn_summary_put(job, "restart_step",
                    work->restart_step ? json_integer(work->restart_step) : json_null());
    mtn_summary_put(job, "runs", runs);
}
