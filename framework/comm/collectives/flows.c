/* Moves the flows of every collective that is under way, a window of segments at a time. */
#include "flows.h"

#include "array.h"
#include "process.h"
#include "router.h"
#include <string.h>

enum { TAGS = MTN_TAG_FIRST_EXCHANGE - MTN_TAG_FIRST_COLLECTIVE, SPARE_SEGMENTS = 2 };

MPI_Datatype mtn_mpi_type(mtn_type type) {
    const MPI_Datatype types[] = {[MTN_DOUBLE] = MPI_DOUBLE,
                                  [MTN_FLOAT] = MPI_FLOAT,
                                  [MTN_INT32] = MPI_INT32_T,
                                  [MTN_INT64] = MPI_INT64_T,
                                  [MTN_BYTE] = MPI_BYTE};
    return types[type];
}

MPI_Op mtn_mpi_op(mtn_op op) {
    return op == MTN_SUM ? MPI_SUM : op == MTN_MIN ? MPI_MIN : MPI_MAX;
}

int mtn_flow_add(mtn_collective *collective, int peer, const void *from, void *to, int64_t bytes,
                 int feeder) {
    collective->flows = mtn_grow(collective->ctx, collective->flows,
                                 mtn_max(collective->flow_count + 1, 4), sizeof(mtn_flow));
    if (!mtn_ok(collective->ctx) || bytes == 0)
        return MTN_UNFED;
    collective->flows[collective->flow_count] = (mtn_flow){.peer = peer,
                                                           .stage = collective->stage,
                                                           .feeder = feeder,
                                                           .from = from,
                                                           .to = to,
                                                           .bytes = bytes};
    return collective->flow_count++;
}

static int segment_size(const mtn_collective *collective, const mtn_flow *flow, int64_t segment) {
    return (int)mtn_min(collective->segment, flow->bytes - segment * collective->segment);
}

static char *landing(const mtn_collective *collective, const mtn_flow *flow, int64_t segment) {
    return flow->spare ? flow->spare + segment % SPARE_SEGMENTS * collective->segment
                       : flow->to + segment * collective->segment;
}

static void start_segment(mtn_collective *collective, mtn_flow *flow) {
    mtn_context *ctx = collective->ctx;
    const int64_t segment = flow->started++;
    const int size = segment_size(collective, flow, segment);
    MPI_Request *request = &flow->requests[segment % MTN_FLOW_WINDOW];
    if (flow->to) {
        MPI_Irecv(landing(collective, flow, segment), size, MPI_BYTE, flow->peer, collective->tag,
                  ctx->comm, request);
    } else {
        MPI_Isend(flow->from + segment * collective->segment, size, MPI_BYTE, flow->peer,
                  collective->tag, ctx->comm, request);
        mtn_count_bytes_sent(ctx, size);
    }
}

/* MPICH's MPI_Test reads the socket even for a request that is complete. It would take in short
 * segments faster than we ask for them, and keep a copy of each. */
static bool has_finished(const mtn_collective *collective, MPI_Request *request,
                         MPI_Status *status) {
    int done;
    if (!collective->network->over_tcp) {
        MPI_Test(request, &done, status);
        return done;
    }
    MPI_Request_get_status(*request, &done, MPI_STATUS_IGNORE);
    if (done)
        MPI_Wait(request, status);
    return done;
}

static bool finish_segment(mtn_collective *collective, mtn_flow *flow) {
    const int64_t segment = flow->finished, at = segment * collective->segment;
    const int size = segment_size(collective, flow, segment);
    int received = size;
    MPI_Status status;
    if (!has_finished(collective, &flow->requests[segment % MTN_FLOW_WINDOW], &status))
        return false;
    if (flow->to)
        MPI_Get_count(&status, MPI_BYTE, &received);
    if (received != size)
        mtn_fail(collective->ctx, MTN_FAILED,
                 "rank %d sent less than rank %d expects in a collective; their counts must agree",
                 flow->peer, collective->ctx->rank);
    if (flow->to && flow->from)
        MPI_Reduce_local(flow->spare ? landing(collective, flow, segment) : flow->from + at,
                         flow->to + at, size / (int)mtn_type_size(collective->call.type),
                         mtn_mpi_type(collective->call.type), mtn_mpi_op(collective->call.op));
    flow->finished++;
    return true;
}

