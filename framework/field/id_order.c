/* Moves entries between a layout's slots and the ranks' blocks of ids, in runs of ids. */
#include "layout.h"

#include <string.h>

typedef enum { IN_SLOTS, IN_BLOCK } arrangement;

/* Entries that are consecutive both in their owner's slots and in one rank's block of ids. */
typedef struct {
    int64_t start[2], count; /* `start` is by arrangement */
} id_run;

static void refuse_ids(mtn_context *ctx) {
    mtn_fail(ctx, MTN_FAILED, "ids must run from 0 without gaps or repeats to be put in order");
}

/* Returns the number of runs, and lists them with their blocks' ranks unless `runs` is NULL. */
static int64_t find_runs(const mtn_layout *layout, id_run *runs, int *homes) {
    const int64_t spans = mtn_layout_span_count(layout);
    int64_t found = 0, first = 0, end = 0;
    int home = 0;
    for (int64_t index = 0; index < spans; index++) {
        const mtn_span span = mtn_layout_span(layout, index);
        for (int64_t k = 0, count; k < span.count; k += count, found++) {
            const int64_t id = mtn_span_id(span, k);
            if (id < first || id >= end) {
                home = mtn_block_of(layout->total, layout->ctx->ranks, id);
                first = mtn_block_start(layout->total, layout->ctx->ranks, home);
                end = mtn_block_start(layout->total, layout->ctx->ranks, home + 1);
            }
            const int64_t most = mtn_min(span.count - k, end - id);
            count = span.ids ? 1 : most;
            while (count < most && mtn_span_id(span, k + count) == id + count)
                count++;
            if (runs) {
                runs[found] = (id_run){{span.slot + k, id - first}, count};
                homes[found] = home;
            }
        }
    }
    return found;
}

static mtn_delivery runs_by_home(const mtn_layout *layout) {
    mtn_context *ctx = layout->ctx;
    if (layout->total != layout->id_end)
        refuse_ids(ctx);
    const int64_t count = mtn_ok(ctx) ? find_runs(layout, NULL, NULL) : 0;
    id_run *runs = mtn_alloc(ctx, count, sizeof *runs);
    int *homes = mtn_alloc(ctx, count, sizeof *homes);
    if (!homes)
        return (mtn_delivery){0};
    find_runs(layout, runs, homes);
    int64_t *positions;
    const mtn_delivery grouped =
        mtn_group_records(ctx, count, sizeof *runs, runs, homes, &positions);
    mtn_free(ctx, positions);
    mtn_free(ctx, homes);
    mtn_free(ctx, runs);
    return grouped;
}

static void check_cover(mtn_context *ctx, const mtn_delivery *arrived, int64_t block_size) {
    bool *seen = mtn_alloc(ctx, block_size, sizeof *seen), repeat = false;
    const id_run *runs = arrived->records;
    int64_t covered = 0;
    for (int64_t r = 0; seen && r < arrived->count; r++)
        for (int64_t k = 0; k < runs[r].count; k++, covered++) {
            repeat |= seen[runs[r].start[IN_BLOCK] + k];
            seen[runs[r].start[IN_BLOCK] + k] = true;
        }
    if (repeat || covered != block_size)
        refuse_ids(ctx);
    mtn_free(ctx, seen);
}

/* The entries of the runs that go to other ranks, in parcels. */
static mtn_delivery pack(mtn_context *ctx, const mtn_delivery *runs, arrangement from, size_t size,
                         const char *source) {
    mtn_delivery packed = {.parcels = mtn_alloc(ctx, runs->parcel_count, sizeof(mtn_parcel))};
    const id_run *run = runs->records;
    for (int p = 0; packed.parcels && p < runs->parcel_count; p++) {
        mtn_parcel parcel = {runs->parcels[p].rank, 0};
        for (int64_t r = 0; r < runs->parcels[p].count; r++, run++)
            parcel.count += parcel.rank == ctx->rank ? 0 : run->count;
        packed.parcels[packed.parcel_count++] = parcel;
        packed.count += parcel.count;
    }
    char *next = packed.records = mtn_alloc(ctx, packed.count, size);
    run = runs->records;
    for (int p = 0; next && p < runs->parcel_count; run += runs->parcels[p++].count)
        for (int64_t r = 0; runs->parcels[p].rank != ctx->rank && r < runs->parcels[p].count; r++)
            next = mempcpy(next, source + (size_t)run[r].start[from] * size,
                           (size_t)run[r].count * size);
    return packed;
}

