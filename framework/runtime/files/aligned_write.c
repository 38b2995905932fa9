/* Writes the ranks' blocks to one file, in a way that is right on any shared file system.
 *
 * An NFS client writes whole cached pages, and so undoes what another host wrote to the same page;
 * Lustre and GPFS pass a lock to and fro for each stripe that two hosts touch. So the file is cut
 * into large aligned pieces, and each has one writer: the rank that holds its first byte if the
 * blocks fill it, and otherwise rank 0, which also writes whatever lies between the blocks. */
#include "atomic_write.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/* The disk starts on each large write at once, and works while we do, which shortens the flush. A
 * longer one goes in parts, or Linux would cache it in huge pages, which are slow to come by. */
enum { LARGE_WRITE = 1 << 20 };

void mtn_write_bytes(const mtn_staged *staged, int descriptor, int64_t at, const void *bytes,
                     int64_t size) {
    for (const char *next = bytes; mtn_ok(staged->ctx) && size > 0;) {
        const int64_t part = mtn_min(size, LARGE_WRITE - at % LARGE_WRITE);
        const ssize_t written = pwrite(descriptor, next, (size_t)part, at);
        if (written < 0 && errno == EINTR)
            continue;
        if (written < 0) {
            mtn_staged_fail(staged, strerror(errno));
            return;
        }
        next += written;
        at += written;
        size -= written;
    }
}

void mtn_staged_write(mtn_staged *staged, int64_t at, const void *bytes, int64_t size) {
    if (!staged)
        return;
    mtn_write_bytes(staged, staged->descriptor, at, bytes, size);
    if (size >= LARGE_WRITE && mtn_ok(staged->ctx))
        sync_file_range(staged->descriptor, at, size, SYNC_FILE_RANGE_WRITE);
}

typedef struct {
    mtn_staged *file;
    const int64_t *starts; /* of each rank's block in the file, and then the end of the last */
    const char *bytes;     /* this rank's */
} blocks;

static mtn_stretch block_of(const blocks *all, int rank) {
    return (mtn_stretch){all->starts[rank], all->starts[rank + 1] - all->starts[rank]};
}

static int holder_of(const blocks *all, int64_t at) {
    int low = 0, high = all->file->ctx->ranks;
    while (high - low > 1) {
        const int middle = low + (high - low) / 2;
        *(all->starts[middle] <= at ? &low : &high) = middle;
    }
    return low;
}

/* What the blocks fill of the piece in which the last stretch ends; empty after the last piece. */
static mtn_stretch next_piece(const blocks *all, mtn_stretch last) {
    const int64_t at = mtn_max(last.at + last.size, all->starts[0]);
    const int64_t end = all->starts[all->file->ctx->ranks];
    return (mtn_stretch){at, mtn_min(MTN_PIECE - at % MTN_PIECE, end - at)};
}

#define FOR_PIECES(all, piece)                                                                     \
    for (mtn_stretch piece = {0}; ((piece) = next_piece(all, piece)).size > 0;)

static int writer_of(const blocks *all, mtn_stretch piece) {
    return piece.size == MTN_PIECE && !all->file->unshared ? holder_of(all, piece.at) : 0;
}

static const char *own_bytes(const blocks *all, int64_t at) {
    return all->bytes + (at - all->starts[all->file->ctx->rank]);
}

static void open_on_writers(const blocks *all) {
    bool others_write = false, writes = false;
    FOR_PIECES(all, piece) {
        const int writer = writer_of(all, piece);
        others_write |= writer > 0;
        writes |= writer == all->file->ctx->rank;
    }
    if (others_write)
        mtn_staged_join(all->file, writes);
}

static void gather_and_write(const blocks *all, mtn_stretch piece) {
    mtn_context *ctx = all->file->ctx;
    const int first = holder_of(all, piece.at), last = holder_of(all, piece.at + piece.size - 1);
    MTN_SCRATCH char *gathered = mtn_alloc(ctx, piece.size, 1);
    MTN_SCRATCH MPI_Request *receives = mtn_alloc(ctx, last - first + 1, sizeof(MPI_Request));
    int count = 0;
    for (int rank = first; receives && rank <= last; rank++) {
        const mtn_stretch part = mtn_overlap(piece, block_of(all, rank));
        if (part.size > 0 && rank == ctx->rank)
            memcpy(gathered + (part.at - piece.at), own_bytes(all, part.at), (size_t)part.size);
        else if (part.size > 0)
            MPI_Irecv(gathered + (part.at - piece.at), (int)part.size, MPI_BYTE, rank, MTN_TAG_FILE,
                      ctx->comm, &receives[count++]);
    }
    if (mtn_wait_requests(ctx, count, receives))
        mtn_staged_write(all->file, piece.at, gathered, piece.size);
}

/* Sends this rank's part of others' pieces, and writes those of its own that others add to. */
static void write_shared_pieces(const blocks *all) {
    mtn_context *ctx = all->file->ctx;
    const mtn_stretch own = block_of(all, ctx->rank);
    MTN_SCRATCH MPI_Request *sends = mtn_alloc(ctx, own.size / MTN_PIECE + 2, sizeof(MPI_Request));
    MTN_SCRATCH void **copies = mtn_alloc(ctx, own.size / MTN_PIECE + 2, sizeof(void *));
    int count = 0;
    FOR_PIECES(all, piece) {
        const mtn_stretch part = mtn_overlap(piece, own);
        if (part.size == 0 || writer_of(all, piece) == ctx->rank)
            continue;
        void *copy = mtn_duplicate(ctx, own_bytes(all, part.at), part.size, 1);
        if (!copy)
            return;
        MPI_Isend(copy, (int)part.size, MPI_BYTE, writer_of(all, piece), MTN_TAG_FILE, ctx->comm,
                  &sends[count]);
        copies[count++] = copy;
    }
    FOR_PIECES(all, piece)
        if (writer_of(all, piece) == ctx->rank && mtn_overlap(piece, own).size < piece.size)
            gather_and_write(all, piece);
    mtn_wait_requests(ctx, count, sends);
    while (count > 0)
        mtn_free(ctx, copies[--count]);
}

static void write_own_pieces(const blocks *all) {
    const int rank = all->file->ctx->rank;
    FOR_PIECES(all, piece)
        if (writer_of(all, piece) == rank &&
            mtn_overlap(piece, block_of(all, rank)).size == piece.size)
            mtn_staged_write(all->file, piece.at, own_bytes(all, piece.at), piece.size);
}

int64_t mtn_staged_put(mtn_staged *staged, int64_t at, const void *bytes, int64_t size) {
    mtn_context *ctx = staged ? staged->ctx : NULL;
    MTN_SCRATCH int64_t *starts = staged ? mtn_alloc(ctx, ctx->ranks + 1, sizeof *starts) : NULL;
    if (!starts)
        return at;
    starts[0] = at;
    starts[1] = size;
    if (ctx->ranks > 1 && !mtn_all_gather(ctx, &size, sizeof size, starts + 1))
        return at;
    for (int rank = 0; rank < ctx->ranks; rank++)
        starts[rank + 1] += starts[rank];
    const blocks all = {staged, starts, bytes};
    open_on_writers(&all);
    write_shared_pieces(&all);
    write_own_pieces(&all);
    return starts[ctx->ranks];
}

void mtn_staged_append(mtn_staged *staged, const void *bytes, int64_t size) {
    if (staged)
        staged->size = mtn_staged_put(staged, staged->size, bytes, size);
}
