/* Copies fields between two layouts, by a plan whose "ghosts" are the target's owned slots. */
#include "directory.h"
#include "exchange/channel.h"
#include <muntin/transfer.h>

enum { SOURCE, TARGET };
static const char *const END_NAMES[] = {"source", "target"};

struct mtn_transfer {
    mtn_context *ctx;
    const mtn_layout *ends[2];
    int64_t generations[2];
    int fields;
    mtn_entry *entries;
    void **arrays;
    bool mapped;
    int64_t repeated;       /* an id that the map names twice, or -1 */
    mtn_plan *plan, mirror; /* the mirror shares the plan's lists of slots */
    mtn_exchange *into[2];
};

static mtn_plan *plan_of(const mtn_transfer *transfer, const int64_t *source_ids) {
    mtn_context *ctx = transfer->ctx;
    const mtn_layout *target = transfer->ends[TARGET];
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
    mtn_plan *plan = mtn_plan_create(ctx, count, slots, ranks, found);
    return plan;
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

static void connect_ends(mtn_transfer *transfer, const int64_t *source_ids) {
    mtn_plan *plan = transfer->plan = plan_of(transfer, source_ids);
    if (!plan)
        return;
    transfer->repeated = transfer->mapped ? id_sent_twice(plan, transfer->ends[SOURCE]) : -1;
    transfer->mirror = *plan;
    mtn_link *links = transfer->mirror.links =
        mtn_duplicate(plan->ctx, plan->links, plan->link_count, sizeof *links);
    for (int k = 0; links && k < plan->link_count; k++) {
        links[k].owned = plan->links[k].ghosts;
        links[k].ghosts = plan->links[k].owned;
    }
    const mtn_exchange_desc together =
        MTN_EXCHANGE(.arrays = transfer->fields, .entries = transfer->entries,
                     .transport = MTN_TRANSPORT_P2P);
    transfer->into[TARGET] = mtn_exchange_create(plan, &together);
    transfer->into[SOURCE] =
        transfer->repeated < 0 ? mtn_exchange_create(&transfer->mirror, &together) : NULL;
    for (int end = SOURCE; end <= TARGET; end++)
        transfer->generations[end] = transfer->ends[end]->generation;
}

static void disconnect_ends(mtn_transfer *transfer) {
    mtn_exchange_destroy(transfer->into[SOURCE]);
    mtn_exchange_destroy(transfer->into[TARGET]);
    transfer->into[SOURCE] = transfer->into[TARGET] = NULL;
    mtn_free(transfer->ctx, transfer->mirror.links);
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
                               .arrays = mtn_alloc(ctx, fields, sizeof(void *))};
    connect_ends(transfer, wanted.source_ids);
    return mtn_agree(ctx) ? transfer : NULL;
}

void mtn_transfer_destroy(mtn_transfer *transfer) {
    if (!transfer)
        return;
    disconnect_ends(transfer);
    mtn_free(transfer->ctx, transfer->entries);
    mtn_free(transfer->ctx, transfer->arrays);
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
    mtn_exchange *exchange = transfer->into[end];
    for (int k = 0; k < transfer->fields; k++)
        transfer->arrays[k] = from[k]->data;
    /* By MPI's transport, an exchange packs all as it begins, and unpacks nothing until later. */
    mtn_exchange_begin(exchange, transfer->arrays);
    for (int k = 0; k < transfer->fields; k++) {
        exchange->arrays[k] = to[k]->data;
        mtn_field_changed(to[k]);
    }
    mtn_exchange_end(exchange);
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
