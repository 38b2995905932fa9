/* Builds a plan from what each rank knows about its own ghosts. */
#include "plan.h"

#include "router.h"
#include <limits.h>
#include <stdlib.h>
#include <string.h>

typedef struct mtn_kept_exchange {
    struct mtn_kept_exchange *next;
    mtn_exchange *exchange;
    int count;
    mtn_entry entries[];
} mtn_kept_exchange;

static void release_plan(void *resource) {
    mtn_plan *plan = resource;
    if (plan->neighbourhood != MPI_COMM_NULL && mtn_ok(plan->ctx))
        MPI_Comm_free(&plan->neighbourhood);
}

/* Walks a delivery of slots, parcel by parcel. */
typedef struct {
    const mtn_parcel *parcel;
    int parcels_left;
    const int64_t *slots;
} cursor;

static int next_rank(const cursor *at) {
    return at->parcels_left > 0 ? at->parcel->rank : INT_MAX;
}

static mtn_slots take_slots(mtn_context *ctx, cursor *at, int rank) {
    if (next_rank(at) != rank)
        return mtn_slots_create(ctx, 0, NULL);
    const mtn_slots list = mtn_slots_create(ctx, at->parcel->count, at->slots);
    *at = (cursor){at->parcel + 1, at->parcels_left - 1, at->slots + list.count};
    return list;
}

mtn_plan *mtn_plan_of_links(mtn_context *ctx, int count, mtn_link *links) {
    mtn_plan *plan = mtn_alloc_resource(ctx, sizeof *plan, release_plan);
    if (!plan)
        return NULL;
    *plan = (mtn_plan){ctx, count, links, .neighbourhood = MPI_COMM_NULL};
    for (mtn_link *link = links; link < links + count; link++) {
        link->on_node = link->rank != ctx->rank &&
                        bsearch(&link->rank, ctx->node_members, (size_t)ctx->node_ranks,
                                sizeof link->rank, mtn_compare_ranks);
        plan->any_on_node |= link->on_node;
    }
    plan->any_on_node = mtn_all_max(ctx, plan->any_on_node);
    return mtn_ok(ctx) ? plan : NULL;
}

static mtn_plan *link_up(mtn_context *ctx, const mtn_delivery *owned, const mtn_delivery *ghosts) {
    cursor given = {owned->parcels, owned->parcel_count, owned->records};
    cursor taken = {ghosts->parcels, ghosts->parcel_count, ghosts->records};
    mtn_link *links = mtn_alloc(ctx, given.parcels_left + taken.parcels_left, sizeof *links);
    int count = 0;
    while (mtn_ok(ctx) && given.parcels_left + taken.parcels_left > 0) {
        mtn_link *link = &links[count++];
        link->rank = (int)mtn_min(next_rank(&given), next_rank(&taken));
        link->owned = take_slots(ctx, &given, link->rank);
        link->ghosts = take_slots(ctx, &taken, link->rank);
    }
    return mtn_plan_of_links(ctx, count, links);
}

static mtn_delivery group_by_owner(mtn_context *ctx, int64_t count, const int64_t *slots,
                                   const int *owners) {
    for (int64_t k = 0; k < count && mtn_ok(ctx); k++)
        if (slots[k] < 0)
            mtn_fail(ctx, MTN_FAILED, "mtn_plan_create: ghost %lld has a negative slot",
                     (long long)k);
    return mtn_group_records(ctx, count, sizeof *slots, slots, owners, NULL);
}

mtn_plan *mtn_plan_create(mtn_context *ctx, int64_t ghosts, const int64_t *slots, const int *owners,
                          const int64_t *owner_slots) {
    MTN_COLLECTIVE(ctx);
    mtn_options_close(ctx);
    if (!mtn_ok(ctx))
        return NULL;
    MTN_SCRATCH_DELIVERY mtn_delivery owned =
        mtn_deliver_packed(ctx, group_by_owner(ctx, ghosts, owner_slots, owners), sizeof(int64_t));
    MTN_SCRATCH_DELIVERY mtn_delivery held = group_by_owner(ctx, ghosts, slots, owners);
    return link_up(ctx, &owned, &held);
}

mtn_exchange *mtn_plan_exchange(mtn_plan *plan, int count, const mtn_entry *entries) {
    if (!plan)
        return NULL;
    const size_t size = (size_t)count * sizeof *entries;
    for (const mtn_kept_exchange *kept = plan->kept; kept; kept = kept->next)
        if (kept->count == count && memcmp(kept->entries, entries, size) == 0)
            return kept->exchange;
    const mtn_exchange_desc together =
        MTN_EXCHANGE(.arrays = count, .entries = entries,
                     .transport = plan->short_lived ? MTN_TRANSPORT_P2P : MTN_TRANSPORT_AUTO);
    mtn_exchange *exchange = mtn_exchange_create(plan, &together);
    mtn_kept_exchange *kept = mtn_alloc(plan->ctx, 1, sizeof *kept + size);
    if (!kept)
        return NULL;
    *kept = (mtn_kept_exchange){plan->kept, exchange, count};
    memcpy(kept->entries, entries, size);
    plan->kept = kept;
    return exchange;
}

void mtn_plan_destroy(mtn_plan *plan) {
    if (!plan)
        return;
    while (plan->kept) {
        mtn_kept_exchange *kept = plan->kept;
        plan->kept = kept->next;
        mtn_exchange_destroy(kept->exchange);
        mtn_free(plan->ctx, kept);
    }
    for (int k = 0; k < plan->link_count; k++) {
        mtn_slots_free(plan->ctx, &plan->links[k].owned);
        mtn_slots_free(plan->ctx, &plan->links[k].ghosts);
    }
    mtn_free(plan->ctx, plan->links);
    mtn_free(plan->ctx, plan);
}

void mtn_plan_copy(const mtn_plan *plan, size_t entry_size, const void *from, void *to) {
    if (!plan)
        return;
    mtn_context *ctx = plan->ctx;
    mtn_delivery out = {.parcels = mtn_alloc(ctx, plan->link_count, sizeof(mtn_parcel))};
    for (int k = 0; out.parcels && k < plan->link_count; k++) {
        out.parcels[out.parcel_count++] =
            (mtn_parcel){plan->links[k].rank, plan->links[k].owned.count};
        out.count += out.parcels[k].count;
    }
    char *next = out.records = mtn_alloc(ctx, out.count, entry_size);
    for (int k = 0; next && k < plan->link_count; k++) {
        mtn_slots_pack(&plan->links[k].owned, entry_size, from, next, ctx->threads);
        next += (size_t)plan->links[k].owned.count * entry_size;
    }
    MTN_SCRATCH_DELIVERY mtn_delivery in = mtn_deliver_packed(ctx, out, entry_size);
    next = in.records;
    for (int k = 0; next && k < plan->link_count; k++) {
        mtn_slots_unpack(&plan->links[k].ghosts, entry_size, next, to, ctx->threads);
        next += (size_t)plan->links[k].ghosts.count * entry_size;
    }
}
