/* Copies fields between two layouts, by a plan whose "ghosts" are the target's owned slots.
 *
 * Long messages go in rounds, each with the next part of every list of slots. The buffers then stay
 * small, and in cache between packing and unpacking. */
#include "transfer.h"

#include "directory.h"
#include "exchange/channel.h"
#include "overlaps.h"

enum { LONGEST_MESSAGE = 1 << 18, WORTH_SHARED_MEMORY = 1 << 14 }; /* in bytes */

enum { SOURCE, TARGET };
static const char *const END_NAMES[] = {"source", "target"};

struct mtn_transfer {
    mtn_context *ctx;
    const mtn_layout *ends[2];
    int64_t generations[2];
    int fields;
    mtn_entry *entries;
    void **from, **to;
    bool mapped;
    int64_t repeated; /* an id that the map names twice, or -1 */
    int64_t rounds;
    mtn_plan *plan, toward[2]; /* the latter have one round's part of the plan's lists */
    mtn_exchange *into[2];
};

static mtn_plan *plan_of(const mtn_transfer *transfer, const int64_t *source_ids) {
    mtn_context *ctx = transfer->ctx;
    const mtn_layout *target = transfer->ends[TARGET];
    if (!transfer->mapped && mtn_layouts_share_lattice(transfer->ends[SOURCE], target))
        return mtn_plan_of_overlaps(transfer->ends[SOURCE], target);
    mtn_owners book = mtn_owners_open(transfer->ends[SOURCE], " in the source of a transfer");
    int64_t *ids = mtn_alloc(ctx, target->owned, sizeof *ids), count = 0;
    MTN_SCRATCH int64_t *slots = mtn_alloc(ctx, target->owned, sizeof *slots);
    for (int64_t index = 0; slots && index < mtn_layout_span_count(target); index++) {
        const mtn_span span = mtn_layout_span(target, index);
        for (int64_t k = 0; k < span.count; k++) {
            slots[count] = span.slot + k;
            ids[count] = source_ids ? source_ids[span.slot + k] : mtn_span_id(span, k);
            count += ids[count] != -1;
        }
    }
    MTN_SCRATCH int *ranks = NULL;
    MTN_SCRATCH int64_t *found = mtn_owners_find(&book, count, ids, &ranks);
    mtn_owners_close(&book);
    mtn_free(ctx, ids);
    return mtn_plan_create(ctx, count, slots, ranks, found);
}

static int64_t id_sent_twice(const mtn_plan *plan, const mtn_layout *source) {
    MTN_SCRATCH bool *sent = mtn_alloc(plan->ctx, source->slots, sizeof *sent);
    int64_t id = -1;
    for (int k = 0; sent && k < plan->link_count; k++)
        for (int64_t at = 0; at < plan->links[k].owned.count; at++) {
            const int64_t slot = mtn_slots_at(&plan->links[k].owned, at);
            if (sent[slot])
                id = mtn_max(id, mtn_layout_id(source, slot));
            sent[slot] = true;
        }
    return mtn_all_max(plan->ctx, id);
}

static mtn_slots part_of(mtn_slots list, int64_t rounds, int64_t round) {
    list.skipped = mtn_block_start(list.count, rounds, round);
    list.count = mtn_block_size(list.count, rounds, round);
    return list;
}

/* No round has longer parts than the first. */
static void select_round(mtn_transfer *transfer, int end, int64_t round) {
    for (int k = 0; k < transfer->plan->link_count; k++) {
        const mtn_link *whole = &transfer->plan->links[k];
        mtn_link *link = &transfer->toward[end].links[k];
        link->owned =
            part_of(end == TARGET ? whole->owned : whole->ghosts, transfer->rounds, round);
        link->ghosts =
            part_of(end == TARGET ? whole->ghosts : whole->owned, transfer->rounds, round);
    }
}

