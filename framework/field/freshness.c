/* Keeps the evidence that a field's ghosts are still as their owners. A program that holds a
 * pointer can write at any time, on any rank, and without a word. */
#include "layout.h"

#include "plan.h"

enum { GLANCES = 8 };

static uint64_t hash_slots(const mtn_field *field, int64_t slot, int64_t count, uint64_t seed) {
    return mtn_hash((const char *)field->data + (size_t)slot * field->entry_size,
                    (size_t)count * field->entry_size, seed);
}

static bool holds_a_value(const mtn_layout *layout, int64_t slot) {
    return layout->ids || mtn_layout_id(layout, slot) >= 0 ||
           (layout->type->ghost_id && layout->type->ghost_id(layout, slot) >= 0);
}

/* A grid's plan also serves fields with one more point on a high side. In other fields that slot is
 * beyond the side, and is set anew in every step. */
static uint64_t hash_row(const mtn_field *field, int64_t slot, int64_t count, uint64_t hash) {
    if (!holds_a_value(field->layout, slot))
        return hash;
    count -= count > 1 && !holds_a_value(field->layout, slot + count - 1);
    return hash_slots(field, slot, count, hash);
}

static uint64_t hash_list(const mtn_field *field, const mtn_slots *list, uint64_t hash) {
    for (int64_t at = 0; list->scattered && at < list->count; at++)
        hash = hash_row(field, list->scattered[at], 1, hash);
    for (int64_t r = 0; !list->scattered && r < list->run_count; r++) {
        const mtn_slot_run *run = &list->runs[r];
        for (int64_t at = run->first, slot = run->slot; at < run[1].first;
             at += run->length, slot += run->stride)
            hash = hash_row(field, slot, mtn_min(run->length, run[1].first - at), hash);
    }
    return hash;
}

/* Of this rank's ghosts, and of its owned values that are ghosts anywhere. */
static uint64_t hash_of_halo(const mtn_field *field) {
    const mtn_plan *plan = field->halo_plan;
    uint64_t hash = 0;
    for (int k = 0; plan && k < plan->link_count; k++)
        hash =
            hash_list(field, &plan->links[k].ghosts, hash_list(field, &plan->links[k].owned, hash));
    return hash;
}

static uint64_t glance(const mtn_field *field) {
    const int64_t owned = field->layout->owned;
    uint64_t hash = 0;
    for (int k = 0; owned > 0 && k < GLANCES; k++)
        hash = hash_slots(field, owned * (2 * k + 1) / (2 * (int64_t)GLANCES), 1, hash);
    return hash;
}

void mtn_field_seal(mtn_field *field) {
    field->sealed = field->relied_on && field->fresh_halo != MTN_HALO_STALE;
    if (field->sealed)
        field->seal = hash_of_halo(field);
}

void mtn_field_fetched(mtn_field *field, const mtn_plan *plan, mtn_halo_depth depth) {
    field->fresh_halo = depth;
    field->halo_plan = plan;
    field->sealed = false;
    if (field->layout->ids) {
        field->fetched = true;
        field->fetch_generation = field->layout->generation;
        field->glance = glance(field);
    }
}

void mtn_field_ghosts_updated(mtn_field *field, const mtn_plan *plan) {
    mtn_field_fetched(field, plan, MTN_HALO_FOR_A_STEP);
    if (field->touched && mtn_ok(field->layout->ctx))
        mtn_field_seal(field);
}

void mtn_field_rely_on_halo(mtn_field *field, int64_t step) {
    if (!field->relied_on)
        mtn_field_changed(field); /* its ghosts came without a seal */
    field->relied_on = true;
    if (field->fresh_halo != MTN_HALO_STALE && field->sealed && field->seal != hash_of_halo(field))
        mtn_fail(field->layout->ctx, MTN_FAILED,
                 "a loop would get a stale ghost of field \"%s\" in step %lld, as rank %d has "
                 "changed it through a pointer; after such a change call mtn_field_update_ghosts, "
                 "or before it mtn_field_edit, on every rank",
                 field->name, (long long)step, field->layout->ctx->rank);
}

bool mtn_field_seems_as_fetched(const mtn_field *field) {
    return field->fetch_generation != field->layout->generation || field->glance == glance(field);
}
