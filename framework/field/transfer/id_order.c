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

/* How many ids from position k of a span on count upwards and are less than `end`. */
static inline int64_t run_length(mtn_span span, int64_t k, int64_t end) {
    const int64_t id = mtn_span_id(span, k), most = mtn_min(span.count - k, end - id);
    int64_t count = span.ids ? 1 : most;
    while (count < most && span.ids[k + count] == id + count)
        count++;
    return count;
}

/* Returns the number of runs in other ranks' blocks, and lists them with those ranks unless `runs`
 * is NULL. */
static int64_t find_runs(const mtn_layout *layout, id_run *runs, int *homes) {
    const int64_t spans = layout->ctx->ranks > 1 ? mtn_layout_span_count(layout) : 0;
    int64_t found = 0, first = 0, end = 0;
    int home = 0;
    for (int64_t index = 0; index < spans; index++) {
        const mtn_span span = mtn_layout_span(layout, index);
        for (int64_t k = 0, count; k < span.count; k += count) {
            const int64_t id = mtn_span_id(span, k);
            if (id < first || id >= end) {
                home = mtn_block_of(layout->total, layout->ctx->ranks, id);
                first = mtn_block_start(layout->total, layout->ctx->ranks, home);
                end = mtn_block_start(layout->total, layout->ctx->ranks, home + 1);
            }
            count = run_length(span, k, end);
            if (runs && home != layout->ctx->rank) {
                runs[found] = (id_run){{span.slot + k, id - first}, count};
                homes[found] = home;
            }
            found += home != layout->ctx->rank;
        }
    }
    return found;
}

static mtn_delivery runs_by_home(const mtn_layout *layout) {
    mtn_context *ctx = layout->ctx;
    if (layout->total != layout->id_end)
        refuse_ids(ctx);
    const int64_t count = mtn_ok(ctx) ? find_runs(layout, NULL, NULL) : 0;
    MTN_SCRATCH id_run *runs = mtn_alloc(ctx, count, sizeof *runs);
    MTN_SCRATCH int *homes = mtn_alloc(ctx, count, sizeof *homes);
    if (!homes)
        return (mtn_delivery){0};
    find_runs(layout, runs, homes);
    return mtn_group_records(ctx, count, sizeof *runs, runs, homes, NULL);
}

typedef struct {
    size_t size;
    arrangement from, to;
    const char *source;
    char *target;
    bool *seen; /* by place in the block; NULL where ids cannot repeat */
} transfer;

/* `entries` are the run's own, at its source or in a message. */
static inline void place_run(const transfer *job, id_run run, const char *entries) {
    memcpy(job->target + (size_t)run.start[job->to] * job->size, entries,
           (size_t)run.count * job->size);
}

static inline const char *source_of(const transfer *job, id_run run) {
    return job->source + (size_t)run.start[job->from] * job->size;
}

/* Returns the run's length. */
static inline int64_t mark_seen(const transfer *job, id_run run) {
    for (int64_t k = 0; job->seen && k < run.count; k++)
        __atomic_store_n(&job->seen[run.start[IN_BLOCK] + k], true, __ATOMIC_RELAXED);
    return run.count;
}

/* Copies the entries whose ids are in this rank's own block, and returns their number. */
static int64_t copy_own(const mtn_layout *layout, const transfer *job) {
    const mtn_context *ctx = layout->ctx;
    const int64_t spans = mtn_ok(ctx) ? mtn_layout_span_count(layout) : 0;
    const int64_t first = mtn_block_start(layout->total, ctx->ranks, ctx->rank);
    const int64_t end = mtn_block_start(layout->total, ctx->ranks, ctx->rank + 1);
    int64_t copied = 0;
#pragma omp parallel for num_threads(mtn_layout_threads(layout)) reduction(+ : copied)
    for (int64_t index = 0; index < spans; index++) {
        const mtn_span span = mtn_layout_span(layout, index);
        for (int64_t k = 0, count; k < span.count; k += count) {
            const int64_t id = mtn_span_id(span, k);
            count = run_length(span, k, id < first ? first : id < end ? end : INT64_MAX);
            if (id < first || id >= end)
                continue;
            const id_run run = {{span.slot + k, id - first}, count};
            place_run(job, run, source_of(job, run));
            copied += mark_seen(job, run);
        }
    }
    return copied;
}

