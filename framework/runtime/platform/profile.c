/* Reads a platform profile's settings. */
#include "profile.h"

#include "collective_crossovers.h"
#include "process.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SETTINGS                                                                                   \
    "ranks-per-node|ranks-per-numa|threads|binding|transport|launcher|launcher-command|"           \
    "launcher-arguments|batch-arguments|environment"

static int read_count(mtn_context *ctx, const mtn_yaml *section, const char *key, int fallback) {
    const mtn_yaml *node = mtn_yaml_find(section, key);
    int64_t count = fallback;
    if (node && (!mtn_parse_int(node->text, &count) || count < 1 || count > MTN_MOST_THREADS))
        mtn_yaml_refuse(ctx, node, "%s needs a whole number from 1 to %d, not \"%.200s\"", key,
                        MTN_MOST_THREADS, node->text);
    return (int)count;
}

static const mtn_yaml *read_plain_items(mtn_context *ctx, const mtn_yaml *section, const char *key,
                                        mtn_yaml_kind kind, const mtn_yaml *fallback) {
    const mtn_yaml *node = mtn_yaml_find(section, key);
    if (!node || (node->kind == MTN_YAML_TEXT && !*node->text))
        return fallback;
    bool plain = node->kind == kind;
    for (int64_t k = 0; k < node->count; k++)
        plain &= node->items[k]->kind == MTN_YAML_TEXT;
    if (!plain)
        mtn_yaml_refuse(ctx, node, "%s needs %s", key,
                        kind == MTN_YAML_LIST ? "a list of words, such as [one, two]"
                                              : "names with plain values, such as {NAME: value}");
    return node;
}

static const mtn_yaml *read_environment(mtn_context *ctx, const mtn_yaml *section) {
    static const char letters[] = "0123456789_ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
    const mtn_yaml *map = read_plain_items(ctx, section, "environment", MTN_YAML_MAP, NULL);
    for (int64_t k = 0; map && k < map->count; k++) {
        const char *name = map->items[k]->key;
        if (!*name || name[strspn(name, letters)] || !strchr(letters + 10, *name))
            mtn_yaml_refuse(ctx, map->items[k], "\"%.200s\" cannot be a variable's name", name);
    }
    return map;
}

/* A section that sets the ranks drops the thread count that went with the ranks before. */
static void read_layout(mtn_context *ctx, const mtn_yaml *section, mtn_profile *profile) {
    const int per_node = read_count(ctx, section, "ranks-per-node", 0);
    const int per_domain = read_count(ctx, section, "ranks-per-numa", 0);
    if (per_node && per_domain)
        mtn_yaml_refuse(ctx, mtn_yaml_find(section, "ranks-per-numa"),
                        "give ranks-per-node or ranks-per-numa, not both");
    if (per_node || per_domain) {
        profile->threads *= !profile->ranks_per_node && !profile->ranks_per_domain;
        profile->ranks_per_node = per_node;
        profile->ranks_per_domain = per_domain;
    }
    profile->threads = read_count(ctx, section, "threads", profile->threads);
}

static mtn_profile read_section(mtn_context *ctx, const mtn_yaml *section, mtn_profile profile) {
    read_layout(ctx, section, &profile);
    profile.binding =
        mtn_yaml_choice(ctx, mtn_yaml_find(section, "binding"), MTN_BINDINGS, (int)profile.binding);
    profile.transport = mtn_yaml_choice(ctx, mtn_yaml_find(section, "transport"), MTN_TRANSPORTS,
                                        profile.transport);
    profile.launcher = mtn_yaml_choice(ctx, mtn_yaml_find(section, "launcher"), MTN_LAUNCHERS,
                                       (int)profile.launcher);
    const mtn_yaml *command = mtn_yaml_find(section, "launcher-command");
    if (command && !*command->text)
        mtn_yaml_refuse(ctx, command, "launcher-command needs a program's name or path");
    profile.launcher_command = command ? command->text : profile.launcher_command;
    profile.launcher_arguments = read_plain_items(ctx, section, "launcher-arguments", MTN_YAML_LIST,
                                                  profile.launcher_arguments);
    profile.batch_arguments =
        read_plain_items(ctx, section, "batch-arguments", MTN_YAML_LIST, profile.batch_arguments);
    profile.environment[section != profile.file] = read_environment(ctx, section);
    profile.options = read_plain_items(ctx, section, "options", MTN_YAML_MAP, NULL);
    return profile;
}