static int64_t segments_of(const mtn_collective *collective, const mtn_flow *flow) {
    return (flow->bytes + collective->segment - 1) / collective->segment;
}

/* Says whether anything moved. */
static bool advance_flow(mtn_collective *collective, mtn_flow *flow) {
    mtn_context *ctx = collective->ctx;
    const int64_t segments = segments_of(collective, flow), before = flow->started + flow->finished;
    if (flow->finished == segments)
        return false;
    if (flow->peer == ctx->rank) {
        if (flow->to != flow->from)
            memcpy(flow->to, flow->from, (size_t)flow->bytes);
        flow->finished = segments;
        return true;
    }
    if (flow->to == flow->from && !flow->spare)
        flow->spare = mtn_alloc(ctx, mtn_min(flow->bytes, SPARE_SEGMENTS * collective->segment), 1);
    const int64_t ready =
        flow->feeder == MTN_UNFED ? segments : collective->flows[flow->feeder].finished;
    const int64_t window = flow->spare ? SPARE_SEGMENTS : MTN_FLOW_WINDOW;
    while (mtn_ok(ctx) && flow->started < mtn_min(ready, flow->finished + window))
        start_segment(collective, flow);
    /* One at a time, so that a segment is passed on before the next is taken in. */
    if (flow->finished < flow->started && finish_segment(collective, flow) &&
        flow->finished == segments)
        mtn_free(ctx, flow->spare);
    return flow->started + flow->finished > before;
}

static bool is_over(const mtn_collective *collective) {
    return collective->first_open == collective->flow_count &&
           collective->native == MPI_REQUEST_NULL;
}

static void advance(mtn_collective *collective) {
    int done;
    if (collective->native != MPI_REQUEST_NULL)
        MPI_Test(&collective->native, &done, MPI_STATUS_IGNORE);
    const int count = collective->flow_count;
    for (bool moved = true; moved && collective->first_open < count && mtn_ok(collective->ctx);) {
        moved = false;
        const int stage = collective->flows[collective->first_open].stage;
        for (int k = collective->first_open; k < count && collective->flows[k].stage == stage;
             k++) {
            mtn_flow *flow = &collective->flows[k];
            moved |= advance_flow(collective, flow);
            collective->first_open +=
                k == collective->first_open && flow->finished == segments_of(collective, flow);
        }
    }
}

static void advance_all(mtn_job *job) {
    for (mtn_collective *each = job->collectives; each && mtn_ok(each->ctx); each = each->next)
        advance(each);
}

/* The wait loop advances them, so this only looks. */
static bool seen_to_be_over(void *collective) {
    return is_over(collective);
}

void mtn_flows_start(mtn_collective *collective) {
    mtn_context *ctx = collective->ctx;
    collective->tag = MTN_TAG_FIRST_COLLECTIVE + (int)(ctx->network->calls++ % TAGS);
    mtn_collective **link = &ctx->job->collectives;
    for (; *link; link = &(*link)->next)
        if ((*link)->ctx == ctx && (*link)->tag == collective->tag)
            mtn_wait_until(ctx, seen_to_be_over, *link);
    *link = collective;
    ctx->job->advance_collectives = advance_all;
    advance_all(ctx->job);
}

bool mtn_flows_test(mtn_collective *collective) {
    advance_all(collective->ctx->job);
    return is_over(collective) || !mtn_ok(collective->ctx);
}

bool mtn_flows_finish(mtn_collective *collective) {
    mtn_context *ctx = collective->ctx;
    const bool ok = mtn_wait_until(ctx, seen_to_be_over, collective);
    mtn_collective **link = &ctx->job->collectives;
    while (*link != collective)
        link = &(*link)->next;
    *link = collective->next;
    mtn_free(ctx, collective->flows);
    mtn_free(ctx, collective->starts);
    mtn_free(ctx, collective->scratch);
    mtn_free(ctx, collective);
    return ok;
}
