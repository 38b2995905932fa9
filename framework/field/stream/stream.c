/* Carries a stream's items. A header goes by a synchronous send, which ends only when the receiver
 * asks for that item, so a ring of items bounds the senders' lead without any reply. */
#include "stream.h"

#include <string.h>

enum { HEADER_TAG, BODY_TAG, LONGEST_MESSAGE = 1 << 30 };

static void *with_room(mtn_context *ctx, void *memory, int64_t *room, int64_t count, int64_t size) {
    int64_t bytes = 0;
    if (memory && !__builtin_mul_overflow(count, size, &bytes) && bytes <= *room)
        return memory;
    mtn_free(ctx, memory);
    memory = mtn_alloc(ctx, count + count / 8, (size_t)size); /* since migrating counts vary */
    *room = memory ? (count + count / 8) * size : 0;
    return memory;
}

static bool make_room(mtn_context *ctx, mtn_item *item, int peers) {
    const int64_t count = item->header.count;
    const int64_t ids = item->header.kind == MTN_ITEM_FIELD ? count : 0;
    item->ids = with_room(ctx, item->ids, &item->id_room, ids, sizeof *item->ids);
    item->records =
        with_room(ctx, item->records, &item->record_room, count, item->header.record_size);
    const int most = 3 * peers + (int)((item->id_room + item->record_room) / LONGEST_MESSAGE);
    if (most > item->request_room)
        item->requests = mtn_resize(ctx, item->requests, most, sizeof(MPI_Request));
    item->request_room = (int)mtn_max(item->request_room, most);
    item->request_count = 0;
    if (!item->headers)
        item->headers = mtn_alloc(ctx, peers, sizeof *item->headers);
    return mtn_ok(ctx);
}

static void start_bytes(const mtn_stream *stream, mtn_item *item, int peer, char *bytes,
                        int64_t size) {
    for (int64_t done = 0; done < size; done += LONGEST_MESSAGE) {
        const int length = (int)mtn_min(size - done, LONGEST_MESSAGE);
        MPI_Request *request = &item->requests[item->request_count++];
        if (item == &stream->arrived) {
            MPI_Irecv(bytes + done, length, MPI_BYTE, peer, BODY_TAG, stream->comm, request);
        } else {
            MPI_Isend(bytes + done, length, MPI_BYTE, peer, BODY_TAG, stream->comm, request);
            mtn_count_bytes_sent(stream->ctx, length);
        }
    }
}

static void start_bodies(const mtn_stream *stream, mtn_item *item, const mtn_stream_side *side) {
    const int64_t size = item->header.record_size;
    int64_t first = 0;
    for (int k = 0; k < side->peer_count; first += item->headers[k++].count) {
        const int64_t count = item->headers[k].count;
        if (item->header.kind == MTN_ITEM_FIELD)
            start_bytes(stream, item, side->peers[k], (char *)(item->ids + first),
                        count * (int64_t)sizeof *item->ids);
        start_bytes(stream, item, side->peers[k], item->records + first * size, count * size);
    }
}

typedef struct {
    const mtn_stream_side *side;
    MPI_Request *requests; /* one for each peer */
    int done;
} handshake;

static bool headers_passed(void *subject) {
    handshake *shake = subject;
    for (int done = 1; done && shake->done < shake->side->peer_count; shake->done += done)
        MPI_Test(&shake->requests[shake->done], &done, MPI_STATUS_IGNORE);
    return shake->done == shake->side->peer_count;
}

static int awaited_peer(void *subject) {
    const handshake *shake = subject;
    return shake->side->peers[shake->done];
}

/* Waits until the other end has come to the item's header, which is the `goal`th. */
static bool wait_for_headers(const mtn_stream *stream, const mtn_item *item, int64_t goal) {
    const bool receiving = item == &stream->arrived;
    handshake shake = {receiving ? &stream->to : &stream->from, item->requests, 0};
    const uint64_t id = (receiving ? &stream->from : &stream->to)->headers.id;
    return mtn_wait_for(&(mtn_need){stream->ctx, id, goal, awaited_peer, &shake}, headers_passed);
}

