/* The transport inside a node: a sender packs into its own shared segment and raises a count.
 *
 * The segments are POSIX shared memory. An MPI window would do, but making and freeing one are
 * blocking collectives, which spin and which an error cannot interrupt. */
#include "channel.h"

#include "router.h"
#include <string.h>
#include <sys/mman.h>

enum { PAGE = 1 << 16, DEEPEST_RING = 4, RING_BYTES = 1 << 20 };

typedef struct {
    mtn_segment_name name;
    size_t offset;
    mtn_copy_offer offer;
} address;

/* With room for several messages, a sender seldom has to look whether they were consumed, and
 * writes to lines that have had time to leave the receiver's cache. */
static int64_t ring_depth(const mtn_channel *channel) {
    int64_t depth = DEEPEST_RING;
    while (depth > 1 && (size_t)depth * channel->size > RING_BYTES)
        depth /= 2;
    return depth;
}

static size_t mailbox_size(const mtn_channel *channel) {
    const size_t size = sizeof(mtn_mailbox) + (size_t)ring_depth(channel) * channel->size;
    return size + -size % sizeof(mtn_mailbox);
}

static void attach(mtn_channel *channel, char *place) {
    channel->mailbox = (mtn_mailbox *)place;
    channel->buffer = place + sizeof(mtn_mailbox);
    channel->depth = ring_depth(channel);
    channel->sender = channel->mailbox->sender;
}

/* Tells each receiver on the node where its mailbox is, and learns the same from each sender. */
static mtn_delivery swap_addresses(const mtn_exchange *exchange, mtn_segment_name *name) {
    mtn_context *ctx = exchange->ctx;
    address next = {.name = *name};
    MTN_SCRATCH_DELIVERY mtn_delivery out = {
        .records = mtn_alloc(ctx, exchange->out_count, sizeof next),
        .parcels = mtn_alloc(ctx, exchange->out_count, sizeof(mtn_parcel))};
    for (int k = 0; mtn_ok(ctx) && k < exchange->out_count; k++)
        if (exchange->out[k].on_node) {
            next.offer = mtn_direct_copy_offer(exchange, &exchange->out[k], name);
            ((address *)out.records)[out.parcel_count] = next;
            out.parcels[out.parcel_count++] = (mtn_parcel){exchange->out[k].rank, 1};
            next.offset += mailbox_size(&exchange->out[k]);
        }
    return mtn_deliver(ctx, out.parcel_count, out.parcels, sizeof next, out.records);
}

static mtn_mailbox *mapped_mailbox(const mtn_channel *in) {
    return (mtn_mailbox *)((char *)in->mapping + in->mapping_size - mailbox_size(in));
}

static int map_incoming(mtn_exchange *exchange, const address *addresses) {
    int error = 0;
    for (int k = 0; addresses && !error && k < exchange->in_count; k++) {
        mtn_channel *in = &exchange->in[k];
        if (!in->on_node)
            continue;
        const size_t skipped = addresses->offset % PAGE;
        in->mapping_size = skipped + mailbox_size(in);
        error = mtn_segment_map(&addresses->name, false, addresses->offset - skipped,
                                in->mapping_size, &in->mapping);
        if (!error && mtn_direct_copy_accept(exchange, in, addresses->offer, &addresses->name))
            mapped_mailbox(in)->sender = addresses->offer.sender;
        addresses++;
    }
    return error;
}

static void attach_all(mtn_exchange *exchange) {
    char *next = exchange->segment;
    for (int k = 0; k < exchange->out_count; k++)
        if (exchange->out[k].on_node) {
            attach(&exchange->out[k], next);
            next += mailbox_size(&exchange->out[k]);
        }
    for (int k = 0; k < exchange->in_count; k++) {
        mtn_channel *in = &exchange->in[k];
        if (in->on_node)
            attach(in, (char *)mapped_mailbox(in));
    }
}

void mtn_mailboxes_open(mtn_exchange *exchange) {
    mtn_context *ctx = exchange->ctx;
    if (!exchange->plan->any_on_node || !mtn_agree(ctx))
        return;
    mtn_segment_name name = mtn_segment_new_name();
    for (int k = 0; k < exchange->out_count; k++)
        exchange->segment_size += exchange->out[k].on_node ? mailbox_size(&exchange->out[k]) : 0;
    int error = 0;
    if (exchange->segment_size > 0)
        error = mtn_segment_map(&name, true, 0, exchange->segment_size, &exchange->segment);
    if (!(error = (int)mtn_all_max(ctx, error))) {
        MTN_SCRATCH_DELIVERY mtn_delivery theirs = swap_addresses(exchange, &name);
        error = (int)mtn_all_max(ctx, map_incoming(exchange, theirs.records));
    }
    mtn_segment_unlink(&name);
    if (!error && mtn_ok(ctx)) {
        attach_all(exchange);
        return;
    }
    mtn_mailboxes_close(exchange);
    if (!error)
        return;
    mtn_warn(ctx,
             "halos go through MPI, more slowly, since /dev/shm failed (%s); enlarge it, or "
             "use --transport p2p",
             strerror(error));
    ctx->transport = MTN_TRANSPORT_P2P;
}

void mtn_mailboxes_close(mtn_exchange *exchange) {
    if (exchange->segment)
        munmap(exchange->segment, exchange->segment_size);
    exchange->segment = NULL;
    for (int k = 0; k < exchange->in_count; k++) {
        if (exchange->in[k].mapping)
            munmap(exchange->in[k].mapping, exchange->in[k].mapping_size);
        exchange->in[k].mapping = NULL;
    }
}
