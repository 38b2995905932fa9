/* muntin verify: runs a job on several layouts and through a restart, and finds where bits part. */
#include "commands.h"
#include "launch/study.h"
#include "options/parse.h"
#include "process.h"
#include "report/verify_digests.h"
#include <stdio.h>
#include <string.h>

enum { DIGESTS_PER_ROUND = 1000, FEWEST_STEPS_TO_STOP = 2 };
/* What the library, the apps and the examples report on how the work was shared, and its speed. */
static const char OF_THE_RUN[] =
    "ranks|threads|seconds|timing|imbalance|rank_tasks|rank_busy|gflops|process_axes|audit|"
    "cut_between_nodes|cut_within_nodes|bytes_per_rank|rebalances|repartitions|most_moved|"
    "imbalance_regained|trial_inputs";
/* What they count from the launch on, and not from the first step. */
static const char OF_THE_LAUNCH[] = "interactions|cell_steps";

typedef struct {
    tool_job job;
    study_layouts layouts;
    json_t *summaries[STUDY_MOST_LAYOUTS];
    const char *const *ignored;
    bool cuts_axes;       /* one more layout is to cut every axis */
    int64_t restart_step; /* from which a restart was tried, or 0 */
} comparison;

/* Where a layout first parts from the first one. */
typedef struct {
    const char *name; /* NULL if it does not */
    int layout;
    size_t position;   /* in the audit */
    int64_t run, step; /* the step is MTN_AUDIT_RESULT outside a run loop */
    int64_t agreed;    /* the last step of that loop known to agree, or -1 */
    bool reported;     /* it is a value in the summary */
    bool batched;      /* it comes from the sizes of batches, and not from the layout */
    bool restarted;    /* it comes from the restart */
    bool uneven;       /* the two did not take the same steps */
} difference;