mtn_item *mtn_stream_reserve(mtn_stream *stream, mtn_item_header header) {
    mtn_context *ctx = stream->ctx;
    const mtn_stream_side *from = &stream->from;
    const bool last = header.kind == MTN_ITEM_END;
    if (!from->team)
        mtn_fail(ctx, MTN_FAILED, "only the ranks of a stream's \"from\" can send on it or end it");
    else if (from->ended)
        mtn_fail(ctx, MTN_FAILED, "cannot send on a stream after mtn_stream_end");
    else if (!last && stream->to.team && from->items - stream->to.items >= stream->depth)
        mtn_fail(ctx, MTN_FAILED,
                 "a rank at both ends of a full stream would wait for itself; receive an item "
                 "first, or raise the depth from %lld",
                 (long long)stream->depth);
    if (!mtn_ok(ctx))
        return NULL;
    mtn_item *item = &stream->ring[last ? stream->depth : from->items % stream->depth];
    if (item->request_count > 0)
        wait_for_headers(stream, item, from->items - stream->depth + 1);
    mtn_wait_requests(ctx, item->request_count, item->requests);
    item->header = header;
    return mtn_ok(ctx) && make_room(ctx, item, from->peer_count) ? item : NULL;
}

void mtn_stream_post(mtn_stream *stream, mtn_item *item) {
    mtn_stream_side *from = &stream->from;
    for (int k = 0; k < from->peer_count; k++) {
        item->headers[k] = item->header;
        item->headers[k].count = mtn_block_size(item->header.count, from->peer_count, k);
        MPI_Issend(&item->headers[k], sizeof item->header, MPI_BYTE, from->peers[k], HEADER_TAG,
                   stream->comm, &item->requests[item->request_count++]);
    }
    start_bodies(stream, item, from);
    from->headers.count = ++from->items;
    mtn_stream_serve(stream);
}

void mtn_stream_send(mtn_stream *stream, int64_t count, size_t record_size, const void *records) {
    if (!stream)
        return;
    MTN_COLLECTIVE(stream->ctx);
    if (count < 0 || (int64_t)record_size < 1)
        mtn_fail(stream->ctx, MTN_FAILED, "cannot send %lld records of %zu bytes on a stream",
                 (long long)count, record_size);
    mtn_item *item = mtn_stream_reserve(
        stream, (mtn_item_header){MTN_ITEM_RECORDS, (int64_t)record_size, MTN_BYTE, count});
    if (!item)
        return;
    if (count > 0)
        memcpy(item->records, records, (size_t)count * record_size);
    mtn_stream_post(stream, item);
}

/* A probe turns MPI's progress engine once, for every request. */
void mtn_stream_serve(mtn_stream *stream) {
    int found;
    if (stream && mtn_ok(stream->ctx))
        MPI_Iprobe(MPI_ANY_SOURCE, BODY_TAG + 1, stream->comm, &found, MPI_STATUS_IGNORE);
}

static void close_side(mtn_stream *stream, mtn_stream_side *side) {
    side->ended = true;
    mtn_count_open_streams(stream->ctx, -1);
}

void mtn_stream_end(mtn_stream *stream) {
    if (!stream || (stream->from.team && stream->from.ended))
        return;
    mtn_item *item = mtn_stream_reserve(stream, (mtn_item_header){.kind = MTN_ITEM_END});
    if (!item)
        return;
    mtn_stream_post(stream, item);
    close_side(stream, &stream->from);
}

