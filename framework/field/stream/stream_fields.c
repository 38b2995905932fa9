/* Fields on streams. Senders only copy their values and ids; the receivers match the ids. */
#include "plan.h"
#include "stream.h"

#include <string.h>

static mtn_item_header header_of(const mtn_field *field) {
    return (mtn_item_header){MTN_ITEM_FIELD, (int64_t)field->entry_size, field->entry.type,
                             field->layout->owned};
}

static void list_owned_ids(const mtn_layout *layout, int64_t *ids) {
    for (int64_t index = 0, spans = mtn_layout_span_count(layout); index < spans; index++) {
        const mtn_span span = mtn_layout_span(layout, index);
        for (int64_t k = 0; k < span.count; k++)
            *ids++ = mtn_span_id(span, k);
    }
}

static void copy_owned(const mtn_field *field, char *packed, bool to_field) {
    for (int64_t index = 0, spans = mtn_layout_span_count(field->layout); index < spans; index++) {
        const mtn_span span = mtn_layout_span(field->layout, index);
        char *slots = (char *)field->data + (size_t)span.slot * field->entry_size;
        const size_t bytes = (size_t)span.count * field->entry_size;
        memcpy(to_field ? slots : packed, to_field ? packed : slots, bytes);
        packed += bytes;
    }
}

static bool check_field(mtn_stream *stream, const mtn_stream_side *side, const mtn_field *field) {
    const mtn_context *home = mtn_field_context(field);
    if (side->team && (!home || home->ranks != side->team->ranks))
        mtn_fail(stream->ctx, MTN_FAILED, "a field on a stream must be made on that end's team");
    return field && mtn_ok(stream->ctx);
}

void mtn_stream_send_field(mtn_stream *stream, const mtn_field *field) {
    mtn_field_note(field, MTN_READ);
    if (!stream || !check_field(stream, &stream->from, field))
        return;
    MTN_COLLECTIVE(stream->ctx);
    mtn_item *item = mtn_stream_reserve(stream, header_of(field));
    if (!item)
        return;
    list_owned_ids(field->layout, item->ids);
    copy_owned(field, item->records, false);
    mtn_stream_post(stream, item);
}

static bool same_ids(int64_t count, const int64_t *ids, int64_t old_count, const int64_t *old) {
    return old && count == old_count && memcmp(ids, old, (size_t)count * sizeof *ids) == 0;
}

/* The plan is kept for as long as neither layout changes. */
static void renew_plan(mtn_stream *stream, const mtn_field *field) {
    mtn_context *team = stream->to.team;
    const int64_t count = stream->arrived.header.count, owned = field->layout->owned;
    const int64_t *arrived = stream->arrived.ids;
    int64_t *ids = mtn_alloc(team, owned, sizeof *ids);
    if (!ids)
        return;
    list_owned_ids(field->layout, ids);
    const bool same = same_ids(count, arrived, stream->planned_from_count, stream->planned_from) &&
                      same_ids(owned, ids, stream->planned_to_count, stream->planned_to);
    mtn_free(team, stream->planned_to);
    stream->planned_to = ids;
    stream->planned_to_count = owned;
    if (mtn_all_min(team, same))
        return;
    mtn_free(team, stream->planned_from);
    stream->planned_from = mtn_duplicate(team, arrived, count, sizeof *arrived);
    stream->planned_from_count = count;
    mtn_layout *sent = mtn_layout_of_distinct(team, count, arrived, 0, NULL);
    if (mtn_layout_total(sent) != field->layout->total)
        mtn_fail(team, MTN_FAILED, "a stream brought a field of %lld ids, but \"%s\" has %lld",
                 (long long)mtn_layout_total(sent), field->name, (long long)field->layout->total);
    mtn_plan_destroy(stream->plan);
    stream->plan = mtn_ok(team) ? mtn_layout_plan_to(sent, owned, ids, 0) : NULL;
    mtn_layout_destroy(sent);
}

bool mtn_stream_receive_field(mtn_stream *stream, mtn_field *field) {
    if (!stream || !check_field(stream, &stream->to, field))
        return false;
    mtn_context *ctx = stream->ctx;
    MTN_COLLECTIVE(ctx);
    const mtn_item_header wanted = header_of(field);
    if (!mtn_stream_take(stream, &wanted))
        return false;
    renew_plan(stream, field);
    MTN_SCRATCH char *packed = mtn_alloc(ctx, field->layout->owned, field->entry_size);
    mtn_plan_copy(stream->plan, field->entry_size, stream->arrived.records, packed);
    if (mtn_ok(ctx))
        copy_owned(field, packed, true);
    mtn_field_changed(field);
    return mtn_ok(ctx);
}
