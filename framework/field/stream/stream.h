/* The inside of streams. */
#ifndef MTN_STREAM_H
#define MTN_STREAM_H

#include "layout.h"
#include <muntin/stream.h>

typedef enum { MTN_ITEM_END, MTN_ITEM_RECORDS, MTN_ITEM_FIELD } mtn_item_kind;

/* All but `count` is the same on every rank. */
typedef struct {
    int64_t kind, record_size, type, count;
} mtn_item_header;

/* One rank's part of an item. Only a field has ids. The arrays are kept for the next item. */
typedef struct {
    mtn_item_header header;
    int64_t *ids;
    char *records;
    int64_t id_room, record_room; /* bytes */
    mtn_item_header *headers;     /* one for each peer */
    MPI_Request *requests;
    int request_count, request_room;
} mtn_item;

/* Each rank of the larger team has one peer, and each of the smaller has a block of them. */
typedef struct {
    mtn_context *team; /* NULL if this rank is not at this end */
    int *peers, peer_count;
    int64_t items;
    mtn_progress_counter headers; /* that it has sent, or asked for */
    bool ended;
} mtn_stream_side;

struct mtn_stream {
    mtn_context *ctx;
    MPI_Comm comm;
    mtn_stream_side from, to;
    int64_t depth;
    mtn_item *ring; /* `depth` items on their way out, and then the end */
    mtn_item arrived;

    /* From the last field's arrived ids to the ids that its receiver owned. */
    mtn_plan *plan;
    int64_t *planned_from, *planned_to, planned_from_count, planned_to_count;
};

/* Waits for a free item and returns it with room for the header's records; NULL on an error. */
mtn_item *mtn_stream_reserve(mtn_stream *stream, mtn_item_header header);
void mtn_stream_post(mtn_stream *stream, mtn_item *item);

/* Fills stream->arrived; false at the end. The item must be as `wanted` says, unless that is NULL.
 */
bool mtn_stream_take(mtn_stream *stream, const mtn_item_header *wanted);

#endif
