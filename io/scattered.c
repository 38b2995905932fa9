/* Gathers scattered stretches on the ranks that want them. In a message, each part of a stretch
 * follows its own mtn_stretch. */
#include "scattered.h"

#include "router.h"
#include <string.h>

/* Of a file at one time. This bounds what one rank may have to send in a round. */
enum { MOST_WRITERS = 32 };

/* The bytes that are put together at a time, which stay in cache and need no fresh pages. */
enum { PORTION = 1 << 20 };

static int64_t first_ending_after(const mtn_scattered *held, int64_t at) {
    int64_t low = 0, high = held->count;
    while (low < high) {
        const int64_t middle = low + (high - low) / 2;
        const mtn_stretch stretch = held->stretch(held->subject, middle);
        if (stretch.at + stretch.size > at)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

typedef enum { MEASURE, PACK, PLACE } action;

/* Goes through what this rank holds of `wanted`, and returns the size of a message that has it. */
static int64_t visit(const mtn_scattered *held, mtn_stretch wanted, action to_do, char *into) {
    int64_t size = 0;
    for (int64_t k = first_ending_after(held, wanted.at); k < held->count; k++) {
        const mtn_stretch stretch = held->stretch(held->subject, k);
        const mtn_stretch part = mtn_overlap(stretch, wanted);
        if (part.size == 0)
            break;
        if (to_do == PACK)
            memcpy(into + size, &part, sizeof part);
        size += sizeof part;
        if (to_do != MEASURE)
            held->read(held->subject, k, (mtn_stretch){part.at - stretch.at, part.size},
                       into + (to_do == PACK ? size : part.at - wanted.at));
        size += part.size;
    }
    return size;
}

static mtn_delivery pack(mtn_context *ctx, const mtn_scattered *held, const mtn_stretch *wanted) {
    mtn_delivery packed = {.parcels = mtn_alloc(ctx, ctx->ranks, sizeof(mtn_parcel))};
    for (int rank = 0; packed.parcels && rank < ctx->ranks; rank++) {
        const int64_t size = rank == ctx->rank ? 0 : visit(held, wanted[rank], MEASURE, NULL);
        if (size > 0)
            packed.parcels[packed.parcel_count++] = (mtn_parcel){rank, size};
        packed.count += size;
    }
    char *next = packed.records = mtn_alloc(ctx, packed.count, 1);
    for (int p = 0; next && p < packed.parcel_count; p++)
        next += visit(held, wanted[packed.parcels[p].rank], PACK, next);
    return packed;
}

void mtn_scattered_fetch(mtn_context *ctx, mtn_scattered held, mtn_stretch wanted, void *into) {
    MTN_SCRATCH mtn_stretch *all_wanted = mtn_alloc(ctx, ctx->ranks, sizeof wanted);
    if (!mtn_all_gather(ctx, &wanted, sizeof wanted, all_wanted))
        return;
    MTN_SCRATCH_DELIVERY mtn_delivery arrived =
        mtn_deliver_packed(ctx, pack(ctx, &held, all_wanted), 1);
    if (!mtn_ok(ctx))
        return;
    visit(&held, wanted, PLACE, into);
    for (int64_t done = 0; done < arrived.count;) {
        const char *next = (const char *)arrived.records + done;
        mtn_stretch part;
        memcpy(&part, next, sizeof part);
        memcpy((char *)into + (part.at - wanted.at), next + sizeof part, (size_t)part.size);
        done += (int64_t)sizeof part + part.size;
    }
}

void mtn_scattered_write_in_place(mtn_staged *file, mtn_stretch place, mtn_scattered held,
                                  int64_t first, int64_t end) {
    MTN_SCRATCH char *joined = mtn_alloc(file->ctx, PORTION, 1);
    mtn_stretch run = {0};
    for (int64_t k = first; joined && k < end; k++) {
        const mtn_stretch stretch = held.stretch(held.subject, k);
        for (mtn_stretch part = {0}; part.at < stretch.size; part.at += part.size) {
            const int64_t room = PORTION - (place.at + stretch.at + part.at) % PORTION;
            if (run.at + run.size != stretch.at + part.at || room == PORTION) {
                mtn_staged_write(file, place.at + run.at, joined, run.size);
                run = (mtn_stretch){stretch.at + part.at, 0};
            }
            part.size = mtn_min(stretch.size - part.at, room);
            held.read(held.subject, k, part, joined + run.size);
            run.size += part.size;
        }
    }
    mtn_staged_write(file, place.at + run.at, joined, run.size);
}

/* Whether the stretches join up into long runs, on the mean over all ranks. */
static bool runs_are_long(mtn_context *ctx, const mtn_scattered *held, int64_t size) {
    int64_t runs = 0;
    for (int64_t k = 0, end = -1; k < held->count; k++) {
        const mtn_stretch stretch = held->stretch(held->subject, k);
        runs += stretch.at != end;
        end = stretch.at + stretch.size;
    }
    return mtn_all_sum(ctx, runs) * (PORTION / 2) <= size;
}

/* Writers lie evenly among the ranks, and so among the nodes. */
static void write_in_pieces(mtn_staged *file, mtn_stretch place, mtn_scattered held) {
    mtn_context *ctx = file->ctx;
    const int gap = (ctx->ranks - 1) / MOST_WRITERS + 1, writers = (ctx->ranks - 1) / gap + 1;
    const int64_t own_size = ctx->rank % gap == 0 ? MTN_PIECE : 0;
    const int64_t own_start = (int64_t)(ctx->rank / gap) * MTN_PIECE;
    MTN_SCRATCH char *piece = mtn_alloc(ctx, mtn_min(own_size, place.size), 1);
    for (int64_t round = place.at - place.at % MTN_PIECE;
         round < place.at + place.size && mtn_ok(ctx); round += (int64_t)writers * MTN_PIECE) {
        const mtn_stretch own = mtn_overlap((mtn_stretch){round + own_start, own_size}, place);
        for (int64_t done = 0; done < mtn_min(MTN_PIECE, place.size) && piece; done += PORTION) {
            const mtn_stretch part = mtn_overlap(own, (mtn_stretch){own.at + done, PORTION});
            mtn_scattered_fetch(ctx, held, (mtn_stretch){part.at - place.at, part.size},
                                part.size > 0 ? piece + done : piece);
        }
        mtn_staged_put(file, mtn_max(round, place.at), piece, own.size);
    }
}

void mtn_scattered_write(mtn_staged *file, mtn_stretch place, mtn_scattered held) {
    if (!runs_are_long(file->ctx, &held, place.size) || !mtn_staged_share_cache(file)) {
        write_in_pieces(file, place, held);
        return;
    }
    const int threads = file->ctx->threads;
#pragma omp parallel for num_threads(threads)
    for (int part = 0; part < threads; part++)
        mtn_scattered_write_in_place(file, place, held, mtn_block_start(held.count, threads, part),
                                     mtn_block_start(held.count, threads, part + 1));
}