static void check_senders_agree(mtn_stream *stream) {
    enum { FACTS = 3 };
    int64_t least[2 * FACTS] = {0};
    for (int k = 0; k < stream->to.peer_count; k++) {
        const mtn_item_header header = stream->arrived.headers[k];
        const int64_t facts[FACTS] = {header.kind, header.record_size, header.type};
        for (int f = 0; f < 2 * FACTS; f++) {
            const int64_t value = f < FACTS ? facts[f] : -facts[f - FACTS];
            least[f] = k ? mtn_min(least[f], value) : value;
        }
    }
    mtn_all_reduce(stream->to.team, least, 2 * FACTS, MPI_INT64_T, MPI_MIN);
    for (int f = 0; f < FACTS; f++)
        if (least[f] != -least[FACTS + f])
            mtn_fail(stream->ctx, MTN_FAILED,
                     "a stream's senders differ on item %lld; all must send the same kinds of item "
                     "in the same order, and end together",
                     (long long)stream->to.items);
}

static const char *describe(mtn_context *ctx, const mtn_item_header *header) {
    static const char *const types[] = {[MTN_DOUBLE] = "MTN_DOUBLE",
                                        [MTN_FLOAT] = "MTN_FLOAT",
                                        [MTN_INT32] = "MTN_INT32",
                                        [MTN_INT64] = "MTN_INT64",
                                        [MTN_BYTE] = "MTN_BYTE"};
    const size_t size = (size_t)header->record_size;
    const char *text =
        header->kind == MTN_ITEM_RECORDS
            ? mtn_format(ctx, "records of %zu bytes", size)
            : mtn_format(ctx, "a field of %zu %s", size / mtn_type_size((mtn_type)header->type),
                         types[header->type]);
    return text ? text : "";
}

static bool receive_headers(mtn_stream *stream) {
    const mtn_stream_side *to = &stream->to;
    mtn_item *item = &stream->arrived;
    if (!make_room(stream->ctx, item, to->peer_count))
        return false;
    for (int k = 0; k < to->peer_count; k++)
        MPI_Irecv(&item->headers[k], sizeof item->header, MPI_BYTE, to->peers[k], HEADER_TAG,
                  stream->comm, &item->requests[k]);
    if (!wait_for_headers(stream, item, ++stream->to.headers.count))
        return false;
    check_senders_agree(stream);
    item->header = item->headers[0];
    for (int k = 1; k < to->peer_count; k++)
        item->header.count += item->headers[k].count;
    return mtn_ok(stream->ctx);
}

bool mtn_stream_take(mtn_stream *stream, const mtn_item_header *wanted) {
    mtn_context *ctx = stream->ctx;
    mtn_stream_side *to = &stream->to;
    mtn_item *item = &stream->arrived;
    if (!to->team)
        mtn_fail(ctx, MTN_FAILED, "only the ranks of a stream's \"to\" can receive from it");
    else if (!to->ended && stream->from.team && to->items == stream->from.items)
        mtn_fail(ctx, MTN_FAILED,
                 "a rank at both ends of an empty stream would wait for itself; send an item or "
                 "end the stream first");
    if (!mtn_ok(ctx) || to->ended || !receive_headers(stream))
        return false;
    if (item->header.kind == MTN_ITEM_END) {
        close_side(stream, to);
        return false;
    }
    if (wanted && memcmp(wanted, &item->header, offsetof(mtn_item_header, count)) != 0)
        mtn_fail(ctx, MTN_FAILED, "item %lld of a stream is %s, but its receiver asked for %s",
                 (long long)to->items, describe(ctx, &item->header), describe(ctx, wanted));
    if (!mtn_ok(ctx) || !make_room(ctx, item, to->peer_count))
        return false;
    start_bodies(stream, item, to);
    to->items++;
    return mtn_wait_requests(ctx, item->request_count, item->requests);
}

const void *mtn_stream_receive(mtn_stream *stream, size_t record_size, int64_t *count) {
    MTN_COLLECTIVE(stream ? stream->ctx : NULL);
    const mtn_item_header wanted = {MTN_ITEM_RECORDS, (int64_t)record_size, MTN_BYTE, 0};
    const bool came = stream && mtn_stream_take(stream, &wanted);
    *count = came ? stream->arrived.header.count : 0;
    return came ? stream->arrived.records : NULL;
}