mtn_profile mtn_profile_read(mtn_context *ctx, const char *path, const char *program) {
    const mtn_yaml *file = mtn_yaml_load(ctx, path);
    if (read_count(ctx, file, "format", MTN_PROFILE_FORMAT) > MTN_PROFILE_FORMAT)
        mtn_yaml_refuse(ctx, mtn_yaml_find(file, "format"), "this format needs a newer Muntin");
    if (!mtn_yaml_check_keys(ctx, file, "format|hosts|programs|collectives|" SETTINGS))
        return (mtn_profile){0};
    const mtn_yaml *hosts = mtn_yaml_find(file, "hosts"),
                   *programs = mtn_yaml_find(file, "programs");
    if (hosts && hosts->kind != MTN_YAML_TEXT)
        read_plain_items(ctx, file, "hosts", MTN_YAML_LIST, NULL);
    if (programs && (programs->kind == MTN_YAML_LIST || *programs->text))
        mtn_yaml_refuse(ctx, programs, "programs needs names, such as {my-solver: {threads: 4}}");
    mtn_crossovers_read(ctx, file, 1, 1, (mtn_crossovers[MTN_PATTERN_COUNT]){{0}});
    const mtn_profile general =
        read_section(ctx, file, (mtn_profile){.path = file->file, .file = file});
    mtn_profile chosen = general;
    for (int64_t k = 0; programs && k < programs->count; k++) {
        const mtn_yaml *section = programs->items[k];
        mtn_yaml_check_keys(ctx, section, SETTINGS "|options");
        const mtn_profile special = read_section(ctx, section, general);
        if (program && strcmp(section->key, program) == 0)
            chosen = special;
    }
    return mtn_ok(ctx) ? chosen : (mtn_profile){0};
}

int mtn_profile_ranks(const mtn_profile *profile, const mtn_machine *machine) {
    return profile->ranks_per_node +
           profile->ranks_per_domain * mtn_machine_census(machine, NULL).domains;
}

/* MPI has read its variables by now, so only a launcher can set them. */
static void warn_of_unset_variables(mtn_context *ctx, mtn_profile *profile) {
    for (int level = 0; level < 2; level++) {
        const mtn_yaml *map = profile->environment[level];
        for (int64_t k = 0; map && k < map->count; k++)
            if (!getenv(map->items[k]->key)) {
                profile->warning =
                    mtn_format(ctx, "%s sets %s, which this job lacks; start it with muntin run",
                               profile->path, map->items[k]->key);
                mtn_warn(ctx, "%s", profile->warning);
                return;
            }
    }
}

static void note_what_the_command_does_not_show(mtn_context *ctx, const mtn_profile *profile) {
    const mtn_yaml *options = ctx->job->options.tuned;
    char list[1024] = "";
    for (int64_t k = 0; options && k < options->count; k++) {
        const size_t used = strlen(list);
        snprintf(list + used, sizeof list - used, "%s --%s=%s", k ? "" : ", with the defaults",
                 options->items[k]->key, options->items[k]->text);
    }
    if (*list || profile->by_host)
        mtn_note(ctx, "using the profile %s, chosen by %s%s", profile->path, profile->source, list);
}

void mtn_profile_apply(mtn_context *ctx, mtn_profile *profile, const mtn_machine *machine) {
    if (!profile->path)
        return;
    const int ranks = mtn_profile_ranks(profile, machine);
    profile->fits = mtn_all_min(ctx, ranks == 0 || ranks == ctx->node_ranks);
    /* Trials on several layouts are compared, so they must all solve one problem. */
    if (profile->fits || mtn_trial_of(ctx).on)
        ctx->job->options.tuned = profile->options;
    note_what_the_command_does_not_show(ctx, profile);
    warn_of_unset_variables(ctx, profile);
}