/* The entries of the runs, in parcels. */
static mtn_delivery pack(mtn_context *ctx, const mtn_delivery *runs, const transfer *job) {
    mtn_delivery packed = {.parcels = mtn_alloc(ctx, runs->parcel_count, sizeof(mtn_parcel))};
    const id_run *run = runs->records;
    for (int p = 0; packed.parcels && p < runs->parcel_count; p++) {
        mtn_parcel parcel = {runs->parcels[p].rank, 0};
        for (int64_t r = 0; r < runs->parcels[p].count; r++, run++)
            parcel.count += run->count;
        packed.parcels[packed.parcel_count++] = parcel;
        packed.count += parcel.count;
    }
    char *next = packed.records = mtn_alloc(ctx, packed.count, job->size);
    run = runs->records;
    for (int64_t r = 0; next && r < runs->count; r++)
        next = mempcpy(next, source_of(job, run[r]), (size_t)run[r].count * job->size);
    return packed;
}

static void rearrange(const mtn_layout *layout, transfer job) {
    mtn_context *ctx = layout->ctx;
    const int64_t block_size = mtn_block_size(layout->total, ctx->ranks, ctx->rank);
    mtn_delivery runs[2] = {[IN_SLOTS] = runs_by_home(layout)};
    runs[IN_BLOCK] = mtn_deliver(ctx, runs[IN_SLOTS].parcel_count, runs[IN_SLOTS].parcels,
                                 sizeof(id_run), runs[IN_SLOTS].records);
    MTN_SCRATCH_DELIVERY mtn_delivery arrived =
        mtn_deliver_packed(ctx, pack(ctx, &runs[job.from], &job), job.size);

    job.seen = layout->ids ? mtn_alloc(ctx, block_size, sizeof *job.seen) : NULL;
    int64_t covered = copy_own(layout, &job);
    if (!mtn_ok(ctx))
        return;
    const char *next = arrived.records;
    const id_run *run = runs[job.to].records;
    for (int64_t r = 0; r < runs[job.to].count; next += (size_t)run[r++].count * job.size)
        place_run(&job, run[r], next);
    run = runs[IN_BLOCK].records;
    for (int64_t r = 0; r < runs[IN_BLOCK].count; r++)
        covered += mark_seen(&job, run[r]);
    if (covered != block_size || (job.seen && memchr(job.seen, false, (size_t)block_size)))
        refuse_ids(ctx);
    mtn_free(ctx, job.seen);
    mtn_delivery_free(ctx, &runs[IN_SLOTS]);
    mtn_delivery_free(ctx, &runs[IN_BLOCK]);
}

/* Tiles follow each other whole, in the order of their ids. */
static mtn_tile *close_up_tiles(const mtn_layout *layout) {
    const mtn_layout *members = layout->tiling.members;
    const int64_t *size = layout->brick.size;
    MTN_SCRATCH int64_t *places = mtn_layout_sum_below(members, NULL);
    mtn_tile *tiles = mtn_alloc(layout->ctx, members->owned, sizeof *tiles);
    for (int64_t k = 0; tiles && k < members->owned; k++)
        tiles[k] = (mtn_tile){.first_id = places[k] * size[0] * size[1] * size[2],
                              .id_stride = {size[0], size[0] * size[1]}};
    return tiles;
}

/* Where ids were removed, the place of an id among those that are left stands in for it. */
static void rearrange_closing_gaps(const mtn_layout *layout, transfer job) {
    mtn_layout closed = *layout;
    const bool tiled = layout->tiling.members;
    const bool gaps = !tiled && layout->type->population && layout->total != layout->id_end;
    MTN_SCRATCH int64_t *places = gaps ? mtn_layout_sum_below(layout, NULL) : NULL;
    MTN_SCRATCH mtn_tile *tiles = closed.tiling.items = tiled ? close_up_tiles(layout) : NULL;
    if (gaps)
        closed.ids = places;
    if (gaps || tiles)
        closed.id_end = layout->total;
    rearrange(&closed, job);
}

void *mtn_layout_to_id_order(const mtn_layout *layout, size_t entry_size, const void *values) {
    if (!layout)
        return NULL;
    mtn_context *ctx = layout->ctx;
    void *ordered =
        mtn_alloc(ctx, mtn_block_size(layout->total, ctx->ranks, ctx->rank), entry_size);
    rearrange_closing_gaps(layout,
                           (transfer){entry_size, IN_SLOTS, IN_BLOCK, values, ordered, NULL});
    return mtn_ok(ctx) ? ordered : NULL;
}

void mtn_layout_from_id_order(const mtn_layout *layout, size_t entry_size, const void *ordered,
                              void *values) {
    if (layout)
        rearrange_closing_gaps(layout,
                               (transfer){entry_size, IN_BLOCK, IN_SLOTS, ordered, values, NULL});
}
