/* muntin tune: finds the fastest way to start a job on this machine, and saves it. */
#include "tune.h"

#include "commands.h"
#include "launch/profile_save.h"
#include "launch/study.h"
#include "process.h"
#include <math.h>
#include <stdio.h>
#include <string.h>

/* A search takes about this many launches, whose steps may fill half the budget. */
enum { USUAL_LAUNCHES = 50 };
static const double SHORTEST_TRIAL = 0.05, LONGEST_TRIAL = 10;

static const char RESERVED[] = "threads|platform|config|output|json|help|version|process-grid";

static bool is_utf8(const char *text) {
    json_auto_t *string = json_string(text);
    return string != NULL;
}

static void read_values(mtn_context *ctx, tune_option *option, char *list) {
    option->count = 0;
    for (const char *value; mtn_ok(ctx) && (value = strsep(&list, ","));)
        if (!*value || option->count == TUNE_MOST_VALUES)
            mtn_fail(ctx, MTN_BAD_INPUT, "--try %s: list 1 to %d values, with commas between them",
                     option->name, TUNE_MOST_VALUES);
        else
            option->values[option->count++] = value;
}

static void read_tried_option(tune_study *study, const char *text) {
    mtn_context *ctx = study->job.ctx;
    char *list = mtn_format(ctx, "%s", text + strspn(text, "-"));
    const char *name = strsep(&list, "=");
    if (!list || !*name || !is_utf8(text)) {
        mtn_fail(ctx, MTN_BAD_INPUT, "--try %.200s: write it as NAME=A,B,C, in UTF-8", text);
        return;
    }
    int at = 0;
    while (at < study->option_count && !mtn_same_word(study->options[at].name, name))
        at++;
    if (mtn_find_word(name, RESERVED) >= 0)
        mtn_fail(ctx, MTN_BAD_INPUT, "--try %s: muntin tune sets that itself; leave it out", name);
    else if (tool_given(&study->job, name))
        mtn_fail(ctx, MTN_BAD_INPUT,
                 "--try %s: the program's own --%s would overrule it; remove one", name, name);
    else if (at != TUNE_TRANSPORT && at < study->option_count)
        mtn_fail(ctx, MTN_BAD_INPUT, "--try %s is given twice; list all its values in one", name);
    else if (at == TUNE_MOST_OPTIONS)
        mtn_fail(ctx, MTN_BAD_INPUT, "--try: at most %d options can be tried", at - 1);
    if (!mtn_ok(ctx))
        return;
    if (at == study->option_count)
        study->options[study->option_count++].name = name;
    read_values(ctx, &study->options[at], list);
}

static void list_options(tune_study *study, const char *const *tried) {
    mtn_context *ctx = study->job.ctx;
    const char *given = tool_given(&study->job, "transport");
    study->options[study->option_count++].name = "transport";
    read_values(ctx, study->options,
                mtn_format(ctx, "%s", given ? given : "auto,p2p,neighbor,shared"));
    for (; tried && *tried; tried++)
        read_tried_option(study, *tried);
    for (int k = 0; k < study->options[TUNE_TRANSPORT].count; k++) {
        const char *value = study->options[TUNE_TRANSPORT].values[k];
        if (mtn_find_word(value, MTN_TRANSPORTS) < 0)
            mtn_fail(ctx, MTN_BAD_INPUT, "there is no transport \"%.200s\"; %s", value,
                     mtn_suggest_word(value, MTN_TRANSPORTS).text);
    }
    if (tool_given(&study->job, "threads"))
        mtn_fail(
            ctx, MTN_BAD_INPUT,
            "the thread count is what is tuned; remove --threads from the arguments or --config");
    if (!is_utf8(study->program))
        mtn_fail(ctx, MTN_BAD_INPUT, "a profile cannot hold a name that is not UTF-8; rename %s",
                 study->program);
}

