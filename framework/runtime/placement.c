/* Chooses how many threads each rank runs. */
#include "job.h"

#include "words.h"
#include <omp.h>
#include <sched.h>
#include <stdlib.h>

enum { MOST_THREADS = 4096 };

static int threads_from_environment(mtn_context *ctx, const char *name) {
    const char *text = getenv(name);
    int64_t threads = 0;
    if (text && *text && (!mtn_parse_int(text, &threads) || threads < 1 || threads > MOST_THREADS))
        mtn_fail(ctx, MTN_BAD_INPUT, "%s is \"%s\"; it must be a whole number from 1 to %d", name,
                 text, MOST_THREADS);
    return mtn_ok(ctx) ? (int)threads : 0;
}

/* The ranks of this node that may run on one of this rank's CPUs, itself included. */
static int count_rivals(mtn_context *ctx, const cpu_set_t *mine) {
    cpu_set_t *masks = mtn_alloc(ctx, ctx->node_ranks, sizeof *masks);
    if (!masks)
        return 1;
    masks[ctx->node_rank] = *mine;
    MPI_Request request;
    MPI_Iallgather(MPI_IN_PLACE, 0, MPI_BYTE, masks, sizeof *masks, MPI_BYTE, ctx->node, &request);
    int rivals = 0;
    mtn_wait_requests(ctx, 1, &request);
    for (int member = 0; mtn_ok(ctx) && member < ctx->node_ranks; member++) {
        cpu_set_t both;
        CPU_AND(&both, &masks[member], mine);
        rivals += CPU_COUNT(&both) > 0;
    }
    mtn_free(ctx, masks);
    return (int)mtn_max(rivals, 1);
}

void mtn_placement_start(mtn_context *ctx, int threads_from_api) {
    int64_t threads = mtn_option_int(ctx, "threads", 0, "per rank; 0 shares the cores fairly");
    if (threads < 0 || threads > MOST_THREADS)
        mtn_option_refuse(ctx, "threads", "must be from 1 to %d", MOST_THREADS);
    if (threads_from_api > 0)
        threads = threads_from_api;
    if (!threads)
        threads = threads_from_environment(ctx, "MUNTIN_THREADS");
    if (!threads)
        threads = threads_from_environment(ctx, "OMP_NUM_THREADS");

    cpu_set_t mine;
    CPU_ZERO(&mine);
    sched_getaffinity(0, sizeof mine, &mine);
    const int cpus = CPU_COUNT(&mine), rivals = count_rivals(ctx, &mine);
    if (!threads)
        threads = mtn_max(cpus / rivals, 1);
    ctx->threads = mtn_ok(ctx) ? (int)threads : 1;
    ctx->job->oversubscribed = rivals * ctx->threads > cpus;
    if (ctx->job->owns_mpi)
        omp_set_num_threads(ctx->threads);
}
