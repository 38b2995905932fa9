/* Packs, sends and unpacks the messages of a plan, without waiting until the end. */
#include "channel.h"
#include "check_exchange.h"

enum { LINE = 64 };

/* A message holds one array's entries after another's, each part starting on a cache line. */
static size_t part_size(const mtn_exchange *exchange, const mtn_slots *slots, int array) {
    const size_t size = (size_t)slots->count * exchange->entry_sizes[array];
    return size + -size % LINE;
}

static int list_channels(mtn_exchange *exchange, bool owned, mtn_channel **channels) {
    const mtn_plan *plan = exchange->plan;
    int count = 0;
    *channels = mtn_alloc(exchange->ctx, plan->link_count, sizeof(mtn_channel));
    for (int k = 0; *channels && k < plan->link_count; k++) {
        const mtn_link *link = &plan->links[k];
        mtn_channel channel = {.rank = link->rank,
                               .on_node = link->on_node,
                               .slots = owned ? &link->owned : &link->ghosts,
                               .depth = 1};
        for (int array = 0; array < exchange->array_count; array++)
            channel.size += part_size(exchange, channel.slots, array);
        if (channel.size > 0)
            (*channels)[count++] = channel;
    }
    return count;
}

/* One block for the channels that have no buffer yet. */
static char *give_buffers(mtn_context *ctx, mtn_channel *channels, int count) {
    size_t size = 0;
    for (int k = 0; k < count; k++)
        size += channels[k].buffer ? 0 : channels[k].size;
    char *block = mtn_alloc(ctx, 1, size), *next = block;
    for (int k = 0; block && k < count; k++)
        if (!channels[k].buffer) {
            channels[k].buffer = next;
            next += channels[k].size;
        }
    return block;
}

static void open_transport(mtn_exchange *exchange, mtn_transport transport) {
    mtn_context *ctx = exchange->ctx;
    if (transport == MTN_TRANSPORT_AUTO || transport == MTN_TRANSPORT_SHARED)
        mtn_mailboxes_open(exchange);
    exchange->out_buffer = give_buffers(ctx, exchange->out, exchange->out_count);
    for (int k = 0; k < exchange->out_count; k++) {
        const mtn_channel *out = &exchange->out[k];
        for (int j = 0; out->rank == ctx->rank && j < exchange->in_count; j++)
            if (exchange->in[j].rank == ctx->rank)
                exchange->in[j].buffer = out->buffer;
        exchange->bytes_sent += out->rank == ctx->rank ? 0 : (int64_t)out->size;
    }
    exchange->in_buffer = give_buffers(ctx, exchange->in, exchange->in_count);
    if (transport == MTN_TRANSPORT_NEIGHBOR)
        mtn_neighbourhood_open(exchange);
    else
        mtn_p2p_open(exchange);
}

static void release_exchange(void *resource) {
    mtn_exchange *exchange = resource;
    mtn_progress_counter_retire(exchange->ctx, &exchange->rounds);
    mtn_requests_close(exchange);
    mtn_mailboxes_close(exchange);
}

size_t mtn_entry_size(mtn_context *ctx, mtn_entry entry) {
    if (entry.components < 1 || !mtn_type_size(entry.type))
        mtn_fail(ctx, MTN_FAILED, "an entry needs a type and at least one component, not %d",
                 entry.components);
    return mtn_ok(ctx) ? mtn_type_size(entry.type) * (size_t)entry.components : 0;
}

/* Ranks that differed would read each other's messages wrongly, or wait for ever. */
static void check_description(mtn_context *ctx, const mtn_exchange_desc *desc) {
    if (desc->arrays < 1 || !desc->entries) {
        mtn_fail(ctx, MTN_FAILED, "mtn_exchange_create needs `arrays` and their `entries`");
        return;
    }
    if ((unsigned)desc->op > MTN_MAX || (unsigned)desc->transport > MTN_TRANSPORT_SHARED)
        mtn_fail(ctx, MTN_FAILED, "mtn_exchange_create: there is no such `op` or `transport`");
    const uint64_t entries = mtn_hash(desc->entries, (size_t)desc->arrays * sizeof(mtn_entry), 0);
    mtn_check_same(
        ctx, "arrays %d (types and components hash to %llx), reverse %d, op %d, transport %d",
        desc->arrays, (unsigned long long)entries, desc->reverse, desc->op, desc->transport);
}

