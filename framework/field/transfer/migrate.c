/* Moves the entries of a layout's fields between ranks and between slots, one array at a time. */
#include "migrate.h"

#include "directory.h"
#include <string.h>

/* The ids, or a field's values. */
typedef struct {
    void **data;
    size_t size;
    mtn_field *next;
} column;

static column first_column(mtn_layout *layout) {
    return (column){(void **)&layout->ids, sizeof *layout->ids, layout->fields};
}

static column next_column(column last) {
    mtn_field *field = last.next;
    return field ? (column){&field->data, field->entry_size, field->next} : (column){0};
}

/* After an error the old array stays, so that a pointer to it is still good. */
static void replace(mtn_context *ctx, column of, void *data) {
    if (!mtn_ok(ctx))
        return;
    mtn_free(ctx, *of.data);
    *of.data = data;
}

/* The entries of the listed slots, in an array with room for `room`. */
static char *pick(const mtn_layout *layout, column of, int64_t count, const int32_t *slots,
                  int64_t room) {
    char *picked = mtn_alloc(layout->ctx, room, of.size);
    const char *all = *of.data;
    if (!picked)
        return NULL;
#pragma omp parallel for num_threads(mtn_layout_threads(layout))
    for (int64_t k = 0; k < count; k++)
        mtn_copy_record(picked + (size_t)k * of.size, all + (size_t)slots[k] * of.size, of.size);
    return picked;
}

static void set_counts(mtn_layout *layout, int64_t owned, int64_t ghosts) {
    if (owned + ghosts > INT32_MAX)
        mtn_fail(layout->ctx, MTN_FAILED,
                 "a rank holds fewer than 2^31 ids, not %lld and %lld ghosts; use more ranks",
                 (long long)owned, (long long)ghosts);
    if (!mtn_ok(layout->ctx))
        return;
    layout->owned = owned;
    layout->slots = owned + ghosts;
    layout->generation++;
}

void mtn_layout_resize(mtn_layout *layout, int64_t owned, int64_t ghosts) {
    const int64_t kept = mtn_min(layout->owned, owned);
    set_counts(layout, owned, ghosts);
    for (column of = first_column(layout); of.data; of = next_column(of)) {
        void *resized = mtn_alloc(layout->ctx, owned + ghosts, of.size);
        if (resized)
            memcpy(resized, *of.data, (size_t)kept * of.size);
        replace(layout->ctx, of, resized);
    }
}

void mtn_layout_reorder(mtn_layout *layout, const mtn_keyed *order) {
    const int64_t owned = layout->owned;
    MTN_SCRATCH int32_t *slots = mtn_alloc(layout->ctx, owned, sizeof *slots);
    if (!slots)
        return;
#pragma omp parallel for num_threads(mtn_layout_threads(layout))
    for (int64_t k = 0; k < owned; k++)
        slots[k] = (int32_t)order[k].value;
    for (column of = first_column(layout); of.data; of = next_column(of))
        replace(layout->ctx, of, pick(layout, of, owned, slots, mtn_room_for(owned)));
    set_counts(layout, owned, 0);
}

/* What happens to each array on this rank. */
typedef struct {
    mtn_delivery leavers; /* the slots that go to other ranks, in parcels */
    int64_t shifted;      /* entries that take another slot here */
    int32_t (*shifts)[2]; /* from and to */

    /* Either the first `staying` slots are reused in place, and arrivals follow them, or there is a
     * new array with a slot listed for each arrival. */
    int64_t staying;
    mtn_delivery landing;
    bool in_place;
} migration;

/* Returns the number of entries that the column has now. */
static int64_t move_column(mtn_layout *layout, column of, const migration *plan) {
    mtn_context *ctx = layout->ctx;
    const mtn_delivery *leavers = &plan->leavers;
    char *sent = pick(layout, of, leavers->count, leavers->records, leavers->count);
    MTN_SCRATCH_DELIVERY mtn_delivery arrived =
        mtn_deliver(ctx, leavers->parcel_count, leavers->parcels, of.size, sent);
    mtn_free(ctx, sent);
    const int64_t count = (plan->in_place ? plan->staying : plan->shifted) + arrived.count;
    const int64_t room = (int64_t)(mtn_allocated_size(*of.data) / of.size);
    char *old = *of.data, *data = old;
    if (!plan->in_place)
        mtn_layout_touch(layout, data = mtn_alloc(ctx, count, of.size), of.size);
    else if (count > room || mtn_room_for(count) < room / 2)
        data = mtn_alloc(ctx, mtn_room_for(count), of.size);
    if (!mtn_ok(ctx))
        return 0;
    if (data != old)
        memcpy(data, old, (size_t)plan->staying * of.size);
#pragma omp parallel for num_threads(mtn_layout_threads(layout))
    for (int64_t k = 0; k < plan->shifted; k++)
        mtn_copy_record(data + (size_t)plan->shifts[k][1] * of.size,
                        old + (size_t)plan->shifts[k][0] * of.size, of.size);
    if (data != old)
        replace(ctx, of, data);
    const int32_t *landing = plan->landing.records;
    if (!plan->in_place) {
#pragma omp parallel for num_threads(mtn_layout_threads(layout))
        for (int64_t k = 0; k < arrived.count; k++)
            mtn_copy_record(data + (size_t)landing[k] * of.size,
                            (char *)arrived.records + (size_t)k * of.size, of.size);
    } else if (arrived.count > 0) {
        memcpy(data + (size_t)plan->staying * of.size, arrived.records,
               (size_t)arrived.count * of.size);
    }
    return count;
}

