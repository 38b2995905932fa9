/* Saves the best setting as a program's section of a profile. */
#include "tune.h"

#include "launch/profile_save.h"
#include "platform/placement.h"
#include "runtime.h"

/* The options are those that the winner ran with, which include the ones in force. */
static void put_best(const tune_study *study, json_t *section) {
    const tool_job *job = &study->job;
    const tune_setting *best = &study->result.trials[study->result.best].setting;
    const mtn_yaml *kept = job->profile.options;
    json_t *found = tune_describe(study, best),
           *options = kept ? tool_profile_copy(kept) : json_object();
    const int ranks_before = mtn_profile_ranks(&job->profile, job->machine);
    if (ranks_before && ranks_before != best->ranks / job->nodes)
        tool_profile_put(options, "process-grid", NULL);
    const char *name;
    json_t *value;
    json_object_foreach(json_object_get(found, "options"), name, value)
        tool_profile_put(options, name, json_incref(value));
    tool_profile_put(section, "ranks-per-numa", NULL);
    tool_profile_put(section, "ranks-per-node", json_integer(best->ranks / job->nodes));
    tool_profile_put(section, "threads", json_integer(best->threads));
    tool_profile_put(section, "transport", json_incref(json_object_get(found, "transport")));
    tool_profile_put(section, "options", json_object_size(options) ? json_incref(options) : NULL);
    json_decref(options);
    json_decref(found);
}

static void put_section(json_t *profile, const void *user) {
    const tune_study *study = user;
    json_t *programs = tool_profile_map(profile, "programs");
    if (!json_object_get(programs, study->program))
        json_object_set_new(programs, study->program, json_object());
    put_best(study, json_object_get(programs, study->program));
}

void tune_profile_save(const tune_study *study, const char *path) {
    mtn_context *ctx = study->job.ctx;
    if (!tool_profile_save(ctx, &study->job.profile, path, put_section, study))
        return;
    const char *variable = NULL;
    if (mtn_threads_from_environment(ctx, &variable))
        mtn_warn(ctx, "%s overrules the saved thread count; unset it", variable);
}