static int64_t integer_in(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

static bool same_value(const json_t *a, const json_t *b, const char *key) {
    return json_equal(json_object_get(a, key), json_object_get(b, key));
}

static difference compare_audits(mtn_context *ctx, const json_t *first, const json_t *second) {
    const json_t *ours = json_object_get(first, "audit"),
                 *theirs = json_object_get(second, "audit");
    size_t at = 0;
    while (json_equal(json_array_get(ours, at), json_array_get(theirs, at)))
        at++;
    const json_t *a = json_array_get(ours, at), *b = json_array_get(theirs, at);
    if (!a && !b)
        return (difference){0};
    const bool b_is_earlier = b && same_value(a, b, "run") && integer_in(b, "step") >= 0 &&
                              integer_in(b, "step") < integer_in(a, "step");
    const json_t *entry = !a || b_is_earlier ? b : a;
    const char *name = json_string_value(json_object_get(entry, "name"));
    difference found = {.name = mtn_format(ctx, "%s", name ? name : ""),
                        .position = at,
                        .run = integer_in(entry, "run"),
                        .step = integer_in(entry, "step"),
                        .agreed = -1,
                        .uneven = !same_value(a, b, "run") || !same_value(a, b, "step")};
    for (size_t k = 0; k < at; k++) {
        const json_t *earlier = json_array_get(ours, k);
        if (same_value(earlier, entry, "run") && integer_in(earlier, "step") < found.step)
            found.agreed = mtn_max(found.agreed, integer_in(earlier, "step"));
    }
    return found;
}

/* Late in a run digests are far apart, so the gap is run again with more of them. A race may not
 * come back, and then the gap stays. */
static difference narrow(const comparison *work, difference found) {
    mtn_context *ctx = work->job.ctx;
    while (found.agreed >= 0 && found.step - found.agreed > 1 && !found.uneven && mtn_ok(ctx)) {
        const long long first = found.agreed, last = found.step;
        mtn_note(ctx, "looking closer at steps %lld to %lld", first + 1, last);
        const char *audit = mtn_format(ctx, "%lld %lld %lld %lld", (long long)found.run, first,
                                       1 + (last - first) / DIGESTS_PER_ROUND, last);
        json_t *ours = audit ? study_try(&work->job, work->layouts.items[0], audit) : NULL;
        json_t *theirs =
            ours ? study_try(&work->job, work->layouts.items[found.layout], audit) : NULL;
        const difference closer = theirs ? compare_audits(ctx, ours, theirs) : (difference){0};
        json_decref(ours);
        json_decref(theirs);
        if (!closer.name || closer.run != found.run || closer.agreed < first ||
            closer.step - closer.agreed >= last - first)
            break;
        found.name = closer.name;
        found.step = closer.step;
        found.agreed = closer.agreed;
    }
    return found;
}

static difference first_in_state(const comparison *work) {
    difference first = {0};
    for (int k = 1; k < work->layouts.count; k++) {
        difference found = compare_audits(work->job.ctx, work->summaries[0], work->summaries[k]);
        found.layout = k;
        const bool in_one_loop = found.run == first.run && found.step >= 0 && first.step >= 0;
        if (!found.name || (first.name && in_one_loop && found.agreed >= first.step))
            continue;
        found = narrow(work, found);
        if (!first.name ||
            (in_one_loop && found.step != first.step ? found.step < first.step
                                                     : found.position < first.position))
            first = found;
    }
    return first;
}

static bool is_compared(const comparison *work, const char *key) {
    for (const char *const *ignored = work->ignored; ignored && *ignored; ignored++)
        if (mtn_same_word(*ignored, key))
            return false;
    return mtn_find_word(key, OF_THE_RUN) < 0;
}

/* A value that two runs on one layout do not share is a measurement, such as a rate. */
static bool is_measured(const comparison *work, json_t **repeats, int layout, const char *key) {
    if (!repeats[layout])
        repeats[layout] = study_run(&work->job, work->layouts.items[layout], "all");
    return !same_value(work->summaries[layout], repeats[layout], key);
}

static difference first_in_summary(const comparison *work) {
    mtn_context *ctx = work->job.ctx;
    json_t *repeats[STUDY_MOST_LAYOUTS] = {0}, *value;
    difference found = {0};
    const char *key;
    json_object_foreach(work->summaries[0], key, value) {
        int k = 1;
        while (k < work->layouts.count &&
               json_equal(value, json_object_get(work->summaries[k], key)))
            k++;
        const bool digest = strcmp(key, "digest") == 0;
        if (found.name || k == work->layouts.count || !(digest || is_compared(work, key)))
            continue;
        if (digest || !(is_measured(work, repeats, 0, key) || is_measured(work, repeats, k, key)))
            found = (difference){key, k, .step = MTN_AUDIT_RESULT, .reported = !digest};
        else if (mtn_ok(ctx))
            mtn_warn(ctx,
                     "\"%s\" changes between runs on one layout, as a timing does, and is not "
                     "compared; if it is a result, look for a race",
                     key);
    }
    for (int k = 0; k < work->layouts.count; k++)
        json_decref(repeats[k]);
    return found;
}

/* An audit makes batches short, which would hide a program that miscounts long ones. */
static difference in_long_batches(const comparison *work) {
    if (!json_object_get(work->summaries[0], "audit"))
        return (difference){0};
    json_t *plain = study_run(&work->job, work->layouts.items[0], "");
    const bool differs = plain && !same_value(work->summaries[0], plain, "digest");
    json_decref(plain);
    return (difference){differs ? "digest" : NULL, .step = MTN_AUDIT_RESULT, .batched = true};
}

/* The first layout with another number of ranks than the first has, or else that with one more. */
static study_layout on_other_ranks(const comparison *work) {
    const study_layout *items = work->layouts.items;
    for (int k = 1; k < work->layouts.count; k++)
        if (items[k].ranks != items[0].ranks)
            return items[k];
    return (study_layout){.ranks = items[0].ranks + 1, .threads = 1};
}

static difference first_in_restarted_state(const comparison *work, const json_t *restarted) {
    const json_t *ours = json_object_get(work->summaries[0], "audit"),
                 *theirs = json_object_get(restarted, "audit"), *a, *b;
    difference found = {.agreed = work->restart_step};
    size_t i, j;
    json_array_foreach(theirs, j, b) {
        bool known = false, same = false;
        json_array_foreach(ours, i, a) {
            known |= same_value(a, b, "step") && same_value(a, b, "name");
            same |= json_equal(a, b);
        }
        if (known && !same) {
            found.name =
                mtn_format(work->job.ctx, "%s", json_string_value(json_object_get(b, "name")));
            found.step = integer_in(b, "step");
            return found;
        }
        if (known && integer_in(b, "step") > found.step) {
            found.agreed = mtn_max(found.agreed, found.step);
            found.step = integer_in(b, "step");
        }
    }
    return (difference){0};
}

/* Only what all layouts agree on is held against a restart, which leaves out measurements. */
static difference first_in_restarted_summary(const comparison *work, const json_t *restarted) {
    const char *key;
    json_t *value;
    json_object_foreach(work->summaries[0], key, value) {
        const bool digest = strcmp(key, "digest") == 0;
        bool settled = digest || (is_compared(work, key) && mtn_find_word(key, OF_THE_LAUNCH) < 0);
        for (int k = 1; k < work->layouts.count; k++)
            settled &= json_equal(value, json_object_get(work->summaries[k], key));
        if (settled && !same_value(work->summaries[0], restarted, key))
            return (difference){key, .step = MTN_AUDIT_RESULT, .reported = !digest};
    }
    return (difference){0};
}

static difference after_a_restart(comparison *work) {
    mtn_context *ctx = work->job.ctx;
    const json_t *audit = json_object_get(work->summaries[0], "audit"), *entry;
    int64_t first = INT64_MAX, last = -1, runs = 0;
    size_t at;
    json_array_foreach(audit, at, entry) {
        const int64_t step = integer_in(entry, "step");
        first = step == MTN_AUDIT_RESULT ? first : mtn_min(first, step);
        last = mtn_max(last, step);
        runs = mtn_max(runs, integer_in(entry, "run"));
    }
    if (last < 0)
        return (difference){0};
    if (runs > 1 || last - first <= FEWEST_STEPS_TO_STOP) {
        mtn_note(ctx, "no restart is tried, as %s",
                 runs > 1 ? "several runs cannot share a checkpoint" : "the run is too short");
        return (difference){0};
    }
    const int64_t steps = mtn_max((last - first) / 2, FEWEST_STEPS_TO_STOP);
    mtn_note(ctx, "stopping half way, and restarting on %s", study_name(ctx, on_other_ranks(work)));
    json_t *restarted =
        study_restart(&work->job, work->layouts.items[0], steps, on_other_ranks(work));
    if (!restarted)
        return (difference){0};
    work->restart_step = integer_in(json_array_get(json_object_get(restarted, "audit"), 0), "step");
    difference found = first_in_restarted_state(work, restarted);
    if (!found.name)
        found = first_in_restarted_summary(work, restarted);
    json_decref(restarted);
    found.restarted = found.name != NULL;
    return found;
}

static bool has_digest(const json_t *summary) {
    const char *digest = json_string_value(json_object_get(summary, "digest"));
    return json_object_get(summary, "audit") || (digest && digest[strspn(digest, "0")]);
}

static void print_difference(const comparison *work, const difference *found) {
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

static void print_verdict(const comparison *work, const difference *found) {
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

static void report_json(const comparison *work, const difference *found) {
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

/* A few ranks cut one axis only, and then no block has a neighbour at its corner. */
static void add_cut_of_every_axis(comparison *work) {
    const int64_t axes = integer_in(work->summaries[0], "process_axes");
    if (axes > 1)
        work->layouts.items[work->layouts.count++] =
            (study_layout){axes == 2 ? 4 : 8, 1, "--process-grid", axes == 2 ? "2x2" : "2x2x2"};
}

/* Ghosts can be checked only where there are some. */
static void run_checked(const comparison *work) {
    study_layout layout =
        work->layouts.items[0].ranks > 1 ? work->layouts.items[0] : on_other_ranks(work);
    layout.option = "--check";
    mtn_note(work->job.ctx, "running on %s", study_name(work->job.ctx, layout));
    json_decref(study_run(&work->job, layout, ""));
}

/* Returns whether the layouts differ. */
static bool verify(comparison *work) {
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
    difference found = first_in_state(work);
    if (!found.name)
        found = first_in_summary(work);
    if (!found.name)
        found = in_long_batches(work);
    if (!found.name && mtn_ok(ctx))
        found = after_a_restart(work);
    if (!found.name && !has_digest(work->summaries[0]))
        mtn_fail(ctx, MTN_BAD_INPUT,
                 "%s gives no digest to compare; pass its fields to mtn_run_track or "
                 "mtn_field_write_result, or use mtn_raster_result",
                 work->job.words[0]);
    if (mtn_ok(ctx) && ctx->job->options.json)
        report_json(work, &found);
    else if (mtn_ok(ctx) && (found.name || !mtn_quiet(ctx)))
        print_verdict(work, &found);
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
    comparison work = {0};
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
