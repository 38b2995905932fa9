/* Launches one short run of the user's job with a setting, and reads how it went. */
#include "tune.h"

#include "runtime.h"
#include <stdio.h>
#include <string.h>

mtn_phrase tune_spell_grid(const tune_setting *setting) {
    const int *size = setting->grid;
    mtn_phrase grid;
    const int length = snprintf(grid.text, sizeof grid.text, "%dx%d", size[0], size[1]);
    if (size[2] > 1)
        snprintf(grid.text + length, sizeof grid.text - (size_t)length, "x%d", size[2]);
    return grid;
}

static const char *value_of(const tune_study *study, const tune_setting *setting, int option) {
    return study->options[option].values[setting->choice[option]];
}

json_t *tune_describe(const tune_study *study, const tune_setting *setting) {
    json_auto_t *options = json_object();
    if (setting->grid[0])
        json_object_set_new(options, "process-grid", json_string(tune_spell_grid(setting).text));
    for (int k = TUNE_TRANSPORT + 1; k < study->option_count; k++)
        json_object_set_new(options, study->options[k].name,
                            json_string(value_of(study, setting, k)));
    json_t *described =
        json_pack("{si si ss}", "ranks", setting->ranks, "threads", setting->threads, "transport",
                  value_of(study, setting, TUNE_TRANSPORT));
    if (json_object_size(options) > 0)
        json_object_set(described, "options", options);
    return described;
}

static const char **arguments_for(const tune_study *study, const tune_setting *setting) {
    mtn_context *ctx = study->job.ctx;
    const char **words = mtn_alloc(ctx, study->option_count + 2, sizeof *words), **next = words;
    for (int k = 0; words && k < study->option_count; k++)
        *next++ = mtn_format(ctx, "--%s=%s", study->options[k].name, value_of(study, setting, k));
    if (words && setting->grid[0])
        *next = mtn_format(ctx, "--process-grid=%s", tune_spell_grid(setting).text);
    return words;
}

/* All trials take the same steps, so that they do the same work and their digests can agree. */
static const char *length_of_trial(const tune_study *study) {
    mtn_context *ctx = study->job.ctx;
    if (!study->calibrated)
        return mtn_format(ctx, "MUNTIN_TRIAL=%g", study->trial_seconds);
    return study->steps ? mtn_format(ctx, "MUNTIN_TRIAL=%lld steps", (long long)study->steps)
                        : "MUNTIN_TRIAL=whole";
}

static double number_in(const json_t *summary, const char *key) {
    return json_number_value(json_object_get(summary, key));
}

static tune_sample read_summary(tune_study *study, int trial, const json_t *summary) {
    const char *digest = json_string_value(json_object_get(summary, "digest"));
    study->notes[trial].digest = mtn_format(study->job.ctx, "%s", digest ? digest : "");
    study->threads_fixed |=
        number_in(summary, "threads") != study->result.trials[trial].setting.threads;
    if (!study->calibrated)
        study->steps = (int64_t)number_in(summary, "trial_steps");
    study->calibrated = true;
    const double seconds = json_object_get(summary, "step_seconds")
                               ? number_in(summary, "step_seconds")
                               : number_in(summary, "seconds") / (double)mtn_max(study->steps, 1);
    return (tune_sample){.seconds = seconds, .axes = (int)number_in(summary, "process_axes")};
}

tune_sample tune_run_trial(int trial, const tune_setting *setting, double limit, void *user) {
    tune_study *study = user;
    mtn_context *ctx = study->job.ctx;
    const char *const environment[] = {length_of_trial(study), NULL};
    const char **arguments = arguments_for(study, setting);
    if (!mtn_ok(ctx))
        return (tune_sample){.failed = true};
    const tool_outcome outcome =
        tool_capture(&study->job, (tool_launch){.ranks = setting->ranks,
                                                .threads = setting->threads,
                                                .arguments = arguments,
                                                .environment = environment,
                                                .timeout = limit});
    tune_sample sample = {.failed = true};
    if (outcome.status == 0 && !outcome.timed_out && json_object_get(outcome.summary, "seconds")) {
        sample = read_summary(study, trial, outcome.summary);
    } else {
        study->notes[trial].error = tool_cause_of_failure(ctx, &outcome);
        study->notes[trial].status = outcome.timed_out ? MTN_STOPPED : outcome.status;
    }
    sample.cost = outcome.wall_seconds;
    json_decref(outcome.summary);
    return sample;
}