static void free_migration(mtn_context *ctx, migration *plan) {
    mtn_delivery_free(ctx, &plan->leavers);
    mtn_delivery_free(ctx, &plan->landing);
    mtn_free(ctx, plan->shifts);
}

static mtn_delivery list_leavers(const mtn_layout *layout, const int *owners) {
    mtn_context *ctx = layout->ctx;
    MTN_SCRATCH int32_t *slots = mtn_alloc(ctx, layout->owned, sizeof *slots);
    MTN_SCRATCH int *ranks = mtn_alloc(ctx, layout->owned, sizeof *ranks);
    int64_t count = 0;
    for (int64_t slot = 0; ranks && slot < layout->owned; slot++)
        if (owners[slot] != ctx->rank && owners[slot] != -1) {
            slots[count] = (int32_t)slot;
            ranks[count++] = owners[slot];
        }
    return mtn_group_records(ctx, count, sizeof *slots, slots, ranks, NULL);
}

/* The stayers in the last slots take the places of those that leave the first. */
static migration plan_compaction(const mtn_layout *layout, const int *owners) {
    const int rank = layout->ctx->rank;
    migration plan = {.in_place = true};
    if (!mtn_ok(layout->ctx))
        return plan;
    for (int64_t slot = 0; slot < layout->owned; slot++)
        plan.staying += owners[slot] == rank;
    plan.shifts = mtn_alloc(layout->ctx, layout->owned - plan.staying, sizeof *plan.shifts);
    for (int64_t from = plan.staying, to = 0; plan.shifts && from < layout->owned; from++) {
        if (owners[from] != rank)
            continue;
        while (owners[to] == rank)
            to++;
        plan.shifts[plan.shifted][0] = (int32_t)from;
        plan.shifts[plan.shifted++][1] = (int32_t)to++;
    }
    return plan;
}

int64_t mtn_layout_send(mtn_layout *layout, int *owners) {
    mtn_context *ctx = layout->ctx;
    mtn_layout_forget_plan(layout);
    migration plan = plan_compaction(layout, owners);
    int64_t owned = layout->owned;
    if (mtn_all_max(ctx, layout->owned - plan.staying) > 0) {
        plan.leavers = list_leavers(layout, owners);
        for (column of = first_column(layout); of.data; of = next_column(of))
            owned = move_column(layout, of, &plan);
    }
    for (int64_t k = 0; k < plan.shifted; k++)
        owners[plan.shifts[k][0]] = plan.shifts[k][1];
    set_counts(layout, owned, 0);
    free_migration(ctx, &plan);
    return plan.staying;
}

/* Asks the owners in `old` for the ids of all the slots of `next`. */
static migration plan_fetch(const mtn_layout *old, const mtn_layout *next) {
    mtn_context *ctx = old->ctx;
    mtn_owners book = mtn_owners_open(old, "");
    MTN_SCRATCH int *ranks = NULL;
    int64_t *found = mtn_owners_find(&book, next->slots, next->ids, &ranks), asked = 0;
    mtn_owners_close(&book);
    migration plan = {.shifts = mtn_alloc(ctx, next->slots, sizeof *plan.shifts)};
    MTN_SCRATCH int32_t *from = mtn_alloc(ctx, next->slots, sizeof *from);
    MTN_SCRATCH int32_t *to = mtn_alloc(ctx, next->slots, sizeof *to);
    for (int32_t slot = 0; to && slot < next->slots; slot++)
        if (ranks[slot] == ctx->rank) {
            plan.shifts[plan.shifted][0] = (int32_t)found[slot];
            plan.shifts[plan.shifted++][1] = slot;
        } else {
            from[asked] = (int32_t)found[slot];
            to[asked] = slot;
            ranks[asked++] = ranks[slot];
        }
    mtn_free(ctx, found);
    plan.leavers = mtn_deliver_packed(
        ctx, mtn_group_records(ctx, asked, sizeof *from, from, ranks, NULL), sizeof *from);
    plan.landing = mtn_group_records(ctx, asked, sizeof *to, to, ranks, NULL);
    return plan;
}

void mtn_layout_move(mtn_layout *layout, int64_t owned, const int64_t *owned_ids, int64_t ghosts,
                     const int64_t *ghost_ids) {
    if (!layout || !mtn_ok(layout->ctx))
        return;
    mtn_context *ctx = layout->ctx;
    mtn_layout_forget_plan(layout);
    mtn_layout *next = mtn_layout_of_distinct(ctx, owned, owned_ids, ghosts, ghost_ids);
    if (!next)
        return;
    migration plan = layout->fields ? plan_fetch(layout, next) : (migration){0};
    replace(ctx, first_column(layout), next->ids);
    set_counts(layout, owned, ghosts);
    layout->total = next->total;
    layout->id_end = next->id_end;
    mtn_free(ctx, next);
    for (column of = next_column(first_column(layout)); of.data; of = next_column(of))
        move_column(layout, of, &plan);
    free_migration(ctx, &plan);
}
