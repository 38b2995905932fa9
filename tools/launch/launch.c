/* Builds the command that starts a job under Hydra, Open MPI or srun. */
#include "launch_private.h"

#include "runtime.h"
#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef OPEN_MPI
#define OWN_LAUNCHER MTN_OPEN_MPI
#else
#define OWN_LAUNCHER MTN_HYDRA
#endif

/* For a script, and for an interpreter that the user names. */
static void offer_python_package(const tool_job *job, tool_command *command) {
    static const char NAME[] = "PYTHONPATH=";
    if (fnmatch("@(*.py|python*([0-9.]))", basename(job->words[0]), FNM_EXTMATCH) != 0)
        return;
    const char *rest = getenv("PYTHONPATH");
    for (int k = 0; mtn_ok(job->ctx) && k < command->setting_count; k++)
        if (strncmp(command->settings[k], NAME, strlen(NAME)) == 0)
            rest = command->settings[k] + strlen(NAME);
    const char *setting = tool_python_path(job->ctx, rest);
    if (setting)
        tool_set(job->ctx, command, setting);
}

/* A variable that the user has set beats the profile's. */
static void add_settings(const tool_job *job, tool_launch launch, tool_command *command) {
    mtn_context *ctx = job->ctx;
    for (int level = 0; level < 2; level++) {
        const mtn_yaml *map = job->profile.environment[level];
        for (int64_t k = 0; map && k < map->count; k++) {
            const char *name = map->items[k]->key, *users = getenv(name);
            tool_set(ctx, command,
                     mtn_format(ctx, "%s=%s", name, users ? users : map->items[k]->text));
        }
    }
    offer_python_package(job, command);
    const char *platform = job->platform ? job->platform : getenv("MUNTIN_PLATFORM");
    if (!platform || !*platform)
        platform = job->profile.by_host ? job->profile.path : NULL; /* other hosts may not match */
    if (platform)
        tool_set(ctx, command, mtn_format(ctx, "MUNTIN_PLATFORM=%s", platform));
    if (launch.threads)
        tool_set(ctx, command, mtn_format(ctx, "MUNTIN_THREADS=%d", launch.threads));
    for (const char *const *setting = launch.environment; setting && *setting; setting++)
        tool_set(ctx, command, *setting);
}

static mtn_launcher choose_launcher(const tool_job *job) {
    if (job->profile.launcher != MTN_ANY_LAUNCHER)
        return job->profile.launcher;
    if (job->profile.launcher_command)
        return strstr(basename(job->profile.launcher_command), "srun") ? MTN_SRUN : OWN_LAUNCHER;
    return job->in_slurm || job->batch ? MTN_SRUN : OWN_LAUNCHER;
}

static const char *launcher_name(const tool_job *job, mtn_launcher launcher) {
    if (job->profile.launcher_command)
        return job->profile.launcher_command;
    if (launcher == MTN_SRUN)
        return "srun";
    if (launcher == OWN_LAUNCHER)
        return TOOL_MPIEXEC;
    const char *exact = launcher == MTN_HYDRA ? "mpiexec.hydra" : "mpiexec.openmpi";
    return tool_find_program(job->ctx, exact) ? exact : "mpiexec";
}

/* Open MPI would bind a small job's ranks to one core each, whatever their threads; it refuses more
 * ranks than cores; and it passes to other nodes only the variables that are named. */
static void add_open_mpi_options(const tool_job *job, int per_node, tool_command *command) {
    mtn_context *ctx = job->ctx;
    if (!tool_profile_gives(job, "bind-to") && !tool_profile_gives(job, "map-by")) {
        tool_add(ctx, command, "--bind-to");
        tool_add(ctx, command, "none");
    }
    if (job->nodes > 1 && !tool_profile_gives(job, "map-by"))
        tool_add_count(ctx, command, "-N", per_node);
    if (per_node > job->cores)
        tool_add(ctx, command, "--oversubscribe");
    for (int k = 0; mtn_ok(ctx) && k < command->setting_count; k++) {
        const char *setting = command->settings[k];
        tool_add(ctx, command, "-x");
        tool_add(ctx, command, mtn_format(ctx, "%.*s", (int)strcspn(setting, "="), setting));
    }
}

