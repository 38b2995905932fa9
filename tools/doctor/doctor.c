/* muntin doctor: starts as any program does, and says what it was given and what is wrong. */
#include "doctor.h"

#include "commands.h"
#include <stdio.h>

static json_t *setting(json_t *value, const char *source) {
    return json_pack("{so so}", "value", value, "source", mtn_json_name(source));
}

static json_t *describe_settings(mtn_context *ctx, const mtn_placement *placement) {
    const mtn_profile *profile = &placement->profile;
    const char *binding = placement->threads_bound ? "cores" : "none";
    return json_pack("{so so so so}", "platform",
                     setting(mtn_json_name(profile->path ? profile->path : "none"),
                             profile->path ? profile->source : "the default"),
                     "threads", setting(json_integer(ctx->threads), placement->threads_source),
                     "binding", setting(json_string(binding), placement->binding_source),
                     "transport",
                     setting(json_string(mtn_word_at(MTN_TRANSPORTS, ctx->transport).text),
                             placement->transport_source));
}

static void examine_profile(mtn_context *ctx, const mtn_profile *profile, json_t *report) {
    const mtn_yaml *programs = mtn_yaml_find(profile->file, "programs");
    for (int64_t k = 0; programs && k < programs->count; k++)
        doctor_add(report, "advice",
                   mtn_format(ctx,
                              "the profile has other settings for %s; muntin run --dry-run "
                              "shows how that is started",
                              programs->items[k]->key));
    if (profile->threads && !profile->fits)
        doctor_add(report, "advice",
                   "the profile's thread count is meant for another number of ranks, and is passed "
                   "over; muntin run starts that number");
}

static void examine(mtn_context *ctx, const mtn_placement *placement) {
    mtn_options *options = &ctx->job->options;
    json_t *report = json_pack("{s[] s[]}", "warnings", "advice");
    doctor_add(report, "warnings", placement->profile.warning);
    doctor_add(report, "warnings", placement->warning.text);
    doctor_examine_ranks(ctx, report);
    if (ctx->rank == 0 && mtn_ok(ctx)) {
        json_object_set_new(report, "settings", describe_settings(ctx, placement));
        examine_profile(ctx, &placement->profile, report);
        doctor_examine_software(ctx, report);
        if (options->json) {
            json_dumpf(report, stdout, 0);
            putchar('\n');
        } else {
            doctor_print(report);
        }
    }
    json_decref(report);
    /* The report stands in for the usual summary, whose `ranks` is a count. */
    options->json = false;
    options->quiet = true;
}

int tool_doctor(int argc, char **argv) {
    mtn_context *ctx = mtn_start_program(
        &argc, &argv,
        &(mtn_program_desc)MTN_PROGRAM(.purpose = "Shows the machine, where ranks and threads run, "
                                                  "and what is wrong. Launch it as you would your "
                                                  "own program."));
    tool_unlist_output(ctx);
    mtn_options_close(ctx);
    const mtn_placement *placement = mtn_placement_of(ctx);
    if (placement)
        examine(ctx, placement);
    return mtn_finish(ctx);
}
