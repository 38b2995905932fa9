/* Starts and finishes a context. */
#include "process.h"

#include "floating_point.h"
#include "options/parse.h"
#include "platform/shared_memory.h"
#include "signals/signals.h"
#include "signals/temporaries.h"
#include "wait/hang_probe.h"
#include <fcntl.h>
#include <muntin/team.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef OPEN_MPI
#define BUILT_FOR "Open MPI; use its launcher (on Debian, mpiexec.openmpi) or srun --mpi=pmix"
#else
#define BUILT_FOR "MPICH; use its launcher (on Debian, mpiexec.mpich) or srun --mpi=pmi2"
#endif

/* Under another MPI's launcher, each process believes that it is the whole job. */
static void refuse_a_foreign_launcher(mtn_context *ctx) {
    static const struct {
        const char *name, *size, *rank;
    } launchers[] = {
        {"Open MPI's launcher", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK"},
        {"MPICH's launcher", "PMI_SIZE", "PMI_RANK"},
        {"srun", "SLURM_STEP_NUM_TASKS", "SLURM_PROCID"},
    };
    for (size_t k = 0; k < sizeof launchers / sizeof *launchers && ctx->ranks == 1; k++) {
        const char *size = getenv(launchers[k].size), *rank = getenv(launchers[k].rank);
        int64_t started = 0, position = 0;
        if (!size || !mtn_parse_int(size, &started))
            continue;
        if (started > 1) {
            ctx->job->errors.printed_elsewhere = rank && mtn_parse_int(rank, &position) && position;
            mtn_fail(ctx, MTN_BAD_INPUT,
                     "%s started %lld processes that cannot see each other: this program was built "
                     "for " BUILT_FOR,
                     launchers[k].name, (long long)started);
        }
        return;
    }
}

/* Hydra says how many ranks it started on this host, but MPICH can be told to treat them as apart.
 */
static bool known_to_be_one_node(mtn_context *ctx) {
    const char *text = getenv("MPI_LOCALNRANKS");
    int64_t here = 0;
    bool known = ctx->job->owns_mpi && text && mtn_parse_int(text, &here) && here == ctx->ranks;
    for (char **entry = environ; known && *entry; entry++)
        known = !strstr(*entry, "_CLIQUES=") && !strstr(*entry, "_NOLOCAL=") &&
                !strstr(*entry, "_NO_LOCAL=");
    int everywhere = known;
    MPI_Request request;
    MPI_Iallreduce(MPI_IN_PLACE, &everywhere, 1, MPI_INT, MPI_MIN, ctx->comm, &request);
    mtn_wait_regardless(ctx->job, 1, &request);
    return everywhere;
}

/* In an MPMD launch each program reads its own options and files, on a team. */
static void find_program(mtn_context *ctx) {
    int *number, known;
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_APPNUM, (void *)&number, &known);
    ctx->job->program_number = known && *number > 0 ? *number : 0;
    int most[] = {ctx->job->program_number, -ctx->job->program_number};
    const bool several = mtn_all_reduce(ctx, most, 2, MPI_INT, MPI_MAX) && most[0] != -most[1];
    mtn_context *program = several ? mtn_team_by_program(ctx) : NULL;
    if (program)
        ctx->job->program = program;
}

/* What all ranks of the launch do together, they must do alike. */
static void reconcile_programs(mtn_context *ctx, bool traced) {
    mtn_job *job = ctx->job;
    job->program->transport = ctx->transport;
    job->program->threads = ctx->threads;
    mtn_broadcast_small(ctx, &ctx->transport, sizeof ctx->transport, 0);
    job->options.check = mtn_all_max(ctx, job->options.check);
    job->options.timing = mtn_all_max(ctx, job->options.timing);
    if (mtn_all_max(ctx, traced) && !traced)
        mtn_option_refuse(ctx, "trace", "give it to every program of the launch, or to none");
}

/* The words that are left are the program's own options. Threads and limits on waits may differ. */
static void check_same_command(mtn_job *job, bool traced) {
    const mtn_options *options = &job->options;
    mtn_context *ctx = job->program;
    MTN_SCRATCH char **words = mtn_alloc(ctx, options->count, sizeof *words);
    int count = 0;
    for (int at = 0; words && at < options->count; at++)
        if (!options->used[at])
            words[count++] = options->words[at];
    MTN_SCRATCH char *line = mtn_shell_quote(ctx, count, words);
    if (line)
        mtn_check_same(ctx, "the options \"%s%s%s%s%s --output %s\"", line,
                       options->help ? " --help" : "", options->timing ? " --timing" : "",
                       traced ? " --trace" : "", options->check ? " --check" : "",
                       options->output ? options->output : "none");
}