mtn_exchange *mtn_exchange_create(mtn_plan *plan, const mtn_exchange_desc *desc) {
    mtn_context *ctx = plan ? plan->ctx : NULL;
    MTN_COLLECTIVE(ctx);
    mtn_exchange_desc wanted;
    if (!plan || !mtn_desc_copy(ctx, &wanted, sizeof wanted, desc))
        return NULL;
    if (wanted.transport == MTN_TRANSPORT_AUTO)
        wanted.transport = (mtn_transport)ctx->transport;
    check_description(ctx, &wanted);
    mtn_exchange *exchange = mtn_alloc_resource(ctx, sizeof *exchange, release_exchange);
    if (!exchange)
        return NULL;
    *exchange = (mtn_exchange){
        .ctx = ctx,
        .plan = plan,
        .array_count = wanted.arrays,
        .entries = mtn_duplicate(ctx, wanted.entries, wanted.arrays, sizeof(mtn_entry)),
        .entry_sizes = mtn_alloc(ctx, wanted.arrays, sizeof(size_t)),
        .arrays = mtn_alloc(ctx, wanted.arrays, sizeof(void *)),
        .reverse = wanted.reverse,
        .checked = mtn_checking(ctx) && outermost_call,
        .op = wanted.op};
    exchange->targets = exchange->arrays;
    mtn_progress_counter_track(ctx, &exchange->rounds);
    for (int array = 0; mtn_ok(ctx) && array < wanted.arrays; array++)
        exchange->entry_sizes[array] = mtn_entry_size(ctx, wanted.entries[array]);
    exchange->out_count = list_channels(exchange, !wanted.reverse, &exchange->out);
    exchange->in_count = list_channels(exchange, wanted.reverse, &exchange->in);
    open_transport(exchange, wanted.transport);
    return mtn_ok(ctx) ? exchange : NULL;
}

void mtn_exchange_destroy(mtn_exchange *exchange) {
    if (!exchange)
        return;
    const mtn_exchange parts = *exchange;
    if (parts.active)
        mtn_fail(parts.ctx, MTN_FAILED, "an exchange was destroyed before mtn_exchange_end");
    mtn_free(parts.ctx, exchange);
    MTN_FREE_ALL(parts.ctx, parts.entries, parts.entry_sizes, parts.arrays, parts.out, parts.in,
                 parts.out_buffer, parts.in_buffer, parts.requests, parts.collective_counts,
                 parts.kept);
}

static char *this_rounds_message(const mtn_exchange *exchange, const mtn_channel *channel) {
    return channel->buffer +
           (size_t)(exchange->rounds.count & (channel->depth - 1)) * channel->size;
}

/* A full mailbox puts the packing off, which is safe since the entries may not change yet. */
static bool try_to_pack(const mtn_exchange *exchange, mtn_channel *out, int threads) {
    const int64_t needed = exchange->rounds.count - out->depth;
    if (out->mailbox && out->seen_consumed < needed) {
        out->seen_consumed = atomic_load_explicit(&out->mailbox->consumed, memory_order_acquire);
        if (out->seen_consumed < needed)
            return false;
    }
    char *part = this_rounds_message(exchange, out);
    for (int array = 0; array < exchange->array_count; array++) {
        mtn_slots_pack(out->slots, exchange->entry_sizes[array], exchange->arrays[array], part,
                       threads);
        part += part_size(exchange, out->slots, array);
    }
    if (out->mailbox)
        atomic_store_explicit(&out->mailbox->posted, exchange->rounds.count, memory_order_release);
    return true;
}

static void try_to_send(mtn_exchange *exchange, mtn_channel *out, int threads) {
    if (out->sender ? mtn_direct_copy_send(exchange, out) : try_to_pack(exchange, out, threads)) {
        out->pending = false;
        exchange->pending--;
    }
}

static void unpack(const mtn_exchange *exchange, const mtn_channel *in, int threads) {
    const char *part = this_rounds_message(exchange, in);
    for (int array = 0; array < exchange->array_count; array++) {
        void *values = exchange->targets[array];
        if (exchange->reverse)
            mtn_slots_combine(in->slots, exchange->entries[array], exchange->op, part, values);
        else
            mtn_slots_unpack(in->slots, exchange->entry_sizes[array], part, values, threads);
        part += part_size(exchange, in->slots, array);
    }
}