static void rearrange(const mtn_layout *layout, size_t size, arrangement from, const char *source,
                      char *target) {
    mtn_context *ctx = layout->ctx;
    const arrangement to = from == IN_SLOTS ? IN_BLOCK : IN_SLOTS;
    mtn_delivery runs[2] = {[IN_SLOTS] = runs_by_home(layout)};
    runs[IN_BLOCK] = mtn_deliver(ctx, runs[IN_SLOTS].parcel_count, runs[IN_SLOTS].parcels,
                                 sizeof(id_run), runs[IN_SLOTS].records);
    if (layout->ids)
        check_cover(ctx, &runs[IN_BLOCK], mtn_block_size(layout->total, ctx->ranks, ctx->rank));
    mtn_delivery packed = pack(ctx, &runs[from], from, size, source);
    mtn_delivery arrived =
        mtn_deliver(ctx, packed.parcel_count, packed.parcels, size, packed.records);
    mtn_delivery_free(ctx, &packed);

    const char *next = arrived.records;
    const id_run *run = runs[to].records;
    for (int p = 0; p < runs[to].parcel_count && mtn_ok(ctx); run += runs[to].parcels[p++].count) {
        const mtn_parcel parcel = runs[to].parcels[p];
        if (parcel.rank == ctx->rank) {
#pragma omp parallel for num_threads(mtn_layout_threads(layout))
            for (int64_t r = 0; r < parcel.count; r++)
                memcpy(target + (size_t)run[r].start[to] * size,
                       source + (size_t)run[r].start[from] * size, (size_t)run[r].count * size);
            continue;
        }
        for (int64_t r = 0; r < parcel.count; next += (size_t)run[r++].count * size)
            memcpy(target + (size_t)run[r].start[to] * size, next, (size_t)run[r].count * size);
    }
    mtn_delivery_free(ctx, &arrived);
    mtn_delivery_free(ctx, &runs[IN_SLOTS]);
    mtn_delivery_free(ctx, &runs[IN_BLOCK]);
}

/* Where particles were removed, the place of an id among those that are left stands in for it. */
static void rearrange_closing_gaps(const mtn_layout *layout, size_t size, arrangement from,
                                   const char *source, char *target) {
    mtn_layout closed = *layout;
    int64_t *places = NULL;
    if (layout->container_kind == MTN_IN_PARTICLES && layout->total != layout->id_end) {
        closed.ids = places = mtn_layout_sum_below(layout, NULL);
        closed.id_end = layout->total;
    }
    rearrange(&closed, size, from, source, target);
    mtn_free(layout->ctx, places);
}

void *mtn_layout_to_id_order(const mtn_layout *layout, size_t entry_size, const void *values) {
    if (!layout)
        return NULL;
    mtn_context *ctx = layout->ctx;
    void *ordered =
        mtn_alloc(ctx, mtn_block_size(layout->total, ctx->ranks, ctx->rank), entry_size);
    rearrange_closing_gaps(layout, entry_size, IN_SLOTS, values, ordered);
    return mtn_ok(ctx) ? ordered : NULL;
}

void mtn_layout_from_id_order(const mtn_layout *layout, size_t entry_size, const void *ordered,
                              void *values) {
    if (layout)
        rearrange_closing_gaps(layout, entry_size, IN_BLOCK, ordered, values);
}