static void read_standard_options(mtn_context *ctx, const mtn_program_desc *program) {
    mtn_job *job = ctx->job;
    mtn_trial_start(ctx);
    mtn_placement_start(ctx, program->threads);
    mtn_hang_probe_read_options(ctx);
    job->options.check = mtn_option_flag(ctx, "check", "check kernels against what they declared");
    job->options.timing = mtn_option_flag(ctx, "timing", "show where the time went, by region");
    const char *trace = mtn_option_file(ctx, "trace", NULL, "write a timeline in Chrome's format");
    const bool traced = trace && !job->options.help && !job->options.version;
    if (mtn_is_team(job->program))
        reconcile_programs(ctx, traced);
    check_same_command(job, traced);
    if (traced)
        mtn_trace_start(job, trace);
    mtn_options_mark_standard(job);
}

/* Without a job, a rank has no way to tell the others, and they would wait for it. */
static mtn_context *fail_to_start(MPI_Comm comm) {
    int ranks = 1;
    if (comm != MPI_COMM_NULL)
        MPI_Comm_size(comm, &ranks);
    if (ranks > 1)
        MPI_Abort(comm, mtn_finish(NULL));
    return NULL;
}

static void join_ranks(mtn_context *ctx, MPI_Comm comm) {
    MPI_Comm_rank(comm, &ctx->rank);
    MPI_Comm_size(comm, &ctx->ranks);
    mtn_comm_duplicate(ctx->job, comm, &ctx->comm);
    mtn_comm_duplicate(ctx->job, comm, &ctx->job->side);
    mtn_find_node(ctx, known_to_be_one_node(ctx));
}

static bool handles_signals(const mtn_job *job) {
    return job->owns_mpi && !job->alone;
}

/* Threads that exist already may round, flush or trap otherwise than the one that starts Muntin. */
static void share_floating_point_modes(const mtn_context *ctx) {
    fenv_t modes;
    fegetenv(&modes);
#pragma omp parallel num_threads(ctx->threads)
    fesetenv(&modes);
}

static mtn_context *start(MPI_Comm comm, bool owns_mpi, int argc, char **argv,
                          const mtn_program_desc *desc) {
    const bool alone = comm == MPI_COMM_NULL;
    mtn_job *job = calloc(1, sizeof *job);
    if (!job)
        return fail_to_start(comm);
    mtn_context *ctx = &job->world;
    *ctx = (mtn_context){.job = job, .ranks = 1, .node_ranks = 1, .threads = 1};
    job->program = ctx;
    job->owns_mpi = owns_mpi;
    job->alone = alone;
    job->oversubscribed = true; /* until it is known not to be */
    job->side = ctx->comm = ctx->node = MPI_COMM_NULL;
    job->main_thread = pthread_self();
    pthread_mutex_init(&job->lock, NULL);
    mtn_errors_enlist(job);
    mtn_timers_start(job);
    if (!alone)
        join_ranks(ctx, comm);
    if (handles_signals(job)) {
        const size_t size = mtn_temporaries_size(ctx->node_ranks);
        mtn_temporaries_start(mtn_segment_of_node(job, size, true), size);
    }
    mtn_hang_probe_start(job);
    mtn_job *const starting = mtn_call_enter(ctx, "mtn_start");
    if (owns_mpi)
        refuse_a_foreign_launcher(ctx);
    mtn_budget_start(ctx);

    mtn_program_desc program;
    mtn_desc_copy(ctx, &program, sizeof program, desc);
    if (!alone)
        find_program(ctx);
    mtn_options_start(job->program, argv ? argc : 0, argv, &program);
    if (!alone)
        read_standard_options(ctx, &program);
    job->errors.lasting |= !mtn_agree(ctx);
    if (handles_signals(job))
        mtn_signals_choose(ctx);
    share_floating_point_modes(ctx);
    mtn_call_leave(&starting);
    mtn_timers_start(job); /* again, since start-up is not computation */
    return ctx;
}

