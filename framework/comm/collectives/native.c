/* Starts MPI's own nonblocking form of a collective. */
#include "flows.h"

#include <limits.h>

/* The blocks' sizes in bytes, and then their offsets. An all-to-all has two such pairs. */
static const int *list_blocks(mtn_collective *collective, int sides) {
    const int ranks = collective->ctx->ranks;
    int *list = collective->scratch = mtn_alloc(collective->ctx, ranks, sizeof(int[4]));
    const int64_t *starts = collective->starts;
    for (int side = 0; list && side < sides; side++, starts += ranks + 1) {
        if (starts[ranks] > INT_MAX)
            mtn_fail(collective->ctx, MTN_FAILED, "MPI's own all-to-all is limited to 2 GiB");
        for (int rank = 0; rank < ranks; rank++) {
            list[2 * side * ranks + rank] = (int)(starts[rank + 1] - starts[rank]);
            list[(2 * side + 1) * ranks + rank] = (int)starts[rank];
        }
    }
    return list;
}

static void start_with_blocks(mtn_collective *collective) {
    const mtn_collective_call *call = &collective->call;
    const mtn_context *ctx = collective->ctx;
    const mtn_pattern pattern = call->pattern;
    const int *sizes = call->counts ? list_blocks(collective, 1 + (pattern == MTN_ALLTOALL)) : NULL;
    if (!mtn_ok(ctx))
        return;
    const int *offsets = sizes ? sizes + ctx->ranks : NULL, root = call->root;
    const int64_t at = collective->starts[ctx->rank];
    const int own = (int)(collective->starts[ctx->rank + 1] - at);
    const bool has_all = pattern == MTN_ALLGATHER || (pattern != MTN_ALLTOALL && ctx->rank == root);
    const void *in = call->in;
    void *out = call->out;
    if (has_all && pattern == MTN_SCATTER && out == (const char *)in + at)
        out = MPI_IN_PLACE;
    else if (has_all && pattern != MTN_SCATTER && in == (char *)out + at)
        in = MPI_IN_PLACE;
    MPI_Request *request = &collective->native;
    if (pattern == MTN_ALLTOALL && sizes)
        MPI_Ialltoallv(in, sizes, offsets, MPI_BYTE, out, offsets + ctx->ranks,
                       offsets + ctx->ranks + ctx->ranks, MPI_BYTE, ctx->comm, request);
    else if (pattern == MTN_ALLGATHER && sizes)
        MPI_Iallgatherv(in, own, MPI_BYTE, out, sizes, offsets, MPI_BYTE, ctx->comm, request);
    else if (pattern == MTN_ALLGATHER)
        MPI_Iallgather(in, own, MPI_BYTE, out, own, MPI_BYTE, ctx->comm, request);
    else if (pattern == MTN_GATHER && sizes)
        MPI_Igatherv(in, own, MPI_BYTE, out, sizes, offsets, MPI_BYTE, root, ctx->comm, request);
    else if (pattern == MTN_GATHER)
        MPI_Igather(in, own, MPI_BYTE, out, own, MPI_BYTE, root, ctx->comm, request);
    else if (sizes)
        MPI_Iscatterv(in, sizes, offsets, MPI_BYTE, out, own, MPI_BYTE, root, ctx->comm, request);
    else
        MPI_Iscatter(in, own, MPI_BYTE, out, own, MPI_BYTE, root, ctx->comm, request);
}

void mtn_native_start(mtn_collective *collective) {
    const mtn_collective_call *call = &collective->call;
    MPI_Comm comm = collective->ctx->comm;
    const void *in = call->in == call->out ? MPI_IN_PLACE : call->in;
    if (call->pattern == MTN_BROADCAST)
        MPI_Ibcast(call->out, (int)collective->bytes, MPI_BYTE, call->root, comm,
                   &collective->native);
    else if (call->pattern == MTN_REDUCE)
        MPI_Ireduce(in, call->out, (int)call->count, mtn_mpi_type(call->type), mtn_mpi_op(call->op),
                    call->root, comm, &collective->native);
    else if (call->pattern == MTN_ALLREDUCE)
        MPI_Iallreduce(in, call->out, (int)call->count, mtn_mpi_type(call->type),
                       mtn_mpi_op(call->op), comm, &collective->native);
    else
        start_with_blocks(collective);
}
