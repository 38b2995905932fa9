/* muntin probe: measures the network and the collectives, and saves their crossovers. */
#include "probe.h"

#include "collectives/collective.h"
#include "commands.h"
#include "files/overwrite_guard.h"
#include "launch/profile_save.h"
#include "options/parse.h"
#include "platform/placement.h"
#include "process.h"
#include <limits.h>
#include <muntin/team.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    int count, ranks[PROBE_MOST_TEAMS], nodes[PROBE_MOST_TEAMS];
    probe_curve curves[PROBE_MOST_TEAMS][MTN_PATTERN_COUNT];
} survey;

/* The teams are the first 2, 4, 8, ... ranks, and then all. */
static void measure_teams(mtn_context *ctx, survey *found, int64_t largest) {
    for (int ranks = 1; ranks < ctx->ranks && mtn_ok(ctx); found->count++) {
        ranks = found->ranks[found->count] = (int)mtn_min(INT64_C(2) * ranks, ctx->ranks);
        mtn_note(ctx, "timing %d ranks", ranks);
        mtn_context *team = mtn_team_by_color(ctx, ctx->rank < ranks ? 0 : -1);
        found->nodes[found->count] = mtn_collective_nodes(team);
        for (mtn_pattern pattern = 0; pattern < MTN_PATTERN_COUNT; pattern++) {
            if (team)
                found->curves[found->count][pattern] = probe_collective(team, pattern, largest);
            mtn_agree(ctx);
        }
        mtn_team_destroy(team);
    }
}

static void measure_link(mtn_context *ctx, bool within_node, int64_t largest, json_t *report) {
    const bool suits = ctx->rank > 0 && (ctx->node_members[0] == 0) == within_node;
    const int peer = (int)mtn_all_min(ctx, suits ? ctx->rank : ctx->ranks);
    json_t *link = mtn_ok(ctx) && peer < ctx->ranks ? probe_link(ctx, peer, largest) : NULL;
    json_object_set_new(report, within_node ? "within_node" : "between_nodes",
                        link ? link : json_null());
}

static mtn_phrase name_of(mtn_pattern pattern) {
    return mtn_word_at(MTN_PATTERN_NAMES, (int)pattern);
}

static json_t *describe_curve(const probe_curve *curve) {
    json_t *rows = json_array();
    for (int size = 0; size < curve->count; size++) {
        json_t *row = json_pack("{sI}", "bytes", (json_int_t)curve->bytes[size]);
        for (int form = MTN_NATIVE; form < MTN_ALGORITHM_COUNT; form++)
            if (curve->seconds[size][form] > 0)
                json_object_set_new(row, mtn_word_at(MTN_ALGORITHM_NAMES, form).text,
                                    json_real(curve->seconds[size][form]));
        json_array_append_new(rows, row);
    }
    return rows;
}

static json_t *describe_teams(const survey *found) {
    json_t *teams = json_array();
    for (int k = 0; k < found->count; k++) {
        json_t *seconds = json_object();
        for (mtn_pattern pattern = 0; pattern < MTN_PATTERN_COUNT; pattern++)
            json_object_set_new(seconds, name_of(pattern).text,
                                describe_curve(&found->curves[k][pattern]));
        json_array_append_new(teams, json_pack("{si si so}", "ranks", found->ranks[k], "nodes",
                                               found->nodes[k], "seconds", seconds));
    }
    return teams;
}

/* Teams reach different largest sizes, so those times are compared by the byte. */
static json_t *describe_laws(const survey *found, mtn_pattern pattern, int form) {
    double smallest[PROBE_MOST_TEAMS] = {0}, largest[PROBE_MOST_TEAMS] = {0};
    for (int k = 0; k < found->count; k++) {
        const probe_curve *curve = &found->curves[k][pattern];
        smallest[k] = curve->seconds[0][form];
        largest[k] =
            curve->seconds[curve->count - 1][form] / (double)curve->bytes[curve->count - 1];
    }
    const char *law = probe_growth(found->count, found->ranks, smallest);
    return law && smallest[0] > 0 ? json_pack("{ss ss}", "smallest", law, "largest",
                                              probe_growth(found->count, found->ranks, largest))
                                  : NULL;
}

static json_t *describe_growth(const survey *found) {
    json_t *growth = json_object();
    for (mtn_pattern pattern = 0; pattern < MTN_PATTERN_COUNT; pattern++) {
        json_auto_t *forms = json_object();
        for (int form = MTN_NATIVE; form < MTN_ALGORITHM_COUNT; form++) {
            json_t *laws = describe_laws(found, pattern, form);
            if (laws)
                json_object_set_new(forms, mtn_word_at(MTN_ALGORITHM_NAMES, form).text, laws);
        }
        if (json_object_size(forms))
            json_object_set(growth, name_of(pattern).text, forms);
    }
    return growth;
}

