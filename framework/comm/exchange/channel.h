/* The inside of an exchange, shared with its transports. */
#ifndef MTN_EXCHANGE_CHANNEL_H
#define MTN_EXCHANGE_CHANNEL_H

#include "plan.h"
#include "platform/shared_memory.h"
#include <sys/types.h>

/* Heads a ring of messages in shared memory. Each count has two cache lines to itself, since lines
 * are fetched in pairs. */
typedef struct {
    _Alignas(128) _Atomic int64_t posted;
    _Alignas(128) _Atomic int64_t consumed;
    _Atomic pid_t sender; /* once the receiver has accepted a direct copy */
} mtn_mailbox;

/* The messages to one rank, or from one. */
typedef struct {
    int rank;
    bool on_node, pending;
    const mtn_slots *slots;
    size_t size;  /* of a message, in whole cache lines */
    char *buffer; /* the message, or the ring of `depth` messages after a mailbox */
    mtn_mailbox *mailbox;
    int64_t depth, seen_consumed;
    pid_t sender;  /* the sender, if the receiver reads its arrays in place */
    void *mapping; /* of the sender's segment, if this channel receives through a mailbox */
    size_t mapping_size;
} mtn_channel;

struct mtn_exchange {
    mtn_context *ctx;
    mtn_plan *plan;
    int array_count;
    mtn_entry *entries;
    size_t *entry_sizes;
    void **arrays;
    void **targets; /* that receive: `arrays`, unless a transfer has put its own here */
    bool reverse, active;
    mtn_op op;
    mtn_progress_counter rounds; /* exchanges begun */
    int64_t bytes_sent;
    bool checked; /* by --check, which leaves Muntin's own exchanges alone */
    char *kept;   /* the entries that must not change meanwhile */

    int out_count, in_count;
    mtn_channel *out, *in; /* by ascending rank */
    int pending;           /* channels that this round has yet to pack or receive */
    char *out_buffer, *in_buffer;
    void *segment; /* the shared memory that holds this rank's outgoing mailboxes */
    size_t segment_size;

    MPI_Request *requests;
    int request_count, receive_count; /* receives come first */
    int requests_done;
    int *collective_counts; /* a neighbourhood collective's four lists */
};

static inline bool mtn_consumes_at_end(const mtn_exchange *exchange) {
    return exchange->reverse || exchange->checked;
}

/* Gives a mailbox to each channel within the node, unless some rank cannot. Collective. */
void mtn_mailboxes_open(mtn_exchange *exchange);
void mtn_mailboxes_close(mtn_exchange *exchange);

/* A sender whose arrays may be read in place, or 0, and where it keeps its segment's name as a
 * proof. */
typedef struct {
    pid_t sender;
    mtn_segment_name *name;
} mtn_copy_offer;
mtn_copy_offer mtn_direct_copy_offer(const mtn_exchange *exchange, const mtn_channel *out,
                                     mtn_segment_name *name);
bool mtn_direct_copy_accept(const mtn_exchange *exchange, const mtn_channel *in,
                            mtn_copy_offer offer, const mtn_segment_name *name);
bool mtn_direct_copy_send(const mtn_exchange *exchange,
                          const mtn_channel *out); /* true once it is over */
void mtn_direct_copy_receive(const mtn_exchange *exchange, const mtn_channel *in);

/* Each makes the requests for the channels that have no mailbox. Collective. */
void mtn_p2p_open(mtn_exchange *exchange);
void mtn_neighbourhood_open(mtn_exchange *exchange);

/* Start the requests, before and after the messages are packed. */
void mtn_requests_start_receives(mtn_exchange *exchange);
void mtn_requests_start_sends(mtn_exchange *exchange);

bool mtn_requests_test(mtn_exchange *exchange);
int mtn_requests_awaited(const mtn_exchange *exchange); /* a rank that has yet to send, or -1 */
void mtn_requests_close(mtn_exchange *exchange);

#endif
