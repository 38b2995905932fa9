/* Long, unbroken messages inside a node: the receiver copies straight from the sender's arrays.
 *
 * One copy by the kernel beats two through a mailbox once those spill from a core's first cache,
 * most of all between cores that share no cache. The mailbox then carries only the arrays'
 * addresses, and its `consumed` ends the copy. */
#include "channel.h"

#include <errno.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

enum { SHORTEST_PART = 1 << 15 };

static bool is_worth_a_direct_copy(const mtn_exchange *exchange, const mtn_channel *channel) {
    const mtn_slots *slots = channel->slots;
    return !mtn_consumes_at_end(exchange) &&
           channel->size >= (size_t)exchange->array_count * SHORTEST_PART &&
           slots->run_count == 1 && slots->runs->length == slots->runs[1].first;
}

static bool read_from(pid_t sender, char *from, char *to, size_t size) {
    for (size_t done = 0; done < size;) {
        const struct iovec here = {to + done, size - done}, there = {from + done, size - done};
        const ssize_t got = process_vm_readv(sender, &here, 1, &there, 1, 0);
        if (got <= 0)
            return false;
        done += (size_t)got;
    }
    return true;
}

mtn_copy_offer mtn_direct_copy_offer(const mtn_exchange *exchange, const mtn_channel *out,
                                     mtn_segment_name *name) {
    return is_worth_a_direct_copy(exchange, out) ? (mtn_copy_offer){getpid(), name}
                                                 : (mtn_copy_offer){0};
}

/* The system may forbid such reads, and in another container the number is another process's. */
bool mtn_direct_copy_accept(const mtn_exchange *exchange, const mtn_channel *in,
                            mtn_copy_offer offer, const mtn_segment_name *name) {
    mtn_segment_name seen;
    return offer.sender && is_worth_a_direct_copy(exchange, in) &&
           read_from(offer.sender, offer.name->text, seen.text, sizeof seen.text) &&
           memcmp(seen.text, name->text, sizeof seen.text) == 0;
}

static char *first_entry(const mtn_exchange *exchange, const mtn_channel *channel,
                         void *const *arrays, int array) {
    return (char *)arrays[array] +
           (size_t)mtn_slots_at(channel->slots, 0) * exchange->entry_sizes[array];
}

bool mtn_direct_copy_send(const mtn_exchange *exchange, const mtn_channel *out) {
    const int64_t round = exchange->rounds.count;
    if (atomic_load_explicit(&out->mailbox->posted, memory_order_relaxed) < round) {
        for (int array = 0; array < exchange->array_count; array++)
            ((char **)out->buffer)[array] = first_entry(exchange, out, exchange->arrays, array);
        atomic_store_explicit(&out->mailbox->posted, round, memory_order_release);
    }
    return atomic_load_explicit(&out->mailbox->consumed, memory_order_acquire) == round;
}

void mtn_direct_copy_receive(const mtn_exchange *exchange, const mtn_channel *in) {
    for (int array = 0; array < exchange->array_count; array++)
        if (!read_from(in->sender, ((char **)in->buffer)[array],
                       first_entry(exchange, in, exchange->targets, array),
                       (size_t)in->slots->count * exchange->entry_sizes[array]))
            mtn_fail(exchange->ctx, MTN_FAILED,
                     "cannot read a halo from rank %d (%s); has it ended, or freed the array?",
                     in->rank, strerror(errno));
}