/* In bytes, on any rank. */
static int64_t longest_message(const mtn_transfer *transfer) {
    int64_t count = 0, size = 0;
    for (int k = 0; k < transfer->plan->link_count; k++)
        count = mtn_max(count, transfer->plan->links[k].owned.count);
    for (int k = 0; k < transfer->fields; k++)
        size += (int64_t)mtn_entry_size(transfer->ctx, transfer->entries[k]);
    return mtn_all_max(transfer->ctx, count * size);
}

/* Within one layout a field may be its own target, so all is packed before any is unpacked: in one
 * round, by MPI's transport. */
static void connect_ends(mtn_transfer *transfer, const int64_t *source_ids) {
    mtn_context *ctx = transfer->ctx;
    mtn_plan *plan = transfer->plan = plan_of(transfer, source_ids);
    if (!plan)
        return;
    transfer->repeated = transfer->mapped ? id_sent_twice(plan, transfer->ends[SOURCE]) : -1;
    const int64_t longest =
        transfer->ends[SOURCE] != transfer->ends[TARGET] ? longest_message(transfer) : 0;
    const bool shared = longest >= WORTH_SHARED_MEMORY && ctx->transport != MTN_TRANSPORT_NEIGHBOR;
    transfer->rounds = 1 + longest / LONGEST_MESSAGE;
    const mtn_exchange_desc together =
        MTN_EXCHANGE(.arrays = transfer->fields, .entries = transfer->entries,
                     .transport = shared ? MTN_TRANSPORT_AUTO : MTN_TRANSPORT_P2P);
    for (int end = transfer->repeated < 0 ? SOURCE : TARGET; end <= TARGET; end++) {
        mtn_plan *toward = &transfer->toward[end];
        *toward = *plan;
        if (!(toward->links = mtn_duplicate(ctx, plan->links, plan->link_count, sizeof(mtn_link))))
            return;
        select_round(transfer, end, 0);
        if ((transfer->into[end] = mtn_exchange_create(toward, &together)))
            transfer->into[end]->targets = transfer->to;
    }
    for (int end = SOURCE; end <= TARGET; end++)
        transfer->generations[end] = transfer->ends[end]->generation;
}

static void disconnect_ends(mtn_transfer *transfer) {
    for (int end = SOURCE; end <= TARGET; end++) {
        mtn_exchange_destroy(transfer->into[end]);
        mtn_free(transfer->ctx, transfer->toward[end].links);
        transfer->into[end] = NULL;
        transfer->toward[end].links = NULL;
    }
    mtn_plan_destroy(transfer->plan);
}

mtn_transfer *mtn_transfer_create(mtn_context *ctx, const mtn_transfer_desc *desc) {
    MTN_COLLECTIVE(ctx);
    mtn_transfer_desc wanted;
    if (!mtn_desc_copy(ctx, &wanted, sizeof wanted, desc))
        return NULL;
    const int fields = wanted.fields ? wanted.fields : 1;
    /* A rank that owns nothing may have no map to show. */
    const bool mapped = mtn_all_max(ctx, wanted.source_ids != NULL);
    if (!wanted.source || !wanted.target || wanted.source->ctx != ctx || wanted.target->ctx != ctx)
        mtn_fail(ctx, MTN_FAILED,
                 "a transfer needs a `source` and a `target` of its own context; between teams, "
                 "use a stream");
    else if (mapped && !wanted.source_ids && wanted.target->owned > 0)
        mtn_fail(ctx, MTN_FAILED, "rank %d gave a transfer no `source_ids`, but others did",
                 ctx->rank);
    else if (fields < 0)
        mtn_fail(ctx, MTN_FAILED, "a transfer cannot have %d `fields`", fields);
    mtn_transfer *transfer = mtn_alloc(ctx, 1, sizeof *transfer);
    mtn_entry *entries = mtn_alloc(ctx, fields, sizeof *entries);
    if (!entries)
        return NULL;
    for (int k = 0; k < fields; k++)
        entries[k] = wanted.entries ? wanted.entries[k] : (mtn_entry){MTN_DOUBLE, 1};
    *transfer = (mtn_transfer){ctx,
                               {wanted.source, wanted.target},
                               .fields = fields,
                               .entries = entries,
                               .mapped = mapped,
                               .from = mtn_alloc(ctx, fields, sizeof(void *)),
                               .to = mtn_alloc(ctx, fields, sizeof(void *))};
    connect_ends(transfer, wanted.source_ids);
    return mtn_agree(ctx) ? transfer : NULL;
}

