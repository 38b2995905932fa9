/* Moves particles between ranks and between slots, one array at a time. */
#include "particles.h"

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
    for (int64_t k = 0; k < count; k++) {
        char *to = picked + (size_t)k * of.size;
        const char *from = all + (size_t)slots[k] * of.size;
        /* A copy of a size that the compiler knows needs no call. */
        if (of.size == 8)
            memcpy(to, from, 8);
        else if (of.size == 24)
            memcpy(to, from, 24);
        else
            memcpy(to, from, of.size);
    }
    return picked;
}

static void set_counts(mtn_layout *layout, int64_t owned, int64_t ghosts) {
    if (owned + ghosts > INT32_MAX)
        mtn_fail(layout->ctx, MTN_FAILED,
                 "a rank holds fewer than 2^31 particles, not %lld and %lld ghosts; use more ranks",
                 (long long)owned, (long long)ghosts);
    if (!mtn_ok(layout->ctx))
        return;
    layout->owned = owned;
    layout->slots = owned + ghosts;
    layout->generation++;
}

void mtn_particles_resize(mtn_particles *particles, int64_t owned, int64_t ghosts) {
    mtn_layout *layout = particles->layout;
    const int64_t kept = mtn_min(layout->owned, owned);
    set_counts(layout, owned, ghosts);
    for (column of = first_column(layout); of.data; of = next_column(of)) {
        void *resized = mtn_alloc(layout->ctx, owned + ghosts, of.size);
        if (resized)
            memcpy(resized, *of.data, (size_t)kept * of.size);
        replace(layout->ctx, of, resized);
    }
}

void mtn_particles_reorder(mtn_particles *particles, const mtn_keyed *order) {
    mtn_layout *layout = particles->layout;
    const int64_t owned = layout->owned;
    int32_t *slots = mtn_alloc(layout->ctx, owned, sizeof *slots);
    if (!slots)
        return;
#pragma omp parallel for num_threads(mtn_layout_threads(layout))
    for (int64_t k = 0; k < owned; k++)
        slots[k] = (int32_t)order[k].value;
    for (column of = first_column(layout); of.data; of = next_column(of))
        replace(layout->ctx, of, pick(layout, of, owned, slots, mtn_room_for(owned)));
    set_counts(layout, owned, 0);
    mtn_free(layout->ctx, slots);
}

/* The slots that go to other ranks, in parcels. */
static mtn_delivery list_leavers(const mtn_layout *layout, const int *owners) {
    mtn_context *ctx = layout->ctx;
    int32_t *slots = mtn_alloc(ctx, layout->owned, sizeof *slots);
    int *ranks = mtn_alloc(ctx, layout->owned, sizeof *ranks);
    int64_t count = 0;
    for (int64_t slot = 0; ranks && slot < layout->owned; slot++)
        if (owners[slot] != ctx->rank && owners[slot] != -1) {
            slots[count] = (int32_t)slot;
            ranks[count++] = owners[slot];
        }
    const mtn_delivery leavers = mtn_group_records(ctx, count, sizeof *slots, slots, ranks, NULL);
    mtn_free(ctx, ranks);
    mtn_free(ctx, slots);
    return leavers;
}

/* The stayers in the last slots take the places of those that leave the first. */
typedef struct {
    int64_t staying, count;
    int32_t (*slots)[2]; /* from and to */
} compaction;

static compaction plan_compaction(const mtn_layout *layout, const int *owners) {
    const int rank = layout->ctx->rank;
    compaction plan = {0};
    if (!mtn_ok(layout->ctx))
        return plan;
    for (int64_t slot = 0; slot < layout->owned; slot++)
        plan.staying += owners[slot] == rank;
    plan.slots = mtn_alloc(layout->ctx, layout->owned - plan.staying, sizeof *plan.slots);
    for (int64_t from = plan.staying, to = 0; plan.slots && from < layout->owned; from++) {
        if (owners[from] != rank)
            continue;
        while (owners[to] == rank)
            to++;
        plan.slots[plan.count][0] = (int32_t)from;
        plan.slots[plan.count++][1] = (int32_t)to++;
    }
    return plan;
}

/* Returns the number of entries that the column has now. */
static int64_t move_column(mtn_layout *layout, column of, const compaction *plan,
                           const mtn_delivery *leavers) {
    mtn_context *ctx = layout->ctx;
    char *sent = pick(layout, of, leavers->count, leavers->records, leavers->count);
    mtn_delivery arrived = mtn_deliver(ctx, leavers->parcel_count, leavers->parcels, of.size, sent);
    mtn_free(ctx, sent);
    char *data = *of.data;
    if (!mtn_ok(ctx))
        return 0;
#pragma omp parallel for num_threads(mtn_layout_threads(layout))
    for (int64_t k = 0; k < plan->count; k++)
        memcpy(data + (size_t)plan->slots[k][1] * of.size,
               data + (size_t)plan->slots[k][0] * of.size, of.size);
    const int64_t count = plan->staying + arrived.count;
    const int64_t room = (int64_t)(mtn_allocated_size(data) / of.size);
    if (count > room || mtn_room_for(count) < room / 2) {
        char *resized = mtn_alloc(ctx, mtn_room_for(count), of.size);
        if (resized)
            memcpy(resized, data, (size_t)plan->staying * of.size);
        replace(ctx, of, data = resized);
    }
    if (mtn_ok(ctx) && arrived.count > 0)
        memcpy(data + (size_t)plan->staying * of.size, arrived.records,
               (size_t)arrived.count * of.size);
    mtn_delivery_free(ctx, &arrived);
    return count;
}

int64_t mtn_particles_move(mtn_particles *particles, int *owners) {
    mtn_context *ctx = particles->ctx;
    mtn_layout *layout = particles->layout;
    mtn_layout_forget_plan(layout);
    const compaction plan = plan_compaction(layout, owners);
    int64_t owned = layout->owned;
    if (mtn_all_max(ctx, layout->owned - plan.staying) > 0) {
        mtn_delivery leavers = list_leavers(layout, owners);
        for (column of = first_column(layout); of.data; of = next_column(of))
            owned = move_column(layout, of, &plan, &leavers);
        mtn_delivery_free(ctx, &leavers);
    }
    for (int64_t k = 0; k < plan.count; k++)
        owners[plan.slots[k][0]] = plan.slots[k][1];
    set_counts(layout, owned, 0);
    mtn_free(ctx, plan.slots);
    return plan.staying;
}