mtn_context *mtn_start_on(MPI_Comm comm, int argc, char **argv, const mtn_program_desc *program) {
    return start(comm, false, argc, argv, program);
}

mtn_context *mtn_start_program(int *argc, char ***argv, const mtn_program_desc *program) {
    int running;
    MPI_Initialized(&running);
    if (!running) {
        MTN_NO_EXCEPTIONS;
        mtn_signals_start_with_mpi();
    }
    return start(MPI_COMM_WORLD, !running, argc ? *argc : 0, argv ? *argv : NULL, program);
}

mtn_context *mtn_start_alone(int argc, char **argv, const mtn_program_desc *program) {
    return start(MPI_COMM_NULL, false, argc, argv, program);
}

mtn_context *mtn_start(int *argc, char ***argv) {
    return mtn_start_program(argc, argv, NULL);
}

/* MPI complains on both streams about the messages that an error left unreceived. */
static void finalize_silently(void) {
    const int nowhere = open("/dev/null", O_WRONLY);
    const int output = dup(STDOUT_FILENO), error = dup(STDERR_FILENO);
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
    MPI_Finalize();
    fflush(NULL);
    dup2(output, STDOUT_FILENO);
    dup2(error, STDERR_FILENO);
    close(nowhere);
    close(output);
    close(error);
}

static void leave_mpi(mtn_job *job) {
    MTN_NO_EXCEPTIONS;
    mtn_context *ctx = &job->world;
    const bool requests_left = job->errors.ever_announced && ctx->ranks > 1;
    mtn_hang_probe_stop(job);
    mtn_memory_release_resources(job);
    if (!requests_left) {
        MPI_Comm_free(&ctx->comm);
        MPI_Comm_free(&ctx->node);
    }
    mtn_prepare_to_finalize(job);
    MPI_Comm_free(&job->side);
    fflush(NULL);
    if (job->owns_mpi && requests_left)
        finalize_silently();
    else if (job->owns_mpi)
        MPI_Finalize();
    /* While MPI runs on, it may yet write to the buffers of abandoned requests. */
    if (job->owns_mpi || !requests_left)
        mtn_memory_free_all(job);
    else
        mtn_memory_abandon(job);
}

int mtn_finish(mtn_context *ctx) {
    if (!ctx) {
        fputs("muntin: out of memory at start-up\n", stderr);
        return MTN_FAILED;
    }
    mtn_job *job = ctx->job;
    if (mtn_is_team(ctx))
        mtn_fail(ctx, MTN_FAILED, "mtn_finish needs the context from mtn_start, not a team");
    job->call = NULL;
    mtn_call_enter(ctx, __func__);
    for (mtn_team *team = job->teams; team; team = team->next)
        mtn_before_loss(&team->context, NULL, NULL);
    mtn_before_loss(ctx, NULL, NULL);
    mtn_errors_delist(job);
    mtn_options_finish(ctx);
    if (job->open_streams > 0)
        mtn_fail(ctx, MTN_FAILED,
                 "the program finished in the middle of a stream; call mtn_stream_destroy first");
    const double seconds = mtn_timers_finish(job);
    /* The second settling tells every rank of a failure to print. */
    if (mtn_errors_settle(job)) {
        mtn_trace_write(job);
        mtn_timing_print(job);
        mtn_summary_print(job, seconds);
        mtn_errors_settle(job);
    }
    const int status = mtn_errors_print(job);
    json_decref(job->summary);
    json_decref(job->team_reports);
    json_decref(job->summary_labels);
    if (job->alone) {
        mtn_memory_release_resources(job);
        mtn_memory_free_all(job);
    } else {
        if (handles_signals(job))
            mtn_signals_set_mode(MTN_SIGNALS_GRACE);
        leave_mpi(job);
        if (handles_signals(job))
            mtn_signals_finish();
    }
    pthread_mutex_destroy(&job->lock);
    free(job);
    return status;
}

int mtn_rank(const mtn_context *ctx) {
    return ctx ? ctx->rank : 0;
}

int mtn_ranks(const mtn_context *ctx) {
    return ctx ? ctx->ranks : 1;
}

MPI_Comm mtn_comm(const mtn_context *ctx) {
    return ctx ? ctx->comm : MPI_COMM_NULL;
}
