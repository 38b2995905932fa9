/* Chooses how many threads each rank runs, and where. */
#include "placement.h"

#include "files/overwrite_guard.h"
#include "process.h"
#include <omp.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* OMP_NUM_THREADS may list a count for each level of nesting. */
static int count_in_variable(mtn_context *ctx, const char *name) {
    const char *text = getenv(name);
    if (!text || !*text)
        return 0;
    mtn_phrase first;
    int64_t count = 0;
    snprintf(first.text, sizeof first.text, "%.*s", (int)strcspn(text, ","), text);
    if (!mtn_parse_int(first.text, &count) || count < 1 || count > MTN_MOST_THREADS)
        mtn_fail(ctx, MTN_BAD_INPUT, "%s is \"%s\"; it must be a whole number from 1 to %d", name,
                 text, MTN_MOST_THREADS);
    return mtn_ok(ctx) ? (int)count : 0;
}

int mtn_threads_from_environment(mtn_context *ctx, const char **source) {
    const int threads = count_in_variable(ctx, *source = "MUNTIN_THREADS");
    return threads ? threads : count_in_variable(ctx, *source = "OMP_NUM_THREADS");
}

static int wanted_threads(mtn_context *ctx, mtn_placement *placement, int from_api) {
    const char **source = &placement->threads_source;
    int64_t threads =
        mtn_option_int(ctx, "threads", 0, "per rank; by default the ranks share the cores fairly");
    if (threads < 0 || threads > MTN_MOST_THREADS)
        mtn_option_refuse(ctx, "threads", "must be from 1 to %d", MTN_MOST_THREADS);
    *source = from_api > 0 ? "the program" : "--threads";
    threads = from_api > 0 ? from_api : threads;
    if (!threads)
        threads = mtn_threads_from_environment(ctx, source);
    if (!threads && placement->profile.fits && (threads = placement->profile.threads))
        *source = placement->profile.path;
    if (!threads)
        *source = "a fair share of the cores";
    int support;
    MPI_Query_thread(&support);
    if (support < MPI_THREAD_FUNNELED && threads > 1)
        mtn_warn(ctx, "running 1 thread a rank; for more, start MPI with MPI_THREAD_FUNNELED");
    if (support < MPI_THREAD_FUNNELED)
        *source = "MPI_THREAD_SINGLE";
    return mtn_ok(ctx) && support >= MPI_THREAD_FUNNELED ? (int)threads : 1;
}

/* Only the node's first rank asks hwloc, which reads thousands of files on a large node. */
static void share_machine(mtn_context *ctx, mtn_machine *machine) {
    if (ctx->node_rank == 0 && !mtn_machine_read(machine))
        mtn_fail(ctx, MTN_FAILED, "hwloc cannot describe this machine; check the HWLOC_ variables");
    MPI_Request request;
    if (mtn_ok(ctx))
        MPI_Ibcast(machine, sizeof *machine, MPI_BYTE, 0, ctx->node, &request);
    mtn_wait_requests(ctx, 1, &request);
}

/* Compares the rank's share with the one it would have had if no rank were bound. */
static void mind_default_binding(mtn_context *ctx, mtn_placement *placement,
                                 mtn_cpu_claim *claims) {
    const mtn_machine *machine = &placement->machine;
    mtn_cpu_share *share = &placement->share;
    if (*share->warning.text || !mtn_bound_by_default())
        return;
    for (int member = 0; member < ctx->node_ranks; member++)
        for (int at = 0; at < machine->count; at++)
            mtn_cpu_add(&claims[member].mask, at);
    const int unbound = mtn_share_cpus(machine, ctx->node_ranks, claims, ctx->node_rank).threads;
    if (unbound > share->threads)
        snprintf(share->warning.text, sizeof share->warning.text,
                 "Open MPI's default binding leaves a rank %d of the %d cores that it could use; "
                 "give mpiexec --bind-to none, or use muntin run",
                 share->threads, unbound);
}

static void claim_cpus(mtn_context *ctx, mtn_placement *placement, int threads) {
    const int from_slurm = count_in_variable(ctx, "SLURM_CPUS_PER_TASK");
    MTN_SCRATCH mtn_cpu_claim *claims = mtn_alloc(ctx, ctx->node_ranks, sizeof *claims);
    if (!claims)
        return;
    placement->mask = mtn_machine_mask(&placement->machine);
    claims[ctx->node_rank] = (mtn_cpu_claim){placement->mask, threads, from_slurm};
    MPI_Request request;
    MPI_Iallgather(MPI_IN_PLACE, 0, MPI_BYTE, claims, sizeof *claims, MPI_BYTE, ctx->node,
                   &request);
    if (mtn_wait_requests(ctx, 1, &request)) {
        placement->share =
            mtn_share_cpus(&placement->machine, ctx->node_ranks, claims, ctx->node_rank);
        mind_default_binding(ctx, placement, claims);
    }
}

static mtn_binding choose_binding(const mtn_job *job, mtn_placement *placement) {
    const char *openmp = getenv("OMP_PROC_BIND");
    const bool declined = openmp && mtn_same_word(openmp, "false");
    const mtn_binding asked = placement->profile.binding;
    placement->binding_source = declined                 ? "OMP_PROC_BIND"
                                : asked != MTN_BIND_AUTO ? placement->profile.path
                                : job->owns_mpi          ? "the default"
                                                         : "the program, which started MPI itself";
    return declined || (asked == MTN_BIND_AUTO && !job->owns_mpi) ? MTN_BIND_NONE : asked;
}