static const char *name_of(const tune_study *study, int trial) {
    mtn_context *ctx = study->job.ctx;
    const tune_setting *setting = &study->result.trials[trial].setting;
    const char *name = study_name(ctx, (study_layout){setting->ranks, .threads = setting->threads});
    for (int k = setting->ranks == 1; name && k < study->option_count; k++)
        name = mtn_format(ctx, "%s, %s %s", name, study->options[k].name,
                          study->options[k].values[setting->choice[k]]);
    if (name && setting->grid[0])
        name = mtn_format(ctx, "%s, process-grid %s", name, tune_spell_grid(setting).text);
    return name ? name : "";
}

static tune_sample measure(int trial, const tune_setting *setting, double limit, void *user) {
    const tune_study *study = user;
    if (study->result.trials[trial].repeats == 0)
        mtn_note(study->job.ctx, "trying %s", name_of(study, trial));
    tune_sample sample = tune_run_trial(trial, setting, limit, user);
    if (tool_given(&study->job, "process-grid"))
        sample.axes = 0;
    return sample;
}

static const char *verdict_of(const tune_result *result, int trial) {
    if (result->trials[trial].failed)
        return "failed";
    if (trial == result->best)
        return "best";
    return tune_ties(result, trial) ? "tie" : "slower";
}

static json_t *describe_trial(const tune_study *study, int position) {
    const tune_trial *trial = &study->result.trials[position];
    json_t *row = tune_describe(study, &trial->setting);
    json_object_set_new(row, "verdict", json_string(verdict_of(&study->result, position)));
    json_object_set_new(row, "repeats", json_integer(trial->repeats));
    json_object_set_new(row, "seconds",
                        trial->failed ? json_null() : json_real(tune_median(trial)));
    if (trial->failed)
        json_object_set_new(row, "error", mtn_json_name(study->notes[position].error));
    return row;
}

static void report_json(const tune_study *study) {
    mtn_job *job = study->job.ctx->job;
    const tune_result *result = &study->result;
    json_t *trials = json_array();
    for (int k = 0; k < result->count; k++)
        json_array_append_new(trials, describe_trial(study, k));
    mtn_summary_put(job, "best", tune_describe(study, &result->trials[result->best].setting));
    mtn_summary_put(job, "trials", trials);
    mtn_summary_put(job, "steps", study->steps ? json_integer(study->steps) : json_null());
}

static void print_table(const tune_study *study) {
    const tune_result *result = &study->result;
    const double best = tune_median(&result->trials[result->best]);
    int ties = 0;
    printf("%10s %8s %7s  %-7s %s\n", study->steps ? "s a step" : "s a run", "÷ best", "repeats",
           "verdict", "setting");
    for (int k = 0; k < result->count; k++) {
        const tune_trial *trial = &result->trials[k];
        if (trial->failed)
            printf("%10s %7s", "-", "-");
        else
            printf("%10.3g %7.2f", tune_median(trial), tune_median(trial) / best);
        printf(" %7d  %-7s %s\n", trial->repeats, verdict_of(result, k), name_of(study, k));
        ties += tune_ties(result, k);
    }
    printf("\n%-15s %s\n", "best", name_of(study, result->best));
    if (ties > 0)
        printf("%-15s with %d more, which these timings cannot tell from it\n", "tie", ties);
}

/* The one option in which two settings differ; the transport, which stands for all that must change
 * no bit, if they differ in no other; or -1. */
static int sole_difference(const tune_study *study, const tune_setting *a, const tune_setting *b) {
    int found = TUNE_TRANSPORT;
    for (int k = TUNE_TRANSPORT + 1; k < study->option_count; k++)
        if (a->choice[k] != b->choice[k])
            found = found == TUNE_TRANSPORT ? k : -1;
    const bool same_layout = a->ranks == b->ranks;
    return found == TUNE_TRANSPORT || same_layout ? found : -1;
}