/* Only srun can give each node ranks in proportion to its cores. */
static const tool_node_group *uneven_nodes(const tool_job *job) {
    return choose_launcher(job) == MTN_SRUN ? job->uneven : NULL;
}

int tool_room(const tool_job *job, int threads) {
    const tool_node_group *group = uneven_nodes(job);
    if (!group)
        return (int)mtn_max(job->cores / threads, 1) * job->nodes;
    int room = 0;
    for (; group->nodes; group++)
        room += group->cores / threads * group->nodes;
    return (int)mtn_max(room, 1);
}

int tool_ranks_per_node(const tool_job *job, tool_launch launch) {
    return (launch.ranks + job->nodes - 1) / job->nodes;
}

/* Launchers take a lone colon for the start of another program, so a shell carries it past them. */
static void add_program(const tool_job *job, tool_launch launch, tool_command *command) {
    mtn_context *ctx = job->ctx;
    const int first = command->word_count, end = tool_options_end(job);
    if (job->python)
        tool_add(ctx, command, job->python);
    for (int at = 0; at < end; at++)
        tool_add(ctx, command, job->words[at]);
    for (const char *const *word = launch.arguments; word && *word; word++)
        tool_add(ctx, command, *word);
    command->options_end = command->word_count;
    for (int at = end; at < job->word_count; at++)
        tool_add(ctx, command, job->words[at]);
    bool fragile = false;
    for (int at = first; mtn_ok(ctx) && at < command->word_count; at++)
        fragile |= strcmp(command->words[at], ":") == 0;
    if (!fragile)
        return;
    const int middle = command->options_end;
    const char *head = mtn_shell_quote(ctx, middle - first, command->words + first);
    const char *tail = mtn_shell_quote(ctx, command->word_count - middle, command->words + middle);
    while (command->word_count > first)
        command->words[--command->word_count] = NULL;
    tool_add_shell(ctx, command, mtn_format(ctx, "exec %s \"$@\" %s", head, tail));
    command->options_end = command->word_count;
}

tool_command tool_command_for(const tool_job *job, tool_launch launch, bool only_shown) {
    mtn_context *ctx = job->ctx;
    tool_command command = {0};
    if (!mtn_ok(ctx))
        return command;
    const mtn_launcher launcher = choose_launcher(job);
    const char *name = launcher_name(job, launcher);
    if (!only_shown && !tool_find_program(ctx, name))
        mtn_fail(ctx, MTN_BAD_INPUT,
                 "cannot find the launcher \"%.500s\"; install it, or set launcher or "
                 "launcher-command in %s",
                 name, job->profile.path ? job->profile.path : "a platform profile");
    const int per_node = tool_ranks_per_node(job, launch);
    command.hides_signals = launcher == MTN_HYDRA;
    add_settings(job, launch, &command);
    tool_add(ctx, &command, name);
    tool_add_count(ctx, &command, "-n", launch.ranks);
    if (launcher == MTN_SRUN)
        tool_add_srun_options(job, launch, &command);
    else if (launcher == MTN_OPEN_MPI)
        add_open_mpi_options(job, per_node, &command);
    else if (job->nodes > 1 && !tool_profile_gives(job, "ppn"))
        tool_add_count(ctx, &command, "-ppn", per_node);
    const mtn_yaml *more = job->profile.launcher_arguments;
    for (int64_t k = 0; more && k < more->count; k++)
        tool_add(ctx, &command, more->items[k]->text);
    if (launcher == MTN_SRUN && launch.ranks > 1)
        tool_add_rank_guard(ctx, &command);
    add_program(job, launch, &command);
    return command;
}

void tool_exec(const tool_command *command) {
    for (int k = 0; k < command->setting_count; k++)
        putenv(command->settings[k]);
    execvp(command->words[0], command->words);
    fprintf(stderr, "muntin: cannot start the launcher \"%s\": %s\n", command->words[0],
            strerror(errno));
    _exit(MTN_FAILED);
}
