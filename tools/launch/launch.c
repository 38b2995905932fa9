/* Builds the command that starts a job under Hydra, Open MPI or srun. */
#include "launch.h"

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

/* Runs each of srun's ranks. After a bad exit, srun sends the other ranks SIGTERM, waits for half a
 * minute, and reports the highest status. But ranks that catch SIGTERM would wait that long for one
 * that was killed, and a 143 would hide the 2 or 75 of the ranks that were first to end. */
static const char RANK_GUARD[] =
    "told=; trap told=1 TERM INT USR1; \"$@\"; s=$?; "
    "[ $s -le 128 ] || [ \"$told\" ] || scancel -s KILL $SLURM_JOB_ID.$SLURM_STEP_ID; "
    "exit $((s == 143 ? 1 : s))";

static void append(mtn_context *ctx, char ***list, int *count, const char *word) {
    if ((*list = mtn_resize(ctx, *list, *count + 2, sizeof **list)))
        (*list)[(*count)++] = (char *)word;
}

static void add(mtn_context *ctx, tool_command *command, const char *word) {
    append(ctx, &command->words, &command->word_count, word);
}

static void add_count(mtn_context *ctx, tool_command *command, const char *option, int count) {
    add(ctx, command, option);
    add(ctx, command, mtn_format(ctx, "%d", count));
}

/* Takes NAME=VALUE, which replaces an earlier value. */
static void set(mtn_context *ctx, tool_command *command, const char *setting) {
    for (int k = 0; mtn_ok(ctx) && k < command->setting_count; k++)
        if (strncmp(command->settings[k], setting, strcspn(setting, "=") + 1) == 0) {
            command->settings[k] = (char *)setting;
            return;
        }
    append(ctx, &command->settings, &command->setting_count, setting);
}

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
        set(job->ctx, command, setting);
}