/* libgomp counts its places from the start of the mask, in every rank that has that mask. */
static void mind_openmp_places(mtn_placement *placement) {
    mtn_cpu_share *share = &placement->share;
    if (omp_get_proc_bind() != omp_proc_bind_false && !*share->warning.text &&
        memcmp(&share->cpus, &placement->mask, sizeof share->cpus) != 0)
        share->warning = (mtn_phrase){"OpenMP binds several ranks to the same core, and they will "
                                      "run slowly; unset OMP_PLACES and OMP_PROC_BIND, or have the "
                                      "launcher bind the ranks"};
}

/* Threads that are not bound still keep to their rank's share, whatever OMP_PLACES did to them. */
static void bind_threads(mtn_context *ctx, mtn_placement *placement) {
    const mtn_cpu_share *share = &placement->share;
    const mtn_binding binding = choose_binding(ctx->job, placement);
    if (binding == MTN_BIND_NONE) {
        mind_openmp_places(placement);
        return;
    }
    bool bound = (share->fills || binding == MTN_BIND_CORES) && !share->oversubscribed;
    const bool each = bound;
#pragma omp parallel num_threads(ctx->threads) reduction(&& : bound)
    {
        const mtn_cpu_set place =
            each ? mtn_share_place(&placement->machine, share, mtn_thread_index()) : share->cpus;
        bound = mtn_bind_thread(&placement->machine, &place) && each;
    }
    placement->threads_bound = bound;
}

typedef struct {
    pthread_t thread;
    sem_t ready, done;
    bool started;
} idle_team;

static void *keep_idle_team(void *subject) {
    idle_team *team = subject;
#pragma omp parallel num_threads(omp_get_num_procs() + 1)
    __asm__ volatile("");
    sem_post(&team->ready);
    while (sem_wait(&team->done) != 0)
        continue;
    return NULL;
}

static void end_idle_team(void *resource) {
    idle_team *team = resource;
    if (team->started && sem_post(&team->done) == 0)
        pthread_join(team->thread, NULL);
}

/* libgomp's waiting threads spin for milliseconds, and it reads OMP_WAIT_POLICY before main. It
 * does stop spinning while it manages more threads than there are CPUs, so we give it a sleeping
 * team. */
static void stop_threads_spinning(mtn_context *ctx) {
    if (ctx->threads == 1 || ctx->threads > omp_get_num_procs() || getenv("OMP_WAIT_POLICY"))
        return;
    idle_team *team = mtn_alloc_resource(ctx, sizeof *team, end_idle_team);
    if (!team || sem_init(&team->ready, 0, 0) != 0 || sem_init(&team->done, 0, 0) != 0)
        return;
    team->started = pthread_create(&team->thread, NULL, keep_idle_team, team) == 0;
    while (team->started && sem_wait(&team->ready) != 0)
        continue;
}

static void warn_once(mtn_context *ctx, mtn_placement *placement) {
    placement->warning = placement->share.warning;
    const int64_t first = mtn_all_min(ctx, *placement->warning.text ? ctx->rank : ctx->ranks);
    if (first < ctx->ranks &&
        mtn_broadcast_small(ctx, &placement->warning, sizeof placement->warning, (int)first))
        mtn_warn(ctx, "%s", placement->warning.text);
}

static void choose_transport(mtn_context *ctx, mtn_placement *placement) {
    const mtn_profile *profile = &placement->profile;
    ctx->transport =
        mtn_option_choice(ctx, "transport", MTN_TRANSPORTS, profile->transport, "how halos travel");
    placement->transport_source = mtn_option_given(ctx, "transport") ? "--transport"
                                  : profile->transport               ? profile->path
                                                                     : "the default";
}

void mtn_placement_start(mtn_context *ctx, int threads_from_api) {
    mtn_job *job = ctx->job;
    mtn_placement *placement = job->placement = mtn_alloc_always(job, sizeof *placement);
    const char *platform = mtn_option_text(ctx, "platform", NULL, "a profile's name or file");
    if (!placement)
        return;
    share_machine(ctx, &placement->machine);
    placement->profile = mtn_profile_find(job->program, platform, mtn_program_name(ctx));
    if (placement->profile.path)
        mtn_protect_control(job->program, placement->profile.path);
    mtn_profile_apply(ctx, &placement->profile, &placement->machine);
    claim_cpus(ctx, placement, wanted_threads(ctx, placement, threads_from_api));
    choose_transport(ctx, placement);
    if (!mtn_ok(ctx))
        return;
    ctx->threads = placement->share.threads;
    job->oversubscribed = placement->share.oversubscribed;
    job->over_tcp = mtn_may_use_tcp(ctx);
    if (job->owns_mpi)
        omp_set_num_threads(ctx->threads);
    if (job->oversubscribed)
        stop_threads_spinning(ctx);
    bind_threads(ctx, placement);
    warn_once(ctx, placement);
}

const mtn_placement *mtn_placement_of(const mtn_context *ctx) {
    return mtn_ok(ctx) ? ctx->job->placement : NULL;
}
