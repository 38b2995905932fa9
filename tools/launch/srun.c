/* The options with which srun starts a job. */
#include "launch_private.h"

#include "runtime.h"
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

/* Runs each of srun's ranks. After a bad exit, srun sends the other ranks SIGTERM, waits for half a
 * minute, and reports the highest status. But ranks that catch SIGTERM would wait that long for one
 * that was killed, and a 143 would hide the 2 or 75 of the ranks that were first to end. */
static const char RANK_GUARD[] =
    "told=; trap told=1 TERM INT USR1; \"$@\"; s=$?; "
    "[ $s -le 128 ] || [ \"$told\" ] || scancel -s KILL $SLURM_JOB_ID.$SLURM_STEP_ID; "
    "exit $((s == 143 ? 1 : s))";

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
        tool_set(ctx, command, "SLURM_CPU_BIND=quiet");
    if (job->batch)
        return;
    tool_add(ctx, command, "--overlap");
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
    tool_add_count(job->ctx, command, "-N", (int)mtn_min(nodes, launch.ranks));
    tool_add_count(job->ctx, command, "-c", crowded ? 1 : cores * job->cpus_per_core);
    if (launch.ranks > tool_room(job, 1) * job->cpus_per_core)
        tool_add(job->ctx, command, "--overcommit");
}

static void fit_even_nodes(const tool_job *job, tool_launch launch, tool_command *command) {
    mtn_context *ctx = job->ctx;
    const int per_node = tool_ranks_per_node(job, launch);
    tool_add_count(ctx, command, "-N", (launch.ranks + per_node - 1) / per_node);
    tool_add(ctx, command, mtn_format(ctx, "--ntasks-per-node=%d", per_node));
    tool_add_count(ctx, command, "-c", tool_cpus_per_task(job, launch));
    if (job->in_slurm && !job->batch && per_node > job->cores * job->cpus_per_core)
        tool_add(ctx, command, "--overcommit");
}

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

/* Some versions of srun inherit the allocation's -c and some do not, so it is always given. */
void tool_add_srun_options(const tool_job *job, tool_launch launch, tool_command *command) {
    mtn_context *ctx = job->ctx;
    (job->uneven ? fit_uneven_nodes : fit_even_nodes)(job, launch, command);
    if (job->in_step)
        leave_the_enclosing_step(job, command);
    if (!tool_profile_gives(job, "mpi") && !getenv("SLURM_MPI_TYPE") && slurm_mpi_option(ctx))
        tool_add(ctx, command, slurm_mpi_option(ctx));
    tool_add(ctx, command, "--kill-on-bad-exit");
    if (!tool_profile_gives(job, "export"))
        tool_add(ctx, command, "--export=ALL");
}

void tool_add_rank_guard(mtn_context *ctx, tool_command *command) {
    tool_add_shell(ctx, command, RANK_GUARD);
}