/* A variable that the user has set beats the profile's. */
static void add_settings(const tool_job *job, tool_launch launch, tool_command *command) {
    mtn_context *ctx = job->ctx;
    for (int level = 0; level < 2; level++) {
        const mtn_yaml *map = job->profile.environment[level];
        for (int64_t k = 0; map && k < map->count; k++) {
            const char *name = map->items[k]->key, *users = getenv(name);
            set(ctx, command, mtn_format(ctx, "%s=%s", name, users ? users : map->items[k]->text));
        }
    }
    offer_python_package(job, command);
    const char *platform = job->platform ? job->platform : getenv("MUNTIN_PLATFORM");
    if (!platform || !*platform)
        platform = job->profile.by_host ? job->profile.path : NULL; /* other hosts may not match */
    if (platform)
        set(ctx, command, mtn_format(ctx, "MUNTIN_PLATFORM=%s", platform));
    if (launch.threads)
        set(ctx, command, mtn_format(ctx, "MUNTIN_THREADS=%d", launch.threads));
    for (const char *const *setting = launch.environment; setting && *setting; setting++)
        set(ctx, command, *setting);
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

/* Whether one of the profile's launcher arguments starts like this. */
static bool profile_gives(const tool_job *job, const char *option) {
    const mtn_yaml *list = job->profile.launcher_arguments;
    for (int64_t k = 0; list && k < list->count; k++) {
        const char *word = list->items[k]->text;
        if (strncmp(word + strspn(word, "-"), option, strlen(option)) == 0)
            return true;
    }
    return false;
}

/* Open MPI would bind a small job's ranks to one core each, whatever their threads; it refuses more
 * ranks than cores; and it passes to other nodes only the variables that are named. */
static void add_open_mpi_options(const tool_job *job, int per_node, tool_command *command) {
    mtn_context *ctx = job->ctx;
    if (!profile_gives(job, "bind-to") && !profile_gives(job, "map-by")) {
        add(ctx, command, "--bind-to");
        add(ctx, command, "none");
    }
    if (job->nodes > 1 && !profile_gives(job, "map-by"))
        add_count(ctx, command, "-N", per_node);
    if (per_node > job->cores)
        add(ctx, command, "--oversubscribe");
    for (int k = 0; mtn_ok(ctx) && k < command->setting_count; k++) {
        const char *setting = command->settings[k];
        add(ctx, command, "-x");
        add(ctx, command, mtn_format(ctx, "%.*s", (int)strcspn(setting, "="), setting));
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

int tool_cpus_per_task(const tool_job *job, tool_launch launch) {
    const int per_node = tool_ranks_per_node(job, launch);
    const int share = (int)mtn_max(job->cores / per_node, 1);
    const int wanted = (launch.threads ? launch.threads : share) * job->cpus_per_core;
    /* Slurm refuses a step that asks for more than the allocation has. */
    const int most = (int)mtn_max(job->cores * job->cpus_per_core / per_node, 1);
    return job->in_slurm && !job->batch ? (int)mtn_min(wanted, most) : wanted;
}

/* A step would wait for ever for the CPUs of the one that it is started from, and take over that
 * step's masks. If srun has started several copies of this command, one job is enough. */
static void leave_the_enclosing_step(const tool_job *job, tool_command *command) {
    mtn_context *ctx = job->ctx;
    const char *binding = getenv("SLURM_CPU_BIND"), *task = getenv("SLURM_PROCID");
    if (binding && strstr(binding, "mask_cpu:"))
        set(ctx, command, "SLURM_CPU_BIND=quiet");
    if (job->batch)
        return;
    add(ctx, command, "--overlap");
    if (task && strcmp(task, "0") != 0)
        mtn_fail(ctx, MTN_BAD_INPUT,
                 "srun started several copies of this command, which calls srun itself; leave out "
                 "the outer srun");
}

/* Each rank gets the most cores that leave room for all, and srun deals the ranks out. */
static void fit_uneven_nodes(const tool_job *job, tool_launch launch, tool_command *command) {
    int cores = 1, nodes = 0;
    for (const tool_node_group *group = job->uneven; group->nodes; group++)
        cores = (int)mtn_max(cores, group->cores);
    cores = launch.threads ? (int)mtn_min(launch.threads, cores) : cores;
    while (cores > 1 && tool_room(job, cores) < launch.ranks)
        cores--;
    for (const tool_node_group *group = job->uneven; group->nodes; group++)
        nodes += group->cores >= cores ? group->nodes : 0;
    const bool crowded = launch.ranks > tool_room(job, 1);
    add_count(job->ctx, command, "-N", (int)mtn_min(nodes, launch.ranks));
    add_count(job->ctx, command, "-c", crowded ? 1 : cores * job->cpus_per_core);
    if (launch.ranks > tool_room(job, 1) * job->cpus_per_core)
        add(job->ctx, command, "--overcommit");
}

static void fit_even_nodes(const tool_job *job, tool_launch launch, tool_command *command) {
    mtn_context *ctx = job->ctx;
    const int per_node = tool_ranks_per_node(job, launch);
    add_count(ctx, command, "-N", (launch.ranks + per_node - 1) / per_node);
    add(ctx, command, mtn_format(ctx, "--ntasks-per-node=%d", per_node));
    add_count(ctx, command, "-c", tool_cpus_per_task(job, launch));
    if (job->in_slurm && !job->batch && per_node > job->cores * job->cpus_per_core)
        add(ctx, command, "--overcommit");
}

/* Some versions of srun inherit the allocation's -c and some do not, so it is always given. */
/* An MPICH that was built on PMIx speaks nothing else. Cray's MPI is an MPICH. */
static bool speaks_pmix(void) {
#ifdef OPEN_MPI
    return true;
#else
    char version[MPI_MAX_LIBRARY_VERSION_STRING];
    int length;
    MPI_Get_library_version(version, &length);
    return fnmatch("*--with-pmi@(x=/|x |=pmix)*", version, FNM_EXTMATCH) == 0;
#endif
}

static const char *choose_mpi_option(mtn_context *ctx) {
    const bool pmix = speaks_pmix();
    char *rest = tool_ask(ctx, (char *[]){"scontrol", "show", "config", NULL});
    for (const char *line; (line = strsep(&rest, "\n"));)
        if (fnmatch(pmix ? "MpiDefault*= pmix*" : "MpiDefault*= cray_shasta*", line, 0) == 0)
            return NULL;
#ifdef CRAY_MPICH_VERSION
    return NULL; /* older Crays start it with no plugin at all */
#else
    return pmix ? "--mpi=pmix" : "--mpi=pmi2";
#endif
}

/* The --mpi option for srun, or NULL if the site's default suits the MPI in use. A study starts
 * many jobs, and asks once. */
static const char *slurm_mpi_option(mtn_context *ctx) {
    static bool asked;
    static const char *option;
    if (!asked)
        option = choose_mpi_option(ctx);
    asked = true;
    return option;
}

static void add_srun_options(const tool_job *job, tool_launch launch, tool_command *command) {
    mtn_context *ctx = job->ctx;
    (job->uneven ? fit_uneven_nodes : fit_even_nodes)(job, launch, command);
    if (job->in_step)
        leave_the_enclosing_step(job, command);
    if (!profile_gives(job, "mpi") && !getenv("SLURM_MPI_TYPE") && slurm_mpi_option(ctx))
        add(ctx, command, slurm_mpi_option(ctx));
    add(ctx, command, "--kill-on-bad-exit");
    if (!profile_gives(job, "export"))
        add(ctx, command, "--export=ALL");
}

static void add_shell(mtn_context *ctx, tool_command *command, const char *line) {
    const char *const words[] = {"/bin/sh", "-c", line, "rank"};
    for (size_t k = 0; k < sizeof words / sizeof *words; k++)
        add(ctx, command, words[k]);
}

/* Launchers take a lone colon for the start of another program, so a shell carries it past them. */
static void add_program(const tool_job *job, tool_launch launch, tool_command *command) {
    mtn_context *ctx = job->ctx;
    const int first = command->word_count, end = tool_options_end(job);
    if (job->python)
        add(ctx, command, job->python);
    for (int at = 0; at < end; at++)
        add(ctx, command, job->words[at]);
    for (const char *const *word = launch.arguments; word && *word; word++)
        add(ctx, command, *word);
    command->options_end = command->word_count;
    for (int at = end; at < job->word_count; at++)
        add(ctx, command, job->words[at]);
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
    add_shell(ctx, command, mtn_format(ctx, "exec %s \"$@\" %s", head, tail));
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
    add(ctx, &command, name);
    add_count(ctx, &command, "-n", launch.ranks);
    if (launcher == MTN_SRUN)
        add_srun_options(job, launch, &command);
    else if (launcher == MTN_OPEN_MPI)
        add_open_mpi_options(job, per_node, &command);
    else if (job->nodes > 1 && !profile_gives(job, "ppn"))
        add_count(ctx, &command, "-ppn", per_node);
    const mtn_yaml *more = job->profile.launcher_arguments;
    for (int64_t k = 0; more && k < more->count; k++)
        add(ctx, &command, more->items[k]->text);
    if (launcher == MTN_SRUN && launch.ranks > 1)
        add_shell(ctx, &command, RANK_GUARD);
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
