/* Runs collectives that travel while their caller computes. */
#include "collective.h"

enum { PIECE = 1 << 30 };

struct mtn_collective {
    mtn_context *ctx;
    int count, done;
    MPI_Request requests[];
};

mtn_collective *mtn_broadcast_begin(mtn_context *ctx, void *data, int64_t bytes, int root,
                                    mtn_algorithm algorithm) {
    (void)algorithm;
    const size_t pieces = (size_t)((bytes + PIECE - 1) / PIECE);
    mtn_collective *c = mtn_alloc(ctx, 1, sizeof *c + pieces * sizeof(MPI_Request));
    if (c)
        c->ctx = ctx;
    for (int64_t at = 0; c && at < bytes; at += PIECE)
        MPI_Ibcast((char *)data + at, (int)mtn_min(PIECE, bytes - at), MPI_BYTE, root, ctx->comm,
                   &c->requests[c->count++]);
    return c;
}

bool mtn_collective_test(mtn_collective *c) {
    for (int done = 1; c && done && c->done < c->count; c->done += done)
        MPI_Test(&c->requests[c->done], &done, MPI_STATUS_IGNORE);
    return !c || c->done == c->count;
}

bool mtn_collective_end(mtn_collective *c) {
    if (!c)
        return false;
    const bool ok = mtn_wait_requests(c->ctx, c->count, c->requests);
    mtn_free(c->ctx, c);
    return ok;
}