static void consume(const mtn_exchange *exchange, const mtn_channel *in, int threads) {
    if (in->sender)
        mtn_direct_copy_receive(exchange, in);
    else
        unpack(exchange, in, threads);
    if (in->mailbox)
        atomic_store_explicit(&in->mailbox->consumed, exchange->rounds.count, memory_order_release);
}

static bool advance(void *subject) {
    mtn_exchange *exchange = subject;
    const bool requests_done = mtn_requests_test(exchange);
    if (exchange->pending == 0)
        return requests_done;
    const int threads = mtn_thread_count() > 1 ? 1 : exchange->ctx->threads;
    for (int k = 0; k < exchange->out_count; k++)
        if (exchange->out[k].pending)
            try_to_send(exchange, &exchange->out[k], threads);
    for (int k = 0; k < exchange->in_count; k++) {
        mtn_channel *in = &exchange->in[k];
        if (!in->pending ||
            (in->mailbox ? atomic_load_explicit(&in->mailbox->posted, memory_order_acquire) <
                               exchange->rounds.count
                         : !requests_done))
            continue;
        if (!mtn_consumes_at_end(exchange))
            consume(exchange, in, threads);
        in->pending = false;
        exchange->pending--;
    }
    return requests_done && exchange->pending == 0;
}

void mtn_exchange_begin(mtn_exchange *exchange, void *const *arrays) {
    mtn_context *ctx = exchange ? exchange->ctx : NULL;
    if (exchange && exchange->active)
        mtn_fail(ctx, MTN_FAILED, "mtn_exchange_begin was called again before mtn_exchange_end");
    if (!exchange || !mtn_ok(ctx))
        return;
    for (int array = 0; array < exchange->array_count; array++)
        exchange->arrays[array] = arrays[array];
    exchange->active = true;
    exchange->rounds.count++;
    exchange->pending = exchange->out_count + exchange->in_count;
    mtn_requests_start_receives(exchange);
    for (int k = 0; k < exchange->out_count; k++) {
        exchange->out[k].pending = true;
        try_to_send(exchange, &exchange->out[k], ctx->threads);
    }
    mtn_requests_start_sends(exchange);
    for (int k = 0; k < exchange->in_count; k++)
        exchange->in[k].pending = true;
    mtn_count_bytes_sent(ctx, exchange->bytes_sent);
    mtn_count_open_messages(ctx, 1 + exchange->out_count);
    if (exchange->checked)
        mtn_check_exchange_begin(exchange);
}

bool mtn_exchange_test(mtn_exchange *exchange) {
    return !exchange || !exchange->active || !mtn_ok(exchange->ctx) || advance(exchange);
}

/* It receives too, as neighbours that have lent their arrays wait for that. */
static bool all_packed(void *subject) {
    mtn_exchange *exchange = subject;
    advance(exchange);
    bool packed = true;
    for (int k = 0; k < exchange->out_count; k++)
        packed &= !exchange->out[k].pending;
    return packed;
}

void mtn_exchange_wait_until_packed(mtn_exchange *exchange) {
    if (exchange)
        mtn_wait_until(exchange->ctx, all_packed, exchange);
}

static int awaited_sender(void *subject) {
    const mtn_exchange *exchange = subject;
    for (int k = 0; k < exchange->in_count; k++)
        if (exchange->in[k].pending && exchange->in[k].mailbox)
            return exchange->in[k].rank;
    for (int k = 0; k < exchange->out_count; k++)
        if (exchange->out[k].pending && exchange->out[k].sender)
            return exchange->out[k].rank;
    return mtn_requests_awaited(exchange);
}

void mtn_exchange_end(mtn_exchange *exchange) {
    if (!exchange)
        return;
    mtn_context *ctx = exchange->ctx;
    MTN_COLLECTIVE(ctx);
    MTN_PHASE(ctx, "exchange");
    if (!exchange->active)
        mtn_fail(ctx, MTN_FAILED, "mtn_exchange_end was called without mtn_exchange_begin");
    if (exchange->checked)
        mtn_check_exchange_end(exchange);
    const mtn_need need = {ctx, exchange->rounds.id, exchange->rounds.count, awaited_sender,
                           exchange};
    if (!mtn_wait_for(&need, advance))
        return;
    for (int k = 0; mtn_consumes_at_end(exchange) && k < exchange->in_count; k++)
        consume(exchange, &exchange->in[k], 1);
    exchange->active = false;
    mtn_count_open_messages(ctx, -1 - exchange->in_count);
}
