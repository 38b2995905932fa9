/* A stream carries items, in order, from one team to another, so that stages work at the same time.
 * An item is a batch of records or a whole field. The teams may be of any sizes. */
#ifndef MUNTIN_STREAM_H
#define MUNTIN_STREAM_H

#include <muntin/base.h>

typedef struct mtn_stream mtn_stream;

typedef struct {
    size_t struct_size;
    mtn_context *from, *to; /* each is NULL on the ranks outside that team */
    int64_t depth; /* the most items sent and not received; the largest given counts, or else 2 */
} mtn_stream_desc;
#define MTN_STREAM(...)                                                                            \
    { .struct_size = sizeof(mtn_stream_desc), __VA_ARGS__ }

/* Collective over ctx, which holds both teams. A rank in neither gets NULL. A rank may be in both,
 * and must then send an item before it receives it, and keep within the depth. */
MTN_API mtn_stream *mtn_stream_create(mtn_context *ctx, const mtn_stream_desc *desc);

/* Each copies this rank's part of the next item and starts it on its way. It waits only while
 * `depth` items have not been received. Collective over `from`. */
MTN_API void mtn_stream_send(mtn_stream *stream, int64_t count, size_t record_size,
                             const void *records);
MTN_API void mtn_stream_send_field(mtn_stream *stream, const mtn_field *field);

/* Moves sent items along, for networks that do so only when asked. It is cheap and never waits;
 * call it now and then in long work that does not communicate. */
MTN_API void mtn_stream_serve(mtn_stream *stream);

/* Says that no item follows, without waiting. Collective over `from`. */
MTN_API void mtn_stream_end(mtn_stream *stream);

/* Waits for the next item and returns this rank's share, which lasts until the next call; NULL at
 * the end or on an error. The shares in rank order are the senders' records in rank order.
 * Collective over `to`. */
MTN_API const void *mtn_stream_receive(mtn_stream *stream, size_t record_size, int64_t *count);

/* Waits for the next item and puts it in the owned slots of a field with the same ids, type and
 * components; false at the end or on an error. Either layout may change between items. Collective
 * over `to`. */
MTN_API bool mtn_stream_receive_field(mtn_stream *stream, mtn_field *field);

/* A sender ends the stream and waits until all is received. A receiver drops the items up to the
 * end. Collective over each team. */
MTN_API void mtn_stream_destroy(mtn_stream *stream);

#endif