/* In the form of a profile's `collectives` key. */
static json_t *describe_crossovers(const survey *found) {
    json_t *teams = json_object();
    for (int k = 0; k < found->count; k++) {
        json_t *team = json_object();
        char key[32];
        for (mtn_pattern pattern = 0; pattern < MTN_ALLTOALL; pattern++) {
            const mtn_crossovers list = probe_crossovers(&found->curves[k][pattern]);
            json_t *sizes = json_object();
            for (int at = 0; at < list.count; at++) {
                const mtn_phrase form = mtn_word_at(MTN_ALGORITHM_NAMES, (int)list.algorithms[at]);
                snprintf(key, sizeof key, "%lld", (long long)list.bytes[at]);
                json_object_set_new(sizes, key, json_string(form.text));
            }
            json_object_set_new(team, name_of(pattern).text, sizes);
        }
        snprintf(key, sizeof key, "%dx%d", found->nodes[k],
                 (found->ranks[k] - 1) / found->nodes[k] + 1);
        json_object_set_new(teams, key, team);
    }
    return teams;
}

/* Teams of other shapes, from earlier probes, stay. */
static void put_crossovers(json_t *profile, const void *report) {
    json_object_update(tool_profile_map(profile, "collectives"),
                       json_object_get(report, "crossovers"));
}

static void show(mtn_context *ctx, json_t *report) {
    if (!ctx->job->options.json) {
        if (!mtn_quiet(ctx))
            probe_print(report);
        return;
    }
    const char *key;
    json_t *value;
    json_object_foreach(report, key, value) {
        char *text = json_dumps(value, JSON_ENCODE_ANY);
        if (text)
            mtn_report_json(ctx, key, text);
        free(text);
    }
}

static void probe(mtn_context *ctx, const mtn_profile *in_force, int64_t largest,
                  const char *name) {
    mtn_context *writer = mtn_team_by_color(ctx, ctx->rank == 0 ? 0 : -1);
    mtn_forget_claims(ctx); /* of the profile in force, which is to be rewritten */
    const char *config = mtn_option_find(&ctx->job->options, "config")->value;
    if (config)
        mtn_protect_control(ctx, config);
    const char *path = writer ? tool_profile_path(writer, in_force, name) : NULL;
    survey *found = mtn_alloc(ctx, 1, sizeof *found);
    mtn_check_node_memory(ctx, 3.0 * (double)largest * ctx->node_ranks, "the probe",
                          "a smaller --largest");
    if (!mtn_agree(ctx))
        return;
    if (ctx->ranks == 1)
        mtn_warn(ctx, "one rank has nothing to measure; use muntin run --ranks N -- muntin probe");
    json_auto_t *report = json_object();
    measure_link(ctx, true, largest, report);
    measure_link(ctx, false, largest, report);
    measure_teams(ctx, found, largest);
    if (writer && mtn_ok(ctx)) {
        json_object_set_new(report, "teams", describe_teams(found));
        json_object_set_new(report, "growth", describe_growth(found));
        json_object_set_new(report, "crossovers", describe_crossovers(found));
        show(ctx, report);
        if (path && found->count > 0)
            tool_profile_save(writer, in_force, path, put_crossovers, report);
    }
    mtn_team_destroy(writer);
}

/* Launchers set one of these for the ranks that they start; the first is our own. */
static bool was_launched(void) {
    return getenv("MUNTIN_PROBE_LAUNCHED") || getenv("PMI_RANK") || getenv("PMI_ID") ||
           getenv("PMIX_RANK");
}

static int launch_ranks(int argc, char **argv) {
    char self[PATH_MAX] = "", *words[argc + 4];
    words[0] = argv[0];
    words[1] = "--";
    words[2] = readlink("/proc/self/exe", self, sizeof self - 1) > 0 ? self : "muntin";
    words[3] = "probe";
    memcpy(words + 4, argv + 1, (size_t)argc * sizeof *words);
    setenv("MUNTIN_PROBE_LAUNCHED", "1", true);
    return tool_run(argc + 3, words);
}

int tool_probe(int argc, char **argv) {
    if (!was_launched() && !(argc > 1 && mtn_find_word(argv[1], "--help|-h|--version") >= 0))
        return launch_ranks(argc, argv);
    mtn_context *ctx = mtn_start_program(
        &argc, &argv,
        &(mtn_program_desc)MTN_PROGRAM(.purpose =
                                           "Measures latency, bandwidth and the collectives, "
                                           "and saves the best algorithms in a profile."));
    tool_unlist_output(ctx);
    const int64_t largest = mtn_option_int(ctx, "largest", 8 << 20, "bytes in the largest message");
    const char *name = mtn_option_text(ctx, "save", NULL, "the profile's name, or none");
    if (largest < (int64_t)sizeof(double) || largest > PROBE_LARGEST)
        mtn_option_refuse(ctx, "largest", "give 8 to %d bytes", PROBE_LARGEST);
    mtn_options_close(ctx);
    const mtn_placement *placement = mtn_placement_of(ctx);
    if (placement && mtn_ok(ctx))
        probe(ctx, &placement->profile, largest, name);
    return mtn_finish(ctx);
}