static void warn_of_changed_results(const tune_study *study) {
    mtn_context *ctx = study->job.ctx;
    const tune_trial *trials = study->result.trials;
    bool changes[TUNE_MOST_OPTIONS] = {false};
    for (int a = 0; a < study->result.count; a++)
        for (int b = 0; b < a && study->notes[a].digest; b++) {
            const int option = sole_difference(study, &trials[a].setting, &trials[b].setting);
            if (option >= 0 && study->notes[b].digest)
                changes[option] |= strcmp(study->notes[a].digest, study->notes[b].digest) != 0;
        }
    if (changes[TUNE_TRANSPORT])
        mtn_warn(ctx,
                 "the result changes with the layout or transport; muntin verify looks into it");
    for (int k = TUNE_TRANSPORT + 1; k < study->option_count; k++)
        if (changes[k])
            mtn_warn(ctx,
                     "--%s changes the result's digest, and not only the speed; check that the "
                     "best value gives what you want",
                     study->options[k].name);
}

static void warn_of_gaps(const tune_study *study) {
    mtn_context *ctx = study->job.ctx;
    const tune_result *result = &study->result;
    for (int k = 0; k < result->count; k++)
        if (result->trials[k].failed)
            mtn_warn(ctx, "%s failed: %s", name_of(study, k), study->notes[k].error);
    if (result->untried > 0)
        mtn_warn(ctx, "time ran out with %d setting%s untried; give a larger --budget",
                 result->untried, result->untried == 1 ? "" : "s");
    else if (result->hurried)
        mtn_warn(ctx, "there was too little time to repeat close trials; give a larger --budget");
    if (study->threads_fixed)
        mtn_warn(ctx, "the program sets its own thread count, so only the ranks were tuned");
}

static void fail_for_want_of_a_trial(const tune_study *study) {
    const int status = study->notes[0].status;
    mtn_fail(study->job.ctx, status == MTN_BAD_INPUT ? MTN_BAD_INPUT : MTN_FAILED,
             "no setting worked; with %s: %s%s", name_of(study, 0), study->notes[0].error,
             status == MTN_STOPPED ? "; give a larger --budget or a smaller job" : "");
}

static void tune(tune_study *study, double budget, const char *path) {
    mtn_context *ctx = study->job.ctx;
    tune_space space = {.nodes = study->job.nodes,
                        .cores = study->job.cores,
                        .option_count = study->option_count,
                        .budget = budget,
                        .measure = measure,
                        .user = study};
    for (int k = 0; k < study->option_count; k++)
        space.value_counts[k] = study->options[k].count;
    study->trial_seconds = fmin(fmax(budget / 2 / USUAL_LAUNCHES, SHORTEST_TRIAL), LONGEST_TRIAL);
    tune_search(&space, &study->result);
    if (study->result.best < 0)
        fail_for_want_of_a_trial(study);
    if (!mtn_ok(ctx))
        return;
    warn_of_gaps(study);
    warn_of_changed_results(study);
    if (ctx->job->options.json)
        report_json(study);
    else if (!mtn_quiet(ctx))
        print_table(study);
    if (path)
        tune_profile_save(study, path);
}

int tool_tune(int argc, char **argv) {
    mtn_context *ctx = mtn_start_alone(
        argc, argv,
        &(mtn_program_desc)MTN_PROGRAM(.purpose = "Finds the fastest way to start a job, and saves "
                                                  "it: muntin tune [options] -- PROGRAM ..."));
    const double budget = mtn_option_real(ctx, "budget", 60, "seconds that the search may take");
    const char *name =
        mtn_option_text(ctx, "save", NULL, "the profile's name, by default the host's; or none");
    const char *const *tried =
        mtn_option_texts(ctx, "try", "NAME=A,B,C tries values of an option; may be repeated");
    if (budget <= 0)
        mtn_option_refuse(ctx, "budget", "must be above 0");
    const tool_job job = tool_job_open(ctx, argc, argv);
    tune_study *study = mtn_alloc(ctx, 1, sizeof *study);
    if (!study)
        return mtn_finish(ctx);
    study->job = job;
    study->program = job.name;
    list_options(study, tried);
    const char *path = mtn_ok(ctx) ? tool_profile_path(ctx, &study->job.profile, name) : NULL;
    if (mtn_ok(ctx))
        tune(study, budget, path);
    return mtn_finish(ctx);
}
