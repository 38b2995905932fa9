/* Finds the first step and the field at which the runs of muntin verify differ. */
#include "verify.h"

#include "options/parse.h"
#include <string.h>

enum { DIGESTS_PER_ROUND = 1000, FEWEST_STEPS_TO_STOP = 2 };
/* What the library, the apps and the examples report on how the work was shared, and its speed. */
static const char OF_THE_RUN[] =
    "ranks|threads|seconds|timing|imbalance|rank_tasks|rank_busy|gflops|process_axes|audit|"
    "cut_between_nodes|cut_within_nodes|bytes_per_rank|rebalances|repartitions|most_moved|"
    "imbalance_regained|trial_inputs";
/* What they count from the launch on, and not from the first step. */
static const char OF_THE_LAUNCH[] = "interactions|cell_steps";

study_layout verify_on_other_ranks(const verify_comparison *work) {
    const study_layout *items = work->layouts.items;
    for (int k = 1; k < work->layouts.count; k++)
        if (items[k].ranks != items[0].ranks)
            return items[k];
    return (study_layout){.ranks = items[0].ranks + 1, .threads = 1};
}

static bool same_value(const json_t *a, const json_t *b, const char *key) {
    return json_equal(json_object_get(a, key), json_object_get(b, key));
}

static verify_difference compare_audits(mtn_context *ctx, const json_t *first,
                                        const json_t *second) {
    const json_t *ours = json_object_get(first, "audit"),
                 *theirs = json_object_get(second, "audit");
    size_t at = 0;
    while (json_equal(json_array_get(ours, at), json_array_get(theirs, at)))
        at++;
    const json_t *a = json_array_get(ours, at), *b = json_array_get(theirs, at);
    if (!a && !b)
        return (verify_difference){0};
    const bool b_is_earlier = b && same_value(a, b, "run") && verify_integer_in(b, "step") >= 0 &&
                              verify_integer_in(b, "step") < verify_integer_in(a, "step");
    const json_t *entry = !a || b_is_earlier ? b : a;
    const char *name = json_string_value(json_object_get(entry, "name"));
    verify_difference found = {.name = mtn_format(ctx, "%s", name ? name : ""),
                               .position = at,
                               .run = verify_integer_in(entry, "run"),
                               .step = verify_integer_in(entry, "step"),
                               .agreed = -1,
                               .uneven = !same_value(a, b, "run") || !same_value(a, b, "step")};
    for (size_t k = 0; k < at; k++) {
        const json_t *earlier = json_array_get(ours, k);
        if (same_value(earlier, entry, "run") && verify_integer_in(earlier, "step") < found.step)
            found.agreed = mtn_max(found.agreed, verify_integer_in(earlier, "step"));
    }
    return found;
}

/* Late in a run digests are far apart, so the gap is run again with more of them. A race may not
 * come back, and then the gap stays. */