void mtn_transfer_destroy(mtn_transfer *transfer) {
    if (!transfer)
        return;
    disconnect_ends(transfer);
    mtn_free(transfer->ctx, transfer->entries);
    mtn_free(transfer->ctx, transfer->from);
    mtn_free(transfer->ctx, transfer->to);
    mtn_free(transfer->ctx, transfer);
}

static void check_fields(const mtn_transfer *transfer, int end, mtn_field *const *fields) {
    mtn_context *ctx = transfer->ctx;
    for (int k = 0; k < transfer->fields && mtn_ok(ctx); k++) {
        const mtn_field *field = fields ? fields[k] : NULL;
        const mtn_entry entry = transfer->entries[k];
        if (!field || field->layout != transfer->ends[end])
            mtn_fail(
                ctx, MTN_FAILED,
                "field \"%s\" is not on the transfer's %s; the fields to be written come first",
                field ? field->name : "NULL", END_NAMES[end]);
        else if (field->entry.type != entry.type || field->entry.components != entry.components)
            mtn_fail(ctx, MTN_FAILED,
                     "field \"%s\" differs in type or components from the transfer's `entries[%d]`",
                     field->name, k);
        mtn_field_mark(field, NULL);
        mtn_field_note(field, MTN_PERHAPS_READ);
    }
}

static void take_rounds(mtn_transfer *transfer, int end) {
    for (int64_t round = 0; round < transfer->rounds && mtn_ok(transfer->ctx); round++) {
        select_round(transfer, end, round);
        mtn_exchange_begin(transfer->into[end], transfer->from);
        mtn_exchange_end(transfer->into[end]);
    }
}

void mtn_transfer_arrays(mtn_transfer *transfer, bool forward, void *to, void *from) {
    transfer->from[0] = from;
    transfer->to[0] = to;
    take_rounds(transfer, forward ? TARGET : SOURCE);
}

static void copy_into(mtn_transfer *transfer, int end, mtn_field *const *to,
                      mtn_field *const *from) {
    mtn_context *ctx = transfer->ctx;
    check_fields(transfer, end, to);
    check_fields(transfer, !end, from);
    if (!mtn_ok(ctx))
        return;
    const bool moved = transfer->generations[SOURCE] != transfer->ends[SOURCE]->generation ||
                       transfer->generations[TARGET] != transfer->ends[TARGET]->generation;
    if (moved && transfer->mapped) {
        mtn_fail(
            ctx, MTN_FAILED,
            "a container has moved since a transfer with `source_ids` was made; make it again");
    } else if (moved) {
        disconnect_ends(transfer);
        connect_ends(transfer, NULL);
    } else if (end == SOURCE && transfer->repeated >= 0) {
        mtn_fail(ctx, MTN_FAILED,
                 "a transfer cannot go backward, as its map names id %lld more than once; to add "
                 "the values up, use an mtn_accumulator",
                 (long long)transfer->repeated);
    }
    if (!mtn_ok(ctx))
        return;
    for (int k = 0; k < transfer->fields; k++) {
        transfer->from[k] = from[k]->data;
        transfer->to[k] = to[k]->data;
        mtn_field_changed(to[k]);
    }
    take_rounds(transfer, end);
}

void mtn_transfer_forward(mtn_transfer *transfer, mtn_field *const *to, mtn_field *const *from) {
    MTN_COLLECTIVE(transfer ? transfer->ctx : NULL);
    if (transfer)
        copy_into(transfer, TARGET, to, from);
}

void mtn_transfer_backward(mtn_transfer *transfer, mtn_field *const *to, mtn_field *const *from) {
    MTN_COLLECTIVE(transfer ? transfer->ctx : NULL);
    if (transfer)
        copy_into(transfer, SOURCE, to, from);
}
