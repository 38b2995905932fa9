/* Times collectives and single messages. */
#include "probe.h"

#include "collectives/collective.h"
#include <muntin/team.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_SAMPLES = 3, MOST_SAMPLES = 25 };
static const double enough_seconds = 0.02;

/* The median of the slowest rank's time. Calls are timed one by one, since a root would run ahead
 * in a loop of them, and the first only warms up. */
static double time_of(mtn_context *team, void (*work)(mtn_context *, const void *),
                      const void *subject) {
    double samples[MOST_SAMPLES], total = 0;
    int count = 0;
    work(team, subject);
    mtn_agree(team);
    do {
        const double start = mtn_clock();
        work(team, subject);
        samples[count] = mtn_clock() - start;
        mtn_all_reduce(team, &samples[count], 1, MPI_DOUBLE, MPI_MAX);
        total += samples[count++];
    } while (count < LEAST_SAMPLES || (count < MOST_SAMPLES && total < enough_seconds));
    qsort(samples, (size_t)count, sizeof *samples, mtn_compare_doubles);
    return samples[count / 2];
}

/* Pages that were never written all map to one, which would flatter the cache. */
static void *touched_memory(mtn_context *ctx, int64_t bytes) {
    void *memory = mtn_alloc(ctx, bytes, 1);
    return memory ? memset(memory, 1, (size_t)bytes) : NULL;
}

static void run_call(mtn_context *team, const void *call) {
    mtn_collective_run(team, *(const mtn_collective_call *)call);
}

probe_curve probe_collective(mtn_context *team, mtn_pattern pattern, int64_t largest) {
    const int64_t item_bytes =
        (int64_t)sizeof(double) * (pattern > MTN_ALLREDUCE ? team->ranks : 1);
    const int forms = pattern == MTN_ALLTOALL ? MTN_TWO_LEVEL : MTN_ALGORITHM_COUNT;
    largest = mtn_max(largest, item_bytes);
    MTN_SCRATCH void *in = touched_memory(team, largest), *out = touched_memory(team, largest);
    MTN_SCRATCH int64_t *counts = mtn_alloc(team, team->ranks, sizeof *counts);
    mtn_collective_call call = {pattern, .in = in, .out = out, .type = MTN_DOUBLE, .op = MTN_SUM};
    if (pattern == MTN_ALLTOALL)
        call.counts = call.out_counts = counts;
    probe_curve curve = {0};
    for (call.count = 1; counts && call.count * item_bytes <= largest; call.count *= 4) {
        for (int rank = 0; rank < team->ranks; rank++)
            counts[rank] = call.count;
        for (call.algorithm = MTN_NATIVE; (int)call.algorithm < forms; call.algorithm++)
            curve.seconds[curve.count][call.algorithm] = time_of(team, run_call, &call);
        curve.bytes[curve.count++] = call.count * item_bytes;
    }
    return curve;
}

typedef struct {
    void *data;
    int bytes, trips;
} rally;

static void play(mtn_context *pair, const void *subject) {
    const rally *ball = subject;
    for (int leg = 0; leg < 2 * ball->trips && mtn_ok(pair); leg++) {
        MPI_Request request;
        if (leg % 2 == pair->rank)
            MPI_Isend(ball->data, ball->bytes, MPI_BYTE, 1 - pair->rank, 0, pair->comm, &request);
        else
            MPI_Irecv(ball->data, ball->bytes, MPI_BYTE, 1 - pair->rank, 0, pair->comm, &request);
        mtn_wait_requests(pair, 1, &request);
    }
}

static double one_way(mtn_context *pair, rally ball) {
    return time_of(pair, play, &ball) / (2 * ball.trips);
}

json_t *probe_link(mtn_context *ctx, int peer, int64_t largest) {
    mtn_context *pair = mtn_team_by_color(ctx, ctx->rank == 0 || ctx->rank == peer ? 0 : -1);
    if (!pair)
        return NULL;
    MTN_SCRATCH void *data = touched_memory(pair, largest);
    const double latency = one_way(pair, (rally){data, sizeof(double), 50});
    const double transfer = one_way(pair, (rally){data, (int)largest, 1});
    mtn_team_destroy(pair);
    return json_pack("{sf sf}", "latency", latency, "bandwidth", (double)largest / transfer);
}