static verify_difference narrow(const verify_comparison *work, verify_difference found) {
    mtn_context *ctx = work->job.ctx;
    while (found.agreed >= 0 && found.step - found.agreed > 1 && !found.uneven && mtn_ok(ctx)) {
        const long long first = found.agreed, last = found.step;
        mtn_note(ctx, "looking closer at steps %lld to %lld", first + 1, last);
        const char *audit = mtn_format(ctx, "%lld %lld %lld %lld", (long long)found.run, first,
                                       1 + (last - first) / DIGESTS_PER_ROUND, last);
        json_t *ours = audit ? study_try(&work->job, work->layouts.items[0], audit) : NULL;
        json_t *theirs =
            ours ? study_try(&work->job, work->layouts.items[found.layout], audit) : NULL;
        const verify_difference closer =
            theirs ? compare_audits(ctx, ours, theirs) : (verify_difference){0};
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

static verify_difference first_in_state(const verify_comparison *work) {
    verify_difference first = {0};
    for (int k = 1; k < work->layouts.count; k++) {
        verify_difference found =
            compare_audits(work->job.ctx, work->summaries[0], work->summaries[k]);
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

static bool is_compared(const verify_comparison *work, const char *key) {
    for (const char *const *ignored = work->ignored; ignored && *ignored; ignored++)
        if (mtn_same_word(*ignored, key))
            return false;
    return mtn_find_word(key, OF_THE_RUN) < 0;
}

/* A value that two runs on one layout do not share is a measurement, such as a rate. */
static bool is_measured(const verify_comparison *work, json_t **repeats, int layout,
                        const char *key) {
    if (!repeats[layout])
        repeats[layout] = study_run(&work->job, work->layouts.items[layout], "all");
    return !same_value(work->summaries[layout], repeats[layout], key);
}

static verify_difference first_in_summary(const verify_comparison *work) {
    mtn_context *ctx = work->job.ctx;
    json_t *repeats[STUDY_MOST_LAYOUTS] = {0}, *value;
    verify_difference found = {0};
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
            found = (verify_difference){key, k, .step = MTN_AUDIT_RESULT, .reported = !digest};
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
static verify_difference in_long_batches(const verify_comparison *work) {
    if (!json_object_get(work->summaries[0], "audit"))
        return (verify_difference){0};
    json_t *plain = study_run(&work->job, work->layouts.items[0], "");
    const bool differs = plain && !same_value(work->summaries[0], plain, "digest");
    json_decref(plain);
    return (verify_difference){differs ? "digest" : NULL, .step = MTN_AUDIT_RESULT,
                               .batched = true};
}

static verify_difference first_in_restarted_state(const verify_comparison *work,
                                                  const json_t *restarted) {
    const json_t *ours = json_object_get(work->summaries[0], "audit"),
                 *theirs = json_object_get(restarted, "audit"), *a, *b;
    verify_difference found = {.agreed = work->restart_step};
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
            found.step = verify_integer_in(b, "step");
            return found;
        }
        if (known && verify_integer_in(b, "step") > found.step) {
            found.agreed = mtn_max(found.agreed, found.step);
            found.step = verify_integer_in(b, "step");
        }
    }
    return (verify_difference){0};
}

/* Only what all layouts agree on is held against a restart, which leaves out measurements. */
static verify_difference first_in_restarted_summary(const verify_comparison *work,
                                                    const json_t *restarted) {
    const char *key;
    json_t *value;
    json_object_foreach(work->summaries[0], key, value) {
        const bool digest = strcmp(key, "digest") == 0;
        bool settled = digest || (is_compared(work, key) && mtn_find_word(key, OF_THE_LAUNCH) < 0);
        for (int k = 1; k < work->layouts.count; k++)
            settled &= json_equal(value, json_object_get(work->summaries[k], key));
        if (settled && !same_value(work->summaries[0], restarted, key))
            return (verify_difference){key, .step = MTN_AUDIT_RESULT, .reported = !digest};
    }
    return (verify_difference){0};
}

static verify_difference after_a_restart(verify_comparison *work) {
    mtn_context *ctx = work->job.ctx;
    const json_t *audit = json_object_get(work->summaries[0], "audit"), *entry;
    int64_t first = INT64_MAX, last = -1, runs = 0;
    size_t at;
    json_array_foreach(audit, at, entry) {
        const int64_t step = verify_integer_in(entry, "step");
        first = step == MTN_AUDIT_RESULT ? first : mtn_min(first, step);
        last = mtn_max(last, step);
        runs = mtn_max(runs, verify_integer_in(entry, "run"));
    }
    if (last < 0)
        return (verify_difference){0};
    if (runs > 1 || last - first <= FEWEST_STEPS_TO_STOP) {
        mtn_note(ctx, "no restart is tried, as %s",
                 runs > 1 ? "several runs cannot share a checkpoint" : "the run is too short");
        return (verify_difference){0};
    }
    const int64_t steps = mtn_max((last - first) / 2, FEWEST_STEPS_TO_STOP);
    mtn_note(ctx, "stopping half way, and restarting on %s",
             study_name(ctx, verify_on_other_ranks(work)));
    json_t *restarted =
        study_restart(&work->job, work->layouts.items[0], steps, verify_on_other_ranks(work));
    if (!restarted)
        return (verify_difference){0};
    work->restart_step =
        verify_integer_in(json_array_get(json_object_get(restarted, "audit"), 0), "step");
    verify_difference found = first_in_restarted_state(work, restarted);
    if (!found.name)
        found = first_in_restarted_summary(work, restarted);
    json_decref(restarted);
    found.restarted = found.name != NULL;
    return found;
}

verify_difference verify_first_difference(verify_comparison *work) {
    verify_difference found = first_in_state(work);
    if (!found.name)
        found = first_in_summary(work);
    if (!found.name)
        found = in_long_batches(work);
    if (!found.name && mtn_ok(work->job.ctx))
        found = after_a_restart(work);
    return found;
}
