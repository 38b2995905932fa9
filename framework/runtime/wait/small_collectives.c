/* Small collectives that pass through the wait loop. They work on a copy, because a request that an
 * error cuts short cannot be cancelled and may still write to its buffer. */
#include "process.h"

#include <limits.h>
#include <string.h>

static bool finish_into(mtn_context *ctx, MPI_Request *request, void *copy, void *result,
                        size_t size) {
    if (copy && mtn_wait_requests(ctx, 1, request) && size > 0)
        memcpy(result, copy, size);
    mtn_free(ctx, copy);
    return mtn_ok(ctx);
}

static bool fits_an_int(mtn_context *ctx, size_t size) {
    if (size > INT_MAX)
        mtn_fail(ctx, MTN_FAILED, "cannot share %zu bytes at once; the limit is 2 GB", size);
    return mtn_ok(ctx);
}

/* MPI's own collectives must not meet unless they match. */
static bool step_with(mtn_context *ctx, size_t size, int root) {
    mtn_step_mark(ctx, size);
    mtn_step_mark(ctx, (uint64_t)root);
    return mtn_step(ctx);
}

bool mtn_agree(mtn_context *ctx) {
    MTN_COLLECTIVE(ctx);
    if (!mtn_ok(ctx) || ctx->ranks == 1)
        return mtn_ok(ctx);
    const bool agreed = mtn_step(ctx);
    if (mtn_is_team(ctx))
        return agreed && mtn_team_agree((mtn_team *)ctx);
    ctx->job->errors.agreements += agreed;
    return agreed;
}

bool mtn_all_reduce(mtn_context *ctx, void *values, int count, MPI_Datatype type, MPI_Op op) {
    if (!mtn_ok(ctx) || ctx->ranks == 1)
        return mtn_ok(ctx);
    MPI_Aint lower, extent;
    MPI_Type_get_extent(type, &lower, &extent);
    const size_t size = (size_t)count * (size_t)extent;
    if (size <= MTN_STEP_ROOM)
        return mtn_step_reduce(ctx, values, size, count, type, op);
    step_with(ctx, size, 0);
    void *copy = mtn_duplicate(ctx, values, count, (size_t)extent);
    MPI_Request request;
    if (copy)
        MPI_Iallreduce(MPI_IN_PLACE, copy, count, type, op, ctx->comm, &request);
    return finish_into(ctx, &request, copy, values, size);
}

bool mtn_all_gather(mtn_context *ctx, const void *mine, size_t size, void *all) {
    if (mtn_ok(ctx) && ctx->ranks == 1) {
        memmove(all, mine, size);
        return true;
    }
    char *copy = fits_an_int(ctx, size) && step_with(ctx, size, -1)
                     ? mtn_alloc(ctx, ctx->ranks, size)
                     : NULL;
    if (!copy)
        return false;
    memcpy(copy + (size_t)ctx->rank * size, mine, size);
    MPI_Request request;
    MPI_Iallgather(MPI_IN_PLACE, 0, MPI_BYTE, copy, (int)size, MPI_BYTE, ctx->comm, &request);
    return finish_into(ctx, &request, copy, all, (size_t)ctx->ranks * size);
}

bool mtn_broadcast_small(mtn_context *ctx, void *data, size_t size, int root) {
    if (!fits_an_int(ctx, size) || ctx->ranks == 1 || !step_with(ctx, size, root))
        return mtn_ok(ctx);
    const bool sending = ctx->rank == root;
    void *copy = sending ? mtn_duplicate(ctx, data, (int64_t)size, 1) : mtn_alloc(ctx, 1, size);
    MPI_Request request;
    if (copy)
        MPI_Ibcast(copy, (int)size, MPI_BYTE, root, ctx->comm, &request);
    return finish_into(ctx, &request, copy, data, sending ? 0 : size);
}

static int64_t reduced(mtn_context *ctx, int64_t value, MPI_Op op) {
    return mtn_all_reduce(ctx, &value, 1, MPI_INT64_T, op) ? value : 0;
}

int64_t mtn_all_sum(mtn_context *ctx, int64_t value) {
    return reduced(ctx, value, MPI_SUM);
}

int64_t mtn_all_min(mtn_context *ctx, int64_t value) {
    return reduced(ctx, value, MPI_MIN);
}

int64_t mtn_all_max(mtn_context *ctx, int64_t value) {
    return reduced(ctx, value, MPI_MAX);
}

double mtn_node_sum(mtn_context *ctx, double value) {
    if (mtn_ok(ctx) && ctx->node_ranks == 1)
        return value;
    double *copy = mtn_duplicate(ctx, &value, 1, sizeof value);
    MPI_Request request;
    if (copy)
        MPI_Iallreduce(MPI_IN_PLACE, copy, 1, MPI_DOUBLE, MPI_SUM, ctx->node, &request);
    return finish_into(ctx, &request, copy, &value, sizeof value) ? value : 0;
}

int64_t mtn_sum_before(mtn_context *ctx, int64_t value) {
    if (!mtn_ok(ctx) || ctx->ranks == 1)
        return 0;
    step_with(ctx, sizeof value, -2);
    int64_t *copy = mtn_duplicate(ctx, &value, 1, sizeof value), through = 0;
    MPI_Request request;
    if (copy)
        MPI_Iscan(MPI_IN_PLACE, copy, 1, MPI_INT64_T, MPI_SUM, ctx->comm, &request);
    return finish_into(ctx, &request, copy, &through, sizeof through) ? through - value : 0;
}
