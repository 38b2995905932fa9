/* One-shot traffic beyond mtn_route. All calls are collective, and results are from mtn_alloc. */
#ifndef MTN_ROUTER_H
#define MTN_ROUTER_H

#include "runtime.h"
#include <muntin/exchange.h>
#include <string.h>

enum {
    MTN_TAG_COUNT,
    MTN_TAG_RECORDS,
    MTN_TAG_FARM,
    MTN_TAG_FIRST_COLLECTIVE = MTN_TAG_STEP + 1,
    MTN_TAG_FIRST_EXCHANGE = 64
};

/* For qsort and bsearch, on ranks or on parcels. */
static inline int mtn_compare_ranks(const void *a, const void *b) {
    return *(const int *)a - *(const int *)b;
}

/* A stretch of consecutive records that go to, or came from, one rank. */
typedef struct {
    int rank;
    int64_t count;
} mtn_parcel;

typedef struct {
    void *records;
    int64_t count;
    mtn_parcel *parcels; /* by ascending sender; none is empty */
    int parcel_count;
} mtn_delivery;

/* Sends records that are already grouped into parcels, at most one for each rank; empty parcels are
 * allowed. `records` must come from mtn_alloc. On an error the delivery is empty. */
mtn_delivery mtn_deliver(mtn_context *ctx, int parcel_count, const mtn_parcel *parcels,
                         size_t record_size, const void *records);
void mtn_delivery_free(mtn_context *ctx, mtn_delivery *delivery);

/* MTN_SCRATCH for a delivery. */
#define MTN_SCRATCH_DELIVERY __attribute__((cleanup(mtn_delivery_leave)))
static inline void mtn_delivery_leave(const mtn_delivery *delivery) {
    mtn_scratch_free(delivery->records);
    mtn_scratch_free(delivery->parcels);
}

/* mtn_deliver for parcels that were packed only to be sent, and that it frees. */
mtn_delivery mtn_deliver_packed(mtn_context *ctx, mtn_delivery packed, size_t record_size);

/* mtn_deliver in two halves, with work that sends nothing between them. The records must last until
 * the end. MPI moves large messages only in mtn_deliver_test, which is local. */
typedef struct {
    mtn_delivery in;
    MPI_Request *requests;
    int open;
} mtn_transit;
mtn_transit mtn_deliver_begin(mtn_context *ctx, int parcel_count, const mtn_parcel *parcels,
                              size_t record_size, const void *records);
void mtn_deliver_test(mtn_transit *transit);
mtn_delivery mtn_deliver_end(mtn_context *ctx, mtn_transit *transit);

/* A copy of a size that the compiler knows needs no call. */
MTN_INLINED void mtn_copy_record(char *to, const char *from, size_t size) {
    if (size == 8)
        memcpy(to, from, 8);
    else if (size == 16)
        memcpy(to, from, 16);
    else if (size == 24)
        memcpy(to, from, 24);
    else
        memcpy(to, from, size);
}

/* Records grouped by destination, ready for mtn_deliver. Unless `positions` is NULL, it gets a list
 * of where each record went. Local. */
mtn_delivery mtn_group_records(mtn_context *ctx, int64_t count, size_t record_size,
                               const void *records, const int *destinations, int64_t **positions);

/* Answers `count` questions, from any ranks, into zeroed `answers`. It is called once. */
typedef void mtn_answerer(int64_t count, const void *questions, void *answers, void *user);

/* Puts question i to rank destinations[i], and returns the answers in the order of asking. */
void *mtn_ask(mtn_context *ctx, int64_t count, const int *destinations, size_t question_size,
              const void *questions, size_t answer_size, mtn_answerer *answerer, void *user);

#endif
